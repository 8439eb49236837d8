from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import gossan
from gossan.models.mosaic import agreement, class_names
from gossan.spatial.mosaic.finest_units import FinestUnits
from tests.making import ELEMENTS, beds, samples

LAYERS = [("A", 30), ("B", 12), ("C", 25), ("B", 40), ("A", 9)]
TRUTH = np.repeat([rock for rock, _ in LAYERS], [thickness for _, thickness in LAYERS])


@pytest.fixture(scope="module")
def drilled():
    return gossan.read_holes(gossan.layered_intrusion(12).tables).desurvey()


@pytest.fixture(scope="module", params=["refined", "paper"])
def model(request, drilled):
    return gossan.DataMosaic(method=request.param).fit(drilled)


def test_clear_groups_set_the_number_of_classes_and_chemistry_names_them():
    table = beds(*LAYERS, noise=0.05)
    found = gossan.DataMosaic().fit(table).predict(table)
    assert adjusted_rand_score(TRUTH, found) == 1
    assert found[TRUTH == "B"][0].startswith("high Mg")


@pytest.mark.parametrize(
    "estimator", [GaussianMixture(3, random_state=0), AgglomerativeClustering(3)]
)
def test_any_clusterer_serves_and_applies_to_new_holes(estimator):
    model = gossan.DataMosaic(estimator=estimator).fit(beds(*LAYERS, noise=0.05))
    assert adjusted_rand_score(TRUTH, model.predict(beds(*LAYERS, noise=0.05, seed=1))) == 1


def test_a_classifier_logs_in_the_users_own_codes():
    table = beds(*LAYERS, noise=0.05).assign(rock=TRUTH).sample(frac=1, random_state=0)
    model = gossan.DataMosaic(estimator=RandomForestClassifier(random_state=0)).fit(table, "rock")
    assert list(model.predict(beds(*LAYERS, noise=0.05, seed=1))) == list(TRUTH)


def test_a_narrow_variable_peak_is_represented_by_its_extreme():
    values = np.array([[0, 0, 0, 2, 9, 3, 0, 0, 0], [1, 1, 1, 2, 3, 4, 5, 5, 5]], float).T
    first, stop = np.array([0, 3, 6]), np.array([3, 6, 9])
    change = np.array([[0, 0], [1, 1], [-1, 1]], float)
    leaves = FinestUnits(first * 0, first, stop, first, stop, np.array([np.inf, 1, 1]), change)
    medians = leaves.medians(values)
    assert medians[1].tolist() == [3, 3]
    assert leaves.with_extremes(medians, values, np.array([False, True, False]))[1].tolist() == [
        9,
        3,
    ]


def test_medians_of_long_leaves_are_exact():
    values = np.random.default_rng(0).normal(size=(1001, 2))
    values[::7, 1] = np.nan
    first, stop = np.array([0, 500]), np.array([500, 1001])
    medians = FinestUnits(first, first, stop, first, stop, first, first).medians(values)
    assert_allclose(medians, [np.nanmedian(values[:500], 0), np.nanmedian(values[500:], 0)])


def test_a_coarse_domain_lists_its_rocks_by_share():
    model = gossan.DataMosaic().fit(beds(*LAYERS))
    whole, leaves = model.pseudologs(1).iloc[0], model.pseudologs(0)["rock_1"]
    assert whole[["rock_1", "rock_2", "rock_3"]].tolist() == [leaves[1], leaves[0], leaves[2]]
    assert whole[["share_1", "share_2", "share_3"]].tolist() == pytest.approx(
        [52 / 116, 39 / 116, 25 / 116]
    )


def test_logs_tile_the_same_ground_and_nest_across_scales(model):
    logs = [model.pseudologs(scale) for scale in (0, 0.02, 0.1, 0.25, 1)]
    lengths = [(log["to"] - log["from"]).sum() for log in logs]
    assert lengths == pytest.approx([lengths[0]] * 5)
    tops = [set(zip(log["hole"], log["from"], strict=True)) for log in logs]
    assert all(coarse < fine for fine, coarse in pairwise(tops))
    assert (logs[0]["to"] > logs[0]["from"]).all()


