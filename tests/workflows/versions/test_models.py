"""Fitting, predicting, comparing and repeating, through the jobs and the command."""

import hashlib
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import pyvista
from mlflow import MlflowClient
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.service.cli.main import main


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Two deposits, and a store with a good mosaic, a poor one, and one of the second deposit."""
    home = tmp_path_factory.mktemp("project")
    for seed in (0, 1):
        gossan.synth_deposit(seed=seed, hole_count=12, out=home / f"holes{seed}")
    options = {"name": "m", "store": home / "store", "depth_unit": "m"}
    gossan.pseudolog(home / "holes0", classes=8, out=home / "fit1", **options)
    gossan.pseudolog(home / "holes0", classes=2, out=home / "fit2", **options)
    gossan.pseudolog(home / "holes1", classes=8, out=home / "fit3", **options)
    return home


@pytest.fixture
def registry(project):
    return gossan.Registry(project / "store")


@pytest.fixture
def new(project):
    return pd.read_csv(project / "holes1/assay.csv", dtype={"K_pct": str})


def test_a_fit_is_a_run_that_records_what_made_it(project, registry):
    version, client = registry.resolve("m/1"), MlflowClient(registry.tracking_uri)
    run = client.get_run(version.run_id).data
    digest = hashlib.sha256((project / "holes0/assay.csv").read_bytes()).hexdigest()
    assert (run.params["classes"], run.params["seed"]) == ("8", "0")
    assert run.params["library.numpy"] == np.__version__
    assert f"{digest} assay.csv" in run.params.values()
    assert len(client.get_metric_history(version.run_id, "fold_accuracy")) == 5
    bundle = registry.show(version)
    assert bundle.files["figures/profiles.png"].startswith(b"\x89PNG")
    held_out = bundle.evidence.held_out
    right = held_out.loc[held_out["prediction"] == held_out["truth"], "weight"].sum()
    assert right / held_out["weight"].sum() == pytest.approx(run.metrics["agreement"])


def test_results_name_the_version_that_made_them(project):
    assert json.loads((project / "fit2/summary.json").read_bytes())["model"] == "m/2"
    for name in ("report.html", "scene.html", "scene.gltf", "pseudologs.gpkg"):
        assert re.search(rb"(Model|as) m/2", (project / "fit2" / name).read_bytes()), name
    assert pyvista.read(project / "fit2/scene.vtm")[0].field_data["made_by"][0] == "Model m/2"


def test_predicting_the_fitted_holes_repeats_the_fit(project, tmp_path):
    result = gossan.predict("m/1", project / "holes0", store=project / "store", out=tmp_path / "p")
    for name in ("pseudologs.csv", "boundaries.csv", "classes.csv"):
        assert (result.folder / name).read_bytes() == (project / "fit1" / name).read_bytes()
    assert "scene.html" in result.summary["files"]
    table = pd.read_csv(result.folder / "predictions.csv")
    assert list(table)[:5] == ["hole", "from", "to", "prediction", "confidence"]
    assert_allclose(table.filter(like="p_").sum(axis=1), 1)
    assert (table.filter(like="p_").idxmax(axis=1) == "p_" + table["prediction"]).all()
    assert not table["out_of_range"].any()


def test_every_input_row_gets_a_row_and_strangers_are_flagged(registry, new):
    new.loc[3, "to"] = 0
    new.loc[40, "Zr_ppm"] = "900"
    predictions = registry.predict("m/1", new)
    assert len(predictions) == len(new)
    assert predictions["prediction"].isna().to_numpy().nonzero()[0].tolist() == [3]
    assert predictions.loc[40, ["out_of_range", "out_of_range_in"]].tolist() == [True, "Zr_ppm"]
    assert predictions["out_of_range"].mean() < 0.1


def test_units_oxides_and_feet_are_converted(registry, new):
    other = new.drop(columns=["Mg_pct", "from", "to"]).assign(
        MgO_ppm=new["Mg_pct"] * 1e4 * 1.658260,
        from_ft=new["from"] / 0.3048,
        to_ft=new["to"] / 0.3048,
    )
    model, metres, feet = (
        registry.load("m/1"),
        *(gossan.read_holes(t).desurvey() for t in (new, other)),
    )
    in_metres, in_feet = (
        model.apply(t).boundaries.query("strength > 0.05") for t in (metres, feet)
    )
    assert_allclose(in_feet["strength"], in_metres["strength"], rtol=1e-3)
    assert_allclose(in_feet["depth"] * 0.3048, in_metres["depth"], atol=1e-5)


def test_what_cannot_be_matched_is_named_and_an_alias_settles_it(project, registry, new, tmp_path):
    with pytest.raises(gossan.InputError, match=r"Mg seems to be in another unit.*Mg_ppm"):
        registry.predict("m/1", new.drop(columns="Mg_pct").assign(Mg=new["Mg_pct"] * 1e4))
    odd = new.drop(columns="Mg_pct").assign(**{"Magnesio (ppm)": new["Mg_pct"] * 1e4})
    odd.to_csv(tmp_path / "odd.csv", index=False)
    options = {"store": project / "store", "out": tmp_path / "p"}
    with pytest.raises(gossan.InputError, match="needs Mg_pct"):
        gossan.predict("m/1", tmp_path / "odd.csv", **options)
    result = gossan.predict("m/1", tmp_path / "odd.csv", alias="Mg=magnesio (ppm)", **options)
    written = pd.read_csv(result.folder / "predictions.csv")
    assert written["prediction"].tolist() == registry.predict("m/1", new)["prediction"].tolist()


def test_versions_on_the_same_holes_get_a_paired_verdict(project, registry, tmp_path, open_page):
    comparison = registry.compare("m/1", "m/2")
    (contest,) = comparison.contests
    scores = comparison.metrics.loc["agreement"]
    assert contest.difference.value == pytest.approx(scores["m/2"] - scores["m/1"])
    assert (contest.better, contest.difference.groups) == ("m/1", 12)
    assert comparison.differences.to_dict("index") == {"classes": {"m/1": "8", "m/2": "2"}}
    apart = (contest.disagreements["to"] - contest.disagreements["from"]).sum()
    assert apart / contest.crossed.to_numpy().sum() == pytest.approx(
        1 - contest.agreement["matched"]
    )

    result = gossan.compare_models("m/1,m/2", store=project / "store", out=tmp_path / "c")
    page = open_page(result.page)
    assert "m/1 is better." in page.inner_text(".notes")
    assert "Harzburgite" in page.inner_text("main")


def test_a_refit_with_the_same_settings_is_no_better(project, tmp_path):
    store = shutil.copytree(project / "store", tmp_path / "store")
    again = gossan.run(project / "fit1/settings.toml", store=store, out=tmp_path / "again")
    assert (again.summary["model"], again.summary["inputs_changed"]) == ("m/4", [])
    (contest,) = gossan.Registry(store).compare("m/1", "m/4").contests
    assert (contest.better, contest.agreement["matched"]) == (None, 1)
    assert contest.disagreements.empty


def test_versions_on_other_holes_are_compared_only_on_holes_that_neither_saw(project, registry):
    (contest,) = registry.compare("m/2", "m/3").contests
    assert contest.difference is None
    assert "not comparable" in contest.verdict[0]
    with pytest.raises(gossan.InputError, match="none is left"):
        registry.compare("m/2", "m/3", on=project / "holes1")
    fresh, seen = gossan.layered_intrusion(8, 2).tables, gossan.layered_intrusion(12, 1).tables
    mixed = {name: pd.concat([fresh[name], seen[name]]) for name in fresh}
    comparison = registry.compare("m/2", "m/3", on=mixed)
    assert len(comparison.left_out) == 12
    assert (comparison.contests[0].better, comparison.contests[0].difference.groups) == ("m/3", 8)
    assert_frame_equal(comparison.metrics, registry.compare("m/2", "m/3", on=fresh).metrics)


def test_a_repeat_says_which_input_has_changed(project, tmp_path, capsys):
    holes = shutil.copytree(project / "holes0", tmp_path / "holes")
    first = gossan.composite(holes, length=5, mode="equal", out=tmp_path / "first")
    with (holes / "lithology.csv").open("a") as file:
        file.write("GD012,900,901,Gneiss\n")
    assert main(["run", str(first.folder / "settings.toml"), "--out", str(tmp_path / "again")]) == 0
    assert capsys.readouterr().out.startswith("The input lithology.csv has changed")
    assert (tmp_path / "again/composites.csv").read_bytes() == (
        first.folder / "composites.csv"
    ).read_bytes()


def test_the_model_commands(project, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GOSSAN_STORE", str(shutil.copytree(project / "store", tmp_path / "store")))
    monkeypatch.chdir(tmp_path)
    for line, printed in {
        "models promote m/1": "m/1 is now the champion",
        "models promote m/2": "in place of m/1",
        "models promote m --undo": "m/1 is the champion again",
        "models list": "m/3",
        "models show m": "m/1 (the champion)",
        "models compare m m/2": "m/1 is better",
        "models export m/2 --with-data": "m-2.gossan, with the names of its fitted holes",
        "models export m/2 --without-data": "m-2-no-data.gossan, without its data",
        "models import m-2.gossan --store other --name n": "n/1",
    }.items():
        assert main(line.split()) == 0
        assert printed in capsys.readouterr().out
    assert main(["models", "show", "m/7"]) == 1
    assert capsys.readouterr().err == "gossan: m has no version 7; its newest is 3.\n"


def test_jobs_without_models_never_import_mlflow(project, tmp_path):
    script = (
        "import sys, gossan; holes, out = sys.argv[1:]; gossan.composite(holes, length=5, out=out);"
        "gossan.DataMosaic().fit(gossan.read_holes(holes).desurvey());"
        "print('mlflow' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script, project / "holes0", tmp_path / "o"]
    )
    assert printed.strip() == b"False"


def test_an_oxide_is_converted_under_an_alias_or_in_a_second_file(registry, new):
    expected = registry.predict("m/1", new)["prediction"].tolist()
    oxide = new.drop(columns="Mg_pct").assign(MgO_pct=new["Mg_pct"] * 1.658260)
    assert registry.predict("m/1", oxide, {"Mg": "MgO_pct"})["prediction"].tolist() == expected
    early = new["hole"] < "GD1-007"
    split = {"early": new[early], "late": oxide[~early]}
    assert registry.predict("m/1", split)["prediction"].tolist() == expected
    assert registry.predict("m/1", split)["not_assayed"].isna().all()
    assert set(registry.predict("m/1", new.assign(K_pct=None))["not_assayed"]) == {"K_pct"}


def test_new_holes_are_scored_by_what_the_classes_meant_in_the_fit(registry):
    tables = gossan.layered_intrusion(6, 2).tables
    swap = {"Gabbronorite": "Dunite", "Dunite": "Gabbronorite"}
    swapped = tables | {"lithology": tables["lithology"].replace(swap)}
    true, false = (registry.compare("m/1", "m/2", on=t).metrics["m/1"] for t in (tables, swapped))
    assert true["agreement"] > 0.9 > 0.6 > false["agreement"]


def test_the_way_that_a_fit_read_its_files_carries_over(new, tmp_path):
    new.loc[5, "Mg_pct"] = 77
    new.rename(columns={"hole": "Pozo_X1"}).to_csv(tmp_path / "a.csv", index=False)
    options = {"column": "hole=Pozo_X1", "missing": "77", "store": tmp_path / "s"}
    fit = gossan.pseudolog(tmp_path / "a.csv", out=tmp_path / "fit", **options)
    assert fit.summary["rows"]["dropped"] == 0
    predictions = gossan.Registry(tmp_path / "s").predict("a-mosaic", tmp_path / "a.csv")
    assert not predictions["out_of_range"].any()


def test_a_copied_project_repeats_on_its_own_data_and_store(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    (copy / "holes0/lithology.csv").unlink()
    again = gossan.run(copy / "fit2", out=tmp_path / "again")
    assert again.summary["inputs_changed"] == ["lithology.csv"]
    assert [len(gossan.Registry(home / "store").list()) for home in (project, copy)] == [3, 4]
