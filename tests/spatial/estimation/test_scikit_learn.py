import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.base import clone, is_regressor
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import gossan
from gossan import InverseDistance, Kriging, NearestNeighbour, Search, Simulation

MODEL = gossan.Variogram(0.01, [gossan.Structure("spherical", 1, 150)])
HOLES = np.arange(20).repeat(6)
XYZ = pd.DataFrame(
    {"x": HOLES % 5 * 20.0, "y": HOLES // 5 * 21.0, "z": np.tile(np.arange(6) * -2.0, 20)},
    index=np.arange(120)[::-1] + 500,
)
GRADES = np.sin(XYZ["x"] / 40) + XYZ["y"] / 50 + XYZ["z"] / 20
BY_HOLE = {"groups": HOLES, "cv": GroupKFold(20)}


@pytest.fixture(
    params=[Kriging(MODEL, [Search(30), Search()]), InverseDistance(power=3), NearestNeighbour()],
    ids=lambda estimator: type(estimator).__name__,
)
def regressor(request):
    return clone(request.param)


def test_a_clone_has_the_settings_and_not_the_samples(regressor):
    copy = clone(regressor.fit(XYZ, GRADES))
    assert is_regressor(copy)
    assert copy.get_params() == regressor.get_params()
    with pytest.raises(gossan.SettingsError, match="Call fit"):
        copy.predict(XYZ)


def test_a_pickled_estimator_predicts_the_same(regressor):
    expected = regressor.fit(XYZ, GRADES, HOLES).predict(XYZ + 1)
    assert_frame_equal(pickle.loads(pickle.dumps(regressor)).predict(XYZ + 1), expected)


def test_cross_validation_by_hole_is_leaving_each_hole_out(regressor):
    expected = clone(regressor).fit(XYZ, GRADES, HOLES).leave_one_hole_out()["estimate"]
    assert_allclose(cross_val_predict(regressor, XYZ, GRADES, **BY_HOLE), expected)
    squares = ((expected - GRADES.to_numpy()) ** 2).groupby(HOLES).mean()
    variances = GRADES.groupby(HOLES).var(ddof=0)
    for scoring, by_hole in (
        (None, 1 - squares / variances),
        ("r2", 1 - squares / variances),
        ("neg_root_mean_squared_error", -np.sqrt(squares)),
    ):
        scores = cross_val_score(regressor, XYZ, GRADES, scoring=scoring, **BY_HOLE)
        assert_allclose(np.sort(scores), np.sort(by_hole))


@pytest.mark.parametrize("scoring", [None, "neg_mean_absolute_error"])
def test_a_grid_search_finds_the_better_model_and_search(scoring):
    grid = {
        "model": [gossan.Variogram(nugget=1), MODEL],
        "search__max_samples": [1, 16],
        "search__max_per_hole": [2],
    }
    tuned = GridSearchCV(Kriging(MODEL), grid, scoring=scoring, cv=GroupKFold(4))
    tuned.fit(XYZ, GRADES, groups=HOLES, holes=HOLES)
    assert tuned.best_estimator_ == Kriging(MODEL, Search(max_samples=16, max_per_hole=2))
    assert (tuned.predict(XYZ)["variance"] == 0).all()


def test_an_estimator_can_end_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(lambda feet: feet * 0.3048), Kriging(MODEL))
    assert pipeline.fit(XYZ, GRADES).score(XYZ, GRADES) == 1


def test_results_are_a_frame_that_numpy_reads_as_the_estimates():
    results = Kriging(MODEL).fit(XYZ, GRADES).predict(XYZ + 1)
    assert_array_equal(np.asarray(results), results["estimate"])
    assert results.to_numpy().shape == results.shape == (120, 9)
    assert np.asarray(results[["estimate", "variance"]]).shape == (120, 2)


def test_a_score_skips_unsampled_targets_and_refuses_unestimated_ones():
    nearest = NearestNeighbour(Search(5)).fit([(0, 0), (10, 0)], [1, 3])
    targets = [(1, 0), (9, 0), (90, 0)]
    assert nearest.score(targets, [0, 4, np.nan]) == pytest.approx(1 - 2 / 8)
    weighted = nearest.score(targets, [0, 4, np.nan], sample_weight=[3, 1, 1])
    assert weighted == pytest.approx(1 - 4 / 12)
    with pytest.raises(gossan.SettingsError, match=r"1 target.*no sample in reach"):
        nearest.score(targets, [0, 4, 2])


def test_the_parts_of_a_setting_are_set_together():
    kriging = Kriging(MODEL).set_params(
        search__min_samples=30, search__max_samples=40, model__nugget=0.5
    )
    assert kriging.search == Search(max_samples=40, min_samples=30)
    assert kriging.get_params()["model__nugget"] == 0.5
    assert list(NearestNeighbour().get_params(deep=False)) == ["search", "top_cut"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"powr": 1}, "powr"), ({"search__reach": 9}, "reach"), ({"power": -1}, "power=-1")],
)
def test_an_impossible_change_is_refused_and_changes_nothing(changes, cause):
    estimator = InverseDistance()
    with pytest.raises(gossan.SettingsError, match=cause):
        estimator.set_params(top_cut=5, **changes)
    assert estimator == InverseDistance()


def test_a_simulation_can_be_cloned_changed_and_pickled():
    simulation = Simulation(MODEL, realisations=3).fit(XYZ, GRADES)
    expected = simulation.simulate(XYZ + 1)
    assert not is_regressor(simulation)
    assert_array_equal(pickle.loads(pickle.dumps(simulation)).simulate(XYZ + 1), expected)
    fewer = clone(simulation).set_params(realisations=2).fit(XYZ, GRADES)
    assert_allclose(fewer.simulate(XYZ + 1), expected[:, :2])


def test_kriging_does_not_import_scikit_learn():
    program = "import sys, gossan; gossan.Kriging(gossan.Variogram(1)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "gossan.spatial.estimation.kriging" in modules
    assert "sklearn" not in modules
