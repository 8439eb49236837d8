"""Stretches: the continuously sampled parts of holes, which no unit may reach beyond."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.holes.intervals import TOLERANCE

BRIDGED_SAMPLES = 3
"""The longest gap that a unit may span, in samples of the hole's usual length."""

FEWEST_SAMPLES = 3
"""A stretch with fewer samples than this has no boundary."""


@dataclass(frozen=True)
class SampledRuns:
    """Samples in order down each hole.

    Stretch `k` is samples `starts[k]` up to `starts[k + 1]`. A bridged gap is shared between the
    samples on either side, so that within a stretch each `top` is the `bottom` above it.
    """

    names: pd.Index
    hole: Indices
    top: Floats
    bottom: Floats
    starts: Indices
    step: Floats
    bridged: pd.DataFrame

    @classmethod
    def of(cls, names: pd.Index, hole: Indices, top: Floats, bottom: Floats) -> "SampledRuns":
        step = pd.Series(bottom - top).groupby(hole).transform("median").to_numpy()
        above = np.roll(bottom, 1)
        gap = np.where(np.diff(hole, prepend=-1) != 0, np.inf, top - above)
        if (gap < -TOLERANCE).any():
            at = gap.argmin()
            raise InputError(
                f"Samples overlap in hole {names[hole[at]]} at depth {top[at]:g}. "
                "gossan.read_holes(samples).desurvey() resolves overlaps and lists them."
            )
        joined = gap <= BRIDGED_SAMPLES * step + TOLERANCE
        spanned = joined & (gap > TOLERANCE)
        bridged = pd.DataFrame(
            {"hole": names[hole[spanned]], "from": above[spanned], "to": top[spanned]}
        )
        top = np.where(spanned, np.round((top + above) / 2, 9), top)
        bottom = np.where(np.roll(joined, -1), np.roll(top, -1), bottom)
        starts = np.append(np.flatnonzero(~joined), len(top))
        return cls(names, hole, top, bottom, starts, step[~joined], bridged)

    @property
    def middle(self) -> Floats:
        return (self.top + self.bottom) / 2

    @property
    def stretch(self) -> Indices:
        """Each sample's stretch."""
        return np.repeat(np.arange(len(self.step)), np.diff(self.starts))

    def runs(self, signal: Floats) -> tuple[Indices, Indices]:
        """The first and one-past-last sample of each unbroken run of values in `signal`."""
        known = ~np.isnan(signal)
        joined = known & np.roll(known, 1)
        joined[self.starts[:-1]] = False
        return np.flatnonzero(known & ~joined), np.flatnonzero(known & ~np.roll(joined, -1)) + 1

    def bridge(self, signals: Floats) -> Floats:
        """Interpolate each signal across the short runs of samples that lack it."""
        signals, stretch, middle = signals.copy(), self.stretch, self.middle
        place = np.arange(len(signals))
        for signal in signals.T:
            known = ~np.isnan(signal)
            if known.all():
                continue
            above = np.maximum.accumulate(np.where(known, place, 0))
            below = np.minimum.accumulate(np.where(known, place, place[-1])[::-1])[::-1]
            short = (
                ~known & (below - above <= BRIDGED_SAMPLES + 1) & (stretch[above] == stretch[below])
            )
            short &= known[above] & known[below]
            above, below = above[short], below[short]
            share = (middle[short] - middle[above]) / (middle[below] - middle[above])
            signal[short] = signal[above] + share * (signal[below] - signal[above])
        return signals


@dataclass(frozen=True)
class Boundaries:
    """Boundaries in order down each stretch.

    `change` has a column per signal: how far it rises (or, negative, falls) downwards across the
    boundary. `mixed` marks the samples that straddle a contact, where the method knows them.
    """

    stretch: Indices
    depth: Floats
    strength: Floats
    change: Floats
    mixed: NDArray[np.bool_]
