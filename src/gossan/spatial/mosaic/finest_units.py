"""Leaves, the finest domains, and the one composition that stands for each (section 3.7)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.spatial.holes.intervals import along_holes, runs_of
from gossan.spatial.mosaic.sampled_runs import Boundaries, SampledRuns

NARROW_SAMPLES = 5
VARIABLE_PERCENTILE = 85


@dataclass(frozen=True)
class FinestUnits:
    """Leaf `k` holds samples `first[k]` up to `stop[k]`.

    `strength` and `change` are those of the boundary at its top; at a stretch's top they are
    infinite and zero.
    """

    hole: Indices
    top: Floats
    bottom: Floats
    first: Indices
    stop: Indices
    strength: Floats
    change: Floats

    @classmethod
    def between(cls, stretches: SampledRuns, boundaries: Boundaries) -> "FinestUnits":
        starts = stretches.starts
        at = np.searchsorted(boundaries.stretch, np.arange(len(starts) - 1))
        stretch = np.insert(boundaries.stretch, at, np.arange(len(at)))
        top = np.insert(boundaries.depth, at, stretches.top[starts[:-1]])
        strength = np.insert(boundaries.strength, at, np.inf)
        last = np.roll(np.isinf(strength), -1)
        bottom = np.where(last, stretches.bottom[starts[stretch + 1] - 1], np.roll(top, -1))

        def samples_above(depths: Floats, marks: Floats) -> Indices:
            return np.searchsorted(
                along_holes(stretches.stretch, marks), along_holes(stretch, depths)
            )

        first = samples_above(top, stretches.middle)
        stop = np.append(first[1:], starts[-1])
        empty = first == stop
        if empty.any():
            # A leaf that holds no sample's middle takes the sample that it lies in.
            first[empty] = samples_above((top + bottom) / 2, stretches.bottom)[empty]
            stop[empty] = first[empty] + 1
        change = np.insert(boundaries.change, at, 0, axis=0)
        return cls(stretches.hole[first], top, bottom, first, stop, strength, change)

    def medians(self, values: Floats) -> Floats:
        """The median of each column over each leaf, leaving out NaN."""
        return _medians(np.ascontiguousarray(values), self.first, self.stop)

    def variability(self, values: Floats) -> Floats:
        """The mean distance of each leaf's samples from their mean."""
        counts = self.stop - self.first
        leaf, place = runs_of(counts)
        members, heads = values[self.first[leaf] + place], np.cumsum(counts) - counts
        members -= (np.add.reduceat(members, heads) / counts[:, None])[leaf]
        return np.bincount(leaf, np.sqrt(np.einsum("ij,ij->i", members, members))) / counts

    def with_extremes(self, medians: Floats, values: Floats, variable: NDArray[np.bool_]) -> Floats:
        """`medians`, but with the extreme where a narrow, `variable` leaf is a peak or trough.

        Most of such a leaf's samples are diluted by its neighbours.
        """
        into, out_of = self.change, np.roll(self.change, -1, axis=0)
        narrow = np.flatnonzero(variable & (self.stop - self.first < NARROW_SAMPLES))
        rows = np.minimum(
            self.first[narrow, None] + np.arange(NARROW_SAMPLES - 1), self.stop[narrow, None] - 1
        )
        samples = values[rows]
        extreme = np.where(into[narrow] > 0, np.fmax.reduce(samples, 1), np.fmin.reduce(samples, 1))
        chosen = medians.copy()
        turns = (into[narrow] * out_of[narrow] < 0) & ~np.isnan(extreme)
        chosen[narrow] = np.where(turns, extreme, medians[narrow])
        return chosen


@compiled
def _medians(values: Floats, first: Indices, stop: Indices) -> Floats:
    medians = np.full((len(first), values.shape[1]), np.nan)
    ranked = np.empty(len(values))
    for leaf in range(len(first)):
        for column in range(values.shape[1]):
            count = 0
            for sample in range(first[leaf], stop[leaf]):
                if not np.isnan(values[sample, column]):
                    ranked[count] = values[sample, column]
                    count += 1
            # Shell's sort: as quick as insertion on the usual few samples, and safe on many.
            gap = count
            while gap > 1:
                gap = gap // 3 + 1 if gap > 12 else 1
                for index in range(gap, count):
                    value, slot = ranked[index], index
                    while slot >= gap and ranked[slot - gap] > value:
                        ranked[slot] = ranked[slot - gap]
                        slot -= gap
                    ranked[slot] = value
            if count:
                medians[leaf, column] = (ranked[(count - 1) // 2] + ranked[count // 2]) / 2
    return medians
