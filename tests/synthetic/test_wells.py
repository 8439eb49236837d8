import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

import gossan
from gossan.synthetic.roll_front import GAMMA_FACTOR
from gossan.synthetic.twins import RecipeFit


def recipe(weights, spread):
    rocks = {"a": (0.7, [1, 3], -10), "b": (0.3, [0.5, 1.5], 20)}
    return gossan.Recipe(
        probes={"SP": {"weights": weights}},
        rocks={
            name: {"share": share, "thickness": thick, "properties": {"SP": [mean, spread]}}
            for name, (share, thick, mean) in rocks.items()
        },
    )


def test_the_probe_is_a_weighted_mean_of_the_layers():
    well = gossan.synthetic_wells(1, 50, recipe([1, 0, 3], 0))
    true = well["lithology"].map({"a": -10, "b": 20}).to_numpy()
    assert_allclose(well["SP"][1:-1], (true[:-2] + 3 * true[2:]) / 4)


def test_a_recipe_is_recovered_from_its_wells():
    table = gossan.synthetic_wells(20, 300, recipe([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], 4))
    assert (table["lithology"] == "a").mean() == pytest.approx(1.4 / 1.7, abs=0.02)
    likeness = RecipeFit.of(gossan.read_wells(table), "lithology")
    fitted = likeness.recipe
    assert len(fitted.probes["SP"].weights) == 11
    assert_allclose(
        [r.properties["SP"] for r in fitted.rocks.values()], [[-10, 4], [20, 4]], atol=0.35
    )
    again = gossan.synthetic_wells(20, 300, fitted, seed=1)["lithology"]
    for measure in (lambda rock: rock == "a", lambda rock: rock != rock.shift()):
        assert measure(again).mean() == pytest.approx(measure(table["lithology"]).mean(), rel=0.06)
    twins = likeness.twins()
    assert twins["lithology"].tolist() == table["lithology"].tolist()
    assert 0.9 < np.corrcoef(twins["SP"], table["SP"])[0, 1] < 0.995


def test_a_roll_front_has_the_papers_radiology():
    field = gossan.roll_front(100)
    truth, zones = field.truth, dict(iter(field.truth.groupby("zone")))
    assert zones["ore"]["Kpp"].between(0.6, 1).all()
    assert (zones["residual halo"]["roz"] == "8").all()
    for halo in ("residual halo", "diffusion halo"):
        assert zones[halo]["Kpp"].min() >= 1.49
    assert (zones["ore"]["roz"] == "1").all()
    gamma = field.logs["GR [uR/h]"]
    assert np.polyfit(truth["Ra_pct"], gamma, 1)[0] == pytest.approx(1 / GAMMA_FACTOR, rel=0.15)
    shares = (truth["roz"] == "8").groupby(truth["hole"]).mean()
    assert np.histogram(shares, [0, 0.05, 0.5, 1])[0].min() > 10
    sands = field.logs[truth["roz"] != "2"]
    for curve in sands.filter(like="["):
        assert 0.25 < roc_auc_score(sands["roz"] == "8", sands[curve]) < 0.75


def test_roll_fronts_advance_in_every_direction():
    quadrants = set()
    for seed in range(12):
        logs = gossan.roll_front(36, 40, seed=seed).logs
        east, north = (
            logs.loc[logs["roz"] == "1", axis].mean() - logs.loc[logs["roz"] == "8", axis].mean()
            for axis in "xy"
        )
        quadrants.add((east > 0, north > 0))
    assert len(quadrants) == 4


@pytest.mark.parametrize("seed", range(8))
def test_even_a_few_short_wells_cut_every_zone(seed):
    assert set(gossan.roll_front(5, 20, seed=seed).logs["roz"]) == {"1", "2", "8"}


def test_radium_rims_oxidised_sand_as_well_as_ore():
    truth = gossan.roll_front(64).truth
    sand = truth["roz"].mask(truth["roz"] == "2").groupby(truth["hole"]).ffill(limit=2)
    rimmed = sand[(truth["zone"] == "diffusion halo") & (truth["roz"] == "2")]
    assert rimmed.value_counts(normalize=True).reindex(["1", "8"], fill_value=0).min() > 0.2


def test_coring_spoils_only_the_labels():
    clean, cored = gossan.roll_front(30), gossan.roll_front(30, core_loss=0.2, tie_error=1)
    assert_frame_equal(cored.truth, clean.truth)
    assert_frame_equal(cored.logs.filter(like="["), clean.logs.filter(like="["))
    assert cored.logs["roz"].isna().mean() == pytest.approx(0.2, abs=0.03)
    assert 0.1 < (cored.logs["roz"] != clean.logs["roz"])[cored.logs["roz"].notna()].mean() < 0.5
