"""Any learner of the table once it is fitted, and its calibration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.arrays import Floats
from gossan.models.learners.scaling import prepared, scales_of
from gossan.models.learners.table import ALL_LEARNERS

ROWS_AT_ONCE = 4096
LEAST_CHANCE = 1e-4

RARE_CLASS = 30
"""A class that is thinned to fewer rows than this keeps its first row for certain."""

FAVOUR_DAMPING = 20
"""Added to each class's count, so that the favour shown to a handful of samples has a limit."""


@dataclass(frozen=True)
class Trained:
    """A fitted learner, as plain arrays. `counts` are the training samples of each class.

    Calibration multiplies the log of a class's probability by `sharpness`, and adds the log of its
    count times `lean`. Before that, `favour` multiplies the probability by about
    1 + favour * (the mean count) / (its count). That is each class's worth in a score made of
    weighted F1 plus `favour` times macro F1, so only a rare class gains much.
    """

    learner: str
    classes: list[str]
    counts: list[int]
    arrays: dict[str, np.ndarray]
    sharpness: float = 1.0
    lean: float = 0.0
    favour: float = 0.0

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
    ) -> Trained:
        """Fit the `learner` of this name, passing it `settings`.

        A class is thinned to `most_of_a_class` rows, which are weighted to stand for the rest.
        Each row's weight is then divided by its class's count to the power `balance`.
        """
        codes, classes = pd.factorize(rock, sort=True)
        counts, entry = np.bincount(codes), ALL_LEARNERS[learner]
        arrays: dict[str, np.ndarray] = {}
        if len(classes) > 1:
            share_kept = np.minimum(1, most_of_a_class / counts)
            share_kept *= min(1, entry.capacity(features.shape[1]) / (share_kept @ counts))
            kept = np.random.default_rng(seed).random(len(codes)) < share_kept[codes]
            first_rows = np.unique(codes, return_index=True)[1]
            kept[first_rows[counts * share_kept < RARE_CLASS]] = True
            features = features if kept.all() else features[kept]
            weights = (counts**-balance / share_kept)[codes[kept]]
            if not entry.takes_blanks:
                arrays = scales_of(features)
            arrays |= entry.grow(
                prepared(features, arrays), codes[kept], weights / weights.mean(), seed, **settings
            )
        return cls(learner, list(classes), counts.tolist(), arrays)

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached predictor, which may be a closure that pickle cannot hold."""
        return self.facts | {"arrays": self.arrays}

    @property
    def facts(self) -> dict[str, Any]:
        """All but the arrays."""
        names = "learner", "classes", "counts", "sharpness", "lean", "favour"
        return {name: getattr(self, name) for name in names}

    def renamed(self, names: Mapping[str, str]) -> Trained:
        return replace(self, classes=[names.get(name, name) for name in self.classes])

    def probabilities(self, features: np.ndarray, classes: Sequence[str]) -> Floats:
        """A column for each of `classes`; zero for those that it never saw."""
        probabilities = np.zeros((len(features), len(classes)))
        if len(features):
            logs = _calibrated_logs(
                self._log_probabilities(features), self.counts, self.sharpness, self.lean
            )
            probabilities[:, pd.Index(classes).get_indexer(self.classes)] = np.exp(logs)
        return probabilities

    def calibrated(
        self, trials: Sequence[tuple[Trained, np.ndarray, pd.Series]], leaning: bool
    ) -> Trained:
        """A copy with the sharpness, and the lean if `leaning`, that give the least log loss.

        Each trial is a model like this one, and the features and rock of samples that it never saw.
        """
        cases = []
        for trained, features, rock in trials:
            truth = pd.Index(trained.classes).get_indexer(rock)
            known = truth >= 0
            if known.any():
                cases.append(
                    (trained._log_probabilities(features[known]), trained.counts, truth[known])
                )

        def loss(guess: Floats) -> float:
            # A prior, as strong as a few samples, that no calibration is needed.
            total = 5 * ((guess[0] - 1) ** 2 + guess[1] ** 2)
            for logs, counts, truth in cases:
                total -= _calibrated_logs(logs, counts, *guess)[np.arange(len(truth)), truth].sum()
            return float(total / (1 + sum(len(truth) for *_, truth in cases)))

        best = scipy.optimize.minimize(
            loss, [1, 0], bounds=[(0.05, 4), (-1, 1) if leaning else (0, 0)]
        ).x.round(4)
        return replace(self, sharpness=float(best[0]), lean=float(best[1]))

    def _log_probabilities(self, features: np.ndarray) -> Floats:
        if len(self.classes) == 1:
            return np.zeros((len(features), 1))
        predict, pieces = self._predictor, parallel.slices(len(features), ROWS_AT_ONCE)
        probabilities = parallel.map_threads(
            "Classifying", lambda rows: predict(prepared(features[rows], self.arrays)), pieces
        )
        logs = np.asarray(np.log(np.vstack(probabilities) + LEAST_CHANCE), float)
        rarity = np.mean(self.counts) / np.add(self.counts, FAVOUR_DAMPING)
        return np.asarray(logs + np.log1p(self.favour * rarity))

    @cached_property
    def _predictor(self) -> Callable[[np.ndarray], Floats]:
        return ALL_LEARNERS[self.learner].read(self.arrays)


def _calibrated_logs(logs: Floats, counts: Sequence[int], sharpness: float, lean: float) -> Floats:
    return np.asarray(scipy.special.log_softmax(sharpness * logs + lean * np.log(counts), axis=1))
