"""The one loop that trains networks. A network is a dict of arrays and a function."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import jax
import numpy as np
import optax

Weights = dict[str, Any]

Loss = Callable[[Weights, Any], tuple[jax.Array, Mapping[str, jax.Array]]]
"""From weights and a batch to what is minimised, and the figures to record. Equal losses share
their compiled step, so a loss should be a plain function or a frozen dataclass."""

WARM_UP = 0.1
"""The share of the steps over which the learning rate rises, before it falls away."""


def dense(
    name: str, inputs: int, outputs: int, random: np.random.Generator, gain: float = 2.0
) -> Weights:
    """A layer's starting weights, scaled to keep the variance of its input (He's rule)."""
    weights = random.normal(0, np.sqrt(gain / inputs), (inputs, outputs)).astype(np.float32)
    return {f"{name}_w": weights, f"{name}_b": np.zeros(outputs, np.float32)}


def through(weights: Weights, name: str, values: jax.Array) -> jax.Array:
    """The output of the dense layer called `name`."""
    result: jax.Array = values @ weights[f"{name}_w"] + weights[f"{name}_b"]
    return result


def train(
    loss: Loss,
    weights: Weights,
    batches: Iterable[Any],
    steps: int,
    rate: float,
    decay: float = 0.0,
    momentum: float = 0.9,
) -> tuple[Weights, dict[str, np.ndarray]]:
    """Adam with weight `decay`, for `steps` batches. Returns the weights and the loss's figures."""
    optimiser, step = _optimiser_and_step(loss, decay, momentum)
    progress = (np.arange(steps) + 0.5) / steps
    rates = rate * np.minimum(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
    state, history = optimiser.init(weights), []
    for step_rate, batch in zip(rates.astype(np.float32), batches, strict=False):
        weights, state, figures = step(weights, state, batch, step_rate)
        # Waiting for the figures keeps batches from piling up ahead of the steps.
        history.append(jax.device_get(figures))
    curves = {name: np.array([figures[name] for figures in history]) for name in history[0]}
    return jax.device_get(weights), curves


@cache
def _optimiser_and_step(loss: Loss, decay: float, momentum: float) -> tuple[Any, Any]:
    # As one long vector, the update compiles in a fraction of the time.
    optimiser = optax.flatten(
        optax.chain(optax.scale_by_adam(momentum), optax.add_decayed_weights(decay))
    )

    @jax.jit
    def step(weights: Weights, state: Any, batch: Any, rate: float) -> tuple[Weights, Any, Any]:
        gradients, figures = jax.grad(loss, has_aux=True)(weights, batch)
        updates, state = optimiser.update(gradients, state, weights)
        return (
            jax.tree.map(lambda old, update: old - rate * update, weights, updates),
            state,
            figures,
        )

    return optimiser, step
