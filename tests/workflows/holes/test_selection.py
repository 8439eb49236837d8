"""--where, --exclude-holes and --calculate."""

import json
import tomllib

import numpy as np
import pandas as pd
import pytest

import gossan
from gossan.errors import InputError, SettingsError
from gossan.models.geology.drilling import _of_holes
from gossan.models.geology.units import unit_log
from gossan.service.cli.main import main
from gossan.spatial.holes.unsampled import never_sampled, of_unknown_grade
from gossan.workflows.maps.input_settings import TargetSettings
from gossan.workflows.versions.settings import PredictSettings


@pytest.fixture
def tables():
    """Three vertical holes of 20 m from z = 100, each sampled from 4 to 12 m."""
    names = ["DD1", "DD2", "RC1"]
    collar = pd.DataFrame(
        {
            "Hole_ID": names,
            "Easting": [0, 50, 100],
            "Northing": 0,
            "RL": 100,
            "Depth": 20,
            "Azimuth": 0,
            "Dip": -90,
            "Deposit": ["North", "North East", "North"],
            "Hole type": ["DD", "DD", "RC"],
            "Year": [1998, 2015, 2020],
        }
    )
    assay = pd.DataFrame(
        {
            "Hole_ID": np.repeat(names, 4),
            "From": [4, 6, 8, 10] * 3,
            "To": [6, 8, 10, 12] * 3,
            "Zn_pct": ["2", "2", "<0.1", ">30"] * 3,
            "Pb_pct": ["", "<0.1", "<0.1", "5"] * 3,
        }
    )
    log = pd.DataFrame(
        {"Hole_ID": np.repeat(names, 2), "From": [0, 5] * 3, "To": [5, 20] * 3}
    ).assign(Lithology=["OVB", "SHALE"] * 3)
    return {"collar": collar, "assay": assay, "lithology": log}


def spans(table, hole="DD1"):
    return table.loc[table["hole"] == hole, ["from", "to"]].to_numpy().tolist()


def written(tables, folder):
    folder.mkdir()
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"where": "deposit=north"}, ["DD1", "RC1"]),
        ({"where": "`Hole type` == 'DD' and year > 2000"}, ["DD2"]),
        ({"where": "hole != 'dd2' and x < 70"}, ["DD1"]),
        ({"exclude_holes": ["dd*"]}, ["RC1"]),
    ],
)
def test_holes_that_are_left_out_leave_no_trace(tables, options, kept):
    holes = gossan.read_holes(tables, **options)
    assert list(holes.ends.index) == list(holes.listed["hole"].unique()) == kept
    assert set(never_sampled(holes, with_unassayed_holes=True)["hole"]) == set(kept)


@pytest.mark.parametrize(
    ("where", "samples", "barren"),
    [
        ("lithology != 'OVB'", [[5, 6], [6, 8], [8, 10], [10, 12]], [[12, 20]]),
        ("z > 92", [[4, 6], [6, 8]], [[0, 4]]),
        ("Zn > 1", [[4, 6], [6, 8], [10, 12]], []),
        ("Zn <= 30 or blank(Zn)", [[4, 6], [6, 8], [8, 10]], [[0, 4], [12, 20]]),
    ],
)
def test_removed_core_is_never_barren(tables, where, samples, barren):
    holes = gossan.read_holes(tables, where=where)
    assert spans(holes.assays) == samples
    assert spans(never_sampled(holes)) == barren


def test_removed_core_is_not_outside_the_lenses(tables):
    lenses = tables["assay"][["Hole_ID", "From", "To"]].assign(Lens=["A", "A", "B", "B"] * 3)
    holes = gossan.read_holes(
        {"collar": tables["collar"], "lenses": lenses}, where="lens != 'B' and depth < 16"
    )
    log = unit_log(_of_holes(holes, "Lens").codes, holes.ends, {}, "outside", 10)
    assert spans(log.intervals) == [[0, 4], [4, 8], [12, 16]]


@pytest.mark.parametrize(
    ("options", "error", "named"),
    [
        ({"where": "deposit=South"}, InputError, "keeps nothing.*'South'.*North East"),
        ({"where": "z > 500"}, InputError, "z > 500"),
        ({"where": "Cu > 1"}, SettingsError, "'Cu'"),
        ({"where": "hole != 'DD9'"}, SettingsError, "DD9"),
        ({"exclude_holes": ["DD9"]}, SettingsError, "DD9"),
        ({"exclude_holes": ["*"]}, InputError, "leaves nothing"),
        ({"calculate": {"zn_pct": "Pb"}}, SettingsError, "zn_pct"),
    ],
)
def test_a_mistake_is_named(tables, options, error, named):
    with pytest.raises(error, match=named):
        gossan.read_holes(tables, **options)


