"""LightGBM and XGBoost, with their own default settings unless others are given.

Each grows on one thread, and several grow at once. The boosters' own threads wait on each other so
often that one busy core slows them twentyfold.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gossan.arrays import Floats, Indices

Arrays = dict[str, np.ndarray]


def grow_lightgbm(
    features: np.ndarray,
    rock: Indices,
    weights: Floats,
    seed: int,
    rounds: int = 100,
    **overrides: Any,
) -> Arrays:
    import lightgbm

    settings = {
        "objective": "multiclass", "num_class": int(rock.max()) + 1, "seed": seed,
        "min_data_in_leaf": min(20, len(rock) // 20 + 1), "feature_pre_filter": False,
        "deterministic": True, "force_col_wise": True, "verbose": -1, "num_threads": 1,
    }  # fmt: skip
    data = lightgbm.Dataset(features, rock, weight=weights)
    text = lightgbm.train(settings | overrides, data, rounds).model_to_string()
    return {"booster": np.frombuffer(text.encode(), np.uint8)}


def read_lightgbm(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    import lightgbm

    booster = lightgbm.Booster(model_str=arrays["booster"].tobytes().decode())
    return partial(booster.predict, num_threads=1)


def grow_xgboost(
    features: np.ndarray,
    rock: Indices,
    weights: Floats,
    seed: int,
    rounds: int = 100,
    **overrides: Any,
) -> Arrays:
    import xgboost

    settings = {
        "objective": "multi:softprob", "num_class": int(rock.max()) + 1, "seed": seed, "nthread": 1
    }  # fmt: skip
    data = xgboost.DMatrix(features, rock, weight=weights, nthread=1)
    booster = xgboost.train(settings | overrides, data, rounds)
    return {"booster": np.frombuffer(booster.save_raw("ubj"), np.uint8)}


def read_xgboost(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    import xgboost

    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(arrays["booster"].tobytes()))
    return partial(booster.inplace_predict)
