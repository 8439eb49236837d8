import zipfile

import numpy as np
import pandas as pd
import pyproj
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan.io.tables.las.file import write_las

ROWS = "100 50 1\n100.5 51 2\n101 52 3\n"
RANGE = "STRT.M 100 :\nSTOP.M 101 :\nSTEP.M 0.5 :"
PLAN = "X.M 500000 :\nY.M 6500000 :\n"


@pytest.fixture
def las(tmp_path):
    def save(rows=ROWS, header="", curves="DEPT.M GR.GAPI SP.MV", version="WRAP. NO :", **more):
        well, titles = more.get("well", "W1"), more.get("titles", "")
        lines = ["~V", "VERS. 2.0 :", version, "~W", "NULL. -999.25 :", f"WELL. {well} :", header]
        lines += ["~C", *(f"{curve} :" for curve in curves.split()), f"~A {titles}", rows]
        (path := tmp_path / f"{well or 'unnamed'}.las").write_text("\n".join(lines), "utf-8")
        return path

    return save


def reasons(read):
    return " ".join(read.findings.to_frame()["reason"])


def place(x, y, source, target):
    return pyproj.Transformer.from_crs(source, target, always_xy=True).transform(x, y)


@pytest.mark.parametrize(
    ("version", "rows"),
    [
        ("WRAP. YES :", "100\n50 1\n100.5\n51 2\n101\n52 3\n"),
        ("WRAP. YES :", "100\n50\n1\n100.5\n51\n2\n101\n52\n3\n"),
        ("WRAP. YES :", "100 50\n1\n100.5 51\n2\n101 52\n3\n"),
        ("WRAP. YES :", ROWS),
        ("", "100\n50 1\n100.5\n51 2\n101\n52 3\n"),
        ("DLM. COMMA :", "100,50,1\n100.5, 51, 2\n101,52,3,\n"),
        ("DLM. COMMA :\nWRAP. YES :", "100,\n50,1\n100.5,\n51,2\n101,\n52,3\n"),
        ("DLM. TAB :", ROWS.replace(" ", "\t")),
        ("DLM. TAB :", ROWS),
        ("WRAP. NO :", ROWS.replace(" ", ",")),
        ("WRAP. NO :", "100,0 50,0 1\r# a remark\r\r100,5 51,0 2\r101,0 52,0 3"),
    ],
)
def test_every_layout_gives_the_same_rows(las, version, rows):
    wells = gossan.read_wells(las(rows, RANGE, version=version))
    assert_allclose(wells.rows[["depth", "GR", "SP"]], [[100, 50, 1], [100.5, 51, 2], [101, 52, 3]])
    assert not len(wells.findings)


@pytest.mark.parametrize(("word", "mark"), [("COMMA", ","), ("TAB", "\t")])
def test_an_empty_field_is_a_null(las, word, mark):
    rows = "1,,7,coarse sand\n2,51,,clay\n3,52,9,\n".replace(",", mark)
    read = gossan.read_wells(las(rows, "", "DEPT.M GR. SP. LITH.", f"DLM. {word} :")).rows
    assert_allclose(read[["GR", "SP"]].T, [[np.nan, 51, 52], [7, np.nan, 9]])
    assert read["LITH"].fillna("").tolist() == ["coarse sand", "clay", ""]


@pytest.mark.parametrize("wrap", ["NO", "YES"])
@pytest.mark.parametrize(
    "date", ["01.03.2021", "2021-03-01", "01-MAR-21", "2021/03/01 10:00", "3/1/2021 9:00:05 PM"]
)
def test_a_date_is_one_field(las, date, wrap):
    gap = "\n" if wrap == "YES" else " "
    rows = "".join(f"{depth}{gap}{date} {50 + depth} -{depth}\n" for depth in (1, 2, 3))
    read = gossan.read_wells(las(rows, "", "DEPT.M DATE. GR. SP.", f"WRAP. {wrap} :")).rows
    assert read[["DATE", "GR", "SP"]].iloc[2].tolist() == [date, 53, -3]


