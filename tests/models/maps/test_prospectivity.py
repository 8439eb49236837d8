from dataclasses import replace

import geopandas as gpd
import jax
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from sklearn.metrics import roc_auc_score

import gossan
from gossan.models.maps import ganomaly, supervised, weights_of_evidence
from gossan.models.maps.faults import FaultLaw
from gossan.models.maps.scoring import success_of
from gossan.models.maps.success import Success, rank_range
from gossan.spatial.maps.gridding import SurveyMask

ELEMENTS = "Au,Cu,Sb,Pb,Zn"
QUICK = {"cell": 500, "networks": 1}


def made_up(**settings):
    made = gossan.stream_sediments(**settings)
    faults = gpd.GeoDataFrame(geometry=made.faults)
    return gossan.read_survey(
        made.samples, faults=faults, occurrences=made.occurrences, crs="EPSG:32640"
    )


SURVEY = made_up()


def fit(survey=SURVEY, **settings):
    return gossan.Prospectivity(ELEMENTS, **QUICK | settings).fit(survey)


@pytest.fixture(scope="module")
def model():
    return fit()


@pytest.fixture
def few_trees(monkeypatch):
    """For tests of the validation and the weights, which do not depend on the forest's size."""
    monkeypatch.setattr(supervised, "TREES", 30)
    monkeypatch.setattr(supervised, "QUICK_TREES", 5)


def test_success_is_the_area_under_the_roc_curve_with_ties_shared():
    values = np.random.default_rng(0).integers(0, 9, 500).astype(float)
    found = np.flatnonzero(values > 5)[:30]
    success = Success(rank_range(values[found], values), found % 5)
    both = np.append(values[found], values)
    assert success.scores["auc"] == pytest.approx(roc_auc_score(np.arange(530) < 30, both))
    assert np.trapezoid(success.curve(shares := np.linspace(0, 1, 2001)), shares) == pytest.approx(
        success.scores["auc"], abs=1e-4
    )
    assert Success(rank_range(np.ones(3), np.ones(9)), np.arange(3)).scores[
        "top_30"
    ] == pytest.approx(0.3)


def test_windows_times_a_matrix_are_a_convolution_and_its_transpose():
    random = np.random.default_rng(0)
    values, kernel = random.normal(size=(2, 8, 8, 3)), random.normal(size=(4, 4, 3, 5))
    expected = jax.lax.conv_general_dilated(
        values, kernel, (2, 2), [(1, 1)] * 2, dimension_numbers=("NHWC", "HWIO", "NHWC")
    )
    matrix = kernel.reshape(2, 2, 2, 2, 3, 5).swapaxes(1, 2).reshape(48, 5)
    windows = ganomaly._windows(jax.numpy.asarray(values))
    assert_allclose(windows @ matrix, expected, atol=1e-4)
    assert float((ganomaly._overlaid(windows) * values).sum()) == pytest.approx(
        float((windows**2).sum()), rel=1e-4
    )


def test_training_teaches_ganomaly_what_the_background_looks_like():
    """The anomalies are no higher than the background, only of another texture."""
    row, column = np.indices((64, 64))
    odd = column >= 48
    stack = (
        1
        + np.where(odd, (-1.0) ** (row + column), np.sin(row / 3) * np.cos(column / 4))
        * np.where(odd, 0.3, 1)
    )[..., None].astype(np.float32)
    background, cells, auc = np.flatnonzero(column < 40), np.flatnonzero((column < 40) | odd), {}
    for steps, rate in ((1, 1e-9), (300, 0.002)):
        network = gossan.Ganomaly(steps=steps, rate=rate)
        weights, losses = network.fit(stack, background, 0)
        auc[steps] = roc_auc_score(odd.ravel()[cells], network.scores(weights, stack, cells))
    assert losses["reconstruction"][-20:].mean() < losses["reconstruction"][:5].mean() / 4
    assert auc[300] > max(auc[1] + 0.1, 0.9)


def test_the_default_finds_deposits_that_nobody_knew(model):
    made, survey_mask = gossan.stream_sediments(), model.map_.evidence_layers.survey_mask
    hidden = made.deposits[~made.deposits["known"]]
    cells = np.searchsorted(
        survey_mask.cells, survey_mask.lattice.cells_at(hidden[["x", "y"]].to_numpy())
    )
    assert success_of(model.map_.score, cells, model.blocks_).scores["auc"] > 0.85
    scores = model.validation_.metrics
    assert scores["auc_low"] < scores["auc"] < scores["auc_high"]
    assert scores["auc"] > 0.88 > scores["iron_auc"] + 0.1


def test_occurrences_placed_at_random_score_a_half(few_trees):
    survey_mask, scores = SurveyMask.of(SURVEY, 500, None), []
    for seed in range(3):
        xy = survey_mask.lattice.centres(np.random.default_rng(seed).choice(survey_mask.cells, 120))
        known = pd.DataFrame(xy, columns=["x", "y"]).assign(name="")
        model = fit(replace(SURVEY, occurrences=known), network=gossan.Ganomaly(steps=10))
        assert "faults" not in model.members_.member_weights
        scores.append(model.validation_.metrics["auc"])
        # On its own occurrences, the same map looks far better than it is.
        assert (
            success_of(model.map_.score, model.validation_.found, model.blocks_).scores["auc"]
            > 0.55
        )
    assert np.mean(scores) == pytest.approx(0.5, abs=0.04)


