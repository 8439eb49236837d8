"""Scoring a geological model: the whole fit is repeated without each fold of holes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import XYZ
from gossan.errors import InputError
from gossan.models.geology.area import Area
from gossan.models.geology.baselines import by_signed_distance, nearest_unit
from gossan.models.geology.drilling import Drilling
from gossan.models.geology.fitted import collars_of, support_at
from gossan.models.geology.fitting import FitInputs
from gossan.models.validation import accuracy, class_scores, folds_by_group
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import cut_up

FEWEST_HOLES = 3

PIECES_IN_A_HOLE, MOST_PIECES = 200, 30_000

METHODS = {"prediction": "", "signed_distance": "signed_distance_", "baseline": "nearest_"}
"""The columns of predictions in a held-out table, and the prefixes of their metrics."""


def can_be_scored(areas: Sequence[Area]) -> bool:
    return sum(len(np.unique(area.logs.group)) for area in areas) >= FEWEST_HOLES


def pieces_of(intervals: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to, truth and weight: a log in pieces, each to be judged at its middle."""
    usual_hole = intervals.groupby("hole")["to"].max().median()
    length = (intervals["to"] - intervals["from"]).sum()
    pieces = cut_up(intervals, max(usual_hole / PIECES_IN_A_HOLE, length / MOST_PIECES))
    return pieces[INTERVAL].assign(truth=pieces["unit"], weight=pieces["to"] - pieces["from"])


def held_out_table(
    inputs: FitInputs, drilling: Drilling, intervals: pd.DataFrame, folds: int, seed: int
) -> pd.DataFrame:
    """As `validation` describes it. The baseline is the nearest neighbour. It also has the
    `signed_distance` model's unit, and the `margin` and `distance` behind each prediction."""
    logs, holes = drilling.segments(intervals, inputs.names)
    first_twin = pd.Series(holes[logs.hole]).groupby(logs.group).transform("first")
    group_of = first_twin.groupby(holes[logs.hole]).first()
    if group_of.nunique() < FEWEST_HOLES:
        raise InputError(f"Scoring needs logs of at least {FEWEST_HOLES} holes.")
    pieces = pieces_of(intervals)
    pieces["group"] = pieces["hole"].map(group_of)
    pieces["fold"] = folds_by_group(pieces["group"], folds, seed)
    pieces[XYZ] = drilling.middles(pieces)
    score_fold = partial(_score_fold, inputs, drilling, intervals, pieces)
    scored = parallel.map_cluster("Scoring unseen holes", score_fold, sorted(set(pieces["fold"])))
    return pd.concat(scored).sort_index().drop(columns=XYZ)


def _score_fold(
    inputs: FitInputs, drilling: Drilling, intervals: pd.DataFrame, pieces: pd.DataFrame, fold: int
) -> pd.DataFrame:
    unseen, seen = pieces[pieces["fold"] == fold], pieces[pieces["fold"] != fold]
    hidden = unseen["hole"].unique()
    areas = inputs.fit(
        drilling.only(drilling.ends.index.difference(hidden)),
        intervals[~intervals["hole"].isin(hidden)],
    )
    targets, names = unseen[XYZ].to_numpy(), pd.Index(inputs.names)
    support = support_at(areas, targets, collars_of(drilling, unseen["hole"]))
    points, units = seen[XYZ].to_numpy(), names.get_indexer(seen["truth"])
    return unseen.assign(
        prediction=names[support.unit],
        baseline=names[nearest_unit(points, units, targets)],
        signed_distance=names[by_signed_distance(points, units, seen["hole"], targets)],
        margin=support.margin,
        distance=support.distance,
    )


def overlaps(table: pd.DataFrame, column: str = "prediction") -> pd.Series:
    """For each logged unit, intersection over union by length."""
    f1 = class_scores(table, column)["f1"]
    return f1 / (2 - f1)


def scores_of(table: pd.DataFrame) -> dict[str, float]:
    """Accuracy and mean overlap, of each method that the table has."""
    scores = {}
    for column, prefix in METHODS.items():
        if column in table:
            scores[f"{prefix}accuracy"] = accuracy(table, column)
            scores[f"{prefix}mean_overlap"] = float(overlaps(table, column).mean())
    return scores


def reliability(table: pd.DataFrame) -> pd.DataFrame:
    """For each fifth of the scale of confidence: its mean, how often it was right, and length."""
    band = np.minimum(table["confidence"] * 5, 4).astype(int)
    weighted = pd.DataFrame(
        {"confidence": table["confidence"], "right": table["prediction"] == table["truth"]}
    ).mul(table["weight"], axis=0)
    lengths = table["weight"].groupby(band).sum()
    return weighted.groupby(band).sum().div(lengths, axis=0).assign(length=lengths)
