"""Exports that come in several parts, with re-assays and control samples among them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from tests.making import ELEMENTS, beds, findings, holes, write

COLLAR = "hole,x,y,z | A,0,0,0"
ASSAY = "hole,from,to,Au | A,99,101,1"


@pytest.mark.parametrize(
    ("header", "cell"), [("Au_ppb", "3000"), ("Au", "3"), ("Au_FA50_gpt", "3")]
)
def test_years_in_other_units_or_methods_make_one_column(header, cell):
    samples = holes(
        old="hole,from,to,Au_ppm | A,0,1,1 | A,1,2,2", new=f"hole,from,to,{header} | B,0,1,{cell}"
    ).desurvey()
    assert samples.filter(like="Au").to_dict("list") == {"Au_ppm": [1, 2, 3]}


def test_an_unstated_unit_that_does_not_fit_is_kept_apart_with_an_error():
    read = holes(old="hole,from,to,Au_ppm | A,0,1,1 | A,1,2,2", new="hole,from,to,Au | B,0,1,3000")
    assert read.assays["Au_ppm"].count() == 2
    assert findings(read, "unit")["severity"].item() == "error"


@pytest.mark.parametrize("tail", ["Au_ppm,Ag_ppm | A,5,7,30,1", "Zn_ppm | A,1,7,30"])
def test_ground_that_only_a_second_table_assayed_is_not_lost(tail):
    read = holes(rc="hole,from,to,Au_ppm | A,0,1,1 | A,1,2,1 | A,2,3,1", dd=f"hole,from,to,{tail}")
    composites, name = read.composite(2), tail[:6]
    assert composites[name].max() == 30
    assert read.desurvey().iloc[-1][["to", name]].tolist() == [7, 30]


@pytest.mark.parametrize(
    "tables",
    [
        {"a": "hole,from,to,Au_ppm,Au_pct | A,0,1,1, | A,1,2,>10,0.0085"},
        {"a": "hole,from,to,Au_ppm | A,0,1,1 | A,1,2,>10 | A,1,2,85"},
        {
            "a": "hole,from,to,Au_AA23_ppm,Cu | A,0,1,1,1 | A,1,2,>10,1",
            "b": "hole,from,to,Au_GRA21_ppm | A,1,2,85",
        },
    ],
)
def test_a_reassay_replaces_a_result_above_range(tables):
    assert_allclose(holes(**tables).desurvey().iloc[:, 6], [1, 85])


def test_soluble_copper_never_stands_in_for_total_copper():
    read = holes(a="hole,from,to,Cu_pct,Cu_sol_pct | A,0,1,1,0.2 | A,1,2,1, | A,2,3,,0.3")
    assert read.assays["Cu_pct"].count() == 2


def test_control_samples_never_replace_the_ground():
    read = holes(
        a="hole,from,to,Sample_Type,Au | A,0,1,CRM,5 | A,0,1,ORIG,12 | A,0,1,Field Dup,9 | "
        "A,1,2,DUP,3 | A,2,3,Blank,0"
    )
    assert read.assays["Au"].tolist() == [12, 3]
    assert len(holes(a="hole,from,to,Sample_Type,Au | A,0,1,Standard,5").assays) == 1


def test_a_stray_quotation_mark_is_refused_and_a_remark_on_two_lines_is_not(tmp_path):
    write(tmp_path, a='hole,from,to,Au,note\nA,0,1,1,"qtz vein\nA,1,2,20,ok\nA,2,3,3,2" vein\n')
    with pytest.raises(gossan.InputError, match="row 2: a quotation mark"):
        gossan.read_holes(tmp_path)
    write(tmp_path, a='hole,from,to,Au,note\nA,0,1,1,"qtz vein,\nvuggy"\nA,1,2,20,ok\n')
    assert len(gossan.read_holes(tmp_path).assays) == 2


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        (
            {
                "collar": "hole,x,y,z,azimuth,dip | A,0,0,0,0,-30 | B,0,0,0,0,-30",
                "survey": "hole,depth,azimuth,dip | B,0,0,30",
            },
            (0, 86.603, -50),
        ),
        (
            {
                "collar": "hole,Local_East,Local_North,Local_RL,MGA_East,MGA_North,AHD_RL | "
                "A,1,2,5400,7,8,400"
            },
            (7, 8, 300),
        ),
        (
            {"collar": "hole,Local_East,Local_North,Local_RL,MGA_East,MGA_North | A,1,2,5400,7,8"},
            (1, 2, 5300),
        ),
        ({"collar": "hole,East_m,North_m,Elev_ft | A,0,0,1000"}, (0, 0, 204.8)),
        ({"survey": "hole,depth,Azimuth,Azimuth_Grid,dip | A,0,70,90,0"}, (100, 0, 0)),
        ({"survey": "hole,depth,Dip_Direction,dip | A,0,90,0"}, (100, 0, 0)),
    ],
)
def test_holes_land_in_the_right_place(tables, expected):
    samples = holes(**{"collar": COLLAR, "assay": ASSAY} | tables).desurvey()
    assert_allclose(samples[["x", "y", "z"]], [expected], atol=1e-3)


@pytest.mark.parametrize(
    ("tables", "option"),
    [
        (
            {"collar": "hole,x,y,z | A,5e5,7e6,0", "assay": "hole,from_ft,to_ft,Au | A,0,1,1"},
            "--coordinate-unit",
        ),
        ({"collar": "hole,x,y,z,Heading,dip | A,0,0,0,90,-60"}, "--column azimuth"),
        ({"more": "hole,upper,lower,Cu | A,0,1,1"}, "--column from"),
    ],
)
def test_what_would_misplace_or_lose_data_stops_the_job(tables, option):
    with pytest.raises(gossan.InputError, match=option):
        holes(**{"collar": COLLAR, "assay": ASSAY} | tables)


def test_logged_rock_is_not_its_logger_its_colour_or_its_density():
    read = holes(
        geology="hole,from,to,Geologist,Code,Lith_Colour,Rock_Density | A,0,1,JS,BAS,red,2.7"
    )
    assert read.rock == "Code"
    assert read.assays["Rock_Density"].item() == 2.7


def test_isotope_ratios_keep_their_sign():
    assert holes(a="hole,from,to,C_d13 | A,0,1,-25.1").assays["C_d13"].item() == -25.1


def test_readings_at_single_depths_become_intervals_that_respect_gaps():
    read = holes(log="well,depth,GR | A,10,5 | A,11,6 | A,12,7 | A,30,8")
    assert read.assays[["from", "to"]].to_numpy().tolist() == [
        [9.5, 10.5], [10.5, 11.5], [11.5, 12.5], [29.5, 30.5],
    ]  # fmt: skip


def test_ground_without_the_variables_gets_no_invented_rock_and_is_reported(tmp_path):
    table = pd.concat([beds(("A", 30), ("B", 30), hole=hole, noise=0.05) for hole in "PQR"])
    table = table.reset_index(drop=True).assign(Au=1.0)
    table.loc[table["hole"] == "Q", ELEMENTS[1:]] = np.nan
    table.loc[10:19, ELEMENTS] = 0
    table.to_csv(tmp_path / "assay.csv", index=False)
    result = gossan.pseudolog(tmp_path / "assay.csv", out=tmp_path / "out")
    assert len(result.summary["classes"]) == 2
    assert result.findings.query("check == 'unlogged'")["hole"].tolist() == ["P", "Q"]
