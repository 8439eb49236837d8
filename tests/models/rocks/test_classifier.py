import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import gossan
from gossan import KrigedProxies, RockClassifier, Structure, Variogram
from gossan.models.learners import forest
from gossan.models.learners.trained import Trained
from gossan.models.rocks import features
from gossan.models.rocks.neighbour_features import NeighbourFeatures, indicators
from gossan.models.validation import class_scores, classification_scores
from tests.making import layered_holes


def proxies_of(table, nugget):
    model = Variogram(nugget, [Structure("spherical", 1, 60)])
    given = KrigedProxies(["Cr"], {"Cr": model}, neighbours=1000)
    return model, clone(given).fit_transform(table).to_numpy().T


def test_proxies_solve_the_kriging_equations():
    table = layered_holes(2)
    model, (measured, left_out, filtered) = proxies_of(table, 0.5)
    points, known = table[[*"xyz"]].to_numpy(), np.flatnonzero(~np.isnan(measured))

    def kriged(target, rows):
        apart = (points[rows, None] - points[rows]).reshape(-1, 3)
        system = np.ones((len(rows) + 1,) * 2)
        system[:-1, :-1], system[-1, -1] = model.sill - model(apart).reshape(len(rows), -1), 0
        shared = np.minimum(model.sill - model(points[rows] - points[target]), 1)
        return np.linalg.solve(system, np.append(shared, 1))[:-1] @ measured[rows]

    assert_allclose(left_out, [kriged(n, known[known != n]) for n in range(80)], rtol=1e-6)
    assert_allclose(filtered, [kriged(n, known) for n in range(80)], rtol=1e-6)


def test_without_a_nugget_filtering_changes_nothing():
    _, (measured, left_out, filtered) = proxies_of(layered_holes(3), 0)
    assert_allclose(filtered, np.where(np.isnan(measured), left_out, measured), rtol=1e-6)


def test_proxies_work_in_a_pipeline():
    table = layered_holes(8)
    pipeline = make_pipeline(KrigedProxies(["Cr"]), RandomForestClassifier(20, random_state=0))
    given = table.drop(columns="rock"), table["rock"]
    assert cross_val_score(pipeline, *given, groups=table["hole"], cv=GroupKFold(2)).min() > 0.9


def test_a_random_label_per_hole_scores_at_chance():
    """Each hole has a chemistry of its own, which a split of rows would learn by heart."""
    table, rng = layered_holes(100).query("`from` < 24").copy(), np.random.default_rng(0)
    hole = pd.factorize(table["hole"])[0]
    table["Si_pct"] = rng.uniform(20, 40, 100)[hole] + rng.normal(0, 0.01, len(table))
    labels = rng.permutation(["a", "b"] * 50)[hole]
    held_out = RockClassifier(folds=2).fit(table, labels).held_out_
    for column in ("prediction", "down-hole", "blocks", "baseline"):
        assert (held_out[column] == held_out["truth"]).mean() == pytest.approx(0.5, abs=0.15)
    assert held_out["confidence"].mean() < 0.7


def test_a_held_out_holes_labels_change_none_of_its_predictions():
    table = layered_holes(9)
    table.loc[table["from"] < 6, ["Si_pct", "Mg_pct", "Cr_ppm"]] = np.nan
    relogged = table["rock"].mask(
        table["hole"] == "H4", np.where(table["from"] < 30, "mafic", "new")
    )
    first, second = (RockClassifier(folds=2).fit(table, y).validation_ for y in ("rock", relogged))
    relogged_hole, columns = (
        first.held_out["hole"] == "H4",
        ["prediction", "down-hole", "blocks", "baseline"],
    )
    assert first.held_out.loc[relogged_hole, columns].equals(
        second.held_out.loc[relogged_hole, columns]
    )
    assert_array_equal(
        first.probabilities[relogged_hole],
        second.probabilities.loc[relogged_hole, first.probabilities.columns],
    )
    assert not np.allclose(
        first.probabilities[~relogged_hole],
        second.probabilities.loc[~relogged_hole, first.probabilities.columns],
    )


