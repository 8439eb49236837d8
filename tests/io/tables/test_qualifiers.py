"""Columns that qualify others, a row for each element, and cells that cannot be results."""

import geopandas as gpd
import numpy as np
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError
from tests.making import findings, holes, write


@pytest.mark.parametrize(
    ("header", "below", "detected"),
    [
        ("Au_qual", "<", ""), ("Au_ppb_Flag", "<", "="), ("Q_Au", "L", ""), ("AuPrefix", "<", ""),
        ("Au_qualifier", "U", "J"), ("Au_BDL", "TRUE", "FALSE"), ("Au_detected", "N", "Y"),
        ("Au_ppb_censored", "1", "0"), ("Au_ppb_censored", "<", ""), ("Sign", "<", ""),
    ],
)  # fmt: skip
def test_a_mark_in_its_own_column_censors_its_assay(header, below, detected):
    read = holes(a=f"hole,from,to,Au_ppb,{header} | A,0,1,5,{below} | A,1,2,8,{detected}")
    assert read.assays.iloc[:, 3:].fillna("").to_dict("list") == {
        "Au_ppb": [2.5, 8],
        "Au_ppb_censored": ["<5", ""],
    }


def test_a_limit_in_its_own_column_is_that_of_its_row():
    read = holes(a="hole,from,to,Au,Au_LOD | A,0,1,BDL,10 | A,1,2,BDL,1 | A,2,3,30,1")
    assert read.assays["Au"].tolist() == [5, 0.5, 30]


def test_a_flag_of_yes_and_no_is_no_mark_and_a_nameless_mark_is_refused():
    assert holes(a="hole,from,to,Au,Au_flag | A,0,1,5,N | A,1,2,8,Y").assays["Au"].sum() == 13
    with pytest.raises(InputError, match="could belong to Au or Cu"):
        holes(a="hole,from,to,Au,Sign,Cu | A,0,1,5,<,9")


def test_a_row_for_each_element_reads_as_a_column_for_each():
    read = holes(
        a="hole,from,to,Result_ID,Analyte,Prefix,Result,UOM,Method | A,0,1,1,AU,<,10,ppb,FA | "
        "A,0,1,2,Cu,>,1,%,ICP | A,0,1,3,Cu,,3.2,%,OG62 | A,1,2,4,Au,,2,g/t,FA | A,1,2,5,Cu,,0.4,%,ICP"
    )
    assert_allclose(read.assays.filter(regex="^Au_ppb$|^Cu_pct_ICP$"), [[5, 3.2], [2000, 0.4]])
    (account,) = read.assumptions["files"]
    assert (account["rows_read"], account["rows_used"]) == (5, 5)


def test_sediments_may_have_a_row_for_each_element_in_a_table_or_a_layer(tmp_path):
    rows = {"x": [5e5, 5e5, 501e3, 501e3], "y": 6e6, "Element": ["Cu", "Au"] * 2, "Unit": "ppm"}
    table = gpd.GeoDataFrame(rows | {"Value": [20, 0.001, 30, 0.002]})
    points = gpd.points_from_xy(table["x"], table["y"], crs="EPSG:32750")
    table.to_csv(tmp_path / "a.csv", index=False)
    table.drop(columns=["x", "y"]).set_geometry(points).to_file(tmp_path / "a.gpkg")
    for name in ("a.csv", "a.gpkg"):
        samples = gossan.read_survey(tmp_path / name, crs="EPSG:32750").samples
        assert_allclose(samples[["Cu_ppm", "Au_ppm"]], [[20, 0.001], [30, 0.002]])


def test_a_log_of_codes_that_look_like_elements_is_left_as_it_is():
    read = holes(a="hole,from,to,Alteration,Grade | A,0,1,Si,2 | A,1,2,K,3")
    assert read.assays["Alteration"].tolist() == ["Si", "K"]


def test_yb_beside_xb_is_a_coordinate():
    read = holes(a="hole,from,to,xb,yb,zb,Au | A,0,1,10,-20,100,1 | A,1,2,10,-20.5,99,2")
    assert read.assays["yb"].tolist() == [-20, -20.5]


@pytest.mark.parametrize(
    ("header", "cell", "severity"),
    [("Cr2O3", "-5.772", "warning"), ("SG", "0", "error"), ("Cu_pct", "9999", "error"),
     ("Cu", "1e30", "note")],
)  # fmt: skip
def test_a_number_that_is_no_result_is_blank_with_a_finding(header, cell, severity):
    read = holes(a=f"hole,from,to,{header} | A,0,1,2.5 | A,1,2,{cell} | A,2,3,2.7")
    assert_allclose(read.assays[header], [2.5, np.nan, 2.7])
    assert findings(read, "cell")["severity"].tolist() == [severity]


def test_a_column_that_is_not_in_its_stated_unit_is_refused():
    with pytest.raises(InputError, match="Is the unit in its header right"):
        holes(a="hole,from,to,Cu_pct | A,0,1,2500 | A,1,2,900 | A,2,3,4000")


def test_totals_are_found_anywhere_in_a_long_table(tmp_path):
    rows = "".join(f"H{n},0,1,1\nTotal,0,1,9\n" for n in range(10_050))
    write(tmp_path, a="hole,from,to,Au\n" + rows + "".join(f"Z,{n},{n + 1},1\n" for n in range(20)))
    assert gossan.read_holes(tmp_path).assays["Au"].max() == 1


@pytest.mark.parametrize(
    ("table", "column", "expected"),
    [
        ("Au,Cd,Cd_qual | A,0,1,12,1,< | A,1,2,3,2,", "Au", [12, 3]),
        ("Au,Nd,Nd_qual | A,0,1,12,1,< | A,1,2,3,2,", "Nd", [0.5, 2]),
        ("Au,Py_pct,Py_qual | A,0,1,12,1,< | A,1,2,3,2,", "Au", [12, 3]),
        ("Au,Au_qual | A,0,1,-9999,< | A,1,2,3,", "Au", [1.5, 3]),
        ("Cu,Cu_code | A,0,1,0.2,L | A,1,2,0.6,M", "Cu", [0.2, 0.6]),
        ("Au,Au_flag | A,0,1,5,N | A,1,2,8,R", "Au", [5, 8]),
        ("Au,Au_qual | A,0,1,5,N | A,1,2,8,", "Au", [2.5, 8]),
    ],
)
def test_a_qualifier_touches_only_what_it_is_about(table, column, expected):
    assert holes(a=f"hole,from,to,{table}").assays[column].tolist() == expected


@pytest.mark.parametrize("headers", ["Alt_Code,Intensity_Value", "Mineral_Species,Amount"])
def test_a_log_with_a_row_for_each_mineral_gives_no_assays(headers):
    read = holes(a=f"hole,from,to,{headers} | A,0,1,Si,1 | A,0,1,K,2 | A,1,2,Si,3 | A,1,2,Au,1")
    assert "Si" not in read.assays