def test_numbers_that_touch_harm_no_others(las):
    rows = "1 50.5-999.25 4\n2 51.0101130.18 5\n3 52.5 7.5 6\n4 53.5 8.5 7\n"
    read = gossan.read_wells(las(rows, curves="DEPT.M GR. SP. RT.")).rows
    assert_allclose(read[["GR", "RT"]].T, [[50.5, np.nan, 52.5, 53.5], [4, 5, 6, 7]])


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ({"curves": "DEPT.M TVD.M GR. SP."}, r"line 14: .* readings \(3\) .* curves \(4\)"),
        ({"curves": "DEPT.M SP."}, r"readings \(3\) .* curves \(2\)"),
        ({"rows": "1 50 1 7\n2 51\n3 52 3\n"}, "more or fewer"),
        ({"rows": "1\n50 1\n2\n51\n3\n52 3\n", "version": "WRAP. YES :"}, "more or fewer"),
        ({"rows": "1\n50\n2\n51\n3\n52\n4\n53\n5\n", "version": "WRAP. YES :"}, "out of order"),
        ({"titles": "DEPT SP GR"}, "another order"),
        ({"rows": "100 50 1.25\n100.5 51 2", "header": "STRT.M 100 :\nSTOP.M 200 :"}, "cut short"),
        ({"header": "STRT.M 30.48 :\nSTOP.M 30.785 :"}, "feet or in metres"),
        ({"rows": "50 100 1\n40 100.5 2\n60 101 3\n", "header": RANGE}, "first column"),
        ({"rows": ROWS + "~A\n" + ROWS}, "2 sections of readings"),
        ({"header": "LATI. 3330.5 :\nLONG. 10215.2 :"}, "not on the globe"),
        ({"header": PLAN + "HZCS. EPSG:32750 :\nLATI. -31.6 :\nLONG. 123 :"}, "two places"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(las, file, cause):
    with pytest.raises(gossan.InputError, match=cause):
        gossan.read_wells(las(**file))


def test_wrapped_rows_that_would_swallow_each_other_are_refused(las):
    rows = "100 50\n100.5 51\n101 52\n101.5 53\n"
    with pytest.raises(gossan.InputError, match=r"STEP gives 0\.5"):
        gossan.read_wells(las(rows, RANGE, "DEPT.M GR. SP. RT.", "WRAP. YES :"))


def test_titles_over_the_columns_say_which_curves_are_there(las):
    wells = gossan.read_wells(las(curves="DEPT.M TVD.M GR.CPS SP.", titles="DEPTH GR SP"))
    assert (wells.rows["GR"].tolist(), wells.units) == ([50, 51, 52], {"GR": "cps"})


def test_a_stale_range_is_a_finding(las):
    wells = gossan.read_wells(las(header="STRT.M 100 :\nSTOP.M 200 :\nSTEP.M 0.1 :"))
    assert len(wells.rows) == 3
    assert "100 to 200, but the rows run from 100 to 101; STEP gives 0.1" in reasons(wells)


@pytest.mark.parametrize(
    ("header", "height"),
    [
        ("EKB.M 0 :\nEGL.M 350 :", 350),
        ("EREF.M 0 :\nEKB.M 355 :\nEGL.M 350 :", 355),
        ("EKB.M 355 :\nEGL.M 350 :\nLMF. GL :", 350),
        ("EKB.M 355 :\nEDF.M 354 :\nDREF. Drill floor :", 354),
        ("EKB.M 0 :\nEGL.M 350 :\nLMF. K.B. :\nPDAT. GL :\nAPD.FT 10 :", 353.048),
        ("EPD.M 350 :\nAPD.M 4 :", 354),
        ("EKB.M 5 :\nEGL.M 0 :\nLMF. Ground Level :", 0),
        ("EKB.M 25 :\nLMF. MSL :", 0),
        ("EGL. 1,000.0 ft :", 304.8),
        ("EGL.M 0 :", 0),
    ],
)
def test_depths_hang_from_the_level_that_they_were_measured_from(las, header, height):
    assert_allclose(gossan.read_wells(las(header=header)).rows["z"].iat[0], height - 100)


@pytest.mark.parametrize(
    ("header", "latitude"),
    [
        ("LATI. 33.5 :\nLONG. -102.26 : Longitude (West negative)", 33.5),
        ("LATI. 33.5 N :\nLONG. 102.26 W :", 33.5),
        ("LATI. 33° 30' 00\" S :\nLONG. W 102° 15' 36\" :", -33.5),
        ("LATI.DMS -33:30:00 :\nLONG.DMS -102:15:36 :", -33.5),
        ("LATI. 33d30m00s :\nLONG. 102d15m36sW :", 33.5),
        ("LATI. 333000N :\nLONG. 1021536W :", 33.5),
        ("LATI.DEG 33.5 :\nLONG.DEG 102.26 : Longitude (degrees West)", 33.5),
        ("LATI. 33.5 :\nLONG. 102.26 :\nCTRY. US :", 33.5),
    ],
)
def test_degrees_are_read_however_they_are_written(las, header, latitude):
    wells = gossan.read_wells(las(header=header))
    assert wells.crs == ("EPSG:32613" if latitude > 0 else "EPSG:32713")
    assert_allclose(wells.rows[["x", "y"]].iloc[0], place(-102.26, latitude, 4326, wells.crs))


def test_a_datum_shifts_degrees_and_tells_their_side(las):
    wells = gossan.read_wells(las(header="LATI. 33.5 :\nLONG. 102.26 :\nGDAT. NAD 27 :"))
    assert_allclose(wells.rows[["x", "y"]].iloc[0], place(-102.26, 33.5, 4267, 32613), atol=0.01)


@pytest.mark.parametrize(
    ("header", "crs"),
    [
        (PLAN + "HZCS. EPSG:28350 : Grid", "EPSG:28350"),
        (PLAN + "HZCS. MGA94 Zone 50 :", "EPSG:28350"),
        (PLAN + "HZCS. UTM12N :\nGDAT. North American Datum 1983 :", "EPSG:26912"),
        (PLAN + "HZCS. NAD27 / UTM zone 12N :", "EPSG:26712"),
        (PLAN + "UTM. 50 :\nGDAT. GDA2020 :", "EPSG:7850"),
        (PLAN + "UTM. 50S :\nGDAT. WGS84 :", "EPSG:32750"),
        (PLAN + "ZONE. 50J :", "EPSG:32750"),
        ("UTM. 12V 500000E 6500000N :", "EPSG:32612"),
        (PLAN + "HZCS. Mine grid :\nZONE. 3 :", None),
        (PLAN + "GDAT. WGS84 :", None),
    ],
)
def test_the_header_gives_the_crs(las, header, crs):
    wells = gossan.read_wells(las(header=header))
    assert (wells.crs, wells.columns) == (crs, ["GR", "SP"])
    assert_allclose(wells.rows[["x", "y"]].iloc[0], [500_000, 6_500_000])


def test_wells_in_several_zones_and_in_degrees_come_onto_one_grid(las, tmp_path):
    las(header=PLAN + "UTM. 50 South :", well="A")
    las(header=PLAN + "UTM. 51 South :", well="B")
    las(header="LATI. -31 :\nLONG. 118 :", well="C")
    sites = gossan.read_wells(tmp_path).rows.groupby("hole")[["x", "y"]].first()
    expected = [(5e5, 65e5), place(5e5, 65e5, 32751, 32750), place(118, -31, 4326, 32750)]
    assert_allclose(sites, expected)
    las(header=PLAN + "HZCS. Mine grid :", well="D")
    with pytest.raises(gossan.InputError, match="Mine grid"):
        gossan.read_wells(tmp_path)


def test_the_users_crs_supplies_the_datum_of_a_zone(las):
    wells = gossan.read_wells(las(header=PLAN + "UTM. 50J :"), crs="EPSG:20250")
    assert (wells.crs, wells.rows["x"].iat[0]) == ("EPSG:20250", 500_000)


def test_a_zone_and_datum_need_no_epsg_code(las):
    header = PLAN + "UTM. 5 :\nGDAT. GDA94 :\nLATI. -31.635 :\nLONG. -153 :"
    crs = pyproj.CRS(gossan.read_wells(las(header=header)).crs)
    assert (crs.utm_zone, crs.geodetic_crs.name) == ("5S", "GDA94")


def test_a_written_file_keeps_its_place(tmp_path):
    curves = pd.DataFrame({"DEPT": [1.0, 2, 3], "GR": [5, np.nan, 7]})
    collar = {"X": 5e5, "Y": 65e5, "EREF": 300}, "m"
    write_las("007", curves, {"DEPT": "m"}, {}, collar, "EPSG:28350", "", tmp_path / "a.las")
    wells = gossan.read_wells(tmp_path)
    assert (wells.names, wells.crs, len(wells.findings)) == (["007"], "EPSG:28350", 0)
    assert_allclose(wells.rows[["x", "z", "GR"]].iloc[1], [5e5, 298, np.nan])


def test_a_saturated_counter_is_no_null(las):
    gamma = [9999, 40, 3000, 9999, 9999, 7000, 60, 9999, 50]
    density = [2.4, 2.5, 9999, 2.6, 2.4, 2.5, 2.6, 2.4, 2.5]
    log = pd.DataFrame({"depth": range(9), "GR": gamma, "RHOB": density})
    rows = log.to_csv(sep=" ", header=False, index=False)
    read = gossan.read_wells(las(rows, curves="DEPT.M GR.CPS RHOB.")).rows
    assert_allclose(read["GR"], [np.nan, *gamma[1:]])
    assert read["RHOB"].max() == 2.6
    # A table has no null of its own, so there the curve must climb to it.
    shuffled = gossan.read_wells(log.sample(frac=1, random_state=0)).rows
    assert_allclose(shuffled["GR"], [np.nan, *gamma[1:7], np.nan, 50])
    assert gossan.read_wells(log, missing=["9999"]).rows["GR"].max() == 7000


def test_hole_jobs_read_a_folder_of_logs_and_name_every_well(las, tmp_path):
    rows = "120000 51 1\n120060 52 2\n120120 55 3\n"
    las(rows, "HOLE NUMBER :QX14", "DEPT..1IN GR. SP.", well="").rename(tmp_path / "a.las")
    las(rows, "", "DEPT.0.1IN GR. SP.", well="")
    (tmp_path / "lidar.las").write_bytes(b"LASF" + bytes(300))
    holes = gossan.read_holes(tmp_path)
    assert (holes.ends.to_dict(), holes.depth_unit) == ({"QX14": 1001.25, "unnamed": 1001.25}, "ft")
    assert "LiDAR" in reasons(holes)


@pytest.mark.parametrize(
    ("top", "depth", "unit"),
    [
        ("Depth (cm),GR", 1.2, "m"),
        ("Depth [dm],GR", 12, "m"),
        ("Depth (m bgl),GR", 120, "m"),
        ("Depth (in),GR", 10, "ft"),
        ("Depth,GR\n0.1in,API", 1, "ft"),
    ],
)
def test_tables_of_logs_have_depths_in_any_unit(tmp_path, top, depth, unit):
    (tmp_path / "a.csv").write_text(f"{top}\n120,5\n240,6\n")
    wells = gossan.read_wells(tmp_path)
    assert (wells.rows["depth"].tolist(), wells.depth_unit) == ([depth, 2 * depth], unit)


def test_labels_with_no_unit_are_not_stretched_over_logs_in_centimetres():
    log = pd.DataFrame({"well": "A", "Depth (cm)": [100, 200], "GR": [5, 6]})
    beds = pd.DataFrame({"well": "A", "from": [0, 150], "to": [150, 200], "rock": [*"ab"]})
    with pytest.raises(gossan.InputError, match="100 times as deep"):
        gossan.read_wells(log, labels=beds)


def test_logs_join_collars_but_lend_assays_no_unit(las, tmp_path):
    log = las(curves="DEPT.FT GR. SP.")
    (collars := tmp_path / "collars.csv").write_text("hole,x,y,z\nW1,10,20,300\n")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in (log, collars):
            archive.write(file, file.name)
    for source in (tmp_path, tmp_path / "all.zip"):
        assert_allclose(gossan.read_holes(source).desurvey()[["z", "GR"]].iloc[0], [200, 50])
    (tmp_path / "assays.csv").write_text("hole,from,to,Cu\nW1,0,2,5\n")
    holes = gossan.read_holes(tmp_path)
    assert (holes.depth_unit, list(holes.tables)) == (None, ["assays.csv"])
    assert "LAS files are left out" in reasons(holes)


def test_collars_in_another_crs_do_not_unplace_the_other_wells(las, tmp_path):
    las(header=PLAN + "HZCS. EPSG:32751 :", well="A")
    las(well="B")
    collars = pd.DataFrame({"well": ["B"], "longitude": 119.9, "latitude": -31.6, "z": 0})
    wells = gossan.read_wells(tmp_path, collars=collars)
    assert_allclose(wells.rows[["x", "y"]].iloc[0], place(5e5, 65e5, 32751, 32750))


def first_position(wells):
    return wells.rows[[*"xyz"]].iloc[0].to_numpy()


@pytest.mark.parametrize(("kelly", "top"), [("4.5", 354.5), ("9999", 350), ("-999.99", 350)])
def test_a_rig_floor_is_set_against_the_ground(las, kelly, top):
    wells = gossan.read_wells(las(header=f"{PLAN}EKB.M {kelly} :\nEGL.M 350 :"))
    assert first_position(wells)[2] == top - 100


def test_a_rig_floor_far_from_the_ground_is_refused(las):
    with pytest.raises(gossan.InputError, match="the ground at 350"):
        gossan.read_wells(las(header=f"{PLAN}EKB.M 3520 :\nEGL.M 350 :"))


@pytest.mark.parametrize(
    ("grid", "crs"), [("UTM Zone 35S Arc 1950", "EPSG:20935"), ("Corrego Alegre UTM 23S", None)]
)
def test_a_datum_in_the_grids_name_is_never_taken_for_wgs_84(las, grid, crs):
    assert gossan.read_wells(las(header=f"{PLAN}HZCS. {grid} :")).crs == crs


def test_thousands_in_a_position_are_no_decimals(las):
    wells = gossan.read_wells(las(header="X.M 512,345 :\nY.M 6,000,000 :\nEKB.M 1,250 :"))
    assert first_position(wells).tolist() == [512_345, 6_000_000, 1150]


@pytest.mark.parametrize("latitude", ["43.15.45 N", "N-43-15-45", "43 deg 15 min 45 s N"])
def test_a_latitude_keeps_its_side_however_it_is_written(las, latitude):
    wells = gossan.read_wells(las(header=f"LATI. {latitude} :\nLONG. 69 30 00 O :"))
    assert_allclose(first_position(wells)[:2], place(-69.5, 43.2625, 4326, wells.crs), atol=0.01)