@pytest.mark.parametrize("scale", [0, 0.013, 0.1, 0.6])
def test_a_cut_through_the_tree_is_the_pseudolog(model, scale):
    tree = model.mosaic_.tree()
    cut = tree.query("finest <= @scale < coarsest").drop(columns=["finest", "coarsest"])
    assert_frame_equal(cut.reset_index(drop=True), model.pseudologs(scale).drop(columns="scale"))
    assert len(tree) == len(model.mosaic_.leaves) + len(model.boundaries_)


def test_row_order_changes_nothing(model, drilled):
    shuffled = clone(model).fit(drilled.sample(frac=1, random_state=0))
    assert_frame_equal(shuffled.pseudologs(0), model.pseudologs(0))


def test_a_hole_alone_gets_the_log_that_it_had_among_the_others(model, drilled):
    alone = model.pseudologs(0.05, drilled.query("hole == 'GD002'"))
    assert_frame_equal(
        alone, model.pseudologs(0.05).query("hole == 'GD002'").reset_index(drop=True)
    )


def test_new_holes_may_use_other_headers_and_units(model, drilled):
    other = drilled.drop(columns="Mg_pct").assign(**{"MG (ppm)": drilled["Mg_pct"] * 1e4})
    assert list(model.predict(other)) == list(model.predict(drilled))
    with pytest.raises(gossan.InputError, match="needs Mg_pct"):
        model.apply(drilled.drop(columns="Mg_pct"))


def test_new_holes_keep_their_true_rocks_in_the_fitted_classes():
    first, second = (gossan.layered_intrusion(18, seed) for seed in (1, 2))
    model = gossan.DataMosaic(classes=8).fit(first.assay)
    shared = agreement.held_out_rocks(model.pseudologs(0, second.assay), second.true_rock)
    assert agreement.class_agreement(shared)["agreement"] > 0.95


@pytest.mark.parametrize("cell", [0, "<0.5", -0.5])
def test_a_zero_or_a_limit_is_imputed_and_its_row_survives(cell):
    table = beds(*LAYERS, noise=0.05).astype({"Ca": object})
    table.loc[35, "Ca"] = cell
    ordered, signals = gossan.DataMosaic().fit(table).signals(table)
    assert len(ordered.order) == len(table)
    assert 0 < signals.values[35, 1] < (0.5 if cell else np.delete(signals.values[:, 1], 35).min())


@pytest.mark.parametrize("options", [{}, {"alr": "Ti"}, {"transform": "ilr"}])
def test_multiplying_a_rows_parts_changes_nothing(options):
    table = beds(*LAYERS, noise=0.05)
    scaled = table.copy()
    scaled.loc[10:20, ELEMENTS] *= 10
    fit = gossan.DataMosaic(ELEMENTS, **options).fit
    assert_frame_equal(fit(scaled).boundaries_, fit(table).boundaries_)


def test_defaults_follow_rock_and_give_reasons_for_the_rest():
    rng = np.random.default_rng(0)
    table = beds(*LAYERS, noise=0.1)
    noise = rng.lognormal(size=len(table))
    table = table.assign(
        SampleID=np.arange(len(table)), x=noise, y=noise, Cu=noise, MET=noise, TiO2=noise,
        K=np.where(noise < 1, -0.01, noise), Sc=np.maximum(noise, 1),
        Zr=np.where(noise > 2, noise, np.nan), SiO2=100 - table[ELEMENTS].sum(axis=1),
    )  # fmt: skip
    model = gossan.DataMosaic().fit(table)
    assert model.variables_ == ELEMENTS
    assert model.recipe_.transform == "clr"
    for header, word in {
        "Cu": "suite", "MET": "not an element", "TiO2": "same element", "K": "below detection",
        "Sc": "below detection", "Zr": "assayed in only", "SiO2": "worked out",
    }.items():  # fmt: skip
        assert word in model.left_out_[header]
    assert gossan.DataMosaic(suite="ore").fit(table).variables_ == ["Cu"]