def test_nearby_rock_leaves_out_the_samples_own_hole():
    table = layered_holes(9).assign(depth=lambda t: t["from"])
    rock = indicators(table["rock"].mask(table["hole"] == "H4", "own"))
    seen = NeighbourFeatures(table, rock, table[["Mg_pct"]], 40).of_samples(table)[
        features.NEARBY_ROCK
    ][""]
    shares = seen.filter(regex="^own, a")
    assert (shares[table["hole"] == "H4"] == 0).all(axis=None)
    assert (shares[table["hole"] == "H5"].mean() > 0.05).all()
    assert (seen["own, distance"][table["hole"] == "H5"] == 40).all()


def test_interval_ends_are_no_feature():
    table = layered_holes(2).assign(depth=lambda t: t["from"] + 1)
    shrunk = table.assign(**{"from": table["from"] + 0.7, "to": table["to"] - 0.7})
    first, second = (features.down_hole(t, ["Mg_pct"], {"Mg_pct": 0.1}) for t in (table, shrunk))
    assert first.equals(second)


@pytest.mark.parametrize("learner", ["blend", "lightgbm", "xgboost", "forest"])
def test_a_stored_model_predicts_the_same(learner):
    table, new = layered_holes(6), layered_holes(4, seed=1, prefix="N", shift=15)
    model = RockClassifier(learner=learner, folds=2).fit(table, "rock")
    loaded = gossan.Registry().load(gossan.Registry().register(model, "r"))
    assert_array_equal(loaded.predict_proba(new), model.predict_proba(new))
    assert (loaded.predict(new) == new["rock"]).mean() > 0.95
    places = new[[*"xyz"]].to_numpy() + 3
    assert_array_equal(loaded.between_holes(new)(places), model.between_holes(new)(places))


@pytest.mark.parametrize(
    "choice",
    [
        {"learner": "LightGBM"},
        {"top_cuts": {"Cr": "none"}},
        {"top_cuts": {"Cr": -1}},
        {"top_cuts": {"Au": 5}},
        {"variograms": {"Cr": "spherical"}},
        {"length": 0},
    ],
    ids=str,
)
def test_an_unknown_choice_is_refused(choice):
    with pytest.raises(gossan.SettingsError):
        RockClassifier(folds=2, **choice).fit(layered_holes(4), "rock")


def test_depths_in_feet_on_a_grid_in_metres_change_no_prediction():
    """The rock follows depth alone, and the ground slopes, so a depth in the wrong unit shows."""

    def read(table, depth_unit):
        per_metre = 1 / 0.3048 if depth_unit == "ft" else 1
        table = table.assign(**{end: table[end] * per_metre for end in ("from", "to")})
        table = table.assign(z=table["z"] + (table["x"] - 500_000) / 2, Si_pct=noise[: len(table)])
        table = table.drop(columns=["Mg_pct", "Cr_ppm"])
        units = {"depth_unit": depth_unit, "coordinate_unit": "m"} if depth_unit else {}
        return gossan.read_holes(table, **units).desurvey()

    noise = np.random.default_rng(0).uniform(20, 30, 240)
    old, new = layered_holes(6), layered_holes(2, seed=1, prefix="N", shift=15)
    for fitted_in in ("ft", None):
        model = RockClassifier(folds=2).fit(read(old, fitted_in), "rock")
        assert model.logged_["depth"].max() == pytest.approx(79)
        in_metres, in_feet = read(new, "m"), read(new, "ft")
        assert_array_equal(model.predict(in_metres), new["rock"])
        assert_array_equal(model.predict(in_feet), new["rock"])
        places = in_metres[[*"xyz"]].to_numpy() + 3
        blocks = [model.between_holes(samples)(places) for samples in (in_metres, in_feet)]
        # Rounding may carry the odd place across a tree's split. A wrong unit would move them all.
        assert np.abs(np.subtract(*blocks)).mean() < 0.002


