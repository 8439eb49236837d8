"""Validating a rock classifier: scores on unseen holes, importances, and intervals to relog."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import Floats
from gossan.models.learners import forest
from gossan.models.learners.trained import Trained
from gossan.models.rocks.features import MEASURED, Features
from gossan.models.rocks.training import Role, Trainer
from gossan.models.validation import classification_scores, folds_by_group, holes_and_twins
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import Overlay, join_touching

ROWS_TO_PERMUTE = 1000
"""In each fold."""

ROWS_FOR_GINI = 6000
CONFIDENT = 0.8
BINS = 10

OVERALL = "(all rocks)"

INTACT = ("", "intact")
"""The group that has no features, so that shuffling it gives the reference accuracy."""


@dataclass(frozen=True)
class Validation:
    """`held_out` is the table that `validation` describes, with a row per labelled sample, its
    `confidence`, and the other classifiers' predictions as `down-hole` and `blocks`.
    The importances have a row per group of features, and a column per rock."""

    held_out: pd.DataFrame
    probabilities: pd.DataFrame
    permutation: pd.DataFrame
    gini: pd.DataFrame

    @property
    def metrics(self) -> dict[str, float]:
        scores = held_out_scores(self.held_out)
        for column, prefix in {
            "baseline": "plain_forest",
            "down-hole": "down_hole",
            "blocks": "blocks",
        }.items():
            if column in self.held_out:
                others = classification_scores(self.held_out.dropna(subset=column), column)
                scores |= {f"{prefix}_{name}": others[name] for name in ("weighted_f1", "macro_f1")}
        return scores


def held_out_scores(held_out: pd.DataFrame) -> dict[str, float]:
    bins = reliability(held_out)
    error = np.average((bins["right"] - bins["confidence"]).abs(), weights=bins["samples"])
    return classification_scores(held_out) | {"calibration_error": float(error)}


def reliability(held_out: pd.DataFrame) -> pd.DataFrame:
    """For each tenth of confidence: its mean, the share that was right, and the samples."""
    table = held_out[["confidence"]].assign(right=held_out["prediction"] == held_out["truth"])
    bins = table.groupby((table["confidence"] * BINS).astype(int).clip(upper=BINS - 1).to_numpy())
    return bins.mean().assign(samples=bins.size())


def validate(trainer: Trainer, roles: Sequence[Role], classes: list[str], folds: int) -> Validation:
    """`roles` are in the order in which they are preferred for a sample."""
    sample_features, logged = trainer.sample_features, np.flatnonzero(trainer.rock.notna())
    labelled, holes = trainer.usable_rows("down-hole", logged), sample_features.samples["hole"]
    table = sample_features.samples[INTERVAL].iloc[labelled]
    table = table.assign(group=table["hole"], truth=trainer.rock, weight=1.0)
    groups = holes_and_twins(sample_features.samples.iloc[labelled])
    table["fold"] = fold = folds_by_group(groups, folds, trainer.seed)
    probabilities = {
        role: np.full((len(sample_features.samples), len(classes)), np.nan) for role in roles
    }
    baseline_prediction, measured = (
        np.empty(len(labelled), object),
        sample_features.down_hole[MEASURED].to_numpy(),
    )
    all_by_position = "placed" in roles and sample_features.placed[labelled].all()

    def predict_fold(task: tuple[Role | None, int]) -> tuple[np.ndarray, pd.DataFrame | None]:
        role, number = task
        seen, unseen = labelled[fold != number], labelled[fold == number]
        if role is None:
            plain_forest = forest.grown(measured[seen], trainer.rock.iloc[seen], trainer.seed)
            return plain_forest.predict(measured[unseen]), None
        if not len(rows := trainer.usable_rows(role, unseen)):
            return np.empty((0, len(classes))), None
        # Where every sample has a position, only the down-hole classifier's choice of rock is kept.
        names_only = role == "down-hole" and all_by_position
        fit = trainer.fit_uncalibrated if names_only else trainer.fit
        fitted = fit(role, logged[~holes.iloc[logged].isin(holes.iloc[unseen].unique())])
        features = sample_features.features(role, rows, fitted.neighbour_features)
        predicted = fitted.trees.probabilities(features.to_numpy(), classes)
        if role != roles[0]:
            return predicted, None
        return predicted, _correct_when_shuffled(
            fitted.trees, features, trainer.rock.iloc[rows], trainer.seed
        )

    tasks = [(role, number) for role in (*roles, None) for number in range(1, folds + 1)]
    predictions, shuffled = zip(
        *parallel.map_cluster("Scoring on unseen holes", predict_fold, tasks), strict=True
    )
    for (role, number), predicted in zip(tasks, predictions, strict=True):
        if role is None:
            baseline_prediction[fold == number] = predicted
        else:
            probabilities[role][trainer.usable_rows(role, labelled[fold == number])] = predicted
    best = np.where(
        np.isnan(probabilities[roles[0]]), probabilities["down-hole"], probabilities[roles[0]]
    )[labelled]
    table["prediction"], table["confidence"] = likeliest(best, classes), best.max(axis=1)
    table["baseline"] = pd.array(baseline_prediction, "str")
    for role in roles[1:]:
        table[role] = likeliest(probabilities[role][labelled], classes)
    permutation = _permutation_importance(pd.concat(shuffled))
    return Validation(
        table.reset_index(drop=True),
        pd.DataFrame(best, columns=classes),
        permutation,
        pd.DataFrame(),
    )


def _permutation_importance(correct: pd.DataFrame) -> pd.DataFrame:
    """The accuracy lost by shuffling each group of features, over all rocks and for each."""
    lost = correct.drop(columns=[INTACT]).rsub(correct[INTACT], axis=0)
    return pd.concat([lost.mean().rename(OVERALL), lost.groupby(level=0).mean().T], axis=1)


def likeliest(probabilities: Floats, classes: Sequence[str]) -> pd.api.extensions.ExtensionArray:
    best = np.where(np.isnan(probabilities[:, 0]), -1, np.nan_to_num(probabilities).argmax(axis=1))
    return pd.array([*classes, None], "str").take(best)


def _feature_groups(columns: pd.MultiIndex) -> dict[tuple[str, str], np.ndarray]:
    """The features of each family, and those of each variable. A ratio belongs to both its
    parts."""
    family, variable, name = (columns.get_level_values(level) for level in range(3))
    groups = {("family", member): np.asarray(family == member) for member in family.unique()}
    for member in filter(None, variable.unique()):
        groups["variable", member] = np.asarray(
            (variable == member) | name.str.endswith(f"/{member}")
        )
    return groups


def _correct_when_shuffled(
    trees: Trained, features: Features, rock: pd.Series, seed: int
) -> pd.DataFrame:
    """For some samples, whether each is predicted correctly when each group is shuffled."""
    random = np.random.default_rng(seed)
    rows = random.permutation(len(rock))[:ROWS_TO_PERMUTE]
    values, truth = features.to_numpy()[rows], rock.to_numpy()[rows]
    shuffled, correct = features.to_numpy()[random.permutation(len(rock))[: len(rows)]], {}
    for group, in_group in {INTACT: np.zeros(1, bool), **_feature_groups(features.columns)}.items():
        probabilities = trees.probabilities(np.where(in_group, shuffled, values), trees.classes)
        correct[group] = np.array(trees.classes)[probabilities.argmax(axis=1)] == truth
    return pd.DataFrame(correct, truth, dtype=float)


def gini_importance(features: Features, rock: pd.Series, seed: int) -> pd.DataFrame:
    """From a random forest on the classifier's own features: by group, and by feature."""
    rows = np.random.default_rng(seed).permutation(len(rock))[:ROWS_FOR_GINI]
    grown = forest.grown(
        features.to_numpy()[rows], rock.iloc[rows], seed, n_estimators=60, min_samples_leaf=3
    )
    decrease = forest.gini_decrease(grown)
    sums = {
        group: decrease[in_group].sum(axis=0)
        for group, in_group in _feature_groups(features.columns).items()
    }
    sums |= {("feature", key[2]): row for key, row in zip(features.columns, decrease, strict=True)}
    table = pd.DataFrame(sums, grown.classes_).T
    table.insert(0, OVERALL, table.sum(axis=1), allow_duplicates=True)
    return table / table.loc["feature"].sum().replace(0, np.nan)


def relogging_candidates(held_out: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to, logged, predicted, confidence: runs where a confident prediction from other
    holes disagrees with the log. The longest and surest come first."""
    doubted = held_out[
        (held_out["confidence"] >= CONFIDENT) & (held_out["prediction"] != held_out["truth"])
    ]
    runs = doubted
    if len(doubted):
        pair = doubted["truth"] + "\n" + doubted["prediction"]
        runs = join_touching(doubted.assign(pair=pair), "pair")
    overlay = Overlay.of(runs, doubted)
    runs = runs[INTERVAL].assign(
        logged=overlay.dominant(doubted["truth"]),
        predicted=overlay.dominant(doubted["prediction"]),
        confidence=overlay.mean(doubted["confidence"].to_numpy())[0].round(3),
    )
    return runs.iloc[np.argsort((runs["from"] - runs["to"]) * runs["confidence"], kind="stable")]
