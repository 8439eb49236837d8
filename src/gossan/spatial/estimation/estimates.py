"""The table that an estimator returns, and how it is filled in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.spatial.estimation.passes import Counts, Neighbourhoods

REASONS = ("no sample in reach", "too few samples", "no samples in its domain", "ill-conditioned")
OUT_OF_REACH, TOO_FEW, NO_DOMAIN, ILL_CONDITIONED = range(4)
SOLVED = -1

TALLIES = ("samples", "holes", "pass")
SAMPLES, HOLES, PASS = range(3)


class Estimates(pd.DataFrame):  # type: ignore[misc]
    """A frame with a row per target, which NumPy reads as its `estimate` column.

    That is how scikit-learn's scorers, which expect one number per target, can take it. Whatever
    is derived from it, such as a slice, is a plain frame.
    """

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self["estimate"], dtype, copy=copy)


class EstimateRecorder:
    """Gathers the results of pieces of targets, which threads finish in any order."""

    def __init__(self, count: int, measures: Sequence[str]) -> None:
        self.measure_count = len(measures)
        self.names = ["estimate", *measures, "mean_distance"]
        self.figures = np.full((len(self.names), count), np.nan)
        self.tallies = np.zeros((len(TALLIES), count), np.int16)
        self.reason = np.full(count, NO_DOMAIN, np.int8)

    def add(
        self,
        around: Neighbourhoods,
        estimates: Floats,
        measures: Floats,
        mean_distance: Floats,
        hole_counts: Floats,
    ) -> None:
        reported = np.ascontiguousarray(measures[:, : self.measure_count])
        _copy_to_rows(
            around.rows, estimates, reported, mean_distance, around.counts, hole_counts,
            around.pass_number, self.figures, self.tallies, self.reason,
        )  # fmt: skip

    def add_unestimated(self, rows: Indices, counts: Counts) -> None:
        """Targets for which the last search found only `counts` samples."""
        self.tallies[SAMPLES, rows] = counts
        self.reason[rows] = np.where(counts, TOO_FEW, OUT_OF_REACH)

    def to_frame(self) -> Estimates:
        columns: dict[str, Any] = dict(zip(self.names, self.figures, strict=True))
        columns.update(zip(TALLIES, self.tallies, strict=True))
        columns["reason"] = pd.Categorical.from_codes(self.reason, REASONS, validate=False)
        return Estimates(columns, copy=False)


@compiled
def _copy_to_rows(
    rows: Indices, estimates: Floats, measures: Floats, mean_distance: Floats, counts: Counts,
    hole_counts: Floats, pass_number: int, figures: Floats, tallies: NDArray[np.int16],
    reason: NDArray[np.int8],
) -> None:  # fmt: skip
    """Compiled, so that other threads need not wait."""
    for target, row in enumerate(rows):
        failed = np.isnan(estimates[target])
        figures[0, row], figures[-1, row] = estimates[target], mean_distance[target]
        for measure in range(measures.shape[1]):
            if not (failed or np.isinf(measures[target, measure])):
                figures[1 + measure, row] = measures[target, measure]
        tallies[SAMPLES, row] = counts[target]
        tallies[HOLES, row] = hole_counts[target]
        tallies[PASS, row] = pass_number
        reason[row] = ILL_CONDITIONED if failed else SOLVED
