import json
import shutil
import subprocess
import tomllib

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from numpy.testing import assert_allclose

import gossan
from gossan.layers import layers_in
from gossan.models.mosaic.pseudologs import PseudoLogs
from tests.conftest import absent
from tests.making import beds, samples

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def deposit(tmp_path_factory):
    out = tmp_path_factory.mktemp("pseudolog") / "deposit"
    return gossan.synth_deposit(hole_count=12, out=out).folder


@pytest.fixture(scope="module")
def result(deposit):
    options = {"crs": "EPSG:32750", "scale_space": "GD001"}
    return gossan.pseudolog(deposit, **options, out=deposit.with_name("pseudolog")).folder


def test_the_folder_has_its_promised_files(result):
    for name in ("report.html", "findings.csv", "scene.html", "scene.vtm", "scene.gltf"):
        assert (result / name).stat().st_size
    assert list(pd.read_csv(result / "boundaries.csv"))[:3] == ["hole", "depth", "strength"]
    logs = pd.read_csv(result / "pseudologs.csv")
    assert ",".join(logs) == "hole,from,to,scale,rock_1,share_1,rock_2,share_2,rock_3,share_3"
    assert list(logs["scale"].unique()) == [0, 0.05, 0.1, 0.25]
    metrics = json.loads((result / "summary.json").read_text(encoding="utf-8"))["metrics"]
    assert metrics["agreement"] > 0.95 > 0.4 > metrics["commonest_rock"]


def test_the_manifest_lists_the_logs_with_their_colours_and_model(result):
    summary = json.loads((result / "summary.json").read_text(encoding="utf-8"))
    (layer,) = layers_in(summary)
    classes = pd.read_csv(result / "classes.csv")
    assert (layer.kind, layer.files[0]) == ("intervals", "pseudologs.csv")
    assert "pseudologs.gpkg" in layer.files
    assert layer.legend == dict(zip(classes["rock"], classes["colour"], strict=True))
    assert layer.sources == [summary["model"]]


def test_the_recorded_settings_repeat_the_job(result, tmp_path):
    settings = tomllib.loads((result / "settings.toml").read_text(encoding="utf-8"))
    assert (settings["job"], settings["classes"]) == ("pseudolog", 8)
    again = gossan.run(result, store=tmp_path / "store", out=tmp_path / "out")
    assert (again.folder / "pseudologs.csv").read_bytes() == (
        result / "pseudologs.csv"
    ).read_bytes()


def test_the_modelling_tables_are_a_clean_database_on_the_same_traces(result, deposit):
    tables = {
        name: pd.read_csv(result / f"leapfrog/{name}.csv")
        for name in ("collar", "survey", "pseudolog_0.1")
    }
    exported = gossan.read_holes(tables)
    assert exported.findings.count("error") == 0
    samples = exported.desurvey()
    middles = np.asarray((samples["from"] + samples["to"]) / 2)
    original = gossan.read_holes(deposit).traces().locate(samples["hole"], middles)
    assert_allclose(samples[["x", "y", "z"]], original, atol=1e-5, rtol=0)


def test_samples_with_their_own_positions_export_a_survey_through_them(deposit, tmp_path):
    file = gossan.desurvey(deposit, out=tmp_path / "desurvey").folder / "samples.csv"
    result, samples = gossan.pseudolog(file, out=tmp_path / "out"), pd.read_csv(file)
    traces = gossan.read_holes(result.folder / "leapfrog").traces()
    placed = traces.locate(samples["hole"], np.asarray((samples["from"] + samples["to"]) / 2))
    assert_allclose(placed, samples[["x", "y", "z"]], atol=0.05, rtol=0)


def test_the_geopackage_has_lines_of_the_right_length_in_the_stated_crs(result):
    layer = gpd.read_file(result / "pseudologs.gpkg", layer="intervals_0.1")
    assert layer.crs.to_epsg() == 32750
    points = (shapely.get_coordinates(line, include_z=True) for line in layer.geometry)
    lengths = [np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in points]
    assert_allclose(lengths, layer["to"] - layer["from"], atol=0.01)


def test_gdal_reads_the_geopackage_without_complaint(result):
    if not shutil.which("ogrinfo"):
        absent("GDAL's ogrinfo is not on PATH")
    info = subprocess.run(["ogrinfo", result / "pseudologs.gpkg"], capture_output=True, text=True)
    assert info.stderr == ""
    assert "collars (3D Point)" in info.stdout
    assert "traces (3D Line String)" in info.stdout


def test_the_strip_log_shows_the_chosen_holes_pseudolog(result, open_page):
    page = open_page(result / "report.html")
    page.select_option(".hole", "GD007")
    canvas = page.locator(".strips canvas")
    box = canvas.bounding_box()
    logs = pd.read_csv(result / "pseudologs.csv").query("hole == 'GD007' and scale == 0.25")
    header, margin = 84, 8
    for row in logs.query("to - `from` > 10").itertuples(index=False):
        share = (row[1] + row[2]) / 2 / logs["to"].max()
        canvas.hover(
            position={
                "x": box["width"] - 100,
                "y": header + share * (box["height"] - header - margin),
            }
        )
        assert page.inner_text(".tip").startswith(f"{row[1]:g}–{row[2]:g}\n{row.rock_1}")