def test_few_variables_are_logged_and_ore_metals_make_grade_domains():
    assert gossan.DataMosaic(ELEMENTS[:4]).fit(beds(*LAYERS)).recipe_.transform == "log"
    model = gossan.DataMosaic().fit(samples(Cu_pct=np.repeat([0.9, 0.02], 20)))
    assert model.grade_domains_
    assert model.classes_ == ["G1 Cu 0.02%", "G2 Cu 0.9%"]


def test_gold_alone_is_logged_even_when_mostly_below_detection():
    logs = gossan.DataMosaic().fit(samples(Au=["<0.01"] * 30 + ["2.5"] * 10)).pseudologs(0)
    assert logs["from"].tolist() == [0, 30]


def test_faulty_frames_are_refused_with_their_cause():
    table = beds(*LAYERS)
    with pytest.raises(gossan.InputError, match="overlap in hole H1"):
        gossan.DataMosaic().fit(pd.concat([table, table]))
    with pytest.raises(gossan.InputError, match="no column for hole"):
        gossan.DataMosaic().fit(table.drop(columns="hole"))


def test_agreement_never_learns_from_the_hole_that_it_scores():
    ground = pd.DataFrame({"hole": ["1", "2", "3"], "from": 0.0, "to": 1.0})
    own_class_each, logged = ground.assign(rock_1=list("abc")), ground.assign(rock=list("XXY"))
    scores = agreement.class_agreement(agreement.held_out_rocks(own_class_each, logged))
    assert scores["agreement"] == 0
    assert scores["commonest_rock"] == pytest.approx(2 / 3)


def test_a_rare_but_distinct_rock_gets_a_class():
    rng = np.random.default_rng(0)
    # One rock that varies widely from bed to bed, and 0.3% of marble.
    layers = [(list(rng.lognormal(np.log([8, 3, 6, 4, 0.5]), 0.5)), 5) for _ in range(1000)]
    for place in (200, 500, 800):
        layers[place] = ([1.0, 38, 1.2, 3, 0.08], 5)
    table = beds(*layers, noise=0.05)
    found, is_marble = gossan.DataMosaic().fit(table).predict(table), table["Ca"] / table["Al"] > 25
    (marble,) = set(found[is_marble])
    assert is_marble[found == marble].mean() > 0.5


def test_classes_that_are_high_in_the_same_elements_are_told_apart_in_words():
    profiles = pd.DataFrame(
        {"Ca": [9, 8, 1, 1], "Ti": [8.9, 9, 1, 1], "Fe": [3.3, 2.7, 1, 9], "Si": [1, 1, 1, 9]},
        dtype=float,
    )
    names = class_names.by_chemistry(profiles, list(profiles))
    assert names[:2] == ["high Ca-Ti more Fe", "high Ca-Ti less Fe"]


def test_a_grade_domain_is_named_after_the_metal_that_matters():
    table = samples(
        Au_ppm=["<0.004"] * 4 + [0.004] * 36,
        Co_ppm=np.repeat([20, 96], 20),
        Cu_ppm=np.repeat([60, 4], 20),
        Cr_ppm=np.repeat([100, 1500], 20),
        Ni_ppm=np.repeat([50, 2100], 20),
    )
    model = gossan.DataMosaic(classes=2).fit(table)
    assert "Cr_ppm" in model.variables_
    assert model.classes_[1].startswith("G2 Ni 2100ppm Co 96ppm")


def test_a_name_never_states_an_imputed_grade():
    table = samples(Cu_pct=np.repeat([0.02, 0.9], 40), Mo_ppm=["<2"] * 40 + ["80"] * 40)
    model = gossan.DataMosaic(classes=2, max_below_detection=0.6).fit(table)
    assert model.classes_[0] == "G1 Cu 0.02% Mo <2ppm"
