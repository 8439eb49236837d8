"""Grids, units, north and dip: a hole lands where its files say, or the job stops."""

import numpy as np
import pandas as pd
import pyproj
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError, SettingsError
from tests.making import findings, holes, write

ASSAY = "hole,from,to,Cu | A,0,100,1"
COLLAR = "hole,x,y,z | A,1000,2000,300"
TWO_GRIDS = (
    "hole,MGA_Easting,MGA_Northing,RL,Local_East,Local_North | A,420000,6780000,400,10000,20000"
)
TWO_AZIMUTHS = "hole,depth,Local_Azimuth,MGA_Azimuth,dip | A,0,0,90,-60"


def middle(options=None, **tables):
    return holes(options, **{"assay": ASSAY} | tables).desurvey()[[*"xyz"]].to_numpy()[0]


@pytest.mark.parametrize(
    ("options", "collar", "expected"),
    [
        ({}, TWO_GRIDS, (420025, 6780000)),
        ({"crs": "EPSG:28351"}, TWO_GRIDS.replace("RL", "Local_RL"), (420025, 6780000)),
        ({"crs": "local"}, TWO_GRIDS, (10000, 20025)),
        ({"columns": {"x": "Local_East", "y": "Local_North"}}, TWO_GRIDS, (10000, 20025)),
        ({"crs": "EPSG:28351"}, "hole,X,Y,Z,East,North | A,10,20,400,420000,6780000", (420025, 6780000)),
        ({}, "hole,Best_X,Best_Y,RL,Orig_East,Orig_North | A,,,400,420000,6780000", (420025, 6780000)),
        ({"crs": "EPSG:20351"}, "hole,MGA94_E,MGA94_N,RL,AMG84_E,AMG84_N | A,420000,6780000,400,419860,6779850", (419885, 6779850)),
    ],
)  # fmt: skip
def test_coordinates_and_azimuths_are_of_one_grid(options, collar, expected):
    assert_allclose(middle(options, collar=collar, survey=TWO_AZIMUTHS)[:2], expected, atol=1e-3)


@pytest.mark.parametrize(
    ("collar", "survey", "z"),
    [
        ("hole,x,y,Elevation,Elevation_UOM | A,5e5,6e6,1000,Feet", None, 254.8),
        ("hole,x,y,RL,RL_Units | A,5e5,6e6,1000,ft | B,5e5,6e6,300,m", None, 254.8),
        ("hole,x,y,z | A,5e5,6e6,300", "hole,depth,azimuth_rad,dip_rad | A,0,1,-0.523599", 275),
        ("hole,x,y,z | A,5e5,6e6,300", "hole,depth,azimuth (gon),dip (gon) | A,0,1,-33.33333", 275),
        ("hole,x,y,z | A,5e5,6e6,300", "hole,depth,azimuth,dip,Angle_Unit | A,0,1,-100,gon", 250),
    ],
)
def test_units_in_headers_and_in_columns_are_converted(collar, survey, z):
    tables = {"collar": collar} | ({"survey": survey} if survey else {})
    assert middle({"crs": "EPSG:32750"}, **tables)[2] == pytest.approx(z, abs=1e-3)


def toe_on_the_globe(read):
    """The true bearing and the distance from the collar to the sample, along the ellipsoid."""
    to_degrees = pyproj.Transformer.from_crs(read.crs, "EPSG:4326", always_xy=True).transform
    collar, sample = (
        to_degrees(t["x"].item(), t["y"].item()) for t in (read.collars, read.desurvey())
    )
    bearing, _, distance = pyproj.Geod(ellps="WGS84").inv(*collar, *sample)
    return collar, bearing % 360, distance


@pytest.mark.parametrize(
    ("crs", "place", "azimuth", "options"),
    [
        ("EPSG:32633", (17.9, 64.0), "Azimuth_True,dip | A,0,70", {}),
        ("EPSG:28351", (120.1, -29.0), "Azimuth_Mag,dip | A,0,74", {"declination": -4}),
        ("EPSG:28351", (120.1, -29.0), "Azimuth_Mag,Declination,dip | A,0,60,10", {}),
        ("EPSG:32633", (17.9, 64.0), "Azimuth,Azimuth_Type,dip | A,0,70,TRUE", {}),
        ("EPSG:2052", (27.0, -26.0), "Azimuth,dip | A,0,70", {}),
        ("EPSG:2052", (27.9, -26.0), "Azimuth_True,dip | A,0,70", {}),
        ("EPSG:3857", (17.9, 60.0), "Azimuth,dip | A,0,70", {}),
    ],
)
def test_a_hole_runs_at_its_true_bearing_on_the_globe(crs, place, azimuth, options):
    x, y = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform(*place)
    read = holes(
        {"crs": crs} | options,
        collar=f"hole,x,y,z | A,{x},{y},0",
        survey=f"hole,depth,{azimuth},-60",
        assay=ASSAY,
    )
    collar, bearing, distance = toe_on_the_globe(read)
    assert_allclose(collar, place, atol=1e-7)
    assert (bearing, distance) == (pytest.approx(70, abs=0.01), pytest.approx(25, abs=0.03))


