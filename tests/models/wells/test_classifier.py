import pickle
from itertools import groupby, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

import gossan
from gossan.models.validation import folds_by_group
from gossan.models.wells import beds
from gossan.models.wells.features import windows as features
from gossan.models.wells.features.layout import Layout
from gossan.spatial.wells.resampling import Nodes

TABLE = gossan.roll_front(16, 30).logs.rename(columns=lambda name: name.split()[0])
NEW = gossan.roll_front(4, 30, seed=1).logs.rename(columns=lambda name: name.split()[0])


def fit(table=TABLE, target="roz", **settings):
    settings = {"learner": "bayes", "folds": 2} | settings
    return gossan.LogClassifier(**settings).fit(gossan.read_wells(table), target)


@pytest.fixture(scope="module")
def model():
    units = {"AR": "AR (ohm.m)", "SP": "SP (mV)", "GR": "GR (API)"}
    return fit(TABLE.rename(columns=units), learner="ensemble", folds=2)


def predicted(model, table):
    return model.predict(gossan.read_wells(table))


def test_no_window_crosses_a_gap_or_a_well_and_the_ends_have_one():
    depth = [0, 1, 2, 3, 20, 21, 22, 0, 1]
    table = pd.DataFrame({"well": [*"aaaaaaabb"], "depth": depth, "SP": np.arange(9.0)})
    wells = gossan.read_wells(table)
    layout = Layout.of(wells, ["SP"])
    first, curve = layout.logs(wells, np.full(9, -1))[0], layout.curves[0]
    window = features.floating(first, np.arange(7), 1, 2).values * curve.spread + curve.centre
    expected = [[0, 0, 1, 2], [2, 3, 3, 3], [4, 4, 5, 6], [5, 6, 6, 6]]
    assert_allclose(window[[0, 3, 4, 6]], expected, atol=1e-5)
    means = first.nodes.means(np.arange(7.0)[:, None], np.arange(7), np.array([(-9, 9)]))
    assert_allclose(means.ravel(), [1.5] * 4 + [5] * 3)


def test_resampling_is_linear_and_bridges_only_short_gaps():
    depth = np.arange(0, 10.01, 0.25)
    values = np.where((depth == 2) | ((depth > 5) & (depth < 7)), np.nan, 3 * depth)
    nodes = Nodes.of(depth, 0.1)
    curve, inside = nodes.curve(depth, values), (nodes.depth > 5.15) & (nodes.depth < 6.85)
    assert len(curve) == 101
    assert np.isnan(curve[inside]).all()
    assert_allclose(curve[:51], 3 * nodes.depth[:51])


@pytest.mark.parametrize("thinnest", [1, 2, 3])
def test_beds_are_the_cheapest_sequence_with_none_too_thin(thinnest):
    def allowed(rock):
        return all(
            len(list(run)) >= thinnest for _, run in [(0, list(r)) for _, r in groupby(rock)][1:-1]
        )

    sequences = np.array([one for one in product(range(3), repeat=8) if allowed(one)])
    for seed in range(20):
        cost = np.random.default_rng(seed).random((8, 3))
        best = sequences[cost[np.arange(8), sequences].sum(axis=1).argmin()]
        assert_array_equal(beds._cheapest(cost, thinnest), best)


def test_the_default_beats_plain_xgboost_and_scores_as_scikit_learn_does(model):
    scores, rock = model.metrics_, model.interpretation_.labelled["prediction"]
    assert 1 - scores["accuracy"] < 0.8 * (1 - scores["plain_xgboost_accuracy"])
    reference = metrics.precision_recall_fscore_support(TABLE["roz"], rock, average="weighted")
    assert_allclose([scores[n] for n in ("precision", "recall", "weighted_f1")], reference[:3])
    for mean in ("macro", "micro"):
        assert scores[f"{mean}_f1"] == pytest.approx(
            metrics.f1_score(TABLE["roz"], rock, average=mean)
        )


def test_row_order_and_other_wells_change_no_prediction(model):
    expected = predicted(model, NEW)
    assert pd.notna(expected).all()
    for rows in (NEW[::-1], NEW.sample(frac=1, random_state=0), NEW[300:600]):
        assert_array_equal(predicted(model, rows), expected[rows.index])


def test_an_ensemble_that_has_predicted_can_be_pickled(model):
    expected = predicted(model, NEW[:300])
    assert_array_equal(predicted(pickle.loads(pickle.dumps(model)), NEW[:300]), expected)


