"""The table of learners."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats
from gossan.models.learners import blend, boosters, classical, forest

FEWEST_ROWS = 2000
"""A learner's training rows are never thinned to fewer than this."""


@dataclass(frozen=True)
class Learner:
    """`grow` turns features, class numbers, weights and a seed into arrays, and `read` turns those
    into a function from features to probabilities.

    Past `most_rows`, or `most_cells` of rows times features, a fit would take too long.
    """

    title: str
    grow: Callable[..., boosters.Arrays]
    read: Callable[[boosters.Arrays], Callable[[np.ndarray], Floats]]
    most_rows: int
    most_cells: int
    takes_blanks: bool = False

    def capacity(self, features: int) -> int:
        """The most rows to fit to, with this many features."""
        return max(min(self.most_rows, self.most_cells // features), FEWEST_ROWS)


LEARNERS = {
    "lightgbm": Learner(
        "LightGBM", boosters.grow_lightgbm, boosters.read_lightgbm, 200_000, 70_000_000, True
    ),
    "xgboost": Learner(
        "XGBoost", boosters.grow_xgboost, boosters.read_xgboost, 200_000, 70_000_000, True
    ),
    "forest": Learner("Random forest", forest.grow, forest.read, 60_000, 12_000_000, True),
    "mlp": Learner("MLP", classical.grow_mlp, classical.read_layers, 50_000, 15_000_000),
    "svm": Learner("SVM", classical.grow_svm, classical.read_svm, 5_000, 5_000_000),
    "knn": Learner("kNN", classical.grow_knn, classical.read_knn, 20_000, 4_000_000),
    "logistic": Learner(
        "Logistic regression", classical.grow_logistic, classical.read_layers, 100_000, 15_000_000
    ),
    "adaboost": Learner("AdaBoost", forest.grow_adaboost, forest.read, 30_000, 6_000_000),
    "bayes": Learner(
        "Naive Bayes", classical.grow_bayes, classical.read_bayes, 200_000, 30_000_000
    ),
}
"""Those that both rock types and well logs offer."""

ALL_LEARNERS = {
    "blend": Learner("Blend", blend.grow, blend.read, 200_000, 70_000_000, True),
    **LEARNERS,
}
