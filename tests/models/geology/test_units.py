"""What a table's codes, and its gaps, are taken to mean."""

import numpy as np
import pandas as pd
import pytest

import gossan
from tests.drilled import LENS_VOLUME, ORIGIN, beds, fitted, lens, tables


def only_lenses():
    made = tables(lens)
    return made | {"log": made["log"].query("rock == 'Ore'")}


def length_of(model, unit):
    log = model.log_.intervals.query("unit == @unit")
    return (log["to"] - log["from"]).sum()


def test_a_table_of_lenses_means_that_the_rest_is_outside():
    model = fitted(only_lenses())
    assert model.unlisted_ == "outside"
    ((name, solid),) = model.solids().items()
    assert name == "Ore" and solid.volume == pytest.approx(LENS_VOLUME, rel=0.1)


def test_seam_picks_in_holes_that_stop_just_below_are_lenses():
    made = tables(beds, count=4, depth=200)
    picks = made["log"].query("rock == 'Coal'")
    made["collar"]["max_depth"] = picks["to"].to_numpy() + 0.5
    assert fitted(made | {"log": picks}).unlisted_ == "outside"


def test_lenses_in_holes_of_unknown_depth_are_refused():
    made = only_lenses()
    with pytest.raises(gossan.InputError, match="Give each collar its depth"):
        fitted(made | {"collar": made["collar"].drop(columns="max_depth")})


def test_a_log_that_starts_late_and_stops_early_is_a_log():
    made = tables(beds, count=4)
    made["log"]["from"] = made["log"]["from"].clip(lower=6)
    made["collar"]["max_depth"] = 200
    assert fitted(made).unlisted_ == "unknown"


def test_lost_core_in_a_table_of_lenses_is_not_outside():
    made = only_lenses()
    outside = length_of(fitted(made), "Outside")
    made["log"].iloc[0, 3] = "No core"
    assert length_of(fitted(made), "Outside") == pytest.approx(outside)


def test_a_hole_that_is_only_planned_is_not_barren():
    made = only_lenses()
    drilled = made["collar"]["hole"][1:]
    made["assay"] = pd.DataFrame({"hole": drilled, "from": 0, "to": 2, "Zn": 0.1})
    assert set(fitted(made).log_.intervals["hole"]) == set(drilled)


@pytest.mark.parametrize(
    "kept",
    ["index % 7 != 3", "hole < 'H0-3'", "rock != 'Shale' & rock != 'Sand'", "rock != 'Clay'"],
    ids=["gaps", "unlogged holes", "unlogged precollars", "logging not finished"],
)
def test_gaps_in_a_true_log_mean_nothing(kept):
    made = tables(beds)
    model = fitted(made | {"log": made["log"].query(kept)})
    assert model.unlisted_ == "unknown" and "Outside" not in model.class_names_


def test_the_scarcest_of_many_codes_are_lumped():
    made = tables(beds, count=4)
    log = made["log"]
    log.loc[log["rock"] == "Coal", "rock"] = [f"C{number}" for number in range(16)]
    model = fitted(made, max_units=4)
    assert model.class_names_ == ["Clay", "Sand", "Shale", "Other"]
    assert len(model.lumped_) == 16


def test_shells_nest_and_have_their_true_volumes():
    samples = gossan.read_holes(tables(lens, 9, 25, 200)).composite(2)
    radius = np.linalg.norm(samples[list("xyz")].to_numpy() - ORIGIN + (0, 0, 100), axis=1)
    samples["Cu"] = 1 - radius / 100
    solids = gossan.GeologicalModel(shells=[0.5, 0.2]).fit(samples, "Cu").solids()
    assert list(solids) == ["Cu above 0.5", "Cu 0.2 to 0.5"]
    volumes = np.cumsum([mesh.volume for mesh in solids.values()])
    assert volumes == pytest.approx(4 / 3 * np.pi * np.array([50, 80]) ** 3, rel=0.1)
    with pytest.raises(gossan.InputError, match="Cu of 3 or more"):
        gossan.GeologicalModel(shells=[3]).fit(samples, "Cu")