def test_a_compound_crs_gives_the_unit_of_heights():
    z = middle({"crs": "EPSG:26910+6360"}, collar="hole,x,y,z | A,5e5,5e6,1000")[2]
    assert z == pytest.approx(254.8)


def test_a_header_gives_the_crs_and_the_datum():
    assert holes(collar="hole,MGA94_51_E,MGA94_51_N,RL | A,420000,6780000,0").crs == "EPSG:28351"
    old, new = (
        middle(collar=f"hole,Long_{datum},Lat_{datum},RL | A,121,-30,0")
        for datum in ("AGD84", "GDA94")
    )
    assert 150 < np.hypot(*(old - new)[:2]) < 250


@pytest.mark.parametrize(
    ("options", "tables", "cause"),
    [
        ({}, {"survey": "hole,depth,Azimuth_Mag,dip | A,0,70,-60"}, "--declination"),
        ({}, {"survey": "hole,depth,azimuth,dip,Azi_Ref | A,0,70,-60,Grid | A,9,72,-60,Mag"}, "row 3: the azimuth is magnetic"),
        ({}, {"collar": "hole,x,y,z,Azimuth_True,dip | A,5e5,7e6,0,70,-60"}, "--crs"),
        ({}, {"collar": "hole,x,y,z,Local_Azimuth,dip | A,5e5,7e6,0,70,-60"}, "on a local grid"),
        ({}, {"survey": "hole,depth,azimuth,dip | A,0,1.57,-1.05"}, "look like radians"),
        ({"crs": "EPSG:32750"}, {}, "do not lie in the area"),
        ({"crs": "EPSG:32750"}, {"collar": "hole,x,y,z | A,7e6,5e5,0"}, "swapped"),
        ({"crs": "EPSG:32633"}, {"collar": "hole,Local_E,Local_N,RL | A,9000,9000,0"}, "local grid"),
        ({"crs": "EPSG:28350"}, {"collar": "hole,MGA94_51_E,MGA94_51_N,RL | A,42e4,678e4,0"}, "is in EPSG:28351"),
        ({}, {"collar": "hole,x,y,z,Grid_ID | A,42e4,678e4,0,MGA94_51 | B,42e4,678e4,0,AMG84_51"}, "more than one grid"),
        ({}, {"assay": "hole,top,bottom,rock | A,-2,-10,a | A,-10,-20,b"}, "negative-down"),
        ({}, {"assay": "hole,top,bottom,rock | A,298,290,a | A,290,280,b"}, "elevations"),
    ],
)  # fmt: skip
def test_what_is_ambiguous_stops_with_its_cause(options, tables, cause):
    with pytest.raises(InputError, match=cause):
        holes(options, **{"collar": COLLAR, "assay": ASSAY} | tables)


def test_a_vertical_hole_needs_no_declination():
    assert middle(collar=COLLAR, survey="hole,depth,Azimuth_Mag,dip | A,0,70,-90")[2] == 250


@pytest.mark.parametrize("setting", ["depth", "survey:depth", "SURVEY:depth"])
def test_a_correction_of_the_survey_leaves_the_assays_alone(setting):
    survey = "hole,from,to,azimuth,dip | A,0,10,90,-30 | A,10,20,90,-30"
    read = holes({"columns": {setting: "to"}}, collar=COLLAR, survey=survey, assay=ASSAY)
    assert read.surveys["depth"].tolist() == [10, 20]
    assert read.assays[["from", "to"]].to_numpy().tolist() == [[0, 100]]


@pytest.mark.parametrize("column", ["hole=Ref,hole=Tag", "collar:hole=Ref,assay.csv:hole=Tag"])
def test_two_unknown_hole_headers_can_both_be_named(tmp_path, column):
    write(tmp_path / "in", collar="Ref,x,y,z\nA,0,0,0\n", assay="Tag,from,to,Cu\nA,0,2,1\n")
    result = gossan.desurvey(tmp_path / "in", column=column, out=tmp_path / "out")
    assert result.summary["metrics"]["samples_placed"] == 1


def test_a_correction_for_a_table_that_is_not_there_is_refused():
    for options in ({"columns": {"gyro:depth": "to"}}, {"dip": {"gyro": "all-down"}}):
        with pytest.raises(SettingsError, match="gyro"):
            holes(options, collar=COLLAR, assay=ASSAY)


def test_the_id_that_the_other_tables_use_is_the_hole():
    collar = "DH_NAME,DRILLHOLE_NUMBER,x,y,z | RC 1,77,0,0,0"
    assert middle(collar=collar, assay="DRILLHOLE_NUMBER,from,to,Cu | 77,0,2,1")[2] == -1


