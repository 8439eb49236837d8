from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gossan
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.neighbours import Neighbours
from gossan.models.wells.features.peaks import REACHES, peaks_around
from gossan.models.wells.features.redox import FrontCovariance, fit_covariance, kriged_oxidation
from gossan.models.wells.method import RedoxClasses

REDUCED, OXIDISED, CLAY = range(3)
CLASSES = RedoxClasses(REDUCED, OXIDISED)
ROUND = FrontCovariance(range=400, bearing=0, ratio=1, nugget=0.03)


def logs_of(table, rock=None):
    wells = gossan.read_wells(table)
    rock = np.full(len(table), -1) if rock is None else rock(wells.rows)
    return Layout.of(wells, ["GR"]).logs(wells, rock)


def field(rock):
    """A grid of 7 by 7 wells, 100 m apart. `rock` takes east and north from its middle."""
    sites = product(range(-300, 301, 100), range(-300, 301, 100), np.arange(80) / 2)
    table = pd.DataFrame(sites, columns=["x", "y", "depth"])
    table = table.assign(
        hole=(table.index // 80).map("W{:02}".format), x=table["x"] + 5e5, y=table["y"] + 5e6,
        GR=np.random.default_rng(0).random(len(table)),
    )  # fmt: skip
    logs = logs_of(table, lambda rows: rock(rows["x"] - 5e5, rows["y"] - 5e6, rows["depth"]))
    return logs, Neighbours.of(logs, 3, 0, 0.5)


@pytest.mark.parametrize("bearing", [0, 30, 120])
def test_the_bearing_of_a_finger_of_oxidation_is_found(bearing):
    def rock(east, north, depth):
        across = east * np.cos(np.radians(bearing)) - north * np.sin(np.radians(bearing))
        return np.where((depth - 20).abs() < 15 - across.abs() / 12, OXIDISED, REDUCED)

    covariance = fit_covariance(*field(rock), CLASSES)
    assert (covariance.bearing, covariance.ratio) == (bearing, 3)


def test_clay_in_the_wells_nearby_does_not_hide_the_tongue():
    def rock(east, north, depth):
        is_clay = depth.between(28, 32) & ((east != 0) | (north != 0))
        return np.select([is_clay, depth > 15], [CLAY, OXIDISED], REDUCED)

    logs, neighbours = field(rock)
    kriged = kriged_oxidation(logs[24], neighbours, CLASSES, ROUND).values[:, 0]
    assert_allclose(kriged[[10, 60]], [-1.5, 1.5], atol=0.02)


def test_a_well_is_not_kriged_from_its_own_labels():
    logs, neighbours = field(lambda east, north, _: ((east == 0) & (north == 0)).to_numpy(int))
    assert_allclose(kriged_oxidation(logs[24], neighbours, CLASSES, ROUND).values, -1.5)
    newcomer = replace(logs[24], group="")
    assert (kriged_oxidation(newcomer, neighbours, CLASSES, ROUND).values > -0.5).all()


def test_nothing_is_kriged_far_below_the_other_wells():
    logs, neighbours = field(lambda east, *_: (east < 0).to_numpy(int))
    deeper = replace(logs[0], xyz=logs[0].xyz - [0, 0, 100])
    assert np.isnan(kriged_oxidation(deeper, neighbours, CLASSES, ROUND).values).all()


def test_the_lesser_peak_is_high_only_between_two_wings_with_no_gap():
    step = np.arange(400)
    gamma = np.random.default_rng(0).normal(20, 1, 400) + 200 * np.isin(step, [150, 250])
    table = pd.DataFrame({"hole": "A", "depth": step / 10, "GR": gamma})

    def is_between(table):
        peaks = peaks_around(logs_of(table)[0]).values.reshape(len(table), len(REACHES), 2)
        return peaks[:, REACHES.index(150), 0] > 2

    assert_array_equal(np.flatnonzero(is_between(table)), np.arange(148, 253))
    assert not is_between(table.assign(depth=table["depth"] + 5 * (step >= 200)))[160:240].any()
