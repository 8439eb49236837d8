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


def six_models(known: SampleFeatures, held_out: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row per model and learner. `known` has the rows of `held_out`. Blanks are never filled.

    A model has no scores if it needs positions that are lacking, or has rows in only one fold.
    """
    measured, kriged = known.down_hole[MEASURED].to_numpy(), known.kriged.to_numpy()
    sets = {"measured": measured, "all": np.hstack([measured, kriged]), "proxies": kriged}
    rows = {"all": np.ones(len(measured), bool), "complete": ~np.isnan(measured).any(axis=1)}
    plan = [(which, name, learner) for which in rows for name in sets for learner in LEARNERS]

    def work(at: int) -> dict[str, object]:
        which, name, learner = plan[at]
        table, features = held_out[rows[which]], sets[name][rows[which]]
        title = {"model": f"M{at // len(LEARNERS) + 1}", "features": name, "rows": which}
        possible = table["fold"].nunique() > 1 and (name == "measured" or np.isfinite(kriged).any())
        scores = _scored(learner, features, table, seed) if possible else {}
        return {**title, "samples": len(table), "learner": learner, **scores}

    return pd.DataFrame(
        parallel.map_cluster("Comparing the paper's models", work, range(len(plan)))
    )


def _scored(
    learner: str, features: np.ndarray, table: pd.DataFrame, seed: int
) -> dict[str, object]:
    said, trials = np.empty(len(table), object), []
    for fold in table["fold"].unique():
        unseen, settings = (table["fold"] == fold).to_numpy(), dict[str, object]()
        rock = table["truth"][~unseen]
        if learner == "forest":
            settings, accuracy = forest.tuned(features[~unseen], rock.to_numpy(), seed)
            trials.append(settings | {"optimistic_accuracy": accuracy})
        trees = fitted_to_rocks(learner, features[~unseen], rock, seed, **settings)
        said[unseen] = likeliest(
            trees.probabilities(features[unseen], trees.classes), trees.classes
        )
    scores = classification_scores(table.assign(prediction=pd.array(said, "str")))
    return {**scores, **pd.DataFrame(trials).median().to_dict()}
