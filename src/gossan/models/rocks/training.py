"""Fitting the three rock classifiers to some holes.

Everything that sees a label is fitted here, so a fold that is left out of `rows` cannot leak.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Indices
from gossan.models.learners.trained import Trained
from gossan.models.rocks.features import Features
from gossan.models.rocks.neighbour_features import NeighbourFeatures, indicators
from gossan.models.validation import folds_by_group

Role = Literal["placed", "down-hole", "blocks"]
"""A classifier is for samples among the logged holes, for samples with no use for a position, or
for places with no sample."""

INNER_FOLDS = 3
REDUCED_STRIDE = 4

HOLES_TO_CALIBRATE = 40
"""No further inner fold is fitted once this many holes have been held out."""

MOST_OF_A_ROCK = 6000
"""A common rock is thinned to this many samples, which are weighted to stand for the rest."""

BALANCE = 0.3
"""A rock's samples are weighted by its count to minus this power, so that rare ones are learnt."""

FAVOUR = 0.1
"""Down holes, the worth of macro F1 against weighted F1 in naming a rock. See `Trained`."""

BOOSTING: dict[str, dict[str, Any]] = {
    "lightgbm": {
        "rounds": 70, "num_leaves": 24, "max_bin": 63, "feature_fraction": 0.3, "lambda_l2": 10,
        "min_sum_hessian_in_leaf": 1,
    },
    "xgboost": {
        "rounds": 70, "max_depth": 5, "max_bin": 63, "colsample_bytree": 0.3, "lambda": 10,
        "eta": 0.2,
    },
}  # fmt: skip
BOOSTING["blend"] = BOOSTING["lightgbm"]


def fitted_to_rocks(
    learner: str, features: np.ndarray, rock: pd.Series, seed: int, **settings: Any
) -> Trained:
    settings |= BOOSTING.get(learner, {})
    return Trained.fit(
        learner, features, rock, seed, most_of_a_class=MOST_OF_A_ROCK, balance=BALANCE, **settings
    )


@dataclass(frozen=True)
class SampleFeatures:
    """Samples, and the features that need no label. Each table has a row per sample.

    `samples` has hole, from, to, x, y, z and depth. `logs` are the variables, most as logarithms.
    """

    samples: pd.DataFrame
    logs: pd.DataFrame
    down_hole: Features
    kriged: Features

    @property
    def placed(self) -> np.ndarray:
        return np.asarray(self.samples["x"].notna())

    @cached_property
    def assayed(self) -> np.ndarray:
        return np.asarray(self.logs.notna().any(axis=1))

    def take(self, rows: Indices) -> SampleFeatures:
        tables = self.samples, self.logs, self.down_hole, self.kriged
        return SampleFeatures(*(table.iloc[rows] for table in tables))

    def with_unassayed(self, places: pd.DataFrame) -> SampleFeatures:
        """Append rows for `places`, which have no assays."""
        samples = pd.concat([self.samples, places[self.samples.columns]], ignore_index=True)
        others = self.logs, self.down_hole, self.kriged
        return SampleFeatures(samples, *(table.reindex(samples.index) for table in others))

    def label_free_features(self, role: Role, rows: Indices) -> Features:
        """The features that need no label. They are the first columns of `features`."""
        tables = [self.down_hole] if role == "down-hole" else [self.down_hole, self.kriged]
        return pd.concat([table.iloc[rows] for table in tables], axis=1).reset_index(drop=True)

    def features(
        self, role: Role, rows: Indices, neighbour_features: NeighbourFeatures | None
    ) -> Features:
        samples = self.samples.iloc[rows]
        if neighbour_features is None:
            return self.label_free_features(role, rows)
        if role == "blocks":
            return neighbour_features.of_places(samples[XYZ].to_numpy(), samples["hole"])
        return pd.concat(
            [self.label_free_features(role, rows), neighbour_features.of_samples(samples)], axis=1
        )


