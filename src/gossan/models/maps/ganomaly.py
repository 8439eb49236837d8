"""GANomaly (Akcay and others, 2018) on square patches of a map, with the paper's fault term.

An encoder and a decoder learn to redraw background patches well enough to fool a discriminator. A
second encoder then encodes the redrawing. For a patch unlike the background, the two codes differ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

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
    laid: jax.Array = jax.linear_transpose(_windows, shape)(windows)[0]
    return laid


def _activated(weights: Weights, name: str, values: jax.Array, moments: Moments) -> jax.Array:
    mean, variance = moments.setdefault(name, (values.mean((0, 1, 2)), values.var((0, 1, 2))))
    scaled = (values - mean) * (jax.lax.rsqrt(variance + 1e-5) * weights[f"{name}_scale"])
    return jax.nn.leaky_relu(scaled + weights[f"{name}_shift"], LEAK)


@dataclass(frozen=True)
class Ganomaly:
    """`kernels` has the number of 4×4 kernels in each layer, which halves a `patch` each time."""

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
        # JAX needs a hashable network, which a list would not give.
        object.__setattr__(self, "kernels", tuple(self.kernels))

    def start(self, channels: int, seed: int) -> Weights:
        random, weights = np.random.default_rng(seed), Weights()
        flat = self.kernels[-1] * (self.patch >> len(self.kernels)) ** 2
        for part, outputs in {"first": self.latent, "second": self.latent, "judge": 1}.items():
            for layer, (inner, outer) in enumerate(pairwise((channels, *self.kernels))):
                weights |= dense(f"{part}{layer}", 16 * inner, outer, random)
                weights |= _norm(f"{part}{layer}", outer) if layer else {}
            weights |= dense(f"{part}_out", flat, outputs, random, 1.0)
        weights |= dense("decoder_in", self.latent, flat, random)
        for layer, (inner, outer) in enumerate(pairwise((channels, *self.kernels))):
            weights |= dense(f"decoder{layer}", outer, 16 * inner, random, 0.5)
            weights |= _norm(f"decoder{layer}", outer)
        return weights

    def fit(
        self, stack: np.ndarray, background: Indices, seed: int, favour: np.ndarray | None = None
    ) -> tuple[Weights, dict[str, np.ndarray]]:
        """Learn the patches of `stack` (rows, columns, channels) at the `background` cells.

        `favour` is the raster of ρ/max ρ, for the fault term. Returns the weights and the losses.
        """
        random, every = np.random.default_rng(seed), self._patches(stack)

        def batches(size: int) -> Iterator[Any]:
            while True:
                cells = background[random.integers(len(background), size=size)]
                patches = every[np.divmod(cells, stack.shape[1])]
                # Ground has no up or left, so each batch is turned or mirrored.
                patches = np.rot90(
                    patches[:, :: random.choice([-1, 1])], int(random.integers(4)), (1, 2)
                )
                yield patches, None if favour is None else favour.ravel()[cells]

        start = self.start(stack.shape[2], seed)
        weights, losses = train(
            self, start, batches(self.batch), self.steps, self.rate, momentum=0.5
        )
        kept = {name: array for name, array in weights.items() if not name.startswith("judge")}
        moments = _moments(self, kept, next(batches(PATCHES_AT_ONCE))[0])
        return kept | {f"{name}_moments": np.array(pair) for name, pair in moments.items()}, losses

    def scores(self, weights: Weights, stack: np.ndarray, cells: Indices) -> np.ndarray:
        """Equation 8, for the patch around the south-east corner of each of `cells`."""
        every, scores = self._patches(stack), []
        for piece in parallel.slices(len(cells), PATCHES_AT_ONCE):
            some = np.resize(cells[piece], PATCHES_AT_ONCE)
            scores.append(
                np.asarray(_scores(self, weights, every[np.divmod(some, stack.shape[1])]))
            )
        return np.concatenate(scores)[: len(cells)]

    def __call__(self, weights: Weights, batch: Any) -> tuple[jax.Array, dict[str, jax.Array]]:
        """Both players' losses in one sum. Each is blind to the other's weights."""
        real, favour = batch
        code, fake, again = self.generate(weights, real, {})
        (seen, verdict), fixed = self._encode(weights, "judge", real, {}), jax.lax.stop_gradient
        on_fake = self._encode(weights, "judge", fixed(fake), {})[1]
        losses = {
            "adversarial": (
                (fixed(seen) - self._encode(fixed(weights), "judge", fake, {})[0]) ** 2
            ).mean(),
            "reconstruction": jnp.abs(real - fake).mean(),
            "latent": ((code - again) ** 2).mean(),
            "discriminator": (jax.nn.softplus(-verdict) + jax.nn.softplus(on_fake)).mean() / 2,
        }
        total = ADVERSARIAL * losses["adversarial"] + RECONSTRUCTION * losses["reconstruction"]
        total += LATENT * losses["latent"] + losses["discriminator"]
        if favour is not None:
            score = jnp.abs(code - again).mean(axis=1)
            scaled = (score - score.min()) / (score.max() - score.min() + 1e-6)
            losses["fault"] = jnp.abs(scaled - favour).mean()
            total += FAULT * losses["fault"]
        return total, losses

    def generate(
        self, weights: Weights, real: jax.Array, moments: Moments
    ) -> tuple[jax.Array, ...]:
        """The code, the redrawn patch, and its code."""
        code, size = (
            self._encode(weights, "first", real, moments)[1],
            self.patch >> len(self.kernels),
        )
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
            values = (
                _activated(weights, name, values, moments)
                if layer
                else jax.nn.leaky_relu(values, LEAK)
            )
        features = values.reshape(len(values), -1)
        return features, through(weights, f"{part}_out", features)

    def _patches(self, stack: np.ndarray) -> np.ndarray:
        edges = (self.patch // 2 - 1, self.patch // 2)
        padded = np.pad(stack, (edges, edges, (0, 0)), "edge")
        return np.moveaxis(
            np.lib.stride_tricks.sliding_window_view(padded, (self.patch,) * 2, (0, 1)), 2, -1
        )


def _norm(name: str, channels: int) -> Weights:
    return {
        f"{name}_scale": np.ones(channels, np.float32),
        f"{name}_shift": np.zeros(channels, np.float32),
    }


@partial(jax.jit, static_argnums=0)
def _moments(network: Ganomaly, weights: Weights, patches: jax.Array) -> Moments:
    moments: Moments = {}
    network.generate(weights, patches, moments)
    return moments


@partial(jax.jit, static_argnums=0)
def _scores(network: Ganomaly, weights: Weights, patches: jax.Array) -> jax.Array:
    moments = {
        n.removesuffix("_moments"): tuple(m) for n, m in weights.items() if n.endswith("_moments")
    }
    code, _, again = network.generate(weights, patches, moments)
    return jnp.abs(code - again).mean(axis=1)
