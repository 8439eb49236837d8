"""The finest units, which are the leaves of a mosaic's tree, and the composition of each (section
3.7).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.spatial.holes.intervals import along_holes
from gossan.spatial.mosaic.sampled_runs import Boundaries, SampledRuns
from gossan.spatial.runs import run_ends, runs_of

NARROW_SAMPLES = 5
VARIABLE_PERCENTILE = 85


@dataclass(frozen=True)
class FinestUnits:
    """Unit `k` holds samples `first[k]` up to `stop[k]`.

    `strength` and `change` are those of the boundary at its top; at the top of a sampled run
    they are infinite and zero.
    """

    hole: Indices
    top: Floats
    bottom: Floats
    first: Indices
    stop: Indices
    strength: Floats
    change: Floats

    @classmethod
    def between(cls, sampled_runs: SampledRuns, boundaries: Boundaries) -> FinestUnits:
        starts = sampled_runs.starts
        run_tops = np.searchsorted(boundaries.run, np.arange(len(starts) - 1))
        run = np.insert(boundaries.run, run_tops, np.arange(len(run_tops)))
        top = np.insert(boundaries.depth, run_tops, sampled_runs.top[starts[:-1]])
        strength = np.insert(boundaries.strength, run_tops, np.inf)
        ends_run = run_ends(np.isinf(strength))
        bottom = np.where(ends_run, sampled_runs.bottom[starts[run + 1] - 1], np.roll(top, -1))

        def samples_above(depths: Floats, marks: Floats) -> Indices:
            return np.searchsorted(along_holes(sampled_runs.run, marks), along_holes(run, depths))

        first = samples_above(top, sampled_runs.middle)
        stop = np.append(first[1:], starts[-1])
        empty = first == stop
        if empty.any():
            # A unit that holds no sample's middle takes the sample that it lies in.
            first[empty] = samples_above((top + bottom) / 2, sampled_runs.bottom)[empty]
            stop[empty] = first[empty] + 1
        change = np.insert(boundaries.change, run_tops, 0, axis=0)
        return cls(sampled_runs.hole[first], top, bottom, first, stop, strength, change)

    def medians(self, values: Floats) -> Floats:
        """The median of each column over each unit, leaving out NaN."""
        return _medians(np.ascontiguousarray(values), self.first, self.stop)

    def variability(self, values: Floats) -> Floats:
        """The mean distance of each unit's samples from their mean."""
        counts = self.stop - self.first
        unit, place = runs_of(counts)
        deviations, offsets = values[self.first[unit] + place], np.cumsum(counts) - counts
        deviations -= (np.add.reduceat(deviations, offsets) / counts[:, None])[unit]
        distances = np.sqrt(np.einsum("ij,ij->i", deviations, deviations))
        return np.asarray(np.bincount(unit, distances) / counts)

    def with_extremes(self, medians: Floats, values: Floats, variable: NDArray[np.bool_]) -> Floats:
        """`medians`, but with the extreme where a narrow, `variable` unit is a peak or trough.

        Most of such a unit's samples are diluted by its neighbours.
        """
        change_at_top, change_at_bottom = self.change, np.roll(self.change, -1, axis=0)
        narrow = np.flatnonzero(variable & (self.stop - self.first < NARROW_SAMPLES))
        rows = np.minimum(
            self.first[narrow, None] + np.arange(NARROW_SAMPLES - 1), self.stop[narrow, None] - 1
        )
        samples = values[rows]
        extreme = np.where(
            change_at_top[narrow] > 0, np.fmax.reduce(samples, 1), np.fmin.reduce(samples, 1)
        )
        chosen = medians.copy()
        is_peak_or_trough = (change_at_top[narrow] * change_at_bottom[narrow] < 0) & ~np.isnan(
            extreme
        )
        chosen[narrow] = np.where(is_peak_or_trough, extreme, medians[narrow])
        return chosen


@compiled
def _medians(values: Floats, first: Indices, stop: Indices) -> Floats:
    medians = np.full((len(first), values.shape[1]), np.nan)
    ranked = np.empty(len(values))
    for unit in range(len(first)):
        for column in range(values.shape[1]):
            count = 0
            for sample in range(first[unit], stop[unit]):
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
                medians[unit, column] = (ranked[(count - 1) // 2] + ranked[count // 2]) / 2
    return medians