def test_another_step_name_or_unit_gives_the_same_answer(model):
    expected = predicted(model, NEW)
    other = NEW.assign(depth=NEW["depth"] / 0.3048, SP=NEW["SP"] / 1000)
    names = {"depth": "DEPT (ft)", "SP": "ПС, В", "AR": "KS", "GR": "ГК"}
    in_feet = gossan.read_wells(other.rename(columns=names), coordinate_unit="m")
    assert (model.predict(in_feet) == expected).mean() > 0.995
    assert (predicted(model, NEW[::2]) == expected[::2]).mean() > 0.9
    with pytest.raises(gossan.InputError, match="No fixed ratio"):
        predicted(model, NEW.rename(columns={"GR": "GR (cps)"}))
    with pytest.raises(gossan.InputError, match="another unit"):
        predicted(model, NEW.assign(GR=NEW["GR"] * 3000))


def test_a_missing_curve_or_position_costs_little(model):
    def clay_right(table):
        return ((predicted(model, table) == "2") == (NEW["roz"] == "2")).mean()

    for lacking in (["SP"], ["GR"], ["x", "y", "z"]):
        assert clay_right(NEW.drop(columns=lacking)) > clay_right(NEW) - 0.05 > 0.8
    with pytest.raises(gossan.InputError, match="None of the model's curves"):
        predicted(model, NEW[["hole", "depth"]].assign(TEMP=1.0))


def test_an_integer_curve_with_a_gap_at_prediction():
    whole = fit(TABLE.assign(GR=TABLE["GR"].round().astype(int)), window=(2, 2))
    assert pd.notna(
        predicted(whole, NEW.assign(GR=NEW["GR"].round().mask(NEW.index % 50 < 9)))
    ).all()


@pytest.mark.parametrize("learner", ["ensemble", "logistic"])
def test_a_folds_labels_do_not_change_its_own_predictions(learner):
    def held_out(table):
        model = gossan.LogClassifier(["AR", "SP"], learner=learner, folds=2)
        return model.fit(gossan.read_wells(table), "roz", gossan.twins_of)

    table = TABLE[TABLE["depth"] < 306].reset_index(drop=True)
    before = held_out(table)
    first = table["hole"].isin(before.held_out_.query("fold == 1")["hole"])
    after = held_out(table.assign(roz=table["roz"].mask(first, np.roll(table["roz"], 77))))
    assert_array_equal(
        after.interpretation_.probabilities[first], before.interpretation_.probabilities[first]
    )
    assert not np.allclose(
        after.interpretation_.probabilities[~first], before.interpretation_.probabilities[~first]
    )
    assert len(before.interpreter_.feature_builder.neighbours.groups) == 16


def test_the_nearest_two_wells_are_others_at_the_same_elevation():
    table = pd.DataFrame(product([*"abcd"], np.arange(40.0)), columns=["hole", "depth"])
    table["x"], table["y"] = table["hole"].map({"a": 0, "b": 100, "c": 300, "d": 700}), 5e5
    table["z"] = table["hole"].map({"a": 0, "b": 10, "c": 0, "d": 0})
    table["SP"] = np.random.default_rng(0).normal(size=160)
    model = fit(table.assign(rock=np.where(table["depth"] < 20, "p", "q")), "rock", folds=2)
    neighbours = model.interpreter_.feature_builder.neighbours
    found = neighbours.nearest_two(model.study_.logs[0]).values * [1, 1, *[neighbours.spacing] * 2]
    assert_allclose(
        found[[5, 15, 39]], [[0, 0, 100, 300], [1, 0, 100, 300], [np.nan, 1, 100, 300]], rtol=1e-5
    )


def test_one_well_under_several_names_stays_in_one_fold():
    well, flat = TABLE[TABLE["hole"] == "R001"], TABLE.drop(columns=[*"xyz"])
    unplaced_well = flat[flat["hole"] == "R001"]
    copies = [
        unplaced_well.assign(hole="copy"),
        unplaced_well[50:]
        .assign(hole="shifted", depth=unplaced_well["depth"] + 3, GR=unplaced_well["GR"] * 2)
        .round(3),
        unplaced_well[:200:2].assign(hole="coarse", GR=np.nan),
    ]
    groups = fit(pd.concat([flat, *copies])).held_out_.groupby("hole")["group"].first()
    assert groups[["R001", "copy", "shifted", "coarse"]].nunique() == 1
    assert groups.nunique() == 16
    relogged = well.assign(
        hole="again", GR=well["GR"].to_numpy()[::-1], AR=1 / well["AR"], SP=np.nan
    )
    assert fit(pd.concat([TABLE, relogged])).held_out_["group"].nunique() == 16


