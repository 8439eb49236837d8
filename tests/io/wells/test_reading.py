import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.io.results.file_names import file_stems
from gossan.io.wells.penalty_matrix import read_costs


def las(well="W1", curves="DEPT.M GR.GAPI", rows=((1, 10), (2, 20)), header="", null=-999.25):
    lines = ["~Version", "VERS. 2.0 :", "WRAP. NO :", "~Well", f"NULL. {null} :"]
    lines += [f"WELL. {well} : WELL", header, "~Curve", *(f"{one} :" for one in curves.split())]
    return "\n".join([*lines, "~ASCII", *(" ".join(map(str, row)) for row in rows)]) + "\n"


def saved(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    return folder


def reasons(wells):
    return " ".join(wells.findings.to_frame()["reason"])


@pytest.mark.parametrize("null", [999.25, -999.25])
def test_a_depth_is_never_nulled(tmp_path, null):
    rows = [(999.0, null), (999.25, 5), (999.5, 6)]
    wells = gossan.read_wells(saved(tmp_path, a_las=las(rows=rows, null=null)))
    assert_allclose(wells.rows[["depth", "GR"]], [[999, np.nan], [999.25, 5], [999.5, 6]])


def test_another_null_is_missing_with_a_finding_but_an_elevation_is_real(tmp_path):
    rows = [(1, -999, -300, 5, 6, -999), (2, 7, -999, 5, 6, -1000), (3, 8, -99, 5, 6, -2400)]
    text = las(curves="DEPT.M GR. SP.MV X_LOC. Y_LOC. Z_LOC.", rows=rows)
    wells = gossan.read_wells(saved(tmp_path, a_las=text))
    assert_allclose(wells.rows[["GR", "SP"]].T, [[np.nan, 7, 8], [-300, np.nan, -99]])
    assert list(wells.rows["z"]) == [-999, -1000, -2400]
    assert "code for missing" in reasons(wells)


def test_names_and_units_of_one_measurement_make_one_curve(tmp_path):
    saved(
        tmp_path,
        a_las=las("007", "DEPT.M AR.OHMM SP.MV RHOB.G/CC", [(d, 5, 20, 2.5) for d in (1, 2, 3)]),
        b_las=las(
            "7", "DEPT.FT RT.OHM.M PS.V DEN.K/M3", [(10, 6, 0.03, 2400), (20, 6, 0.03, 2400)]
        ),
    )
    (tmp_path / "Скв 9.csv").write_bytes(
        "Глубина;КС;ПС;RHOB\n1,5;7,5;40;2300\n2,5;7,5;40;2300\n".encode("cp1251")
    )
    wells = gossan.read_wells(tmp_path)
    assert (wells.columns, wells.depth_unit) == (["AR", "SP", "RHOB"], "m")
    first = wells.rows.groupby("hole")[["depth", *wells.columns]].first()
    assert_allclose(
        first.loc[["007", "7", "Скв 9"]],
        [[1, 5, 20, 2.5], [3.048, 6, 30, 2.4], [1.5, 7.5, 40, 2.3]],
    )


def test_gamma_in_units_with_no_fixed_ratio_is_kept_apart(tmp_path):
    wells = gossan.read_wells(saved(tmp_path, a_las=las(), b_las=las("W2", "DEPT.M GR.CPS")))
    assert wells.rows[wells.columns].count().tolist() == [2, 2]
    assert "cannot be converted" in reasons(wells)


def test_every_format_and_row_order_reads_alike(tmp_path):
    table = gossan.synthetic_wells(3, 4).round(3)
    expected, shuffled = gossan.read_wells(table), table.sample(frac=1, random_state=0)
    shuffled.to_csv(tmp_path / "a.csv", index=False, sep=";", decimal=",")
    shuffled.to_parquet(tmp_path / "a.parquet")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for name, well in shuffled.groupby("hole"):
            well.drop(columns="hole").to_excel(book, sheet_name=name, index=False)
    for file in tmp_path.iterdir():
        wells = gossan.read_wells(file)
        assert_frame_equal(wells.rows, expected.rows)
        assert wells.units == {"AR": "ohm.m", "SP": "mV", "GR": "µR/h"}
        assert_allclose(wells.rows["depth"].iloc[wells.listed["row"]], wells.listed["depth"])
    assert_allclose(expected.rows["z"], table["z"] - table["depth"])


def test_labels_and_positions_come_from_tables(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    rows = [(depth, 1) for depth in (0, 10, 20, 30, 40)]
    saved(
        logs,
        a_las=las("dh 1", rows=rows),
        b_las=las("DH2", header="X.M 5 :\nY.M 6 :\nEKB.FT 100 :"),
    )
    saved(logs, collars_csv="well,x,y,z,azimuth,dip\nDH1,1000,2000,50,90,-30\n")
    saved(tmp_path, codes_csv="Well,From_ft,To_ft,code\nDH1,0,50,01\nDH1,50,100,8\n")
    wells = gossan.read_wells(logs, labels=tmp_path / "codes.csv", target="code")
    rows = wells.rows.set_index(["hole", "depth"])
    assert rows.loc["dh 1", "code"].fillna("").tolist() == ["01", "01", "8", "8", ""]
    assert_allclose(rows.loc[("dh 1", 20), [*"xyz"]].astype(float), [1017.3205, 2000, 40])
    assert_allclose(rows.loc[("DH2", 2), [*"xyz"]].astype(float), [5, 6, 28.48])


def test_a_reading_on_a_contact_is_in_the_bed_below_unless_there_is_none():
    log = pd.DataFrame({"well": "A", "depth": [0.1, 0.2, 0.3], "GR": 1.0})
    beds = pd.DataFrame({"well": "A", "from": [0.1, 0.2], "to": [0.2, 0.3], "rock": [*"ab"]})
    assert gossan.read_wells(log, labels=beds).rows["rock"].tolist() == [*"abb"]


def test_files_of_one_well_are_joined_and_namesakes_are_refused(tmp_path):
    depth = np.arange(20)
    saved(tmp_path, a_las=las(rows=zip(depth, depth % 5, strict=True)))
    saved(tmp_path, b_las=las(curves="DEPT.M SP.", rows=zip(depth, -depth, strict=True)))
    wells = gossan.read_wells(tmp_path)
    assert wells.rows[["GR", "SP"]].count().tolist() == [20, 20] == [len(wells.rows)] * 2
    saved(tmp_path, c_las=las(rows=zip(depth, depth % 3 + 9, strict=True)))
    with pytest.raises(gossan.InputError, match=r"a\.las and c\.las.*--names file"):
        gossan.read_wells(tmp_path)
    assert gossan.read_wells(tmp_path, names="file").names == [*"abc"]


def test_several_wells_under_an_unknown_header_are_not_taken_for_one():
    table = gossan.synthetic_wells(3, 4).rename(columns={"hole": "Sn"})
    with pytest.raises(gossan.InputError, match="--column hole="):
        gossan.read_wells(table)
    assert len(gossan.read_wells(table, columns={"hole": "Sn"}).names) == 3


def test_real_las_files_are_read_or_refused_with_a_cause(real_data):
    outcomes = {}
    for file in (real_data / "as-saved").glob("las*/**/*.las"):
        try:
            outcomes[file.name] = gossan.read_wells(file)
        except gossan.InputError as error:
            outcomes[file.name] = str(error)
    assert sum(isinstance(one, gossan.Wells) for one in outcomes.values()) > 85
    assert outcomes["~koi8.las"].names == ['Примерная-1001 /"бис"']
    assert "against time" in outcomes["cp1251_2.0_well_name.las"]
    assert outcomes["sample.las"].units["DT"] == "µs/m"
    assert outcomes["null_policy_runon.las"].rows["C05"].min() == -19508.961


def test_costs_name_their_classes_or_are_given_them(tmp_path):
    saved(tmp_path, named_csv="true,b,a\na,2,0\nb,0,5\n", bare_csv="0,1\n1,0\n")
    assert read_costs(tmp_path / "named.csv").loc["b", "a"] == 5
    with pytest.raises(gossan.InputError, match="--cost-classes"):
        read_costs(tmp_path / "bare.csv")
    assert read_costs(tmp_path / "bare.csv", [*"xy"]).loc["x", "y"] == 1


def test_any_well_name_makes_a_safe_and_distinct_file_name():
    assert file_stems(["../x", "CON", "15/9", "15_9", "X", "?"]) == [
        "x", "CON_", "15_9", "15_9-2", "X-2", "unnamed",
    ]  # fmt: skip


def test_a_stated_elevation_is_converted_and_outlives_collars_that_have_none(tmp_path):
    saved(tmp_path, a_las=las(header="EKB.FT 1000 :"), b_las=las("W2"))
    collars = pd.DataFrame({"well": ["W1", "W2"], "x": [500.0, 600], "y": 900.0})
    rows = gossan.read_wells(tmp_path, collars=collars).rows
    assert_allclose(rows[["x", "z"]][::2], [[500, 303.8], [600, np.nan]])


def test_codes_are_cleaned_alike_in_tables_and_curves():
    log = pd.DataFrame(
        {"well": "A", "depth": [-1, -2, -3], "GR": 1.0, "LIT": ["8.0", "-999", "ox"]}
    )
    beds = pd.DataFrame(
        {"well": "A", "from": [0, 1.5], "to": [1.5, 2.5], "code": ["8.0", "-999.25"]}
    )
    rows = gossan.read_wells(log, labels=beds, target="code").rows.fillna({"LIT": "", "code": ""})
    assert (rows["LIT"].tolist(), rows["code"].tolist()) == (["8", "", "ox"], ["8", "", ""])
