"""Three tree ensembles behind one face, each kept as plain arrays, and their calibration.

Each grows on one thread, and several grow at once. The boosters' own threads wait on each other so
often that one busy core slows them twentyfold.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.models.rocks import forest
from gossan.spatial.intervals import Floats, Indices

Learner = Literal["lightgbm", "xgboost", "forest"]

ROUNDS = 70

MOST_OF_A_ROCK = 6000
"""A common rock is thinned to this many samples, which are weighted to stand for the rest."""

BALANCE = 0.3
"""A rock's samples are weighted by its count to minus this power, so that rare ones are learnt."""

LEAST_CHANCE = 1e-4


@dataclass(frozen=True)
class Trees:
    """`counts` are the classes' samples in training. Calibration multiplies the log of a class's
    probability by `sharpness`, and adds the log of its count times `lean`."""

    learner: Learner
    classes: list[str]
    counts: list[int]
    arrays: dict[str, np.ndarray]
    sharpness: float = 1.0
    lean: float = 0.0

    @classmethod
    def fit(
        cls, learner: Learner, features: np.ndarray, rock: pd.Series, seed: int, **settings: Any
    ) -> "Trees":
        """`settings` are a forest's."""
        codes, classes = pd.factorize(rock, sort=True)
        counts, arrays = np.bincount(codes), {}
        if len(classes) > 1:
            kept = np.minimum(1, MOST_OF_A_ROCK / counts)
            rows = np.random.default_rng(seed).random(len(codes)) < kept[codes]
            weights = (counts**-BALANCE / kept)[codes[rows]]
            given = features[rows], codes[rows], weights / weights.mean()
            arrays = _GROWERS[learner](*given, seed, **settings)
        return cls(learner, list(classes), counts.tolist(), arrays)

    def probabilities(self, features: np.ndarray, classes: Sequence[str]) -> Floats:
        """A column for each of `classes`; zero for those that it never saw."""
        chances = np.zeros((len(features), len(classes)))
        if len(features):
            own = _adjusted(self._logs(features), self.counts, self.sharpness, self.lean)
            chances[:, pd.Index(classes).get_indexer(self.classes)] = np.exp(own)
        return chances

    def calibrated(
        self, trials: Sequence[tuple["Trees", np.ndarray, pd.Series]], leaning: bool
    ) -> "Trees":
        """With the sharpness, and lean if `leaning`, that best serve like models, each on samples
        that it never saw."""
        cases = []
        for trees, features, rock in trials:
            truth = pd.Index(trees.classes).get_indexer(rock)
            if (seen := truth >= 0).any():
                cases.append((trees._logs(features[seen]), trees.counts, truth[seen]))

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
        if self.learner == "forest":
            chances = forest.votes(self.arrays, features)
        else:
            predict = self._predictor
            pieces = parallel.slices(len(features), forest.ROWS_AT_ONCE)
            chances = np.vstack(
                parallel.each("Classifying", lambda rows: predict(features[rows]), pieces)
            )
        return np.asarray(np.log(chances + LEAST_CHANCE), float)

    @cached_property
    def _predictor(self) -> Any:
        stored = self.arrays["booster"].tobytes()
        if self.learner == "lightgbm":
            import lightgbm

            return partial(lightgbm.Booster(model_str=stored.decode()).predict, num_threads=1)
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(stored)).inplace_predict


def _adjusted(logs: Floats, counts: Sequence[int], sharpness: float, lean: float) -> Floats:
    return np.asarray(scipy.special.log_softmax(sharpness * logs + lean * np.log(counts), axis=1))


def _lightgbm(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int
) -> dict[str, np.ndarray]:
    import lightgbm

    settings = {
        "objective": "multiclass", "num_class": int(rock.max()) + 1, "num_leaves": 24,
        "max_bin": 63, "feature_fraction": 0.3, "lambda_l2": 10, "min_sum_hessian_in_leaf": 1,
        "min_data_in_leaf": min(20, len(rock) // 20 + 1), "feature_pre_filter": False,
        "seed": seed, "deterministic": True, "force_col_wise": True, "verbose": -1,
        "num_threads": 1,
    }  # fmt: skip
    booster = lightgbm.train(settings, lightgbm.Dataset(features, rock, weight=weights), ROUNDS)
    return {"booster": np.frombuffer(booster.model_to_string().encode(), np.uint8)}


def _xgboost(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int
) -> dict[str, np.ndarray]:
    import xgboost

    settings = {
        "objective": "multi:softprob", "num_class": int(rock.max()) + 1, "max_depth": 5,
        "max_bin": 63, "colsample_bytree": 0.3, "lambda": 10, "eta": 0.2, "seed": seed,
        "nthread": 1,
    }  # fmt: skip
    booster = xgboost.train(settings, xgboost.DMatrix(features, rock, weight=weights), ROUNDS)
    return {"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)}


def _forest(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int, **settings: Any
) -> dict[str, np.ndarray]:
    grown = forest.grown(features, rock, seed, weights, **(settings or {"min_samples_leaf": 3}))
    return forest.as_arrays(grown)


_GROWERS: dict[str, Any] = {"lightgbm": _lightgbm, "xgboost": _xgboost, "forest": _forest}
