"""The public estimators work with scikit-learn's tools and pickle, and keep the user's labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import gossan
from tests.making import layered_holes

SAMPLES = layered_holes(6).query("24 <= `from` < 50").drop(columns=[*"xyz"])
ASSAYS = SAMPLES.drop(columns="rock")
ROCK_CODES = SAMPLES["rock"].map({"felsic": 10, "mafic": 2})


def made_up_logs():
    """Six shuffled wells, through beds 2, 1 and 8 that gamma and SP tell apart."""
    random = np.random.default_rng(0)
    codes = np.tile(np.repeat([2, 1, 8], [14, 16, 10]), 6)
    logs = pd.DataFrame(
        {
            "hole": np.repeat([*"ABCDEF"], 40),
            "depth": np.tile(np.arange(40) / 2, 6),
            "GR": np.where(codes == 2, 120, 40) + random.normal(0, 5, 240),
            "SP": np.where(codes == 8, -10, -60) + random.normal(0, 5, 240),
            "code": codes,
        }
    )
    return logs.sample(frac=1, random_state=0)


LOGS = made_up_logs()
CURVES, LOG_CODES = LOGS.drop(columns="code"), LOGS["code"]
QUICK = {"learner": "logistic", "folds": 2}
CLASSIFIERS = {
    "rocks": (gossan.RockClassifier(**QUICK), ASSAYS, ROCK_CODES),
    "lithology": (gossan.LogClassifier(**QUICK), CURVES, LOG_CODES),
    "roz": (gossan.RozClassifier(**QUICK), CURVES, LOG_CODES),
}


def unpickled(model):
    return pickle.loads(pickle.dumps(model))


def stored(model):
    registry = gossan.Registry()
    return registry.load(registry.register(model, type(model).__name__.lower()))


@pytest.fixture(scope="module", params=CLASSIFIERS)
def fitted(request):
    model, X, y = CLASSIFIERS[request.param]
    return clone(model).fit(X, y), X, y


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (gossan.RockClassifier(["Cu"], merge={1: 2}), {"folds": 3}),
        (gossan.LogClassifier(window=(2, 2)), {"learner": "svm"}),
        (gossan.RozClassifier(depths=[5, 9]), {"seed": 1}),
        (gossan.KrigedProxies(["Cu"], {"Cu": gossan.Variogram(1, [])}), {"neighbours": 4}),
        (gossan.DataMosaic(weights={"Cu": 2}), {"classes": 3}),
        (gossan.Prospectivity("Cu", network=gossan.Ganomaly([4])), {"network__steps": 9}),
        (gossan.Ganomaly([4, 8]), {"latent": 4}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_copy_has_the_same_settings_and_changes_alone(model, change):
    for copy in (clone(model), unpickled(model)):
        assert repr(copy) == repr(model)
        copy.set_params(**change)
        for name, value in change.items():
            assert copy.get_params()[name] == value != model.get_params()[name]


def test_a_network_refuses_an_impossible_change():
    with pytest.raises(gossan.SettingsError, match="patch=12"):
        gossan.Ganomaly().set_params(patch=12)


def test_whole_number_labels_come_back_as_whole_numbers(fitted):
    model, X, y = fitted
    probabilities = model.predict_proba(X)
    for copy in (model, unpickled(model), stored(model)):
        predicted = copy.predict(X)
        assert predicted.dtype == y.dtype
        assert (predicted == y).mean() == copy.score(X, y) > 0.9
        assert_array_equal(copy.predict_proba(X), probabilities)
    assert model.metrics_["accuracy"] > 0.9


# The log classifiers round probabilities to five places.
@pytest.mark.filterwarnings("ignore:The y_prob values do not sum to one")
def test_probabilities_are_in_the_order_that_scorers_assume(fitted):
    model, X, y = fitted
    for copy in (model, stored(model)):
        assert_array_equal(copy.classes_, np.unique(y), strict=True)
        assert get_scorer("neg_log_loss")(copy, X, y) > -0.3
        assert get_scorer("roc_auc_ovr")(copy, X, y) > 0.95


def test_the_registrys_table_has_the_labels_as_given(fitted):
    model, X, _ = fitted
    registry = gossan.Registry()
    table = registry.predict(registry.register(model, f"table-{type(model).__name__.lower()}"), X)
    assert table["prediction"].tolist() == model.predict(X).tolist()


def test_labels_by_name_or_as_an_array_make_the_same_model(fitted):
    model, X, y = fitted
    table = X.assign(code=y)
    for other in (clone(model).fit(table, "code"), clone(model).fit(table, y.to_numpy())):
        assert other.variables_ == model.variables_
        assert_array_equal(other.predict(X), model.predict(X), strict=True)
        assert other.score(table, "code") == model.score(X, y)


def test_a_score_is_weighted_and_leaves_out_unlabelled_rows(fitted):
    model, X, y = fitted
    labels = pd.Series(model.predict(X)).astype(float)
    labels[:10], labels[10:20] = 77, np.nan
    assert model.score(X, labels) == pytest.approx(1 - 10 / (len(X) - 10))
    assert model.score(X, labels, sample_weight=labels != 77) == 1
    with pytest.raises(gossan.InputError, match="but 5 labels"):
        model.score(X, y[:5])


def test_a_row_with_no_values_has_no_prediction(fitted):
    model, X, y = fitted
    blanked = X.reset_index(drop=True)
    blanked.loc[3, model.variables_] = np.nan
    predicted = model.predict(blanked)
    assert predicted[3] is None
    assert {type(label) for label in np.delete(predicted, 3)} == {int}
    assert model.score(blanked, y) > 0.9


def test_cross_validation_by_hole(fitted):
    model, X, y = fitted
    assert is_classifier(model)
    assert cross_val_score(model, X, y, groups=X["hole"], cv=GroupKFold(2)).min() > 0.85
    with pytest.raises(NotFittedError):
        clone(model).predict(X)


@pytest.mark.parametrize(("name", "variables"), [("rocks", ["Si", "Mg"]), ("roz", ["GR", "SP"])])
def test_a_search_finds_the_variables_that_matter(name, variables):
    model, X, y = CLASSIFIERS[name]
    noise = np.random.default_rng(0).uniform(1, 2, len(X))
    X = X.assign(Zr_ppm=noise)
    # Some holes are upside down, so that depth alone cannot tell the rock.
    flipped = X["hole"].isin(X["hole"].unique()[::2])
    if name == "roz":
        X["depth"] = X["depth"].mask(flipped, 20 - X["depth"])
    else:
        X["from"] = X["from"].mask(flipped, 72 - X["from"])
        X["to"] = X["from"] + 2
    grid = {"variables": [["Zr_ppm"], variables]}
    search = GridSearchCV(model, grid, scoring="f1_macro", cv=GroupKFold(2), error_score="raise")
    search.fit(X, y, groups=X["hole"])
    assert search.best_params_ == {"variables": variables}
    assert (search.predict(X) == y).mean() > 0.9


def test_wells_take_labels_in_the_order_read_or_as_their_own_column():
    wells = gossan.read_wells(LOGS, target="code")
    model = gossan.LogClassifier(["GR", "SP"], **QUICK)
    assert (model.fit(wells, LOG_CODES).predict(wells) == LOG_CODES).mean() > 0.9
    assert model.fit(wells, wells.rows["code"]).score(wells, "code") > 0.9


@pytest.mark.parametrize("target", [None, "code"])
@pytest.mark.parametrize("dtype", [int, str])
def test_wells_that_were_read_from_a_frame_give_its_labels_back(dtype, target):
    logs = LOGS.astype({"code": dtype})
    wells = gossan.read_wells(logs, target=target)
    predicted = gossan.LogClassifier(**QUICK).fit(wells, "code").predict(wells)
    assert_array_equal(np.unique(predicted), np.unique(logs["code"]), strict=True)
    assert (predicted == logs["code"]).mean() > 0.9


def test_a_wholly_blank_row_of_logs_keeps_its_place():
    logs = LOGS.reset_index(drop=True).reindex([0, -1, *range(1, len(LOGS))])
    predicted = gossan.LogClassifier(**QUICK).fit(logs, logs["code"]).predict(logs)
    assert predicted[1] is None
    assert (predicted == logs["code"]).mean() > 0.9


def test_merged_codes_survive_storing():
    codes = ROCK_CODES.astype(float).mask(SAMPLES["from"] < 30, 11.0)
    model = stored(gossan.RockClassifier(merge={11.0: 10.0}, **QUICK).fit(ASSAYS, codes))
    assert model.predict(ASSAYS).dtype == float
    assert model.score(ASSAYS, codes) == (model.predict(ASSAYS) == ROCK_CODES).mean() > 0.9


def test_a_mosaic_with_a_classifier_gives_the_labels_back():
    model = gossan.DataMosaic(estimator=DecisionTreeClassifier(random_state=0))
    model = unpickled(model.fit(ASSAYS, ROCK_CODES))
    assert set(model.classes_) == {2, 10}
    assert model.predict(ASSAYS).dtype == ROCK_CODES.dtype
    assert (model.predict(ASSAYS) == ROCK_CODES).mean() > 0.95


def test_fitted_proxies_can_be_pickled():
    samples = layered_holes(2)
    proxies = gossan.KrigedProxies(["Cr"]).fit(samples)
    assert unpickled(proxies).transform(samples).equals(proxies.transform(samples))


def test_a_fitted_map_has_scores_and_a_cell_and_can_be_copied():
    ground = gossan.stream_sediments(150)
    survey = gossan.read_survey(ground.samples, occurrences=ground.occurrences, crs="EPSG:32640")
    network = gossan.Ganomaly((4,), latent=4, patch=4, steps=2, batch=8)
    model = gossan.Prospectivity("Au,Cu", method="ganomaly", cell=900, network=network, networks=1)
    model.fit(survey)
    assert model.cell_ == 900
    assert model.metrics_["pathfinder_mean_auc"] > 0.5
    model.set_params(network__kernels=(8, 8))
    for copy in (unpickled(model), stored(model)):
        assert_array_equal(copy.predict(survey, cell=900).score, model.map_.score)


def test_labels_are_never_matched_to_wells_in_the_wrong_order():
    upside_down = LOGS[::-1].reset_index(drop=True)
    wells = gossan.read_wells(upside_down, target="code")
    model = gossan.LogClassifier(["GR", "SP"], **QUICK)
    for y in (wells.rows["code"].astype(int), upside_down["code"]):
        assert model.fit(wells, y).score(wells, y) > 0.9
        assert (model.predict(wells) == upside_down["code"]).mean() > 0.9
    with pytest.raises(gossan.InputError, match="either order"):
        model.fit(wells, upside_down["code"].to_numpy())


def test_a_merged_code_may_be_absent_from_a_fold():
    model = gossan.LogClassifier(["GR", "SP"], merge={99: LOG_CODES[0]}, **QUICK)
    assert model.fit(LOGS, "code").score(LOGS, "code") > 0.9
