"""Levelling the step that a change of laboratory or digestion puts into a hole's assays.

Laboratories are compared only where one takes over from another down a hole, since the rock is
then much the same. Their overall medians would also differ by the rocks that each happened to get.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.runs import run_bounds, run_starts

SAMPLES_COMPARED = 5
"""On each side of a change."""

FEWEST_CHANGES = 5
"""Fewer changes than this say too little about a laboratory to level its other holes."""

type Offsets = Mapping[str, Floats]
"""For each laboratory, how much higher it reads than the reference in each variable."""


@dataclass(frozen=True)
class Change:
    """In a sampled `run`, values rise by `step` from the laboratory `above` to the one `below`."""

    run: int
    above: str
    below: str
    step: Floats


def changes_in(run: Indices, laboratory: pd.Series, values: Floats) -> list[Change]:
    """`run` is each sample's sampled run. Across a long gap, the rock may be another."""
    names = laboratory.to_numpy()
    first, stop = run_bounds(run_starts(run, pd.factorize(laboratory)[0]))
    changes = []
    for start, edge, end in zip(first[:-1], first[1:], stop[1:], strict=True):
        if run[start] == run[edge]:
            above = values[max(start, edge - SAMPLES_COMPARED) : edge]
            below = values[edge : min(end, edge + SAMPLES_COMPARED)]
            step = _median(below) - _median(above)
            changes.append(Change(run[edge], names[start], names[edge], step))
    return changes


def offsets_from(changes: list[Change], known: Offsets, fewest: int) -> dict[str, Floats]:
    """`known`, with each laboratory that meets those before it in `fewest` changes or more."""
    offsets = dict(known)
    while True:
        estimates: dict[str, list[Floats]] = {}
        for change in changes:
            if change.above in offsets and change.below not in offsets:
                estimates.setdefault(change.below, []).append(offsets[change.above] + change.step)
            elif change.below in offsets and change.above not in offsets:
                estimates.setdefault(change.above, []).append(offsets[change.below] - change.step)
        best = max(estimates, key=lambda name: len(estimates[name]), default=None)
        if best is None or len(estimates[best]) < fewest:
            return offsets
        offsets[best] = _agreed(np.array(estimates[best]))


def sample_offsets(run: Indices, laboratory: pd.Series, values: Floats, known: Offsets) -> Floats:
    """What to take from each value. A laboratory that is not `known` is levelled within each run
    where it meets another."""
    names, zero = laboratory.to_numpy(), np.zeros(values.shape[1])
    codes, distinct = pd.factorize(laboratory)
    offsets = np.array([known.get(name, zero) for name in distinct])[codes]
    changes_by_run: dict[int, list[Change]] = {}
    for change in changes_in(run, laboratory, values):
        changes_by_run.setdefault(change.run, []).append(change)
    for number, changes in changes_by_run.items():
        rows = slice(*np.searchsorted(run, [number, number + 1]))
        reference = {name: known[name] for name in set(names[rows]) if name in known}
        local = offsets_from(changes, reference or {changes[0].above: zero}, 1)
        offsets[rows] = [local[name] for name in names[rows]]
    return np.asarray(offsets)


def _agreed(estimates: Floats) -> Floats:
    """Their median, or zero for a variable in which that is within two standard errors of zero."""
    median = _median(estimates)
    if len(estimates) < FEWEST_CHANGES:
        return np.asarray(np.nan_to_num(median))
    # For normal errors, that of a median is 1.86 median deviations over the root of the count.
    error = 1.86 * _median(np.abs(estimates - median)) / np.sqrt(len(estimates))
    return np.where(np.abs(median) > 2 * error, median, 0.0)


def _median(rows: Floats) -> Floats:
    """Of each column's numbers; NaN where it has none."""
    ranked = np.sort(rows, axis=0)
    count, column = np.count_nonzero(~np.isnan(rows), axis=0), np.arange(rows.shape[1])
    return np.asarray(ranked[(count - 1) // 2, column] + ranked[count // 2, column]) / 2