def test_where_only_faults_carry_the_signal_they_are_followed(few_trees):
    model = fit(made_up(halo=0, fault_control=1, seed=1))
    scores = model.validation_.metrics
    assert scores["auc"] > scores["fault_distance_auc"] - 0.03 > 0.85
    assert model.members_.member_weights["faults"] > 10 * model.members_.member_weights["ganomaly"]


def test_held_out_blocks_and_their_buffers_are_never_learnt_from(model):
    blocks, found = model.blocks_, model.validation_.found
    centres, times = blocks.survey_mask.lattice.centres(blocks.survey_mask.cells), 0
    for held_out, usable in blocks.splits(found, 10, 0):
        assert KDTree(centres[held_out]).query(centres[usable])[0].min() > blocks.buffer
        times += held_out
    assert (times == 1).all()


def test_it_needs_no_occurrences_or_faults_and_no_row_order_or_unit():
    bare = gossan.stream_sediments().samples
    other = bare.sample(frac=1, random_state=0).rename(columns={"Cu_ppm": "Cu_pct"})
    other["Cu_pct"] = other["Cu_pct"].astype(float) / 1e4
    first, second = (fit(gossan.read_survey(one, crs="local")) for one in (bare, other))
    assert (first.validation_, list(first.members_.member_weights)) == (
        None,
        ["ganomaly", "pathfinders"],
    )
    assert np.corrcoef(first.map_.score, second.map_.score)[0, 1] > 0.97
    assert_allclose(
        first.predict(second.map_.evidence_layers.survey, 500).score, first.map_.score, atol=2e-3
    )


@pytest.mark.parametrize("alpha", [2.0, 2.5, 3.0])
def test_the_fault_law_is_recovered(alpha):
    random = np.random.default_rng(0)
    distance = random.uniform(0, 6000, 200_000)
    density = np.minimum(distance // 1000 + 0.5, 5) ** (alpha - 3)
    found = random.choice(len(distance), 3000, p=density / density.sum())
    law = FaultLaw.fit(1000, 4, distance, found, np.ones(3000), np.ones(len(distance), bool))
    assert law.alpha == pytest.approx(alpha, abs=0.06)
    assert law.holds == (alpha < 3)
    assert_allclose(law.favour(np.array([10, 1500, 4001])), [1, 3 ** (law.alpha - 3), 0])


def test_the_papers_comparison_has_the_fault_term_only_where_it_holds():
    network = gossan.Ganomaly(steps=10)
    compared = fit(method="pathfinders", network=network).compare_with_paper()
    assert compared[["domain", "fault_term"]].to_numpy().tolist() == [
        [domain, term] for domain in ("spatial", "frequency") for term in ("without", "with")
    ]
    assert compared["auc"].nunique() == 4
    uncontrolled = fit(made_up(fault_control=0), method="ganomaly", network=network)
    assert "fault" not in uncontrolled.anomalies_.losses


def test_weights_of_evidence_are_the_textbooks():
    layer, found = (np.arange(10_000) < 1000).astype(float), np.r_[0:60, 5000:5040]
    weights = weights_of_evidence.weigh(
        {"a": layer, "b": np.arange(10_000) % 2}, found, np.arange(10_000)
    )
    expected = np.log(0.6 / (940 / 9900)), np.log(0.4 / (8960 / 9900))
    assert_allclose(
        weights.loc[0, ["weight_above", "weight_below"]].astype(float), expected, atol=0.01
    )
    assert weights["used"].tolist() == [True, False]
    assert fit(method="weights-of-evidence").validation_.metrics["auc"] > 0.85


def test_targets_are_the_best_ground_in_order(model):
    table, ranks = model.map_.targets(5)
    raster = model.map_.raster()
    assert table["score"].is_monotonic_decreasing
    assert_allclose(table["area_km2"], 0.25 * np.bincount(ranks.ravel())[1:])
    assert raster[ranks > 0].min() >= np.nanquantile(raster, 0.95)
    peaks = model.map_.evidence_layers.survey_mask.lattice.cells_at(table[["x", "y"]].to_numpy())
    assert_array_equal(ranks.ravel()[peaks], table["rank"])
    assert ((table["occurrences"] > 0) == (table["distance_km"] == 0)).all()


def test_padding_a_map_does_not_raise_its_score():
    tight, padded = (
        fit(method="pathfinders", reach=reach).validation_.metrics for reach in (None, 2e4)
    )
    assert padded["auc"] == pytest.approx(tight["auc"], abs=0.002)


def test_a_survey_with_no_signal_gets_no_map(model):
    flat = replace(SURVEY, samples=SURVEY.samples.assign(**dict.fromkeys(model.pathfinders_, 0.5)))
    with pytest.raises(gossan.InputError, match="No pathfinder varies"):
        model.predict(flat, 500)
