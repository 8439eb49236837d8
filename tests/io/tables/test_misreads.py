"""Files that could be misread without a word, and what they really hold."""

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError
from tests.making import write

COLLAR, ASSAY = "hole,x,y,z | A,0,0,0", "hole,from,to,Au_ppm | A,9,11,2"
AIMED = "hole,x,y,z,azimuth,dip | A,0,0,0,90,-60"
EAST = {"x": [5], "y": [0]}


def saved(folder, tables):
    tables = {"assay": tables} if isinstance(tables, str) else tables
    return write(folder, **{name: text.replace(" | ", "\n") for name, text in tables.items()})


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ({"collar": "hole,X,Y,Z,Easting,Northing | A,10,20,0,5e5,7e6", "a": ASSAY}, {"x": [10], "y": [20]}),
        ({"collar": (
"hole,Easting_MGA,Northing_MGA,RL,Azimuth_MGA,Dip_Collar | A,0,0,0,90,-60"
), "a": ASSAY}, EAST),
        ({"collar": AIMED, "a": ASSAY, "faults": "hole,from,to,azimuth,dip | A,5,6,270,30"}, EAST),
        ({"collar": COLLAR, "a": ASSAY, "alpha_pit": "hole,depth,azimuth,dip | A,0,S90E,-60"}, EAST),
        ({"collar": COLLAR, "a": ASSAY, "s": (
"hole,depth,azimuth,dip | A,0,0,0 | A,5,90,-60 | A,9,90,-60 | A,20,90,-60"
)}, EAST),
        ({"collar": COLLAR + " | B,0,9,0", "a": ASSAY, "survey": "hole,depth,azimuth,dip | B,0,0,-60", "gyro": "hole,depth,azimuth,inclination | A,0,90,10"}, {"z": [-9.848078]}),
        ({"a": ASSAY, "budget": "Item,From,To,Cost | Rig,1,2,3", "qaqc": "HoleID,Standard,Au_ppm | A,G1,5", "soils": "ID,East,North,Au_ppb | 1,2,3,4"}, {"Au_ppm": [2]}),
        ("hole;from;to;Cu_pct | A;0,5;1,5;1.234", {"Cu_pct": [1.234]}),
        ((
"hole,from,to,CuT,Ley_Au,TREO_pct | A,0,1,-0.02,-0.02,-0.02"
), {"CuT": [0.01], "Ley_Au": [0.01], "TREO_pct": [0.01]}),
        ("Hole,Depth (ft),,Au | ,From,To,ppm | A,0,10,1", {"unit": "ft", "Au_ppm": [1]}),
        (",Depth (ft),, | Hole,From,To,Au_ppm | A,0,10,1", {"unit": "ft"}),
        ("hole,from,to,Au,Depth_Units | A,0,10,1,ft", {"unit": "ft"}),
        ("hole,FromFt,ToFt,Au | A,0,10,1", {"unit": "ft"}),
        (",,,Au,Cu | Hole,From,To,ppm,% | A,0,1,2,3", {"Au_ppm": [2], "Cu_pct": [3]}),
        (",m,m,ppb | Hole,From,To,Au | A,0,1,2", {"Au_ppb": [2]}),
        ("Hole,From,To,Au | Method,,,FA50 | LOD,,,1 | Units,m,m,ppb | A,0,1,2", {"Au_ppb": [2]}),
        ((
"hole,from,to,Au,Au_unit | A,0,1,5,ppm | A,1,2,6,ppm | A,2,3,500,ppb"
), {"Au ppm": [5, 6, 0.5]}),
        ("hole,from,to,Au_ppm,Au_wt | A,0,1,1,30 | A,1,2,,30", {"Au_ppm": [1, float("nan")]}),
        ((
"hole,from,to,Tipo,Au | A,1,2,Core,2 | A,1,2,Estándar,0.5 | A,2,3,BLK SHALE,4"
), {"Au": [2, 4]}),
        ("hole,quality,from,to,Au | A,Good,0,1,1 | A,Average,1,2,2", {"Au": [1, 2]}),
        ("hole,from,to,Au | A,0,1,1 | ,1,2,2 | Total,,,3 | B,0,1,4 | Total,,,4", {"Au": [1, 2, 4]}),
        ({"a": ASSAY, "alt": (
"hole,from,to,Alt1,Alt2,Min1,Min2,RQD | A,9,11,Si,K,Mo,Cu,7"
)}, {"RQD": [7]}),
        ({"a": "hole,from,to,Cu,Weight | A,0,1,1,5", "sg": "hole,from,to,SG,Weight | A,0,1,3,2"}, {"SG": [3]}),
        ("hole,from,to,'=2+2 | A,0,1,1", {"=2+2": [1]}),
    ],
)  # fmt: skip
def test_it_is_read_as_meant(tmp_path, tables, expected):
    read = gossan.read_holes(saved(tmp_path, tables))
    assert read.depth_unit == expected.get("unit", read.depth_unit)
    for column in expected.keys() - {"unit"}:
        assert_allclose(read.desurvey()[column], expected[column], atol=1e-6)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ("hole;from;to;Cu_ppm | A;0;1;850 | A;1;2;12.500", "--decimal"),
        ("HOLE FROM TO AU CU | A 0 1 2 3 | A 1 2   3.4", "row 3: there are fewer values"),
        ((
"hole,from,to,Au,Cu,Note | A,0,1,1,2,ok | A,1,2,0,6,3.4, | A,2,3,1,2,"
), "row 3: there are cells beyond"),
        ((
"hole,from,to,Au,Cu | A,0,1,1,2 | hole,from,to,Cu,Au | B,0,1,1,2"
), "row 3: a second header"),
        ((
"hole,from,to,Au | ,m,m,ppm | A,0,1,1 | hole,from,to,Au | ,m,m,ppb | B,0,1,9"
), "row 5: a second header"),
        ("hole,from,to,Au,,from,to,Lith | A,0,1,1,,0,5,GR", "side by side"),
        ("ID,Code,from,to,Au | 1,A,0,1,1 | 2,A,1,2,1 | 3,A,2,3,1", "no column for hole"),
        ("hole,from,to,Au,Depth_Units | A,0,1,1,ft | B,0,1,1,m", "more than one unit"),
        ({"collar": "hole,x,y,z,Zone | A,7e5,7e6,0,50 | B,3e5,7e6,0,51", "a": ASSAY}, "zones 50 to 51"),
        ({"assay": ASSAY, "assay_old": ASSAY.replace(",2", ",0.2")}, "out of date"),
        ({"a": "hole,from,to,rock | A,0,1,AND | A,1,2,GRN", "b": "hole,from,to,rock | A,0,1,GRN | A,1,2,AND"}, "out of date"),
        ({"collar": COLLAR, "collar_old": "hole,x,y,z | A,5,0,0", "a": ASSAY}, "out of date"),
        ({"collar": AIMED, "a": ASSAY, "planes": "hole,from,to,azimuth,dip | A,5,6,270,30"}, "'survey' or 'structure'"),
    ],
)  # fmt: skip
def test_it_is_refused_with_its_cause(tmp_path, tables, cause):
    with pytest.raises(InputError, match=cause):
        gossan.read_holes(saved(tmp_path, tables))


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Assay": [
            ["hole", "from", "to", "Cu %", "SG", "Au"],
            ["A", 9, 11, 0.012, 2.651, "<0,5"],
            ["A", 11, 13, 0.4],
        ],
        "Old": [["hole", "from", "to", "Cu %"], ["A", 9, 11, 0.001]],
        "Collars": [["hole", *"xyz"], ["A", 0, 0, 0]],
        "Downhole": [["hole", "depth", "azimuth", "dip"], ["A", 0, 90, -60]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Assay"]["D2"].number_format, book["Old"].sheet_state = "0.0\\ %", "hidden"
    book.save(tmp_path / "Main Vein structures.xlsx")
    samples = gossan.read_holes(tmp_path).desurvey()
    assert_allclose(
        samples[["x", "Cu %", "SG", "Au"]], [[5, 1.2, 2.651, 0.25], [6, 0.4, np.nan, np.nan]]
    )


def test_short_lines_of_a_las_file_do_not_shift_its_curves(tmp_path):
    lines = [f"{depth} 50" + " 2.5" * (depth not in (40, 50, 60)) for depth in range(100)]
    head = "~V\nVERS. 2.0:\nWRAP. NO:\n~C\nDEPT.M:\nGR.:\nRHOB.:\n~A\n"
    (tmp_path / "a.las").write_text(head + "\n".join(lines))
    with pytest.raises(InputError, match="more or fewer readings"):
        gossan.read_wells(tmp_path)


def test_a_standard_is_not_mapped_as_ground(tmp_path):
    rows = "x,y,Sample_Type,Au_ppb | 1000,0,Soil,5 | 1000,0,STD,5000 | 0,1000,Soil,7"
    assert gossan.read_survey(saved(tmp_path, rows)).samples["Au_ppb"].tolist() == [5, 7]
