"""How well kriging predicts composites that it has not seen, beside simpler methods."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gossan.models.grades.composites import Grades
from gossan.models.validation import twin_groups
from gossan.spatial.estimation.inverse_distance import InverseDistance
from gossan.spatial.estimation.kriging import Kriging

MOST_VALIDATED = 20_000

TWIN_SHARE = 0.05
"""Of `Grades.cell`, which is two spacings: how close a hole must run to another to be its twin."""


class CrossValidation(NamedTuple):
    """`predictions` has a column for each method, and the `truth`."""

    grades: Grades
    scores: dict[str, float | None]
    predictions: pd.DataFrame


def cross_validate(grades: Grades, kriging: Kriging) -> CrossValidation:
    """Predict composites from the other holes, and from the other composites.

    A hole is left out together with its twins. The baselines are inverse distance and the mean of
    the other holes.
    """
    rows = np.arange(0, len(grades.values), len(grades.values) // MOST_VALIDATED + 1)
    length = (grades.composites["to"] - grades.composites["from"]).median()
    groups = twin_groups(grades.points, grades.holes, min(TWIN_SHARE * grades.cell, length))
    # A kriging with a soft boundary has other composites too, and is scored without them.
    if groups.nunique() < grades.holes.nunique() or len(kriging.values_) != len(grades.values):
        kriging = replace(kriging).fit(grades.points, grades.values, groups)
    spheres = [replace(search, ranges=float(np.max(search.ranges))) for search in kriging.passes]
    inverse_distance = InverseDistance(spheres).fit(grades.points, grades.values, groups)

    predictions = pd.DataFrame(
        {
            "holes_out": kriging.leave_one_hole_out(rows)["estimate"].to_numpy(),
            "inverse_distance": inverse_distance.leave_one_hole_out(rows)["estimate"].to_numpy(),
            "mean_alone": _mean_of_other_holes(grades.values, groups)[rows],
            "samples_out": kriging.leave_one_out(rows)["estimate"].to_numpy(),
            "truth": grades.values[rows],
        }
    )
    if predictions["holes_out"].count():
        predictions = predictions.dropna()
    return CrossValidation(grades, _scores(predictions), predictions)


def pooled_scores(validations: Sequence[CrossValidation]) -> dict[str, float | None]:
    """Of one variable over all its domains, each of which counts for its number of composites."""
    step = sum(len(one.grades.values) for one in validations) / MOST_VALIDATED
    tables = [
        one.predictions.iloc[:: max(round(step * len(one.predictions) / len(one.grades.values)), 1)]
        for one in validations
    ]
    return _scores(pd.concat(tables, ignore_index=True))


def _mean_of_other_holes(values: np.ndarray, holes: pd.Series) -> np.ndarray:
    by_hole = pd.Series(values, holes.index).groupby(holes)
    other_count = (len(holes) - by_hole.transform("size")).replace(0, np.nan)
    return np.asarray((values.sum() - by_hole.transform("sum")) / other_count)


def _scores(predictions: pd.DataFrame) -> dict[str, float | None]:
    truth, kriged = predictions["truth"], predictions["holes_out"]
    scores: dict[str, float] = {"composites": len(predictions)}
    for method in predictions.columns.drop("truth"):
        scores[f"rmse_{method}"] = np.sqrt(((predictions[method] - truth) ** 2).mean())
    scores["bias"] = (kriged - truth).mean()
    if len(predictions) > 2 and kriged.std() > 0 and truth.std() > 0:
        scores["correlation"] = kriged.corr(truth)
        scores["slope"] = kriged.cov(truth) / kriged.var()
    return {name: None if pd.isna(score) else float(score) for name, score in scores.items()}
