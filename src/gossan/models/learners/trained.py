"""Any learner of the table once it is fitted, and its calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.arrays import Floats
from gossan.models.learners.table import LEARNERS

ROWS_AT_ONCE = 4096
LEAST_CHANCE = 1e-4

FURTHEST = 6
"""In standard deviations. A spike counts for no more, with learners that measure distances."""


@dataclass(frozen=True)
class Trained:
    """`counts` are the classes' samples in training. Calibration multiplies the log of a class's
    probability by `sharpness`, and adds the log of its count times `lean`."""

    learner: str
    classes: list[str]
    counts: list[int]
    arrays: dict[str, np.ndarray]
    sharpness: float = 1.0
    lean: float = 0.0

    @classmethod
    def fit(
        cls,
        learner: str,
        features: np.ndarray,
        rock: pd.Series,
        seed: int,
        *,
        most_of_a_class: float = np.inf,
        balance: float = 0.0,
        **settings: Any,
    ) -> "Trained":
        """A class is thinned to `most_of_a_class` rows, weighted to stand for the rest, and then
        weighted by its count to minus the power `balance`. `settings` are the learner's own."""
        codes, classes = pd.factorize(rock, sort=True)
        counts, arrays, own = np.bincount(codes), dict[str, np.ndarray](), LEARNERS[learner]
        if len(classes) > 1:
            kept = np.minimum(1, most_of_a_class / counts)
            kept *= min(1, own.capacity(features.shape[1]) / (kept @ counts))
            rows = np.random.default_rng(seed).random(len(codes)) < kept[codes]
            rows[np.unique(codes, return_index=True)[1][counts * kept < 30]] = True
            features = features if rows.all() else features[rows]
            weights = (counts**-balance / kept)[codes[rows]]
            if not own.takes_blanks:
                arrays = scales_of(features)
            given = prepared(features, arrays), codes[rows], weights / weights.mean()
            arrays |= own.grow(*given, seed, **settings)
        return cls(learner, list(classes), counts.tolist(), arrays)

    @property
    def facts(self) -> dict[str, Any]:
        """All but the arrays."""
        names = "learner", "classes", "counts", "sharpness", "lean"
        return {name: getattr(self, name) for name in names}

    def probabilities(self, features: np.ndarray, classes: Sequence[str]) -> Floats:
        """A column for each of `classes`; zero for those that it never saw."""
        probabilities = np.zeros((len(features), len(classes)))
        if len(features):
            own = _adjusted(self._logs(features), self.counts, self.sharpness, self.lean)
            probabilities[:, pd.Index(classes).get_indexer(self.classes)] = np.exp(own)
        return probabilities

    def calibrated(
        self, trials: Sequence[tuple["Trained", np.ndarray, pd.Series]], leaning: bool
    ) -> "Trained":
        """With the sharpness, and lean if `leaning`, that best serve like models, each on samples
        that it never saw."""
        cases = []
        for trained, features, rock in trials:
            truth = pd.Index(trained.classes).get_indexer(rock)
            if (seen := truth >= 0).any():
                cases.append((trained._logs(features[seen]), trained.counts, truth[seen]))

        def loss(guess: Floats) -> float:
            # A few samples' worth of belief that nothing needs changing.
            total = 5 * ((guess[0] - 1) ** 2 + guess[1] ** 2)
            for logs, counts, truth in cases:
                total -= _adjusted(logs, counts, *guess)[np.arange(len(truth)), truth].sum()
            return float(total / (1 + sum(len(truth) for *_, truth in cases)))

        best = scipy.optimize.minimize(
            loss, [1, 0], bounds=[(0.05, 4), (-1, 1) if leaning else (0, 0)]
        ).x.round(4)
        return replace(self, sharpness=float(best[0]), lean=float(best[1]))

    def _logs(self, features: np.ndarray) -> Floats:
        if len(self.classes) == 1:
            return np.zeros((len(features), 1))
        predict, pieces = self._predictor, parallel.slices(len(features), ROWS_AT_ONCE)
        probabilities = parallel.map_threads(
            "Classifying", lambda rows: predict(prepared(features[rows], self.arrays)), pieces
        )
        return np.asarray(np.log(np.vstack(probabilities) + LEAST_CHANCE), float)

    @cached_property
    def _predictor(self) -> Callable[[np.ndarray], Floats]:
        return LEARNERS[self.learner].read(self.arrays)


def scales_of(features: np.ndarray) -> dict[str, np.ndarray]:
    columns = np.ma.masked_invalid(features)
    spread = np.ma.masked_less(columns.std(axis=0), 1e-9).filled(np.inf)
    return {"centre": columns.mean(axis=0).filled(0), "spread": spread}


def prepared(
    features: np.ndarray, arrays: dict[str, np.ndarray], furthest: float = FURTHEST
) -> np.ndarray:
    """Standardised, with blanks at the mean, for a learner that needs that."""
    if "centre" not in arrays:
        return features
    scores = np.nan_to_num((features - arrays["centre"]) / arrays["spread"])
    return np.asarray(scores.clip(-furthest, furthest), np.float32)


def _adjusted(logs: Floats, counts: Sequence[int], sharpness: float, lean: float) -> Floats:
    return np.asarray(scipy.special.log_softmax(sharpness * logs + lean * np.log(counts), axis=1))
