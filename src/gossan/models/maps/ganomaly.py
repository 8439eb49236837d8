"""GANomaly (Akcay and others, 2018) on square patches of a map, with the paper's fault term.

An encoder and a decoder learn to redraw background patches well enough to fool a discriminator. A
second encoder then encodes the redrawing. For a patch unlike the background, the two codes differ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.base import BaseEstimator

from gossan import parallel
from gossan.arrays import Indices
from gossan.errors import SettingsError
from gossan.models.learners.networks import Weights, dense, through, train
from gossan.spatial.requirements import COUNT, POSITIVE

LEAK = 0.2
PATCHES_AT_ONCE = 2048

ADVERSARIAL, RECONSTRUCTION, LATENT, FAULT = 1.0, 50.0, 1.0, 20.0
"""The weights of the losses in equation 12."""

Moments = dict[str, tuple[jax.Array, jax.Array]]
"""Each batch normalisation's mean and variance. Those that are lacking are taken from the batch."""


def _windows(values: jax.Array) -> jax.Array:
    """Every 4×4 window at a stride of two, flattened. On a CPU, this times a matrix is several
    times faster than a convolution."""
    count, size, _, depth = values.shape
    half = size // 2
    blocks = jnp.pad(values, ((0, 0), (1, 1), (1, 1), (0, 0))).reshape(
        count, half + 1, 2, half + 1, 2 * depth
    )
    blocks = blocks.swapaxes(2, 3).reshape(count, half + 1, half + 1, 4 * depth)
    return jnp.concatenate(
        [blocks[:, r : r + half, c : c + half] for r in (0, 1) for c in (0, 1)], axis=3
    )


