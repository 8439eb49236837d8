"""Levelling the step that a change of laboratory or digestion puts into a hole's assays.

Laboratories are compared only where one takes over from another down a hole, since the rock is
then much the same. Their overall medians would also differ by the rocks that each happened to get.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.runs import run_bounds, run_starts

SAMPLES_COMPARED = 5
"""On each side of a change."""

FEWEST_CHANGES = 5
"""Fewer changes than this say too little about a laboratory to level it."""


@dataclass(frozen=True)
class Change:
    """At the top of the sample `edge`, values rise by `step` from one laboratory to the next."""

    edge: int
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
            changes.append(Change(edge, names[start], names[edge], _median(below) - _median(above)))
    return changes


def offsets_from(
    changes: list[Change], reference: str, count: int, could_be_bias: Callable[[Floats], bool]
) -> dict[str, Floats]:
    """How much higher each laboratory reads than the `reference`, in each of `count` variables.

    A laboratory has an offset if it meets those that do often enough, and the steps there
    `could_be_bias`.
    """
    offsets, refused = {reference: np.zeros(count)}, set()
    while True:
        estimates: dict[str, list[Floats]] = {}
        for change in changes:
            if change.above in offsets and change.below not in offsets:
                estimates.setdefault(change.below, []).append(offsets[change.above] + change.step)
            elif change.below in offsets and change.above not in offsets:
                estimates.setdefault(change.above, []).append(offsets[change.below] - change.step)
        untried = [name for name in estimates if name not in refused]
        best = max(untried, key=lambda name: len(estimates[name]), default=None)
        if best is None or len(estimates[best]) < FEWEST_CHANGES:
            return offsets
        offset = _significant_median(np.array(estimates[best]))
        if could_be_bias(offset):
            offsets[best] = offset
        else:
            refused.add(best)


def _significant_median(estimates: Floats) -> Floats:
    """Zero for a variable whose median is within two standard errors of zero."""
    median = _median(estimates)
    # For normal errors, that of a median is 1.86 median deviations over the root of the count.
    error = 1.86 * _median(np.abs(estimates - median)) / np.sqrt(len(estimates))
    return np.where(np.abs(median) > 2 * error, median, 0.0)


def _median(rows: Floats) -> Floats:
    """Of each column's numbers; NaN where it has none."""
    ranked = np.sort(rows, axis=0)
    count, column = np.count_nonzero(~np.isnan(rows), axis=0), np.arange(rows.shape[1])
    return np.asarray(ranked[(count - 1) // 2, column] + ranked[count // 2, column]) / 2
