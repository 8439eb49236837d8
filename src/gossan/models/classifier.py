"""What the classifiers of holes and wells share, so that scikit-learn's tools accept them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.models.labels import GivenLabels, as_classes, spelt_as


class Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A classifier that works with class names inside, and answers in the user's own labels.

    `class_names_` are the classes as text, in the order that reports and files list them.
    """

    merge: Mapping[Any, Any] | None
    class_names_: list[str]
    given_labels_: GivenLabels
    metrics_: dict[str, float]

    @property
    def classes_(self) -> NDArray[Any]:
        return self.given_labels_.values

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class, as it was labelled in `fit`; None for a row that cannot be judged."""
        names = self._predict_names(X)
        return self.given_labels_.restore(names)

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`; NaN in a row that cannot be judged."""
        probabilities = self._predict_probabilities(X)
        return probabilities[:, pd.Index(self.class_names_).get_indexer(self.given_labels_.names)]

    def score(self, X: Any, y: str | ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy, after `merge`, over the rows that have both a label and a prediction.

        `y` is a label for each row, or the name of a column.
        """
        predicted = self._predict_names(X)
        logged = as_classes(self._labels_of(X, y), self.merge or {})
        truth = spelt_as(logged, self.class_names_)
        scored = (truth.notna() & predicted.notna()).to_numpy()
        if not scored.any():
            raise InputError("No row has both a label and a prediction, so there is no score.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[scored]
        return float(np.average((predicted == truth)[scored], weights=weights))

    @abstractmethod
    def _predict_names(self, X: Any) -> pd.Series:
        """Each row's class name, indexed from zero."""

    @abstractmethod
    def _predict_probabilities(self, X: Any) -> Floats:
        """A column for each of `class_names_`."""

    @abstractmethod
    def _labels_of(self, X: Any, y: str | ArrayLike) -> pd.Series:
        """Each row's label, indexed from zero."""