def _overlaid(windows: jax.Array) -> jax.Array:
    """The transpose of `_windows`, which makes a deconvolution."""
    count, half, _, depth = windows.shape
    shape = jnp.zeros((count, 2 * half, 2 * half, depth // 16))
    image: jax.Array = jax.linear_transpose(_windows, shape)(windows)[0]
    return image


def _activated(weights: Weights, name: str, values: jax.Array, moments: Moments) -> jax.Array:
    mean, variance = moments.setdefault(name, (values.mean((0, 1, 2)), values.var((0, 1, 2))))
    scaled = (values - mean) * (jax.lax.rsqrt(variance + 1e-5) * weights[f"{name}_scale"])
    return jax.nn.leaky_relu(scaled + weights[f"{name}_shift"], LEAK)


@dataclass(repr=False)
class Ganomaly(BaseEstimator):  # type: ignore[misc]
    """The size and training of the network with which `Prospectivity` finds anomalies.

    Parameters
    ----------
    kernels
        The number of 4×4 kernels in each layer. Each layer halves the patch.
    latent
        The length of the code that a patch is reduced to.
    patch
        The side of a patch, in pixels. A pixel is about a third of the spacing of the samples.
    steps, batch
        The number of training steps, and the patches in each.
    rate
        The highest learning rate.

    Examples
    --------
    >>> import gossan
    >>> model = gossan.Prospectivity("Au,Cu", network=gossan.Ganomaly(kernels=(8, 16)))
    >>> model.set_params(network__steps=100).network
    Ganomaly(kernels=(8, 16), steps=100)
    """

    kernels: tuple[int, ...] = (16, 32, 64)
    latent: int = 16
    patch: int = 8
    steps: int = 300
    batch: int = 128
    rate: float = 0.002

    def __post_init__(self) -> None:
        COUNT.listed(1).check(kernels=self.kernels)
        COUNT.check(latent=self.latent, patch=self.patch, steps=self.steps, batch=self.batch)
        POSITIVE.check(rate=self.rate)
        if self.patch % 2 ** len(self.kernels):
            raise SettingsError(
                f"patch={self.patch} cannot be halved once for each of {len(self.kernels)} layers."
            )
        self.kernels = tuple(self.kernels)

    def set_params(self, **params: Any) -> Self:
        super().set_params(**params)
        self.__post_init__()
        return self

    def fit(
        self, stack: np.ndarray, background: Indices, seed: int, favour: np.ndarray | None = None
    ) -> tuple[Weights, dict[str, np.ndarray]]:
        """Learn the patches of `stack` (rows, columns, channels) at the `background` cells.

        `favour` is the raster of ρ/max ρ, for the fault term. Returns the weights and the losses.
        """
        random, all_patches = np.random.default_rng(seed), self._patches(stack)

        def batches(size: int) -> Iterator[Any]:
            while True:
                cells = background[random.integers(len(background), size=size)]
                patches = all_patches[np.divmod(cells, stack.shape[1])]
                # Ground has no up or left, so each batch is turned or mirrored.
                patches = np.rot90(
                    patches[:, :: random.choice([-1, 1])], int(random.integers(4)), (1, 2)
                )
                yield patches, None if favour is None else favour.ravel()[cells]

        network = self._network
        start = network.starting_weights(stack.shape[2], seed)
        weights, losses = train(
            network, start, batches(self.batch), self.steps, self.rate, momentum=0.5
        )
        kept = {name: array for name, array in weights.items() if not name.startswith("judge")}
        moments = _moments(network, kept, next(batches(PATCHES_AT_ONCE))[0])
        return kept | {f"{name}_moments": np.array(pair) for name, pair in moments.items()}, losses

    def scores(self, weights: Weights, stack: np.ndarray, cells: Indices) -> np.ndarray:
        """Equation 8, for the patch around the south-east corner of each of `cells`."""
        all_patches, scores = self._patches(stack), []
        for piece in parallel.slices(len(cells), PATCHES_AT_ONCE):
            # Every piece has one size, so that JAX compiles once.
            padded_cells = np.resize(cells[piece], PATCHES_AT_ONCE)
            scores.append(
                np.asarray(
                    _scores(
                        self._network, weights, all_patches[np.divmod(padded_cells, stack.shape[1])]
                    )
                )
            )
        return np.concatenate(scores)[: len(cells)]

    @property
    def _network(self) -> _Network:
        return _Network(self.kernels, self.latent, self.patch)

    def _patches(self, stack: np.ndarray) -> np.ndarray:
        edges = (self.patch // 2 - 1, self.patch // 2)
        padded = np.pad(stack, (edges, edges, (0, 0)), "edge")
        return np.moveaxis(
            np.lib.stride_tricks.sliding_window_view(padded, (self.patch,) * 2, (0, 1)), 2, -1
        )


@dataclass(frozen=True)
class _Network:
    """The layers and the loss. It is frozen, because JAX keeps compiled code for each value."""

    kernels: tuple[int, ...]
    latent: int
    patch: int

    def starting_weights(self, channels: int, seed: int) -> Weights:
        """For the "first" and "second" encoders, the decoder, and the discriminator or "judge"."""
        random, weights = np.random.default_rng(seed), Weights()
        flat = self.kernels[-1] * (self.patch // 2 ** len(self.kernels)) ** 2
        for part, outputs in {"first": self.latent, "second": self.latent, "judge": 1}.items():
            for layer, (inputs, kernels) in enumerate(pairwise((channels, *self.kernels))):
                weights |= dense(f"{part}{layer}", 16 * inputs, kernels, random)
                if layer > 0:
                    weights |= _normalisation_weights(f"{part}{layer}", kernels)
            weights |= dense(f"{part}_out", flat, outputs, random, 1.0)
        weights |= dense("decoder_in", self.latent, flat, random)
        for layer, (inputs, kernels) in enumerate(pairwise((channels, *self.kernels))):
            weights |= dense(f"decoder{layer}", kernels, 16 * inputs, random, 0.5)
            weights |= _normalisation_weights(f"decoder{layer}", kernels)
        return weights

    def __call__(self, weights: Weights, batch: Any) -> tuple[jax.Array, dict[str, jax.Array]]:
        """The generator's and discriminator's losses, summed. Each trains only its own weights."""
        real, favour = batch
        code, fake, fake_code = self.generate(weights, real, {})
        no_gradient = jax.lax.stop_gradient
        real_features, on_real = self._encode(weights, "judge", real, {})
        on_fake = self._encode(weights, "judge", no_gradient(fake), {})[1]
        fake_features = self._encode(no_gradient(weights), "judge", fake, {})[0]
        losses = {
            "adversarial": ((no_gradient(real_features) - fake_features) ** 2).mean(),
            "reconstruction": jnp.abs(real - fake).mean(),
            "latent": ((code - fake_code) ** 2).mean(),
            "discriminator": (jax.nn.softplus(-on_real) + jax.nn.softplus(on_fake)).mean() / 2,
        }
        total = ADVERSARIAL * losses["adversarial"] + RECONSTRUCTION * losses["reconstruction"]
        total += LATENT * losses["latent"] + losses["discriminator"]
        if favour is not None:
            score = jnp.abs(code - fake_code).mean(axis=1)
            scaled = (score - score.min()) / (score.max() - score.min() + 1e-6)
            losses["fault"] = jnp.abs(scaled - favour).mean()
            total += FAULT * losses["fault"]
        return total, losses

    def generate(
        self, weights: Weights, real: jax.Array, moments: Moments
    ) -> tuple[jax.Array, ...]:
        """The code, the redrawn patch, and its code."""
        code = self._encode(weights, "first", real, moments)[1]
        size = self.patch // 2 ** len(self.kernels)
        fake = through(weights, "decoder_in", code).reshape(len(real), size, size, -1)
        for name in (f"decoder{layer}" for layer in reversed(range(len(self.kernels)))):
            fake = _overlaid(through(weights, name, _activated(weights, name, fake, moments)))
        return code, fake, self._encode(weights, "second", fake, moments)[1]

    def _encode(
        self, weights: Weights, part: str, values: jax.Array, moments: Moments
    ) -> tuple[jax.Array, jax.Array]:
        """The last layer's features, and the output."""
        for layer, name in enumerate(f"{part}{n}" for n in range(len(self.kernels))):
            values = through(weights, name, _windows(values))
            if layer > 0:
                values = _activated(weights, name, values, moments)
            else:
                values = jax.nn.leaky_relu(values, LEAK)
        features = values.reshape(len(values), -1)
        return features, through(weights, f"{part}_out", features)


def _normalisation_weights(name: str, channels: int) -> Weights:
    return {
        f"{name}_scale": np.ones(channels, np.float32),
        f"{name}_shift": np.zeros(channels, np.float32),
    }


@partial(jax.jit, static_argnums=0)
def _moments(network: _Network, weights: Weights, patches: jax.Array) -> Moments:
    moments: Moments = {}
    network.generate(weights, patches, moments)
    return moments


@partial(jax.jit, static_argnums=0)
def _scores(network: _Network, weights: Weights, patches: jax.Array) -> jax.Array:
    moments = {
        name.removesuffix("_moments"): tuple(pair)
        for name, pair in weights.items()
        if name.endswith("_moments")
    }
    code, _, fake_code = network.generate(weights, patches, moments)
    return jnp.abs(code - fake_code).mean(axis=1)
