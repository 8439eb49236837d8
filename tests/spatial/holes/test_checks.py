import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from tests.making import findings, holes

COLLAR = "hole,x,y,z | A,0,0,0"
ASSAY = "hole,from,to,Cu | A,40,60,1"


def fan(dips, header="dip", **options):
    """The height of depth 100 in holes with these dips."""
    names = [f"H{number}" for number in range(len(dips))]
    tables = {
        "collar": pd.DataFrame({"hole": names, "x": 0, "y": 0, "z": 0, "azimuth": 0, header: dips}),
        "assay": pd.DataFrame({"hole": names, "from": 99, "to": 101, "Cu": 1}),
    }
    return gossan.read_holes(tables, **options).desurvey()["z"].to_numpy()


def test_a_hole_without_a_survey_takes_its_collars_direction():
    read = holes(collar="hole,x,y,z,azimuth,dip | A,0,0,0,90,-60", assay=ASSAY)
    assert_allclose(read.desurvey()[["x", "y", "z"]], [[25, 0, -43.301]], atol=1e-3)
    assert not len(read.findings)


def test_a_hole_with_no_direction_is_vertical_with_a_finding():
    read = holes(collar=COLLAR, assay=ASSAY)
    assert read.desurvey()[["x", "y", "z"]].to_numpy().tolist() == [[0, 0, -50]]
    assert "vertical" in findings(read, "survey")["reason"].item()


def test_a_blank_dip_is_reported_and_the_hole_stays():
    read = holes(collar=COLLAR, survey="hole,depth,azimuth,dip | A,0,90,", assay=ASSAY)
    first = findings(read, "survey").iloc[0]
    assert (first["file"], first["row"], first["hole"]) == ("survey", 2, "A")
    assert read.desurvey()["z"].tolist() == [-50]


@pytest.mark.parametrize("down", [-1, 1])
def test_a_few_up_holes_rise_whichever_sign_is_down(down):
    assert_allclose(fan([30 * down] * 9 + [-30 * down, 0]), [-50] * 9 + [50, 0], atol=1e-9)


def test_mixed_dip_signs_stop_until_they_are_settled():
    with pytest.raises(gossan.InputError, match=r"--dip negative-down\|positive-down\|all-down"):
        fan([30, -30])
    assert_allclose(fan([30, -30], dip="all-down"), [-50, -50])
    assert_allclose(fan([30, -30], dip="positive-down"), [-50, 50])


def test_an_inclination_is_a_dip_or_from_vertical_or_ambiguous():
    assert_allclose(fan([-30], "inclination"), [-50])
    assert_allclose(fan([0], "inclination"), [-100])
    with pytest.raises(gossan.InputError, match="--dip from-vertical"):
        fan([60], "inclination")
    assert_allclose(fan([60], "inclination", dip="from-vertical"), [-50])


def test_an_overlap_names_both_rows_and_no_metre_counts_twice():
    read = holes(assay="hole,from,to,Cu | A,0,2,1 | A,1,3,5")
    assert read.assays[["from", "to", "Cu"]].to_numpy().tolist() == [[0, 2, 1], [2, 3, 5]]
    reason = findings(read, "overlap")["reason"].item()
    assert "Row 3" in reason
    assert "row 2" in reason


def test_a_resampled_piece_keeps_its_ground_inside_a_longer_sample():
    read = holes(assay="hole,from,to,Cu | A,0,10,1 | A,4,5,9 | A,0,3,")
    assert read.assays[["from", "to", "Cu"]].to_numpy().tolist() == [
        [0, 4, 1],
        [4, 5, 9],
        [5, 10, 1],
    ]


@pytest.mark.parametrize("rows", ["A,0,2, | A,0,2,3", "A,0,2,3 | A,0,2,"])
def test_a_value_beats_its_blank_twin(rows):
    read = holes(assay=f"hole,from,to,Cu | {rows}")
    assert read.assays["Cu"].tolist() == [3]
    assert read.findings.count("error") == 0