def test_every_figure_draws(result, open_page):
    page = open_page(result / "report.html")
    figures = page.locator(".figure").all()
    assert len(figures) == 4
    for figure in figures:
        figure.scroll_into_view_if_needed()
        figure.locator(".main-svg .trace, .main-svg .hm").first.wait_for(state="attached")


def test_users_text_stays_text_and_holes_without_coordinates_are_logged(tmp_path, open_page):
    table = pd.concat(
        [beds(("A", 20), ("B", 20), hole=hole, noise=0.05) for hole in (HOSTILE, "=1+1")]
    )
    table["rock"] = np.where(table["from"] < 20, HOSTILE, "<b>B</b>")
    table.drop(index=5).to_csv(tmp_path / "assay.csv", index=False)
    result = gossan.pseudolog(tmp_path / "assay.csv", out=tmp_path / "out")
    assert not (result.folder / "scene.html").exists()
    assert all((result.folder / file).exists() for file in layers_in(result.summary)[0].files)
    assert (result.findings["check"] == "bridged").sum() == 2
    assert "\n=" not in (result.folder / "pseudologs.csv").read_text(encoding="utf-8")
    page = open_page(result.page)
    page.locator(".figure").last.scroll_into_view_if_needed()
    page.locator(".figure").last.get_by_text("<b>B</b>").wait_for()
    assert HOSTILE in page.locator(".hole option").all_inner_texts()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("name", "kind", "used", "left"),
    [
        ("iron_skarn", "rock class", "Y", "MET"),
        ("porphyry", "rock class", "Y_ppm", "Mo_ppm"),
        ("phosphate", "rock class", "P2O5", "P2O5AP"),
        ("copper_creek", "grade domain", "Mo_pct", "Au_ppm"),
    ],
)
def test_real_deposits_need_no_options(real_data, tmp_path, name, kind, used, left):
    summary = gossan.pseudolog(real_data / "holes" / name, out=tmp_path / "out").summary
    assert summary["class_kind"] == kind
    assert used in summary["variables"]
    assert left in summary["left_out"]
    assert "scene.html" in summary["files"]


def test_results_below_detection_are_shown_as_limits_and_never_imputed(tmp_path, open_page):
    copper = np.random.default_rng(0).lognormal(0, 1, (6, 40)).round(2)
    holes = [
        samples(f"H{number}", Cu_pct=row, Mo_ppm=(100 * row**0.5).round() if number else "<2")
        .assign(x=50.0 * number, y=0.0, z=lambda table: -table["from"] - 0.5)
        for number, row in enumerate(copper)
    ]  # fmt: skip
    pd.concat(holes).to_csv(tmp_path / "assay.csv", index=False)
    result = gossan.pseudolog(tmp_path / "assay.csv", out=tmp_path / "out")
    page = open_page(result.page)
    page.select_option(".hole", "H0")
    canvas, seen = page.locator(".strips canvas"), set()
    for x in range(70, 700, 40):
        for y in (150, 300):
            canvas.hover(position={"x": x, "y": y})
            seen.update(page.inner_text(".tip").splitlines())
    assert {line for line in seen if line.startswith("Mo_ppm")} == {"Mo_ppm: <2, below detection"}
    assert any(line.startswith("Cu_pct: ") for line in seen)
    assert '"censored"' in (result.folder / "scene.html").read_text(encoding="utf-8")


def test_each_variable_shows_its_own_boundaries():
    table = samples(Cu_pct=np.repeat([0.1, 1.0], [10, 30]), Zn_pct=np.repeat([0.1, 1.0], [25, 15]))
    logs = PseudoLogs.applying(gossan.DataMosaic().fit(table), gossan.read_holes(table))
    assert np.argwhere(logs.boundaries_by_signal).tolist() == [[10, 0], [25, 1]]


def test_the_log_by_sample_is_noisier_than_the_mosaic():
    table = beds(("A", 100), ("C", 100), noise=0.6)
    logs = PseudoLogs.applying(gossan.DataMosaic(classes=2).fit(table), gossan.read_holes(table))
    by_sample = logs.classes_by_sample
    assert (by_sample["to"] - by_sample["from"]).sum() == 200
    assert len(by_sample) > 2 == len(logs.mosaic.pseudologs(0.5))


def test_numbers_in_the_logs_own_table_do_not_give_its_contacts_away(tmp_path):
    names, rng = [f"H{number}" for number in range(6)], np.random.default_rng(0)
    assays = [beds(("A", 60), hole=hole, noise=0.2, seed=n) for n, hole in enumerate(names)]
    pd.concat(assays).to_csv(tmp_path / "assay.csv", index=False)
    edges = [[0, *np.sort(rng.choice(59, 5, False)) + 0.4, 60] for _ in names]
    logs = [
        pd.DataFrame({"hole": hole, "from": at[:-1], "to": at[1:], "lith": [10.0, 20.0] * 3})
        for hole, at in zip(names, edges, strict=True)
    ]
    pd.concat(logs).assign(Mn_pct=rng.random(36)).to_csv(tmp_path / "litho.csv", index=False)
    options = {"target": "lith", "merge": {"10": "Upper"}, "out": tmp_path.with_name("cut")}
    summary = gossan.pseudolog(tmp_path, **options).summary
    assert "Upper" in summary["classes"]
    assert summary["metrics"]["samples"] == 360
    assert summary["metrics"]["contact_hit_rate"] < 0.3