def test_what_restates_the_target_is_never_picked():
    bed = (TABLE["roz"] != TABLE["roz"].shift()).cumsum()
    extra = {
        "colour": np.where(TABLE["roz"] == "8", 8, np.arange(len(TABLE)) // 40 % 3),
        "slipped": TABLE["roz"].shift(2).astype(float),
        "grade": TABLE["GR"].mask(TABLE["roz"] == "8", 0),
        "flow": bed * 0.37 % 5,
        "horizon": TABLE["roz"].map({"1": "a", "2": "b", "8": "c"}),
        "TVD": TABLE["depth"] * 0.99,
        "formation": np.where(TABLE["depth"] < 315, "upper", "lower"),
        "bit": TABLE.index // 450 % 2 + 118,
    }
    model = fit(TABLE.assign(**extra))
    assert set(model.left_out_) == {
        "lithology",
        "colour",
        "slipped",
        "grade",
        "flow",
        "horizon",
        "TVD",
    }
    assert "colour" in fit(TABLE.assign(**extra)[:1200], variables=["GK", "colour"]).variables_


def test_costs_steer_predictions_and_thickness_is_kept():
    costs = pd.DataFrame(1 - np.eye(3), [*"821"], [*"821"])
    costs.loc["8"] *= 30
    plain, costed = fit(learner="logistic"), fit(learner="logistic", costs=costs, thickness=1.0)
    recalls = [
        (m.interpretation_.labelled["prediction"][TABLE["roz"] == "8"] == "8").mean()
        for m in (plain, costed)
    ]
    assert recalls[1] > recalls[0]
    paid = costs.stack()[
        list(zip(TABLE["roz"], costed.interpretation_.labelled["prediction"], strict=True))
    ]
    assert costed.metrics_["penalty"] == pytest.approx(paid.mean())
    inner = costed.interpretation_.beds().query("`from` > 300 and to < 329.9")
    assert (inner["to"] - inner["from"]).min() == pytest.approx(1.0)
    with pytest.raises(gossan.InputError, match="change their sign"):
        fit(costs=-costs)


def test_a_horizon_and_depths_limit_training_and_prediction():
    def zoned(table):
        return table.assign(RP=np.where(table["depth"] < 320, 2, 3))

    model = fit(zoned(TABLE), horizon={"rp": "2"}, depths=(305, 400))
    assert model.held_out_["weight"].sum() == 16 * 150
    assert_array_equal(pd.notna(predicted(model, zoned(NEW))), NEW["depth"].between(305, 319.95))
    with pytest.raises(gossan.InputError, match="no such column"):
        predicted(model, NEW)


@pytest.mark.parametrize("window", [None, (3, 3)])
def test_the_lstm_learns(window):
    scores = fit(
        TABLE[TABLE["depth"] < 315], learner="lstm", window=window, folds=2, merge={"8": "1"}
    ).metrics_
    assert scores["macro_f1"] > 0.8


def test_balanced_folds_share_out_the_high_wells():
    level = np.repeat([0.0, 0.3, 0.9], [20, 10, 5])
    fold = folds_by_group(pd.Series(range(35), dtype="str"), 5, 3, level)
    assert (pd.crosstab(fold, level).to_numpy() == [4, 2, 1]).all()


def test_other_codes_are_not_taken_for_oxidation_zones():
    wells = gossan.read_wells(TABLE.assign(roz=TABLE["roz"].replace("8", "ox")))
    with pytest.raises(gossan.InputError, match="--merge ox="):
        gossan.RozClassifier().fit(wells, "roz")
    model = gossan.RozClassifier(learner="bayes", merge={"ox": "oxidized"}).fit(wells, "roz")
    assert model.codes_ == {"permeable": "1", "impermeable": "2", "oxidised": "oxidized"}


def test_a_training_well_in_another_unit_is_refused():
    with pytest.raises(gossan.InputError, match="GR of R007 seems to be in another unit"):
        fit(TABLE.assign(GR=TABLE["GR"] * np.where(TABLE["hole"] == "R007", 30, 1)))
