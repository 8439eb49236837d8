"""Sampled runs: the continuously sampled parts of holes. No unit reaches beyond one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.holes.intervals import TOLERANCE, along_holes
from gossan.spatial.runs import gaps_above, run_bounds, run_ends, run_starts

BRIDGED_SAMPLES = 3
"""The longest gap that a unit may span, in samples of the hole's usual length."""

FEWEST_SAMPLES = 3
"""A run with fewer samples than this has no boundary."""


@dataclass(frozen=True)
class SampledRuns:
    """Samples in order down each hole.

    Run `k` is samples `starts[k]` up to `starts[k + 1]`. A bridged gap is shared between the
    samples on either side, so that within a run each `top` is the `bottom` above it. `step` is the
    usual sample length in each run's hole.
    """

    names: pd.Index
    hole: Indices
    top: Floats
    bottom: Floats
    starts: Indices
    step: Floats
    bridged: pd.DataFrame

    @classmethod
    def of(cls, names: pd.Index, hole: Indices, top: Floats, bottom: Floats) -> SampledRuns:
        step = pd.Series(bottom - top).groupby(hole).transform("median").to_numpy()
        bottom_above = np.roll(bottom, 1)
        gap = gaps_above(hole, top, bottom)
        if (gap < -TOLERANCE).any():
            worst = gap.argmin()
            raise InputError(
                f"Samples overlap in hole {names[hole[worst]]} at depth {top[worst]:g}. "
                "gossan.read_holes(samples).desurvey() resolves overlaps and lists them."
            )
        begins = gap > BRIDGED_SAMPLES * step + TOLERANCE
        spanned = ~begins & (gap > TOLERANCE)
        bridged = pd.DataFrame(
            {"hole": names[hole[spanned]], "from": bottom_above[spanned], "to": top[spanned]}
        )
        top = np.where(spanned, np.round((top + bottom_above) / 2, 9), top)
        bottom = np.where(run_ends(begins), bottom, np.roll(top, -1))
        starts = np.append(np.flatnonzero(begins), len(top))
        return cls(names, hole, top, bottom, starts, step[begins], bridged)

    @property
    def middle(self) -> Floats:
        return (self.top + self.bottom) / 2

    @property
    def run(self) -> Indices:
        """Each sample's run."""
        return np.repeat(np.arange(len(self.step)), np.diff(self.starts))

    def assayed_spans(self, signal: Floats) -> tuple[Indices, Indices]:
        """The first and one-past-last sample of each unbroken span of values in `signal`."""
        assayed = ~np.isnan(signal)
        begins = run_starts(assayed)
        begins[self.starts[:-1]] = True
        first, stop = run_bounds(begins)
        return first[assayed[first]], stop[assayed[first]]

    def bridge(self, signals: Floats) -> Floats:
        """Interpolate each signal across the short spans of samples that lack it."""
        signals, run, middle = signals.copy(), self.run, self.middle
        place = np.arange(len(signals))
        for signal in signals.T:
            assayed = ~np.isnan(signal)
            if assayed.all():
                continue
            above = np.maximum.accumulate(np.where(assayed, place, 0))
            below = np.minimum.accumulate(np.where(assayed, place, place[-1])[::-1])[::-1]
            short = ~assayed & (below - above <= BRIDGED_SAMPLES + 1) & (run[above] == run[below])
            short &= assayed[above] & assayed[below]
            above, below = above[short], below[short]
            share = (middle[short] - middle[above]) / (middle[below] - middle[above])
            signal[short] = signal[above] + share * (signal[below] - signal[above])
        return signals


@dataclass(frozen=True)
class Boundaries:
    """Boundaries in order down each sampled run.

    `change` has a column per signal: how far it rises (or, negative, falls) downwards across the
    boundary. `mixed` marks the samples that straddle a contact, where the method knows them.
    """

    run: Indices
    depth: Floats
    strength: Floats
    change: Floats
    mixed: NDArray[np.bool_]

    def without_edges(self, runs: SampledRuns, edges: Indices) -> Boundaries:
        """Without those whose nearest edge is the top of one of the samples `edges`."""
        if not len(edges):
            return self
        kept = ~np.isin(self.nearest_edges(runs), edges)
        return Boundaries(
            self.run[kept], self.depth[kept], self.strength[kept], self.change[kept], self.mixed
        )

    def nearest_edges(self, runs: SampledRuns) -> Indices:
        """For each boundary, the sample whose top is nearest to it."""
        below = np.searchsorted(
            along_holes(runs.run, runs.middle), along_holes(self.run, self.depth)
        )
        return np.asarray(np.minimum(below, runs.starts[self.run + 1] - 1))
