import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from gossan.models.wells.ore import (
    InterceptRule,
    Ore,
    carried_to_next_reading,
    uranium_grade,
    with_absent_rows,
)

CODES = {"permeable": "1", "impermeable": "2", "oxidised": "8"}


def ore_of(grade, prediction, truth=None, **rule):
    """Of one well, with readings of half a metre."""
    top = np.arange(len(grade)) / 2
    readings = pd.DataFrame({"hole": "A", "from": top, "to": top + 0.5, "grade": grade})
    readings = readings.assign(prediction=[*prediction], truth=truth and [*truth])
    return Ore.of(readings, CODES, InterceptRule(0.01, **rule))


def test_ore_with_and_without_the_oxidised_zones():
    grade = uranium_grade(pd.Series([20, 180, 340, 20, 820, 820.0]), 1e-4, 0.8, 20)
    ore = ore_of(grade, "118188", "181188")
    expected = {
        "gamma_alone": 0.13, "predicted": 0.01, "overestimate_avoided": 0.12, "logged": 0.02,
        "written_off": 0.02, "missed": 0.01, "ungauged": 0, "ungauged_in_ore": 0,
    }  # fmt: skip
    assert ore.wells.loc[0, list(expected)].to_dict() == pytest.approx(expected)
    assert_allclose(
        ore.intervals.query("case == 'gamma_alone'")[["from", "to", "grade"]],
        [[0.5, 1.5, 0.03], [2, 3, 0.1]],
    )


def test_ore_in_impermeable_rock_is_reported_apart():
    ore = ore_of([0.02, 0.04, 0.08, 0.005, 0.2], "12128", "11222")
    figures = ["predicted", "leachable", "impermeable", "logged_leachable", "logged_impermeable"]
    assert_allclose(ore.wells[figures], [[0.07, 0.05, 0.02, 0.03, 0.14]])
    intercepts = ore.intervals.query("case == 'predicted'")
    assert_allclose(intercepts[["from", "to", "leachable", "impermeable"]], [[0, 1.5, 0.05, 0.02]])


def test_blank_gamma_does_not_dilute_an_intercept():
    blank = ore_of([0.012, nan, 0.012], "111", dilution=0.5).intervals.query("case == 'predicted'")
    assert_allclose(blank[["thickness", "grade", "ungauged"]], [[1.5, 0.012, 0.5]])
    barren = ore_of([0.012, 0, 0.012], "111", dilution=0.5).intervals.query("case == 'predicted'")
    assert_allclose(barren["thickness"], [0.5, 0.5])


def test_an_intercept_that_ends_at_blank_gamma_is_open_and_never_too_thin():
    ore = ore_of([0, 0.1, 0, 0.1, nan, 0, 0.1, 0.1], "1" * 8, min_width=1)
    intercepts = ore.intervals.query("case == 'predicted'")
    assert intercepts[["from", "open"]].to_numpy().tolist() == [[1.5, True], [3, False]]


def test_a_barren_well_has_no_ore():
    ore = ore_of([0.0, 0.001], "12", "12")
    assert ore.intervals.empty
    assert_allclose(ore.wells[["gamma_alone", "leachable", "logged_impermeable"]], 0)


def test_ore_is_blank_where_it_is_unknown():
    readings = pd.DataFrame({"hole": [*"AABBCC"], "from": [0.0, 1] * 3, "to": [1.0, 2] * 3})
    readings = readings.assign(
        grade=[0.1, nan, 0.1, 0.1, nan, nan],
        truth=[None, None, *"8111"],
        prediction=["1", "1", None, None, "1", "1"],
    )
    wells = Ore.of(readings, CODES, InterceptRule(0.01)).wells
    figures = ["gamma_alone", "predicted", "leachable", "logged", "missed", "ungauged_in_ore"]
    assert_allclose(
        wells[figures],
        [[0.1, 0.1, 0.1, nan, nan, 1], [0.2, nan, nan, 0.1, nan, 0], [nan] * 5 + [0]],
    )


def test_a_curve_on_a_coarser_step_is_blank_only_where_readings_are_missing():
    gamma = [1, nan, 2, nan, 3, nan, nan, nan, 4, nan, 5]
    rows = pd.DataFrame({"hole": "A", "from": np.arange(11) / 5, "gamma": gamma})
    assert_allclose(carried_to_next_reading(rows, "gamma"), [1, 1, 2, 2, 3, nan, nan, nan, 4, 4, 5])


def test_absent_rows_are_unknown_as_blank_ones_are():
    rows = pd.DataFrame({"hole": "A", "from": [0.0, 1, 3, 4], "to": [1.0, 2, 4, 5]})
    readings = rows.assign(grade=[0, 0.1, 0.1, 0], prediction="1", truth=None)
    ore = Ore.of(with_absent_rows(readings, rows), CODES, InterceptRule(0.01, min_width=2))
    assert_allclose(ore.wells[["predicted", "ungauged", "ungauged_in_ore"]], [[0.2, 1, 1]])
    outside_the_horizon = pd.DataFrame({"hole": "A", "from": [0.0], "to": [5.0]})
    assert len(with_absent_rows(readings, outside_the_horizon)) == len(readings)
