from itertools import product

import numpy as np
import pandas as pd
import pytest

import gossan
from gossan.models.wells.interpretation import Interpretation
from gossan.models.wells.tongue import tongue_solid

DEPTHS = 200.25 + np.arange(60) / 2


def field(top, bottom):
    """Six rows of four wells, 100 m apart. The western three rows are oxidised between depths."""
    table = pd.DataFrame(product(range(6), range(4), DEPTHS), columns=["x", "y", "depth"])
    is_oxidised = (table["x"] < 3) & table["depth"].between(top, bottom)
    return table.assign(
        hole=(10 * table["x"] + table["y"]).map("W{:02}".format),
        x=5e5 + 100 * table["x"],
        y=5e6 + 100 * table["y"],
        z=300.0,
        SP=np.random.default_rng(0).normal(size=len(table)),
        roz=np.where(is_oxidised, "8", "1"),
    )


def solid_of(table, logged=False):
    """The labels are taken as predictions; or if `logged`, as a log that no prediction matches."""
    wells = gossan.read_wells(table, target="roz")
    labels = wells.rows["roz"]
    rock = np.where(labels == "8", 0 if logged else 1, 0)
    truth = labels if logged else labels.where(labels == "none")
    return tongue_solid(Interpretation(wells, ["1", "8"], np.eye(2)[rock], rock, truth), "8")


@pytest.mark.parametrize("logged", [False, True])
def test_the_solid_has_the_tongues_place_and_volume(logged):
    solid = solid_of(field(210, 220), logged)
    # It reaches half a spacing beyond the wells.
    assert solid.volume == pytest.approx(300 * 400 * 10, rel=0.2)
    assert 200 < solid.vertices[:, 0].max() - 5e5 < 300
    assert np.percentile(solid.vertices[:, 2], [2, 98]) == pytest.approx([80, 90], abs=1.5)


def test_the_solid_stays_within_the_logged_horizon():
    heights = solid_of(field(0, 999)).vertices[:, 2]
    assert [heights.min(), heights.max()] == pytest.approx([70, 100], abs=3)


def test_a_well_with_no_elevation_does_not_join_those_that_have_one():
    table = field(210, 220)
    table.loc[table["hole"] == "W11", "z"] = np.nan
    assert solid_of(table).vertices[:, 2].min() > 70


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (field(210, 220).drop(columns=[*"xyz"]), "3 wells"),
        (field(210, 220)[: 2 * len(DEPTHS)], "3 wells"),
        (field(0, 0), "has oxidised rock"),
    ],
)
def test_wells_that_cannot_make_a_solid_say_why(table, reason):
    with pytest.raises(gossan.InputError, match=reason):
        solid_of(table)
