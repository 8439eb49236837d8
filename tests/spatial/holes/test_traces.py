import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gossan.spatial.holes.traces import Traces
from tests import making


def trace(stations, method="minimum-curvature", collar=(0, 0, 0)):
    """A function from depths to positions, for (depth, azimuth, dip) stations."""
    surveys = pd.DataFrame(stations, columns=["depth", "azimuth", "dip"]).assign(hole="H")
    collars = pd.DataFrame([("H", *collar)], columns=["hole", "x", "y", "z"])
    traces = Traces.from_surveys(collars, surveys, method)
    return lambda *depths: traces.locate(pd.Series(["H"] * len(depths)), np.array(depths, float))


def test_one_station_gives_a_straight_hole():
    assert_allclose(trace([(0, 90, -60)])(50), [[25, 0, -43.301]], atol=1e-3)


def test_a_deep_first_station_holds_from_the_collar():
    at = trace([(135, 90, -60)], collar=(500000.1, 7000000.2, 300.3))
    assert_array_equal(at(0), [[500000.1, 7000000.2, 300.3]])
    assert_allclose(at(50) - at(0), [[25, 0, -43.301]], atol=1e-3)


def test_azimuth_turns_the_short_way_through_north():
    at = trace([(0, 350, -60), (100, 10, -60)])
    assert_allclose(at(50, 100), [[-2.172, 24.682, -43.411], [0, 49.365, -86.821]], atol=1e-3)


def test_samples_lie_on_the_arc_and_not_the_chord():
    at = trace([(0, 0, -90), (1000, 0, 0)])
    assert_allclose(at(500), [[0, 186.462, -450.158]], atol=1e-3)


def test_the_other_methods_follow_their_straight_lines():
    stations = [(0, 0, -90), (100, 90, 0)]
    assert_allclose(
        trace(stations, "balanced-tangent")(50, 100), [[0, 0, -50], [50, 0, -50]], atol=1e-9
    )
    assert_allclose(trace(stations, "tangent")(100, 110), [[0, 0, -100], [10, 0, -100]], atol=1e-9)


def test_identical_stations_and_wrapped_azimuths():
    straight = trace([(0, 25, -60)])(40, 120)
    assert_allclose(trace([(0, 25, -60), (100, 385, -60)])(40, 120), straight, atol=1e-9)
    assert_allclose(trace([(0, 360, -60)])(40), trace([(0, 0, -60)])(40), atol=1e-9)


def test_a_station_at_depth_90000_does_not_lengthen_the_hole():
    holes = making.holes(
        collar="hole,x,y,z | A,0,0,0",
        survey="hole,at,az,dip | A,0,90,-60 | A,90000,90,-60",
        assay="hole,from,to,Cu | A,0,50,1",
    )
    toe = holes.traces().polylines(holes.ends).iloc[-1]
    assert_allclose(toe[["depth", "x", "y", "z"]].astype(float), [50, 25, 0, -43.301], atol=1e-3)


@pytest.mark.parametrize("azimuth", [0, 30, 90, 180, 270])
def test_the_toe_bears_along_the_azimuth(azimuth):
    east, north, _ = trace([(0, azimuth, -50)])(100)[0]
    assert np.degrees(np.arctan2(east, north)) % 360 == pytest.approx(azimuth)


def test_a_depth_has_one_position_however_it_is_asked():
    at = trace([(0, 10, -80), (60, 40, -70), (200, 75, -55)])
    assert_array_equal(at(123.4)[0], at(*np.linspace(0, 300, 1000), 123.4)[-1])


def test_polylines_stay_within_their_sag_of_the_arc():
    holes = making.holes(
        collar="hole,x,y,z,max_depth | A,0,0,0,1000",
        survey="hole,depth,azimuth,dip | A,0,0,-90 | A,1000,0,0",
    )
    line = holes.traces().polylines(holes.ends, sag=0.02)[["y", "z"]].to_numpy()
    radius = 2000 / np.pi
    sags = radius - np.linalg.norm((line[1:] + line[:-1]) / 2 - (radius, 0), axis=1)
    assert 0.01 < sags.max() <= 0.02


def test_the_iscwsa_wells_are_reproduced(real_data):
    path = real_data / "reference/iscwsa/clearance_iscwsa_well_data.json"
    wells = json.loads(path.read_text())["wells"]
    assert len(wells) == 12
    for well in wells.values():
        at = trace(np.column_stack([well["MD"], well["AziDeg"], np.subtract(well["IncDeg"], 90)]))
        ours, theirs = (
            at(*well["MD"]),
            np.column_stack([well["E"], well["N"], np.negative(well["TVD"])]),
        )
        assert_allclose(ours - ours[0], theirs - theirs[0], atol=0.0051)


@pytest.mark.parametrize(
    ("name", "title_rows", "tolerance"),
    [("well9", 0, 1e-6), ("well10", 0, 1e-6), ("Well_Surveys_Projected_to_TD", 4, 0.05)],
)
def test_the_wellpaths_references_are_reproduced(real_data, name, title_rows, tolerance):
    table = pd.read_csv(real_data / f"reference/wellpaths/{name}.csv", skiprows=title_rows)
    table = (
        table.apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all").iloc[:, :4].dropna()
    )
    depth, inclination, azimuth, vertical = table.to_numpy().T
    assert len(depth) > 50
    at = trace(np.column_stack([depth, azimuth, inclination - 90]))
    assert_allclose(-at(*depth)[:, 2], vertical, atol=tolerance)
