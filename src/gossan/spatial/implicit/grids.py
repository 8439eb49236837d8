"""Grids on which fields are contoured: fine where the holes show detail, and coarse elsewhere."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled

MOST_RELIEF_NODES = 90_000

GROWTH = 0.25
"""How much a cell grows for each unit of distance from the nearest detail."""


def relief_nodes(low: Floats, high: Floats, cell: float) -> tuple[float, Floats]:
    """A cell no smaller than `cell`, and the two coordinates of each node of a grid over a box."""
    cell = max(cell, float(np.sqrt(np.prod(high - low) / MOST_RELIEF_NODES)))
    axes = [np.arange(start, stop + cell, cell) for start, stop in zip(low, high, strict=True)]
    return cell, nodes_of(axes)


def nodes_of(axes: Sequence[Floats]) -> Floats:
    """The coordinates of each node, along a last axis."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


def places_of(axes: Sequence[Floats], steps: Indices) -> Floats:
    """The coordinates of some nodes, from a row of their numbers along each axis."""
    return np.column_stack([axis[along] for axis, along in zip(axes, steps, strict=True)])


def graded_axis(low: float, high: float, places: Floats, step: float, largest: float) -> Floats:
    """Nodes from `low` to `high`, about `step` apart at `places`, and at most `largest` apart."""
    fine = np.linspace(low, high, 20_001)
    wanted = np.full(len(fine), largest)
    wanted[np.searchsorted(fine, places).clip(max=len(fine) - 1)] = step
    slope = GROWTH * (fine - low)
    rising = np.minimum.accumulate(wanted - slope) + slope
    falling = np.minimum.accumulate((wanted + slope)[::-1])[::-1] - slope
    cells = np.append(0, np.cumsum(np.diff(fine) / np.minimum(rising, falling)[1:]))
    count = int(np.clip(math.ceil(cells[-1]), 2, 1_000_000))
    return np.asarray(np.interp(np.linspace(0, cells[-1], count + 1), cells, fine))


def steps_along(axes: Sequence[Floats], points: Floats) -> Floats:
    """Coordinates as fractional numbers of nodes, with a row for each axis."""
    pairs = zip(axes, points.T, strict=True)
    return np.array([np.interp(values, axis, np.arange(len(axis))) for axis, values in pairs])


class PointConstraints:
    """Points inside a grid, at which the interpolated values can be made to take given values."""

    def __init__(self, axes: Sequence[Floats], points: Floats) -> None:
        shape = np.array([len(axis) for axis in axes])
        steps = steps_along(axes, points).T
        first = np.minimum(steps.astype(np.intp), shape - 2)
        corners = np.array(list(itertools.product((0, 1), repeat=len(axes))))
        strides = np.append(np.cumprod(shape[:0:-1])[::-1], 1)
        self._nodes = (first @ strides)[:, None] + corners @ strides
        self._weights = np.ones(self._nodes.shape)
        for within, is_far_side in zip((steps - first).T, corners.T, strict=True):
            self._weights *= np.where(is_far_side, within[:, None], 1 - within[:, None])

    def hold(self, values: Floats, lowest: Floats, highest: Floats) -> None:
        """Change the grid's `values` a little, so that each point lies within its two bounds."""
        _project(values.reshape(-1), self._nodes, self._weights, lowest, highest)


@compiled
def _project(
    values: Floats, nodes: Indices, weights: Floats, lowest: Floats, highest: Floats
) -> None:
    """Kaczmarz's method: meet each point's bounds in turn, by the least change to its cell."""
    is_near_bound = np.ones(len(nodes), np.bool_)
    for sweep in range(24):
        for point in range(len(nodes)):
            if not (is_near_bound[point] or sweep % 8 == 0):
                continue
            value, squares = 0.0, 0.0
            for corner in range(nodes.shape[1]):
                value += weights[point, corner] * values[nodes[point, corner]]
                squares += weights[point, corner] ** 2
            is_near_bound[point] = not lowest[point] + 0.1 < value < highest[point] - 0.1
            change = (min(max(value, lowest[point]), highest[point]) - value) / squares
            if change != 0:
                for corner in range(nodes.shape[1]):
                    values[nodes[point, corner]] += change * weights[point, corner]