def test_each_table_keeps_its_own_dip_convention_when_repeated(tmp_path):
    write(
        tmp_path / "in",
        collar="hole,x,y,z,azimuth,dip\nA,0,0,0,0,-30\nB,9,0,0,0,\nUP,20,0,0,0,30\n",
        survey="hole,depth,azimuth,dip\nA,0,0,-30\n",
        gyro="hole,depth,azimuth,inclination\nB,0,0,60\n",
        assay="hole,from,to,Cu\nA,0,20,1\nB,0,20,1\nUP,0,20,1\n",
    )
    for dip in ("from-vertical", "gyro.csv=from-vertical"):
        first = gossan.desurvey(tmp_path / "in", dip=dip, out=tmp_path / "out")
        again = gossan.run(first.folder, out=tmp_path / "again")
        for result in (first, again):
            assert pd.read_csv(result.folder / "samples.csv")["z"].tolist() == [-5, -5, 5]


def drilled(heights, dips, lengths, **options):
    table = {"hole": [f"H{n}" for n in range(len(dips))], "x": np.arange(len(dips)) * 5, "y": 0}
    collars = pd.DataFrame(table | {"z": heights, "azimuth": 0, "dip": dips, "end": lengths})
    return gossan.read_holes({"collar": collars}, **options)


def test_the_ground_chooses_the_sign_where_most_holes_are_up_holes():
    read = drilled([900] + [300] * 12, [-70] + [45] * 12, [800] + [100] * 12)
    assert read.assumptions["dip"] == "negative-down"


def test_a_hole_that_rises_far_above_every_collar_is_refused():
    given = [300] * 13, [-60] * 12 + [60], [1200] * 13
    with pytest.raises(InputError, match="H12 rises to 1,039 m above the highest collar"):
        drilled(*given)
    assert drilled(*given, dip="all-down").findings.count("error") == 0
    assert len(findings(drilled(*given, dip="positive-down"), "survey")) == 12


def test_surveys_from_two_contractors_may_differ_in_sign():
    read = holes(
        collar="hole,x,y,z,end | A,0,0,0,400 | B,50,0,0,400",
        survey_2019="hole,depth,azimuth,dip | A,0,0,-60",
        survey_2020="hole,depth,azimuth,dip | B,0,0,60",
    )
    assert read.surveys["dip"].tolist() == [-60, -60]


def test_a_collar_table_with_most_rows_repeated_is_one():
    collar = "hole,x,y,z,depth" + " | A,1,2,3,100" * 5
    assert middle(collar=collar).tolist() == [1, 2, -47]


def test_a_sheet_called_default_names_no_fault():
    assert middle(collar=COLLAR, Default="hole,depth,azimuth,dip | A,0,90,0")[0] == 1050


def test_underground_fans_do_not_take_their_top_level_for_the_ground():
    with pytest.raises(InputError, match="down is ambiguous"):
        drilled([300] * 4 + [250] * 5, [0, 10, 25, 40, 0, -10, -25, -40, -45], [60] * 9)


@pytest.mark.parametrize(
    "survey",
    [
        "Azimuth,Orig_Grid_ID,Orig_Azimuth,Declination | A,0,-60,90,MAG,80,10",
        "Azimuth,Azimuth_Corrected | A,0,-60,80,90",
        "Azimuth,Azimuth_Valid | A,0,-60,90,T | A,9,-60,90,F",
    ],
)
def test_an_azimuth_that_is_on_the_grid_is_not_turned(survey):
    found = middle(collar=TWO_GRIDS, survey=f"hole,depth,dip,{survey}")
    assert_allclose(found[:2], (420025, 6780000))


def test_several_zones_stop_the_job_unless_there_are_degrees_too():
    headers = "hole,EASTING_GDA2020,NORTHING_GDA2020,ZONE_GDA2020,RL"
    with pytest.raises(InputError, match="zones 53 to 54"):
        holes(collar=f"{headers} | A,787000,66e5,53,0 | B,213000,66e5,54,0")
    rows = "A,787000,66e5,53,0,137.997,-30.7 | B,213000,66e5,54,0,138.003,-30.7"
    assert np.ptp(holes(collar=f"{headers},Long,Lat | {rows}").collars["x"]) < 600


def test_a_hole_that_is_not_surveyed_yet_stands_where_it_was_planned():
    headers = "hole,Actual_East,Actual_North,Actual_RL,Planned_East,Planned_North,Planned_RL"
    read = holes(collar=f"{headers} | A,11,21,31,10,20,30 | B,,,,60,20,30")
    assert read.collars[[*"xyz"]].to_numpy().tolist() == [[11, 21, 31], [60, 20, 30]]
