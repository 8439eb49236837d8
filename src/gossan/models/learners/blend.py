"""A mean of the probabilities of LightGBM, extra trees and a logistic regression.

They make different mistakes. The regression is the weakest alone, but it needs few samples of a
class, and cannot learn one hole by heart.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.models.learners import boosters, classical, extra_trees, forest
from gossan.models.learners.boosters import Arrays
from gossan.models.learners.scaling import prepared, scales_of

SHARES = 0.4, 0.4, 0.2
"""Of LightGBM, the extra trees and the regression."""

REGRESSION = {"alpha": 30, "max_iter": 40}
"""Strongly penalised, since many features are nearly the same."""

CLIP_AT = 4
"""In standard deviations, for the regression."""


def grow(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int, **boosting: Any
) -> Arrays:
    """`boosting` are LightGBM's settings."""
    scales = scales_of(features)
    standardised = prepared(features, scales, CLIP_AT)
    return (
        boosters.grow_lightgbm(features, rock, weights, seed, **boosting)
        | extra_trees.grow(features, rock, weights, seed)
        | classical.grow_logistic(standardised, rock, weights, seed, **REGRESSION)
        # Under their usual names, the scales would be applied for the trees too.
        | {f"regression_{name}": array for name, array in scales.items()}
    )


def read(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    boosted, randomised = boosters.read_lightgbm(arrays), forest.read(arrays)
    regression = classical.read_layers(arrays)
    scales = {name: arrays[f"regression_{name}"] for name in ("centre", "spread")}

    def predict(rows: np.ndarray) -> Floats:
        members = boosted(rows), randomised(rows), regression(prepared(rows, scales, CLIP_AT))
        return np.asarray(np.average(members, axis=0, weights=SHARES))

    return predict