def test_twins_fill_each_others_blanks_without_mixing_up_censoring():
    read = holes(assay="hole,from,to,Cu,Zn,Au | A,0,2,3,1, | A,0,2,<1,,<0.01")
    row = read.assays.iloc[0]
    assert (row["Au"], row["Au_censored"], row["Zn"]) == (0.005, "<0.01", 1)
    assert (row["Cu"], row["Cu_censored"]) == (0.5, "<1")
    read = holes(assay="hole,from,to,Cu,Zn | A,0,2,3,1 | A,0,2,<1,")
    assert read.assays["Cu"].item() == 3
    assert read.assays["Cu_censored"].isna().all()


def test_spellings_of_ids_and_codes_are_one_with_a_finding():
    read = holes(
        collar="hole,x,y,z | DH1,0,0,0",
        geology="hole,from,to,rock | DH1,0,1,HF | dh1 ,1,2,hf | DH1,2,3,Hf  | DH1,3,4,HF",
    )
    assert set(read.assays["hole"]) == {"DH1"}
    assert set(read.assays["rock"]) == {"HF"}
    assert findings(read, "spelling")["row"].tolist() == [3, 3, 4]


def test_look_alike_ids_with_their_own_collars_stay_apart():
    read = holes(collar="hole,x,y,z | DH1 1,0,0,0 | DH11,50,0,0")
    assert len(read.collars) == 2


@pytest.mark.parametrize(
    ("check", "row", "severity", "tables"),
    [
        ("duplicate", 3, "error", {"collar": f"{COLLAR} | A,0,0,0"}),
        ("orphan", 3, "error", {"assay": f"{ASSAY} | B,0,1,1"}),
        ("orphan", 2, "error", {"survey": "hole,depth,azimuth,dip | B,0,0,-90"}),
        ("gap", 3, "note", {"assay": f"{ASSAY} | A,61,62,1"}),
        ("inverted", 3, "error", {"assay": f"{ASSAY} | A,70,65,1"}),
        ("depth", 3, "error", {"assay": f"{ASSAY} | A,60,1e12,1"}),
        ("past-end", 2, "error", {"collar": "hole,x,y,z,max_depth | A,0,0,0,55"}),
        ("dogleg", 3, "warning", {"survey": "hole,depth,azimuth,dip | A,0,0,-60 | A,30,90,-60"}),
        ("cell", 3, "warning", {"assay": f"{ASSAY} | A,60,61,see note"}),
        (
            "outlier", 6, "error",
            {"collar": "hole,x,y,z | A,5e5,7e6,9 | B,500050,7e6,9 | C,500100,7e6,9 | "
                       "D,500150,7e6,9 | E,7e6,5e5,9"},
        ),
    ],
)  # fmt: skip
def test_each_fault_is_found_at_its_row(check, row, severity, tables):
    found = findings(holes(**{"collar": COLLAR, "assay": ASSAY} | tables), check)
    assert found[["row", "severity"]].to_numpy().tolist() == [[row, severity]]


def test_an_azimuth_swing_in_a_vertical_hole_is_no_dogleg():
    survey = "hole,depth,azimuth,dip | A,0,0,-89.5 | A,30,180,-89.5"
    assert not len(holes(collar=COLLAR, survey=survey, assay=ASSAY).findings)


def test_faulty_tables_give_one_result_in_any_row_order():
    rng = np.random.default_rng(0)
    top = rng.integers(0, 30, 200)
    tables = {
        "collar": pd.DataFrame({"hole": list("ABCAB"), "x": rng.random(5) * 99, "y": 0, "z": 0}),
        "survey": pd.DataFrame(
            {"hole": list("AABBC"), "depth": 0, "azimuth": rng.random(5) * 360, "dip": -60}
        ),
        "assay": pd.DataFrame(
            {
                "hole": rng.choice(list("ABCa"), 200),
                "from": top,
                "to": top + rng.integers(0, 4, 200),
                "Cu": rng.choice([1, 2, 3, np.nan, -0.1], 200),
                "rock": rng.choice(["gr", "GR", "bas"], 200),
            }
        ),
    }
    read = gossan.read_holes(tables)
    shuffled = {name: table.sample(frac=1, random_state=1) for name, table in tables.items()}
    pd.testing.assert_frame_equal(read.desurvey(), gossan.read_holes(shuffled).desurvey())
    above = read.assays.groupby("hole")["to"].shift()
    assert not (read.assays["from"] < above).any()
    dropped = read.findings.to_frame().query("action == 'dropped'")
    assert len(dropped) == sum(file["rows_dropped"] for file in read.assumptions["files"])
