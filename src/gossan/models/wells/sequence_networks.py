"""Two networks that read down a well: dilated convolutions, and a bidirectional LSTM."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from gossan.arrays import Floats, Indices
from gossan.models.learners.networks import Weights, dense, through, train
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import ALWAYS, Features, random_blanks

WIDTH = 32
DILATIONS = (1, 2, 4, 8, 16, 1, 2)
LSTM_CELLS = 50

STEPS = (150, 1000)
"""The fewest and most. In between, each labelled node is seen about `PASSES` times."""

PASSES = 60
RATE = 0.02
DECAY = 0.2
PIECE, PIECES = 96, 20
"""A batch has this many pieces of so many nodes. Short pieces put many wells in every batch."""

WINDOWS = 64
"""In a batch of floating windows."""


def _convolutions(weights: Weights, values: jax.Array) -> jax.Array:
    hidden, length = through(weights, "in", values), values.shape[1]
    for layer, dilation in enumerate(DILATIONS):
        padded = jnp.pad(jax.nn.relu(hidden), ((0, 0), (dilation, dilation), (0, 0)))
        taps = [padded[:, tap * dilation : tap * dilation + length] for tap in range(3)]
        hidden += through(weights, f"layer{layer}", jnp.concatenate(taps, axis=2))
    return jax.nn.relu(hidden)


def _lstm(weights: Weights, values: jax.Array) -> jax.Array:
    def run(name: str, upwards: bool) -> jax.Array:
        def step(state: Any, reading: jax.Array) -> tuple[Any, jax.Array]:
            memory, hidden = state
            gates = through(weights, name, jnp.concatenate([reading, hidden], axis=1))
            input_gate, forget_gate, output_gate, candidate = jnp.split(gates, 4, axis=1)
            memory = jax.nn.sigmoid(forget_gate + 1) * memory + jax.nn.sigmoid(
                input_gate
            ) * jnp.tanh(candidate)
            hidden = jax.nn.sigmoid(output_gate) * jnp.tanh(memory)
            return (memory, hidden), hidden

        blank = jnp.zeros((len(values), LSTM_CELLS))
        return jax.lax.scan(step, (blank, blank), values.swapaxes(0, 1), reverse=upwards)[1]

    return jnp.concatenate([run("down", False), run("up", True)], axis=2).swapaxes(0, 1)


_BODIES: dict[str, Callable[[Weights, jax.Array], jax.Array]] = {
    "convolution": _convolutions,
    "lstm": _lstm,
}


@dataclass(frozen=True)
class Network:
    """It reads pieces of a well, and names the rock of the `core` nodes of each, which have `above`
    and `below` more for context. With a core of one node, a piece is the papers' floating window.
    """

    body: str
    above: int = 32
    core: int = 192
    below: int = 32

    @property
    def offsets(self) -> Indices:
        return np.arange(-self.above, self.core + self.below)

    def fit(
        self,
        logs: Sequence[Log],
        channels: Sequence[Features],
        classes: int,
        gaps: float,
        seed: int,
    ) -> Weights:
        """Train on each log's `channels`. In a share `gaps` of the pieces, some are blanked."""
        random, labelled = np.random.default_rng(seed), sum(len(log.labelled) for log in logs)
        steps = int(np.clip(PASSES * labelled / (PIECE * PIECES), *STEPS))
        weights = self._initial_weights(len(channels[0].sources) + 1, classes, random)
        return train(
            self, weights, self._batches(logs, channels, gaps, random), steps, RATE, DECAY
        )[0]

    def probabilities(self, weights: Weights, log: Log, features: Features) -> Floats:
        nodes, values = np.arange(len(log)), _with_direction(features.values)
        place = (nodes - log.nodes.first) % self.core
        pieces = log.nodes.around(nodes[place == 0], self.offsets)
        # Always as many pieces at once, so that the network is compiled only once.
        count = 5 if self.core > 1 else 4 * WINDOWS
        pieces = np.pad(pieces, ((0, -len(pieces) % count), (0, 0)))
        batches = [
            _probabilities(self, weights, values[pieces[start : start + count]])
            for start in range(0, len(pieces), count)
        ]
        by_piece = np.concatenate(jax.device_get(batches))
        return np.asarray(by_piece[np.cumsum(place == 0) - 1, place], float)

    def logits(self, weights: Weights, values: jax.Array) -> jax.Array:
        return through(weights, "out", _BODIES[self.body](weights, values.astype(jnp.float32)))

    def __call__(self, weights: Weights, batch: Any) -> tuple[jax.Array, dict[str, jax.Array]]:
        """The cross-entropy over a batch's labelled nodes."""
        values, rock = batch
        logs = jax.nn.log_softmax(self.logits(weights, values))
        loss = -(jax.nn.one_hot(rock, logs.shape[-1]) * logs).sum() / (rock >= 0).sum().clip(1)
        return loss, {"loss": loss}

    def _initial_weights(self, inputs: int, classes: int, random: np.random.Generator) -> Weights:
        if self.body == "lstm":
            layers = dict.fromkeys(("down", "up"), (inputs + LSTM_CELLS, 4 * LSTM_CELLS, 1.0))
            layers["out"] = 2 * LSTM_CELLS, classes, 1.0
        else:
            layers = {f"layer{n}": (3 * WIDTH, WIDTH, 0.3) for n in range(len(DILATIONS))}
            layers |= {"in": (inputs, WIDTH, 1.0), "out": (WIDTH, classes, 0.1)}
        return {
            name: array
            for layer, (rows, columns, gain) in layers.items()
            for name, array in dense(layer, rows, columns, random, gain).items()
        }

    def _batches(
        self,
        logs: Sequence[Log],
        channels: Sequence[Features],
        gaps: float,
        random: np.random.Generator,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        sizes = np.array([len(log.labelled) for log in logs])
        windowed, sources = self.core == 1, np.append(channels[0].sources, ALWAYS)
        offsets = self.offsets if windowed else np.arange(PIECE) - PIECE // 2
        count = WINDOWS if windowed else PIECES
        while True:
            wells, pieces, truths = random.choice(len(logs), count, p=sizes / sizes.sum()), [], []
            for well, index in zip(wells, random.integers(sizes[wells]), strict=True):
                log, middle = logs[well], logs[well].labelled[index]
                nodes = log.nodes.around(np.array([middle]), offsets)[0]
                pieces.append(channels[well].values[nodes])
                # Past the end of a run its last node is repeated, and the copies are not scored.
                scored = offsets == 0 if windowed else nodes == middle + offsets
                truths.append(np.where(scored, log.rock[nodes], -1))
            batch, truth = _with_direction(np.array(pieces)), np.array(truths, np.int32)
            blanked = random_blanks(count, sources, logs[0].curves.shape[1], gaps, random)
            batch.swapaxes(1, 2)[blanked] = 0
            if not windowed:
                # Half are flipped and flagged as such, which doubles the symmetric examples.
                batch[::2], truth[::2] = batch[::2, ::-1], truth[::2, ::-1]
                batch[::2, :, -1] = 1
            yield batch, truth


def _with_direction(values: np.ndarray) -> np.ndarray:
    """With one more channel, which is zero for a well that is the right way up."""
    return np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)


@partial(jax.jit, static_argnums=0)
def _probabilities(network: Network, weights: Weights, values: jax.Array) -> jax.Array:
    probabilities = jax.nn.softmax(network.logits(weights, values))
    if network.core > 1:
        upside_down = values[:, ::-1].at[:, :, -1].set(1)
        probabilities = (
            probabilities + jax.nn.softmax(network.logits(weights, upside_down))[:, ::-1]
        ) / 2
    return probabilities[:, network.above : network.above + network.core]
