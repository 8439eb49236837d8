"""Forests and AdaBoost as plain arrays; a forest's tuning, and its features' Gini importance."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.models.learners.boosters import Arrays

SETTINGS_TO_TRY = {
    "max_features": (0.1, 0.3),
    "max_samples": (0.5, 1.0),
    "min_samples_leaf": (1, 5),
}
"""The shares of features per split and of rows per tree, and the leaf sizes."""

ROWS_TO_TUNE = 3000


def grown(
    features: np.ndarray, rock: Indices, seed: int, weights: Floats | None = None, **settings: Any
) -> Any:
    forest = RandomForestClassifier(random_state=seed, **settings)
    return forest.fit(features, rock, weights)


def grow(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int, **settings: Any
) -> Arrays:
    settings = settings or {"min_samples_leaf": 3}
    return as_arrays(grown(features, rock, seed, weights, **settings).estimators_)


def grow_adaboost(features: np.ndarray, rock: Indices, weights: Floats, seed: int) -> Arrays:
    """Each tree gives its whole weight to one class, so it is stored as a forest is."""
    tree = DecisionTreeClassifier(max_depth=4, max_features="sqrt")
    boosted = AdaBoostClassifier(tree, n_estimators=60, learning_rate=0.5, random_state=seed)
    arrays = as_arrays(boosted.fit(features, rock, weights).estimators_)
    tree_weights = boosted.estimator_weights_[: len(boosted.estimators_)]
    leaf_weights = (tree_weights / tree_weights.mean()).repeat(
        [member.get_n_leaves() for member in boosted.estimators_]
    )
    chosen = np.eye(len(boosted.classes_))[arrays["votes"].argmax(axis=1)]
    return arrays | {"votes": (chosen * leaf_weights[:, None]).astype(np.float32)}


def tuned(features: np.ndarray, rock: Indices, seed: int) -> tuple[dict[str, Any], float]:
    """The settings with the best out-of-bag accuracy, and that accuracy.

    Out-of-bag rows have their neighbours in the bag, so the accuracy is optimistic.
    """
    rows = np.random.default_rng(seed).permutation(len(rock))[:ROWS_TO_TUNE]
    trials: list[dict[str, Any]] = [
        dict(zip(SETTINGS_TO_TRY, values, strict=True))
        for values in product(*SETTINGS_TO_TRY.values())
    ]
    scores = [
        grown(features[rows], rock[rows], seed, n_estimators=40, oob_score=True, **trial).oob_score_
        for trial in trials
    ]
    return trials[int(np.argmax(scores))], float(max(scores))


def as_arrays(estimators: Sequence[Any]) -> Arrays:
    """All the trees' nodes, end to end.

    A leaf's `feature` is -1, and its `left` is its row of `votes`.
    """
    trees = [estimator.tree_ for estimator in estimators]
    counts = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *counts[:-1]])

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    leaf, first = joined("children_left") < 0, roots.repeat(counts)
    return {
        "roots": roots,
        "feature": np.where(leaf, -1, joined("feature")),
        "threshold": joined("threshold"),
        "blank_left": joined("missing_go_to_left"),
        "left": np.where(leaf, leaf.cumsum() - 1, joined("children_left") + first),
        "right": joined("children_right") + first,
        "votes": joined("value")[leaf, 0].astype(np.float32),
    }


def read(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    """A function from rows to each class's share of the trees' votes."""
    names = "roots", "feature", "threshold", "blank_left", "left", "right", "votes"
    roots, feature, threshold, blank_left, left, right, shares = (arrays[name] for name in names)
    inner, nodes = feature >= 0, np.arange(len(feature))
    children, last_feature = np.concatenate([left[inner], right[inner]]), feature.max()
    # The compiled loop trusts these numbers, and they may have come from a file.
    is_valid = (
        len(threshold) == len(blank_left) == len(feature)
        and (children > np.tile(nodes[inner], 2)).all()
        and np.isin(np.append(children, roots), nodes).all()
        and np.isin(left[~inner], np.arange(len(shares))).all()
    )

    def votes(rows: np.ndarray) -> Floats:
        if not is_valid or last_feature >= rows.shape[1]:
            raise ValueError("the forest's nodes do not make trees")
        return _votes(rows, roots, feature, threshold, blank_left, left, right, shares)

    return votes


@compiled
def _votes(
    rows: np.ndarray, roots: Indices, feature: Indices, threshold: Floats, blank_left: np.ndarray,
    left: Indices, right: Indices, shares: np.ndarray,
) -> Floats:  # fmt: skip
    total = np.zeros((len(rows), shares.shape[1]))
    for root in roots:
        for row in range(len(rows)):
            node = root
            while feature[node] >= 0:
                value = rows[row, feature[node]]
                goes_left = blank_left[node] > 0 if np.isnan(value) else value <= threshold[node]
                node = left[node] if goes_left else right[node]
            for rock in range(shares.shape[1]):
                total[row, rock] += shares[left[node], rock]
    return total / len(roots)


def gini_decrease(forest: Any) -> Floats:
    """A row per feature and a column per class: the impurity that its splits remove. Sums to 1."""
    decrease = np.zeros((forest.n_features_in_, len(forest.classes_)))
    for tree in (estimator.tree_ for estimator in forest.estimators_):
        shares = tree.value[:, 0]
        impurity = tree.weighted_n_node_samples[:, None] * shares * (1 - shares)
        inner = tree.children_left >= 0
        below = impurity[tree.children_left[inner]] + impurity[tree.children_right[inner]]
        np.add.at(decrease, tree.feature[inner], impurity[inner] - below)
    return decrease / max(decrease.sum(), 1e-300)
