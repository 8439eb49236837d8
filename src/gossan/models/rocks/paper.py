"""The paper's six models, with three learners, on the folds of the model itself."""

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.models.learners import forest
from gossan.models.rocks.features import MEASURED
from gossan.models.rocks.scoring import likeliest
from gossan.models.rocks.training import SampleFeatures, fitted_to_rocks
from gossan.models.validation import classification_scores

LEARNERS: tuple[str, ...] = ("forest", "xgboost", "lightgbm")


def six_models(sample_features: SampleFeatures, held_out: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Score each model with each learner. `sample_features` has the rows of `held_out`.

    Blanks are never filled. A model has no scores if it needs positions that are lacking, or has
    rows in only one fold.
    """
    measured, kriged = (
        sample_features.down_hole[MEASURED].to_numpy(),
        sample_features.kriged.to_numpy(),
    )
    feature_sets = {"measured": measured, "all": np.hstack([measured, kriged]), "proxies": kriged}
    rows = {"all": np.ones(len(measured), bool), "complete": ~np.isnan(measured).any(axis=1)}
    plan = [
        (row_set, feature_set, learner)
        for row_set in rows
        for feature_set in feature_sets
        for learner in LEARNERS
    ]

    def score_model(index: int) -> dict[str, object]:
        row_set, feature_set, learner = plan[index]
        table, features = held_out[rows[row_set]], feature_sets[feature_set][rows[row_set]]
        title = {
            "model": f"M{index // len(LEARNERS) + 1}",
            "features": feature_set,
            "rows": row_set,
        }
        has_features = feature_set == "measured" or np.isfinite(kriged).any()
        possible = has_features and table["fold"].nunique() > 1
        scores = _cross_validated(learner, features, table, seed) if possible else {}
        return {**title, "samples": len(table), "learner": learner, **scores}

    return pd.DataFrame(
        parallel.map_cluster("Comparing the paper's models", score_model, range(len(plan)))
    )


def _cross_validated(
    learner: str, features: np.ndarray, table: pd.DataFrame, seed: int
) -> dict[str, object]:
    predicted, trials = np.empty(len(table), object), []
    for fold in table["fold"].unique():
        unseen, settings = (table["fold"] == fold).to_numpy(), dict[str, object]()
        rock = table["truth"][~unseen]
        if learner == "forest":
            settings, accuracy = forest.tuned(features[~unseen], rock.to_numpy(), seed)
            trials.append(settings | {"optimistic_accuracy": accuracy})
        trees = fitted_to_rocks(learner, features[~unseen], rock, seed, **settings)
        predicted[unseen] = likeliest(
            trees.probabilities(features[unseen], trees.classes), trees.classes
        )
    scores = classification_scores(table.assign(prediction=pd.array(predicted, "str")))
    return {**scores, **pd.DataFrame(trials).median().to_dict()}