def test_a_model_of_composites_refuses_samples_of_another_length():
    holes = gossan.read_holes(layered_holes(4))
    model = RockClassifier(["Si", "Mg"], length=8, folds=2).fit(holes.composite(8), "rock")
    assert (model.predict(holes.composite(8)) == holes.composite(8)["rock"]).mean() > 0.9
    with pytest.raises(gossan.InputError, match=r"holes.composite\(8\)"):
        model.predict(holes.desurvey())


def test_importance_finds_the_variable_that_matters():
    table, rng = layered_holes(10), np.random.default_rng(0)
    table["Zr_ppm"] = rng.uniform(50, 150, len(table))
    found = (
        RockClassifier(folds=2).fit(table, np.where(table["Zr_ppm"] > 100, "a", "b")).validation_
    )
    for importance in (found.permutation, found.gini):
        assert (importance.loc["variable"].idxmax() == "Zr_ppm").all()


def noisy(count, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(count, 8)).astype(np.float32)
    chance = 1 / (1 + np.exp(2 - 2 * values[:, 0]))
    values[rng.random(count) < 0.2, 1] = np.nan
    return values, pd.Series(np.where(rng.random(count) < chance, "b", "a")), chance


def test_a_forest_as_arrays_is_scikit_learns():
    values, rock, _ = noisy(400, 0)
    grown, new = forest.grown(values, rock, 0, n_estimators=15), noisy(200, 1)[0]
    arrays = forest.grow(values, rock, None, 0, n_estimators=15)
    assert_allclose(forest.read(arrays)(new), grown.predict_proba(new), atol=1e-6)
    assert_allclose(forest.gini_decrease(grown).sum(axis=1), grown.feature_importances_, atol=0.01)
    with pytest.raises(ValueError, match="do not make trees"):
        forest.read(arrays | {"right": arrays["right"] * 0})(new)


def test_calibration_brings_probabilities_nearer_the_truth():
    trees, (new, _, chance) = Trained.fit("xgboost", *noisy(600, 0)[:2], 0), noisy(3000, 2)
    calibrated = trees.calibrated([(trees, *noisy(3000, 1)[:2])], leaning=True)
    before, after = (one.probabilities(new, ["a", "b"])[:, 1] for one in (trees, calibrated))
    assert metrics.brier_score_loss(noisy(3000, 2)[1] == "b", after) < metrics.brier_score_loss(
        noisy(3000, 2)[1] == "b", before
    )
    assert after.mean() == pytest.approx(chance.mean(), abs=0.015)


def test_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    truth = rng.choice([*"abc"], 300, p=[0.6, 0.3, 0.1])
    predicted = np.where(rng.random(300) < 0.6, truth, rng.choice([*"abc"], 300))
    table = pd.DataFrame({"truth": truth, "prediction": predicted, "weight": 1.0})
    assert classification_scores(table) == pytest.approx(
        {
            "weighted_f1": metrics.f1_score(truth, predicted, average="weighted"),
            "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
            "accuracy": metrics.accuracy_score(truth, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "kappa": metrics.cohen_kappa_score(truth, predicted),
        }
    )
    specificity = metrics.recall_score(truth != "b", predicted != "b")
    assert class_scores(table)["specificity"]["b"] == pytest.approx(specificity)


def test_confidence_is_the_share_right_on_new_holes():
    """The rock is drawn by chance from one assay, so no prediction can be sure."""

    def drawn(seed, prefix, shift):
        table, rng = layered_holes(48, seed, prefix, shift), np.random.default_rng(seed + 10)
        score = rng.normal(size=len(table))
        rock = np.digitize(score + rng.normal(0, 0.7, len(table)), [0.3, 2.3])
        return table.assign(Zr_ppm=100 * np.exp(score / 3), rock=np.array([*"abc"])[rock])

    model, new = RockClassifier(folds=2).fit(drawn(0, "H", 0), "rock"), drawn(1, "N", 20)
    probabilities, predicted = model.predict_proba(new), model.predict(new)
    assert_array_equal(predicted, model.classes_[probabilities.argmax(axis=1)])
    confidence, right = probabilities.max(axis=1), predicted == new["rock"]
    for half in (confidence < np.median(confidence), confidence >= np.median(confidence)):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.05)
