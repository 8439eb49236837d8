"""Bagged trees and a regression, which tell occurrences from ground drawn at random.

That ground is unlabelled, and not known to be barren: some of it holds undiscovered deposits.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import ExtraTreeClassifier

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.models.learners import forest
from gossan.models.learners.boosters import Arrays
from gossan.models.learners.scaling import prepared, scales_of
from gossan.models.maps.evidence_layers import CATCHMENT, DISTRICT, EvidenceLayers

TREES, QUICK_TREES = 200, 25
UNLABELLED_CELLS = 1500
"""The cells that each tree draws."""

INVERSE_PENALTY = 5
"""Of the regression: scikit-learn's C."""

CLIP_AT = 3
"""The regression's features are clipped to this many standard deviations."""

CELLS_AT_ONCE = 20_000


def describe(
    evidence_layers: EvidenceLayers,
    anomaly: np.ndarray,
    elements: Sequence[str],
    layers: Sequence[str],
    faults: bool,
) -> np.ndarray:
    """A row for each cell: every layer there, over its catchment and over its district.

    Neither position nor the density of sampling is among them: both only say where people looked.
    """
    survey_mask, blank = (
        evidence_layers.survey_mask,
        np.full(evidence_layers.survey_mask.mask.shape, np.nan, np.float32),
    )
    rasters = [evidence_layers.scores.get(name, blank) for name in elements]
    rasters += [evidence_layers.extras.get(name, blank) for name in layers]
    # These two summarise the pathfinders. They are repeated so that the trees try them more often.
    rasters += [
        survey_mask.raster(evidence_layers.pathfinder_mean),
        survey_mask.raster(anomaly),
    ] * 2
    fault_columns = 3 if faults else 0
    rows = np.empty((int(survey_mask.mask.sum()), 3 * len(rasters) + fault_columns), np.float32)

    def fill(index: int) -> None:
        around = [
            evidence_layers.smoothed(rasters[index], scale) for scale in (CATCHMENT, DISTRICT)
        ]
        rows[:, 3 * index : 3 * index + 3] = np.column_stack(
            [rasters[index][survey_mask.mask], *around]
        )

    parallel.map_threads("Describing the ground", fill, range(len(rasters)))
    if faults:
        distance = evidence_layers.fault_distance
        rows[:, -3:] = (
            np.nan if distance is None else np.log1p(distance / survey_mask.spacing * 10)[:, None]
        )
    return rows


def grow_trees(rows: np.ndarray, found: Indices, area: Indices, seed: int, quick: bool) -> Arrays:
    """`found` are the cells with an occurrence, and `area` those that may be drawn against them."""
    random, grown = np.random.default_rng(seed), []
    for _ in range(QUICK_TREES if quick else TREES):
        tree = ExtraTreeClassifier(
            min_samples_leaf=5, max_features=0.15, random_state=random.integers(2**31)
        )
        grown.append(tree.fit(*_training_set(rows, found, random.choice(area, UNLABELLED_CELLS))))
    return forest.as_arrays(grown)


def fit_regression(
    rows: np.ndarray, found: Indices, area: Indices, seed: int, quick: bool
) -> Arrays:
    """A strongly penalised logistic regression. It adds up many weak signs, as trees cannot."""
    drawn = np.random.default_rng(seed).choice(area, UNLABELLED_CELLS * (1 if quick else 4))
    values, label, weight = _training_set(rows, found, drawn)
    arrays = scales_of(rows[drawn])
    # Lighter samples are a stronger penalty, which scikit-learn's versions name differently.
    fitted = LogisticRegression().fit(
        prepared(values, arrays, CLIP_AT), label, INVERSE_PENALTY * weight / len(drawn)
    )
    return arrays | {"slopes": fitted.coef_[0]}


LEARNERS = {"trees": grow_trees, "regression": fit_regression}


def _training_set(
    rows: np.ndarray, found: Indices, drawn: Indices
) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Rows, labels, and weights that make the two kinds count alike."""
    label = np.repeat([1, 0], [len(found), len(drawn)])
    return rows[np.append(found, drawn)], label, np.where(label, len(drawn) / len(found), 1)


def predict(arrays: Arrays, rows: np.ndarray) -> Floats:
    """Either learner's score for each row. The higher, the more like the occurrences."""
    if "slopes" in arrays:
        return np.concatenate(
            [
                prepared(rows[piece], arrays, CLIP_AT) @ arrays["slopes"]
                for piece in parallel.slices(len(rows), CELLS_AT_ONCE)
            ]
        )
    vote, pieces = forest.read(arrays), parallel.slices(len(rows), CELLS_AT_ONCE)
    return np.concatenate(
        parallel.map_threads("Mapping", lambda piece: vote(rows[piece])[:, 1], pieces)
    )
