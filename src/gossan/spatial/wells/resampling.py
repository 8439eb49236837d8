"""Readings down one well, put on a regular step without crossing its gaps."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from gossan.arrays import Floats, Indices
from gossan.spatial.runs import runs_of

GAP = 3.5
"""In steps. Up to two missing readings in a row are bridged."""


def usual_step(depth: Floats) -> float:
    """The mean of the steps near the median, which is right even if depths were rounded."""
    steps = np.diff(depth)
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps - middle) < 0.25 * middle].mean())


def _steps_and_gaps(depth: Floats) -> tuple[Floats, np.ndarray]:
    """The local step at each reading, and whether a gap follows the reading."""
    if len(depth) < 2:
        return np.zeros(len(depth)), np.ones(len(depth), bool)
    steps = np.diff(depth)
    usual = median_filter(steps, 21, mode="mirror")
    return np.append(usual, usual[-1]), np.append(steps > GAP * usual, True)


def edges(depth: Floats, single_length: float) -> tuple[Floats, Floats]:
    """The top and bottom of each reading: halfway to the next, or half a step at a gap.

    `single_length` is the length for a well of one reading.
    """
    step, gap = _steps_and_gaps(depth)
    half = np.where(step > 0, step, single_length) / 2
    bottom = np.where(gap, depth + half, (depth + np.roll(depth, -1)) / 2)
    top = np.where(np.roll(gap, 1), depth - half, np.roll(bottom, 1))
    return np.maximum(top, depth.clip(max=0) * 2).round(6), bottom.round(6)


def nearest(depth: Floats, wanted: Floats) -> Indices:
    """The reading closest to each wanted depth; the upper on a tie."""
    return np.searchsorted((depth[1:] + depth[:-1]) / 2 + 1e-9, wanted)


@dataclass(frozen=True)
class Nodes:
    """Regular depths. `first` and `last` are, for each, the ends of its unbroken run."""

    depth: Floats
    first: Indices
    last: Indices

    @classmethod
    def of(cls, depth: Floats, step: float) -> Nodes:
        """Each run of readings is divided evenly, as near to `step` as fits."""
        gap = _steps_and_gaps(depth)[1] & (np.diff(depth, append=np.inf) > step)
        top, bottom = depth[np.roll(gap, 1)], depth[gap]
        steps = np.rint((bottom - top) / step).astype(np.intp)
        run, place = runs_of(steps + 1)
        first = np.arange(len(place)) - place
        spacing = (bottom - top) / np.maximum(steps, 1)
        return cls(top[run] + place * spacing[run], first, first + steps[run])

    def curve(self, depth: Floats, values: Floats) -> Floats:
        """Straight lines between a curve's readings; NaN in its own gaps and beyond its ends."""
        has_value = ~np.isnan(values)
        depth, values = depth[has_value], values[has_value]
        if not len(depth):
            return np.full(len(self.depth), np.nan)
        step, gap = _steps_and_gaps(depth)
        above = np.searchsorted(depth, self.depth, "right") - 1
        closest = nearest(depth, self.depth)
        beside = np.abs(depth[closest] - self.depth) <= step[closest] / 2 + 1e-9
        at_an_end = np.where(beside, values[closest], np.nan)
        return np.where(gap[above], at_an_end, np.interp(self.depth, depth, values))

    def curve_at(self, depth: Floats, values: np.ndarray) -> Floats:
        """From the nodes to other depths; NaN beyond the ends."""
        return np.asarray(np.interp(depth, self.depth, values, np.nan, np.nan))

    def around(self, nodes: Indices, offsets: Indices) -> Indices:
        """A row of neighbours for each node. Past a run's end, its last node is repeated."""
        first, last = self.first[nodes, None], self.last[nodes, None]
        return np.asarray(np.minimum(np.maximum(nodes[:, None] + offsets, first), last))

    def means(self, values: np.ndarray, nodes: Indices, spans: Indices) -> Floats:
        """For each node, span (first and last offset) and column: the mean of what is not NaN."""
        has_value = ~np.isnan(values)
        total, count = (
            np.cumsum(np.pad(summand, ((1, 0), (0, 0))), axis=0, dtype=float)
            for summand in (np.where(has_value, values, 0), has_value)
        )
        top, bottom = self.around(nodes, spans[:, 0]), self.around(nodes, spans[:, 1]) + 1
        counted = count[bottom] - count[top]
        return np.asarray((total[bottom] - total[top]) / np.where(counted > 0, counted, np.nan))
