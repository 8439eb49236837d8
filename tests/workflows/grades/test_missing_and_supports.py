"""Kinds of missing, results above range, second assay tables and mixed units, in whole jobs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError
from gossan.spatial.estimation.tails import expected_above
from tests.making import beds, holes

COLLAR = pd.DataFrame(
    {
        "hole": [f"H{n}" for n in range(16)],
        "x": np.arange(16) % 4 * 50,
        "y": np.arange(16) // 4 * 50,
    }
).assign(z=300.0, end=60.0)

QUICK_FIT = {"structures": "spherical", "angles": "0,0,0"}
"""For tests of the composites, which no variogram changes."""


def intervals(length, **columns):
    top = np.arange(0, 60, length)
    table = pd.DataFrame({"hole": COLLAR["hole"].repeat(len(top)), "from": np.tile(top, 16)})
    return table.reset_index(drop=True).assign(to=lambda rows: rows["from"] + length, **columns)


def saved(folder, **tables):
    folder.mkdir()
    for name, table in ({"collar": COLLAR} | tables).items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def declustered_mean(folder, **options):
    options |= QUICK_FIT
    result = gossan.variogram(folder, variables="Cu", out=folder.with_name("out"), **options)
    return result.summary["composites"][0]["declustered_mean"], result


UNIFORM = intervals(2.0, Cu_pct=np.random.default_rng(0).normal(1, 0.02, 480).round(3))
EVERY_TENTH = UNIFORM.index % 10 == 3


@pytest.mark.parametrize(
    ("cell", "expected"), [("pending", 1), ("LNR", 1), ("I.S.", 1), ("#REF!", 1), ("NS", 0.9)]
)
def test_only_core_that_was_not_sampled_is_barren(tmp_path, cell, expected):
    assay = UNIFORM.assign(Cu_pct=UNIFORM["Cu_pct"].astype(object).mask(EVERY_TENTH, cell))
    mean, _ = declustered_mean(saved(tmp_path / "in", assay=assay))
    assert mean == pytest.approx(expected, abs=0.01)


def test_numbered_samples_and_lost_core_are_not_barren(tmp_path):
    blank = UNIFORM.assign(Cu_pct=UNIFORM["Cu_pct"].mask(EVERY_TENTH))
    numbered = blank.assign(SampleID=[f"S{n}" for n in blank.index])
    logged = blank.assign(rock=np.where(EVERY_TENTH, "Core loss", "BAS"))
    for name, assay in (("numbered", numbered), ("logged", logged)):
        assert declustered_mean(saved(tmp_path / name, assay=assay))[0] == pytest.approx(
            1, abs=0.01
        )


def test_a_hole_with_no_assay_is_left_out_unless_it_is_said_to_be_barren(tmp_path):
    folder = saved(tmp_path / "in", assay=UNIFORM[UNIFORM["hole"] != "H5"])
    mean, result = declustered_mean(folder)
    assert mean == pytest.approx(1, abs=0.01)
    assert any("1 hole(s) have no assay" in note for note in result.summary["notes"])
    assert declustered_mean(folder, unassayed_holes="background")[0] < 0.96


def test_an_intercept_is_not_diluted_by_a_pending_sample(tmp_path):
    assay = intervals(2.0, Au="0.1")
    assay.loc[10:14, "Au"] = ["2", "2", "pending", "2", ">2"]
    result = gossan.intercepts(
        saved(tmp_path / "in", assay=assay), variables="Au", cutoff=1.9, out=tmp_path / "out"
    )
    (row,) = pd.read_csv(result.folder / "intercepts.csv").to_dict("records")
    assert (row["length"], row["Au"], row["no_result_length"]) == (10, 2, 2)
    assert row["Au_censored"] == ">2" and "lower bound" in result.summary["notes"][-2]


@pytest.mark.parametrize("written", [">10000", "10000"])
def test_results_above_range_stop_the_job_until_the_user_chooses(tmp_path, written):
    truth = np.random.default_rng(1).lognormal(8.6, 1, 960).round()
    assay = intervals(1.0, Cu_ppm=np.where(truth > 10_000, written, truth.astype(str)))
    folder = saved(tmp_path / "in", assay=assay)
    with pytest.raises(InputError, match=r"--above-range limit.*--above-range estimate"):
        declustered_mean(folder)
    assert declustered_mean(folder, above_range="estimate")[0] == pytest.approx(truth.mean(), 0.08)
    mean, result = declustered_mean(folder, above_range="limit")
    assert mean == pytest.approx(truth.clip(max=10_000).mean(), 0.02)
    assert any("lower bound" in note for note in result.summary["notes"])


def test_settings_that_predate_the_choice_take_the_limit(tmp_path):
    assay = UNIFORM.assign(Cu_pct=UNIFORM["Cu_pct"].astype(object).mask(EVERY_TENTH, ">2"))
    _, result = declustered_mean(saved(tmp_path / "in", assay=assay), above_range="limit")
    text = (result.folder / "settings.toml").read_text(encoding="utf-8")
    (tmp_path / "old.toml").write_text(
        text.replace('above_range = "limit"\n', ""), encoding="utf-8"
    )
    again = gossan.run(tmp_path / "old.toml", out=tmp_path / "again")
    assert again.summary["composites"] == result.summary["composites"]


def test_the_tail_of_ore_is_estimated_beside_much_waste():
    rng = np.random.default_rng(2)
    grades = np.append(rng.lognormal(4, 1, 6000), rng.lognormal(8.7, 0.8, 3000))
    above = grades > 10_000
    estimates = expected_above(grades[~above], np.full(above.sum(), 10_000.0))
    assert estimates.mean() == pytest.approx(grades[above].mean(), rel=0.2)


@pytest.mark.parametrize("has_gold_too", [False, True])
def test_gold_by_the_metre_is_not_smeared_over_a_longer_table(tmp_path, has_gold_too):
    gold = intervals(1.0, Au_ppm=lambda rows: np.where(rows["from"] == 23, 30, 0.05))
    rng = np.random.default_rng(3)
    elements = "Cu Zn Pb Ni Co As Sb Bi Mo W Sn Te Se Ba" + " Au" * has_gold_too
    multi = intervals(10.0, **{f"{e}_ppm": rng.lognormal(0, 0.3, 96) for e in elements.split()})
    if has_gold_too:
        multi["Au_ppm"] *= gold["Au_ppm"].to_numpy().reshape(-1, 10).mean(axis=1)
    folder = saved(tmp_path / "in", gold=gold, multi=multi)
    result = gossan.intercepts(folder, variables="Au,Cu", cutoff=5, out=tmp_path / "out")
    found = pd.read_csv(result.folder / "intercepts.csv")
    assert found[["from", "to", "Au_ppm"]].to_numpy().tolist() == [[23, 24, 30]] * 16
    assert_allclose(found["Cu_ppm"], multi["Cu_ppm"][multi["from"] == 20], rtol=1e-6)

    read = gossan.read_holes(folder)
    assert read.desurvey()["Au_ppm"].max() == 30
    result = gossan.variogram(
        folder, variables="Au,Cu", top_cut="Au=none", **QUICK_FIT, out=tmp_path / "v"
    )
    assert [one["composites"] for one in result.summary["composites"]] == [480, 48]


def test_pseudologs_are_the_same_beside_a_finer_table_of_gold(tmp_path):
    rocks = pd.concat([beds(("A", 30), ("B", 30), hole=f"H{n}", noise=0.1, seed=n) for n in (0, 1)])
    gold = intervals(0.25, Au_ppm=0.1)[:480]
    logs = []
    for name, tables in (("alone", {}), ("beside", {"gold": gold})):
        folder = saved(tmp_path / name, collar=COLLAR[:0], rocks=rocks, **tables)
        (folder / "collar.csv").unlink()
        result = gossan.pseudolog(folder, out=tmp_path / f"{name}-out")
        logs.append(pd.read_csv(result.folder / "boundaries.csv"))
    pd.testing.assert_frame_equal(*logs)


RAW = "hole,from,to,Au | A,0,2,1 | A,2,4,9 | A,4,6,2"


@pytest.mark.parametrize(
    "tables",
    [
        {"a": RAW, "b": "hole,from,to,Au | A,0,1.5,1 | A,1.5,3,6.33 | A,3,4.5,6.67 | A,4.5,6,2"},
        {"a": RAW, "b": "hole,from,to,Au | A,0,3,3.67 | A,3,6,4.33"},
        {"a": RAW, "Comps_1m": "hole,from,to,Au | A,0,1,1 | A,1,2,1 | A,2,3,5 | A,3,4,5"},
        {"a": RAW.replace("Au", "Au,Sample_Type") + " | A,1,2.5,3.7,Composite"},
    ],
)
def test_composites_never_win_the_ground_from_raw_assays(tables):
    read = holes(**tables)
    assert read.desurvey()[["to", "Au"]].to_numpy().tolist() == [[2, 1], [4, 9], [6, 2]]
    assert read.findings.count("error") == 0


def test_field_composites_keep_the_ground_that_was_not_split_again():
    read = holes(comps="hole,from,to,Au | A,0,4,3 | A,4,8,0.1", b="hole,from,to,Au | A,0,4,5")
    assert read.assays["Au"].tolist() == [5, 0.1]


def test_depths_in_feet_give_the_block_model_that_metres_do(tmp_path):
    assay = intervals(2.0, Cu_pct=lambda rows: 1 + np.sin(rows["from"] / 9) + rows.index % 7 / 20)
    feet = assay.assign(**{f"{end}_ft": assay[end] / 0.3048 for end in ("from", "to")})
    collar = COLLAR.drop(columns="end")
    folders = {
        4: saved(tmp_path / "m", collar=collar, assay=assay),
        4 / 0.3048: saved(tmp_path / "ft", collar=collar, assay=feet.drop(columns=["from", "to"])),
    }
    in_metres, in_feet = (
        pd.read_csv(
            gossan.krige(
                folder, variables="Cu", coordinate_unit="m", length=length, out=f"{folder}-out"
            ).folder
            / "blocks.csv"
        )[["x", "y", "z", "dz", "Cu_pct"]]
        for length, folder in folders.items()
    )
    # Rounding breaks ties between the neighbours of a few blocks differently.
    assert_allclose(in_feet, in_metres, atol=0.05)


@pytest.mark.parametrize(("name", "scale"), [("pxrf", 1), ("estimates", 0.03)])
def test_shorter_field_readings_never_replace_the_laboratorys(name, scale):
    field = intervals(1.0, Cu_ppm=lambda rows: scale * (4000 + rows.index % 7 * 300))
    lab = intervals(2.0, Cu_ppm=5000.0, Au_ppm=1.0, Ag_ppm=2.0)
    assert set(gossan.read_holes({name: field, "lab": lab}).desurvey()["Cu_ppm"]) == {5000}


def test_two_supports_in_one_table_keep_both_elements():
    both = pd.concat([intervals(1.0, Au_ppm=2.0), intervals(4.0, Cu_ppm=5000.0)])
    read = gossan.read_holes(both)
    assert read.desurvey()[["Au_ppm", "Cu_ppm"]].drop_duplicates().to_numpy().tolist() == [
        [2, 5000]
    ]
    assert not len(read.findings) and len(read.listed) == len(both)
