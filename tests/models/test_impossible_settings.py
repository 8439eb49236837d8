"""Every public estimator refuses a setting that it cannot mean, by name."""

from functools import partial

import numpy as np
import pytest

import gossan
from gossan.spatial.variograms.directions import ALL_DIRECTIONS
from gossan.spatial.variograms.pairs import pair_sums
from tests.making import beds

NAN, INF = np.nan, np.inf
MODEL = gossan.Variogram(0.1, [gossan.Structure("spherical", 1, 50)])
POINTS, VALUES = np.random.default_rng(0).uniform(0, 100, (40, 3)), np.arange(40.0)


def fitting(estimator, *data):
    return lambda **settings: estimator(**settings).fit(*data)


def kriged(**settings):
    return (
        gossan.Kriging(MODEL).fit(POINTS, VALUES).predict(POINTS, **{"block": (5, 5, 5)} | settings)
    )


WELL_SETTINGS = {
    "learner": ["XGBoost"],
    "position": ["None", None],
    "window": [(-1, 5), (2.5, 5), 5],
    "thickness": [-1, NAN, INF],
    "depths": [(NAN, 5), (5,)],
    "folds": [1, 2.5],
    "seed": [-1],
}

IMPOSSIBLE = [
    (
        partial(gossan.Kriging, model=MODEL),
        {"model": ["spherical"], "mean": [NAN, INF], "top_cut": [NAN], "search": [50, []]},
    ),
    (kriged, {"block": [(5, NAN, 5), 5], "discretisation": [0, 2.5], "filtered": ["no"]}),
    (gossan.InverseDistance, {"power": [-1, NAN, "2"]}),
    (gossan.Simulation, {"realisations": [0, 2.5], "seed": [-1], "model": ["auto"]}),
    (
        gossan.Search,
        {"ranges": [0, NAN, 1e-300], "angles": [NAN], "max_samples": [None], "max_per_hole": [0]},
    ),
    (
        partial(gossan.Structure, kind="spherical", sill=1, ranges=9),
        {"kind": ["cubic"], "sill": [NAN]},
    ),
    (gossan.Variogram, {"nugget": [-1], "structures": [["spherical"]]}),
    (gossan.Direction, {"azimuth": [NAN], "dip": [INF], "tolerance": [0, 91], "bandwidth": [NAN]}),
    (gossan.Template, {"kind": ["cubic"], "sill": [-1], "ranges": [(0, None)], "angles": [INF]}),
    (
        partial(gossan.experimental_variogram, np.zeros((40, 3)), VALUES, lag=1),
        {
            "lag": [1e-13, 1e200, NAN],
            "n_lags": [0, 2.5],
            "direction": [45],
            "estimator": ["Robust"],
        },
    ),
    (partial(gossan.downhole_variogram, ["A"] * 40, VALUES, VALUES), {"lag": [NAN, 1e-13]}),
    (partial(gossan.variogram_map, POINTS, VALUES, 9), {"sectors": [0, 2.5]}),
    (partial(gossan.fit_variogram, POINTS, VALUES), {"nugget": [-1, NAN], "angles": [INF]}),
    (gossan.Butterworth, {"shortest": [-1, NAN], "longest": [0], "order": [0, NAN]}),
    (gossan.Ganomaly, {"kernels": [()], "patch": [12], "steps": [0], "rate": [NAN, -1]}),
    (partial(gossan.alr, [[1, 2, 3]]), {"denominator": [3, "Ti"]}),
    (
        fitting(partial(gossan.Prospectivity, "Cu"), None),
        {
            "method": ["Trees"],
            "transform": ["CLR"],
            "interpolation": ["krige"],
            "domain": ["Frequency"],
            "ring": [0, NAN],
            "rings": [0],
            "alpha": [NAN],
            "networks": [0],
            "block": [-1],
            "buffer": [-1],
            "low_pass": [-1],
        },
    ),
    (
        fitting(gossan.DataMosaic, beds(("A", 9), ("B", 9))),
        {
            "method": ["Paper"],
            "transform": ["CLR"],
            "suite": ["rock"],
            "classes": [0, 2.5],
            "min_scale": [NAN, INF],
            "max_below_detection": [20, NAN],
            "weights": [{"Al": -1}],
        },
    ),
    (fitting(gossan.LogClassifier, None, "rock"), WELL_SETTINGS),
    (fitting(gossan.RozClassifier, None, "roz"), WELL_SETTINGS),
]


@pytest.mark.parametrize(("call", "settings"), IMPOSSIBLE)
def test_an_impossible_setting_is_refused_by_name(call, settings):
    for name, values in settings.items():
        for value in values:
            with pytest.raises(gossan.SettingsError, match=f"^{name}="):
                call(**{name: value})


def test_numpy_numbers_and_arrays_are_settings_too():
    search = gossan.Search(np.array([90, 90, 90]), np.int64(8), angles=np.float32(30))
    kriging = gossan.Kriging(MODEL, [search], mean=np.float32(2)).fit(POINTS, VALUES)
    assert kriging.predict(POINTS, block=np.full(3, 5))["samples"].max() == 8


def test_pairs_are_never_counted_past_the_last_lag():
    sums = pair_sums(np.zeros((40, 3)), VALUES[None], [ALL_DIRECTIONS] * 2, 1e-13, 3)
    assert not sums.any()
