"""Runs: neighbouring rows that are equal, or intervals that touch.

A set of runs is described by `starts`, which is true at the first row of each.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gossan.arrays import Floats, Indices


def run_starts(*keys: ArrayLike) -> NDArray[np.bool_]:
    """True at the first row, and where any key differs from the row above. NaN equals nothing."""
    columns = [np.asarray(key) for key in keys]
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def run_ends(starts: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """True at the last row of each run."""
    return np.roll(starts, -1)


def run_numbers(starts: NDArray[np.bool_]) -> Indices:
    """The run that each row is in, from 0."""
    return np.cumsum(starts) - 1


def run_bounds(starts: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """The first row of each run, and the row after its last."""
    return np.flatnonzero(starts), np.flatnonzero(run_ends(starts)) + 1


def gaps_above(hole: ArrayLike, top: Floats, bottom: Floats) -> Floats:
    """The length between each interval and the one above it, for intervals in order down holes.

    It is infinite at the top of a hole and negative at an overlap, so `gaps_above(...) > tolerance`
    starts the runs of intervals that touch.
    """
    return np.where(run_starts(hole), np.inf, top - np.roll(bottom, 1))


def runs_of(counts: Indices) -> tuple[Indices, Indices]:
    """For runs of the given lengths laid end to end: each item's run, and its place in the run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]