def with_blanked_variables(table: pd.DataFrame, variables: list[str], seed: int) -> pd.DataFrame:
    """Blank a random fifth to nine tenths of the variables in each hole, but never all of them."""
    hole, random = pd.factorize(table["hole"])[0], np.random.default_rng(seed)
    draws = random.random((hole.max() + 1, len(variables)))
    share_blanked = random.uniform(0.2, 0.9, (len(draws), 1))
    always_kept = draws == draws.max(axis=1, keepdims=True)
    blank = (draws < share_blanked) & ~always_kept
    return table.assign(**table[variables].mask(blank[hole]))


@dataclass(frozen=True)
class FittedRole:
    trees: Trained
    neighbour_features: NeighbourFeatures | None


@dataclass(frozen=True)
class Trainer:
    """`rock` has a label for each sample, or a blank.

    `reduced` is the same samples as if each hole had been assayed for fewer variables. Some are
    added in training, or a variable that was never blank there would be read as zero when it is.
    """

    sample_features: SampleFeatures
    reduced: SampleFeatures
    rock: pd.Series
    spacing: float
    learner: str
    seed: int

    def usable_rows(self, role: Role, rows: Indices) -> Indices:
        """Those of `rows` that a classifier can learn from, or be tried on."""
        if role != "blocks":
            rows = rows[self.sample_features.assayed[rows]]
        if role != "down-hole":
            rows = rows[self.sample_features.placed[rows]]
        return rows

    def fit(self, role: Role, rows: Indices) -> FittedRole:
        """A classifier that is calibrated on inner folds of the holes of `rows`."""
        holes, usable = self.sample_features.samples["hole"], self.usable_rows(role, rows)
        fitted, trials = self.fit_uncalibrated(role, rows), []
        fold = folds_by_group(holes.iloc[usable], INNER_FOLDS, self.seed)
        inner_folds = np.unique(fold) if np.ptp(fold) else ()
        for number in inner_folds:
            unseen = usable[fold == number]
            inner = self.fit_uncalibrated(
                role, rows[~holes.iloc[rows].isin(holes.iloc[unseen].unique())]
            )
            features = self.sample_features.features(
                role, unseen, inner.neighbour_features
            ).to_numpy()
            trials.append((inner.trees, features, self.rock.iloc[unseen]))
            if holes.iloc[usable[fold <= number]].nunique() >= HOLES_TO_CALIBRATE:
                break
        # Blocks' probabilities are summed to volumes, so calibration must undo the extra weight of
        # rare rocks. Down holes it does not, or those rocks would seldom be predicted.
        return FittedRole(
            fitted.trees.calibrated(trials, leaning=role == "blocks"), fitted.neighbour_features
        )

    def fit_uncalibrated(self, role: Role, rows: Indices) -> FittedRole:
        """Down holes, it names the same rocks as `fit`'s, but is more or less sure of them."""
        sample_features, neighbour_features = self.sample_features, None
        if role != "down-hole":
            placed = self.usable_rows("blocks", rows)
            shares = indicators(self.rock.iloc[placed])
            neighbour_features = NeighbourFeatures(
                sample_features.samples.iloc[placed],
                shares,
                sample_features.logs.iloc[placed],
                self.spacing,
            )
        rows = self.usable_rows(role, rows)
        features = sample_features.features(role, rows, neighbour_features).to_numpy()
        if role != "blocks" and sample_features.logs.shape[1] > 1:
            copied = np.arange(0, len(rows), REDUCED_STRIDE)
            copies, reduced_features = (
                features[copied],
                self.reduced.label_free_features(role, rows[copied]),
            )
            copies[:, : reduced_features.shape[1]] = reduced_features
            features, rows = np.vstack([features, copies]), np.append(rows, rows[copied])
        trees = fitted_to_rocks(self.learner, features, self.rock.iloc[rows], self.seed)
        favour = 0.0 if role == "blocks" else FAVOUR
        return FittedRole(replace(trees, favour=favour), neighbour_features)
