"""The behaviour that the Mosaic paper's figures show, for its method and for the default."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from benchmarks.contacts import hit_rates
from tests.making import ELEMENTS, beds, mixture, samples


@pytest.fixture(params=["refined", "paper"])
def fit(request):
    return lambda table, **options: gossan.DataMosaic(method=request.param, **options).fit(table)


def pulses(amplitudes, thicknesses, gap=40):
    parts = [np.zeros(gap)]
    for amplitude, thickness in zip(amplitudes, thicknesses, strict=True):
        parts += [np.full(thickness, amplitude), np.zeros(gap)]
    return samples(signal=np.concatenate(parts))


def near(boundaries, depth, reach):
    return boundaries[(boundaries["depth"] - depth).abs() <= reach]


def test_strength_grows_with_amplitude_as_in_figure_7(fit):
    strength = fit(pulses([1, 2, 3, 4], [20] * 4)).boundaries_["strength"].to_numpy()
    assert len(strength) == 8
    assert (np.diff(strength[::2]) > 0).all()
    assert (np.diff(strength[1::2]) > 0).all()


def test_strength_is_proportional_to_amplitude_across_holes(fit):
    table = pd.concat(samples(f"H{a}", signal=np.repeat([0.0, a], 30)) for a in (1, 2, 4))
    assert_allclose(fit(table).boundaries_["strength"], [0.25, 0.5, 1])


def test_strength_grows_with_thickness_as_in_figure_8(fit):
    strength = fit(pulses([1] * 4, [4, 8, 16, 32], gap=80)).boundaries_["strength"].to_numpy()
    assert (np.diff(strength[::2]) > 0).all()


def test_strength_depends_on_thickness_and_not_on_the_sample_length(fit):
    table = pd.concat(
        samples(f"H{step}", step, signal=np.repeat([0.0, 1], 60 // step)) for step in (1, 3)
    )
    assert_allclose(fit(table).boundaries_["strength"], [1, 1], rtol=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_ten_domains_are_recovered_under_noise_as_in_figure_10(fit, seed):
    levels = np.array([[0, 1, 1, 0, 0, 1, 0, 0, 0, 1], [0, 0, 1, 1, 0, 1, 0, 1, 0, 0]], float)
    signals = levels.repeat(30, axis=1) + np.random.default_rng(seed).normal(0, 0.08, (2, 300))
    logs = fit(samples(first=signals[0], second=signals[1])).pseudologs(0.2)
    assert_allclose(logs["from"], np.arange(0, 300, 30), atol=1)


@pytest.mark.parametrize("share", [0.05, 0.25, 0.5, 0.75, 0.95])
def test_a_clean_mixed_sample_makes_no_unit_as_in_figure_19(fit, share):
    model = fit(beds(("A", 20), (mixture("A", "B", share), 1), ("B", 20)), classes=3)
    assert_allclose(model.boundaries_["depth"], [20.5], atol=0.6)
    assert len(model.classes_) == 2


def test_two_mixed_samples_in_a_row_make_no_unit():
    table = beds(("A", 20), (mixture("A", "B", 0.67), 1), (mixture("A", "B", 0.33), 1), ("B", 20))
    assert len(gossan.DataMosaic().fit(table).boundaries_) == 1


def test_noisy_mixed_samples_make_no_unit_and_no_class():
    rng = np.random.default_rng(0)
    layers = []
    for upper, lower in zip("ABC" * 20, "BCA" * 20, strict=True):
        layers += [(upper, 11), (mixture(upper, lower, rng.uniform(0.2, 0.8)), 1)]
    model = gossan.DataMosaic(classes=6).fit(beds(*layers[:-1], noise=0.05))
    for top in range(11, 12 * 59, 12):
        assert len(near(model.boundaries_, top + 0.5, 0.5)) == 1
    assert len(model.pseudologs(0.05)) == 60
    pure = np.log([beds((rock, 1))[ELEMENTS].iloc[0] for rock in "ABC"])
    off = np.abs(np.log(model.profiles_[ELEMENTS].to_numpy())[:, None] - pure).max(axis=2)
    assert off.min(axis=1).max() < 0.2


def test_a_one_sample_dyke_is_a_unit_with_exact_edges():
    logs = gossan.DataMosaic().fit(beds(("A", 20), ("B", 1), ("A", 20))).pseudologs(0)
    assert logs["from"].tolist() == [0, 20, 21]
    assert logs["rock_1"].nunique() == 2


def test_four_clean_steps_give_four_boundaries(fit):
    found = fit(samples(Cu=np.repeat([1.0, 2, 8, 3, 5], 60))).boundaries_
    assert_allclose(found["depth"], [60, 120, 180, 240], atol=0.01)
    assert found["polarity"].tolist() == [1, 1, -1, 1]


def test_no_unit_crosses_a_long_gap_and_a_short_one_is_bridged(fit):
    table = beds(("A", 200)).drop([*range(20, 23), *range(100, 150)])
    model = fit(table)
    assert model.pseudologs(1)[["from", "to"]].to_numpy().tolist() == [[0, 100], [150, 200]]
    assert model.mosaic_.bridged[["from", "to"]].to_numpy().tolist() == [[20, 23]]


def test_a_constant_variable_gives_no_boundary(fit):
    assert fit(samples(Cu=np.full(50, 0.3))).boundaries_.empty
    found = fit(samples(Cu=np.full(50, 0.3), Zn=np.repeat([1.0, 9], 25))).boundaries_
    assert found["signal"].tolist() == ["ln(Zn)"]


def test_holes_of_one_or_two_samples_are_one_classified_unit(fit):
    table = pd.concat(
        [beds(("A", 9), ("B", 9)), beds(("B", 1), hole="H2"), beds(("A", 1), ("B", 1), hole="H3")]
    )
    logs = fit(table, classes=2).pseudologs(0)
    assert logs["hole"].tolist() == ["H1", "H1", "H2", "H3"]
    assert logs["rock_1"].notna().all()
    assert logs["rock_1"][2] == logs["rock_1"][1]


@pytest.mark.parametrize("options", [{}, {"alr": "Ti"}, {"alr": "Mg"}, {"transform": "ilr"}])
def test_an_unassayed_stretch_gives_no_boundary_and_is_still_classified(fit, options):
    table = beds(("A", 40), ("B", 40), ("C", 40), ("A", 40))
    table.loc[[*range(10, 25), *range(60, 140)], "Mg"] = np.nan
    model = fit(table, variables=ELEMENTS, classes=3, **options)
    logs = model.pseudologs(0)
    assert_allclose(logs["from"], [0, 40, 80, 120], atol=0.01)
    assert logs["rock_1"].nunique() == 3
    assert logs["rock_1"][0] == logs["rock_1"][3]


def test_a_change_hidden_inside_an_unassayed_stretch_strengthens_nothing():
    noise = np.random.default_rng(0).lognormal(0, 0.02, 150)
    table = samples(Cu=np.repeat([1, np.nan, 50], 50), Zn=noise)
    reference = samples("H2", Cu=np.repeat([1.0, 50], 75), Zn=noise)
    found = gossan.DataMosaic(weights={"Zn": 0.02}).fit(pd.concat([table, reference])).boundaries_
    assert found.query("hole == 'H1'")["strength"].max() < 0.05


def test_weights_scale_a_variables_boundaries(fit):
    table = samples(Cu=np.repeat([1.0, 2, 2], 30), Zn=np.repeat([1.0, 1, 2], 30))
    assert_allclose(fit(table, weights={"cu": 0}).boundaries_["depth"], [60], atol=0.01)
    halved = fit(table, weights={"Cu": 0.5}).boundaries_["strength"]
    assert 0.4 < halved[0] / halved[1] < 0.55


def test_a_minimum_scale_removes_thin_units(fit):
    table = samples(signal=np.repeat([0.0, 5], 100) + np.random.default_rng(0).normal(0, 0.3, 200))
    coarse = fit(table, min_scale=12).pseudologs(0)
    assert len(coarse) < len(fit(table).pseudologs(0)) / 3
    assert coarse["from"].diff()[2:].min() >= 12
    assert (coarse["from"] - 100).abs().min() < 1


def test_witkins_strength_ignores_amplitude():
    table = pd.concat(samples(f"H{a}", signal=np.repeat([0.0, a], 30)) for a in (1, 4))
    assert gossan.DataMosaic(method="witkin").fit(table).boundaries_["strength"].tolist() == [1, 1]


@pytest.mark.parametrize("name", ["iron_skarn", "phosphate"])
def test_the_default_hits_more_logged_contacts_than_ruptures(real_data, name):
    rates = hit_rates(gossan.read_holes(real_data / "holes" / name))
    assert rates.pop("guided, unseen holes") > 0.58
    assert rates.pop("refined") > max(rates.values())
