"""Sorting a mosaic's finest units into classes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import clone, is_classifier
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError

USUAL_CLASSES = 8
USUAL_GRADES = 5
MOST_CLASSES_FOUND = 12

CLEAR_ELBOW = 3.0
"""A count of classes is natural when the last class helps this many times more than any next."""

MOST_UNITS_FITTED = 4000

FINE_GROUPS = 48
"""k-means makes this many groups, or four for each class if that is more, which are then joined."""


@dataclass(frozen=True)
class Centres:
    """Classes as centres. A unit joins the nearest one, judged by the signals that it has.

    `variance` is that of one signal about its class's centre.
    """

    centres: Floats
    variance: float

    @classmethod
    def fit(
        cls, features: Floats, thickness: Floats, classes: int | None, usual: int, seed: int
    ) -> Centres:
        points, weights = _coreset(features, thickness, MOST_UNITS_FITTED, seed)
        if classes is None:
            classes = _natural_count(*_coreset(features, thickness, 600, seed)) or usual
        groups = min(max(FINE_GROUPS, 4 * classes), len(points))
        k_means = KMeans(groups, n_init=1, random_state=seed).fit(points, sample_weight=weights)
        lengths = np.bincount(k_means.labels_, weights, groups)
        centres = _joined(k_means.cluster_centers_[lengths > 0], lengths[lengths > 0], classes)
        error = np.average(cdist(points, centres, "sqeuclidean").min(axis=1), weights=weights)
        return cls(centres, float(error) / points.shape[1] + 1e-9)

    def assign(self, features: Floats, assayed: NDArray[np.bool_]) -> Indices:
        return np.asarray(self._distances(features, assayed).argmin(axis=1))

    def membership(self, features: Floats, assayed: NDArray[np.bool_]) -> Floats:
        """Each class's probability, taking the classes as equally common, spherical Gaussians."""
        return np.asarray(
            softmax(self._distances(features, assayed) / (-2 * self.variance), axis=1)
        )

    def _distances(self, features: Floats, assayed: NDArray[np.bool_]) -> Floats:
        """Squared distances to the centres, less a part that is the same for all of them."""
        return np.asarray(assayed @ (self.centres**2).T - 2 * (features * assayed) @ self.centres.T)


@dataclass(frozen=True)
class EstimatorClasses:
    """The classes of a scikit-learn clusterer or classifier, and the `labels` that it gives."""

    estimator: Any
    labels: pd.Index
    learnt_labels: bool

    @classmethod
    def fit(cls, estimator: Any, features: Floats, logged: pd.Series | None) -> Self:
        estimator = clone(estimator)
        if is_classifier(estimator):
            if logged is None or logged.isna().all():
                raise SettingsError("A classifier learns from labels: call fit(samples, labels).")
            codes, labels = pd.factorize(logged, sort=True)
            return cls(estimator.fit(features[codes >= 0], codes[codes >= 0]), labels, True)
        clusters = estimator.fit_predict(features)
        if not hasattr(estimator, "predict"):
            estimator = KNeighborsClassifier(1).fit(features, clusters)
        return cls(estimator, pd.Index(np.unique(clusters)), False)

    def assign(self, features: Floats, assayed: NDArray[np.bool_]) -> Indices:
        return np.asarray(self.estimator.predict(features))


def _joined(centres: Floats, lengths: Floats, classes: int) -> Floats:
    """The centres that are left when groups are joined, cheapest first, down to `classes`.

    The cost is Ward's, but with the root of each group's length. By length itself, the commonest
    rock would be split into several classes before a rare and distinct one got any.
    """
    centres, lengths = centres.copy(), lengths.copy()
    while len(centres) > classes:
        size = np.sqrt(lengths)
        cost = cdist(centres, centres, "sqeuclidean") * np.outer(size, size)
        cost /= np.add.outer(size, size)
        np.fill_diagonal(cost, np.inf)
        pair = list(divmod(int(cost.argmin()), len(centres)))
        centres[pair[0]] = np.average(centres[pair], axis=0, weights=lengths[pair])
        lengths[pair[0]] = lengths[pair].sum()
        centres, lengths = np.delete(centres, pair[1], axis=0), np.delete(lengths, pair[1])
    return centres


def _coreset(features: Floats, thickness: Floats, most: int, seed: int) -> tuple[Floats, Floats]:
    """Distinct points and weights that stand for the units, by length, in at most `most` rows.

    Half of the draws favour unusual units and count for less, so that a rare rock is not lost
    (the lightweight coreset of Bachem, Lucic and Krause, 2018).
    """
    if len(features) > most:
        dispersion = thickness * ((features - features.mean(axis=0)) ** 2).sum(axis=1) + 1e-300
        probability = (thickness / thickness.sum() + dispersion / dispersion.sum()) / 2
        drawn = np.random.default_rng(seed).choice(len(features), most, p=probability)
        features, thickness = features[drawn], (thickness / probability)[drawn]
    points, which = np.unique(features.round(8), axis=0, return_inverse=True)
    return points, np.bincount(which, thickness).astype(float)


def _natural_count(points: Floats, weights: Floats) -> int | None:
    """The number of well-separated groups, if there are such: an elbow in Ward's merging costs."""
    if len(points) <= MOST_CLASSES_FOUND // 2:
        return len(points)
    copies = np.maximum(np.round(weights / weights.sum() * 600), 1).astype(int)
    gain = linkage(np.repeat(points, copies, axis=0), "ward")[::-1, 2] ** 2
    unexplained = gain[::-1].cumsum()[::-1] / gain.sum()
    for count in range(min(MOST_CLASSES_FOUND, len(points)), 1, -1):
        is_elbow = gain[count - 2] > CLEAR_ELBOW * gain[count - 1]
        if is_elbow and unexplained[count - 1] < 0.15:
            return count
    return None