def test_blank_and_censored_results_carry_through_a_formula(tables):
    holes = gossan.read_holes(tables, calculate={"ZnEq": "Zn + 0.8 * Pb"})
    np.testing.assert_allclose(holes.assays["ZnEq"][:4], [np.nan, 2.04, 0.09, 34])
    assert holes.assays["ZnEq_censored"][:4].fillna("").tolist() == ["", "", "<0.18", ">34"]
    assert spans(of_unknown_grade(holes, "ZnEq")) == [[4, 6]]


def test_a_formula_across_tables_averages_no_assay(tables):
    gold = pd.DataFrame({"Hole_ID": "DD1", "From": [4, 5], "To": [5, 8], "Au_ppm": [1, 3]})
    formulas = {"Total": "Zn + Au", "Class": "'rich' if Total > 4 else 'poor'"}
    samples = gossan.read_holes({**tables, "gold": gold}, calculate=formulas).desurvey()[:3]
    assert samples["Total"].tolist() == [3, 5, 5]
    assert samples["Class"].tolist() == ["poor", "rich", "rich"]


def test_a_job_counts_records_and_repeats_its_selection(tables, tmp_path):
    data, out, again = written(tables, tmp_path / "data"), tmp_path / "out", tmp_path / "again"
    options = ["--where", "deposit=North", "--where", "ZnEq > 1", "--exclude-holes", "RC1"]
    options += ["--calculate", "Best=max(Zn, Pb), ZnEq=Zn+0.8*Pb"]
    main(["desurvey", str(data), *options, "--out", str(out)])
    assert spans(pd.read_csv(out / "samples.csv")) == [[6, 8], [10, 12]]
    notes = json.dumps(json.loads((out / "summary.json").read_text()))
    assert "left out 1 of 3 holes and 4 of 12 samples" in notes
    assert "left out 1 of 2 holes and 6 of 8 samples: 36 m" in notes
    recorded = tomllib.loads((out / "settings.toml").read_text())
    assert recorded["calculate"]["ZnEq"] == "Zn_pct+0.8*Pb_pct"
    main(["run", str(out / "settings.toml"), "--out", str(again)])
    assert (again / "samples.csv").read_text() == (out / "samples.csv").read_text()


def test_a_model_calculates_its_column_on_new_holes_in_other_units(tables, tmp_path):
    depths = np.arange(20)
    assay = pd.DataFrame({"Hole_ID": np.repeat(["DD1", "DD2", "RC1"], 20), "From": [*depths] * 3})
    noise = np.random.default_rng(0).uniform(1, 1.2, (2, 60)).round(3)
    assay = assay.assign(
        To=assay["From"] + 1, Zn_pct=np.where(assay["From"] < 10, 1, 9) * noise[0], Pb_pct=noise[1]
    )
    in_ppm = assay.assign(Zn_ppm=assay["Zn_pct"] * 1e4).drop(columns="Zn_pct")
    old, new = (
        written({"collar": tables["collar"], "assay": table}, tmp_path / name)
        for name, table in (("old", assay), ("new", in_ppm))
    )
    store = str(tmp_path / "store")
    gossan.pseudolog(
        old, calculate="ZnEq=Zn+0.8*Pb", variables="ZnEq", name="m", store=store, out=tmp_path / "f"
    )
    gossan.predict("m", new, where="year > 2000", store=store, out=tmp_path / "p")
    predictions = pd.read_csv(tmp_path / "p" / "predictions.csv")
    assert set(predictions["hole"]) == {"DD2", "RC1"}
    assert not predictions["out_of_range"].any()
    classes = predictions.groupby(predictions["from"] < 10)["prediction"].agg(set)
    assert not classes[True] & classes[False]


def test_a_table_of_words_is_still_a_condition():
    assert TargetSettings.parse({"where": {"metals": "Cu,Zn"}}).where == "metals=Cu,Zn"
    assert TargetSettings.parse({"where": {}}).where is None


def test_options_that_would_do_nothing_to_wells_are_refused():
    settings = PredictSettings.parse({"model": "m", "data": "logs", "exclude_holes": "W1"})
    with pytest.raises(SettingsError, match="--exclude-holes"):
        settings.refuse_unless_for("wells")
