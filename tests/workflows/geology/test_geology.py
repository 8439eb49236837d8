"""The whole job, and its model in use."""

import tomllib
import warnings

import numpy as np
import pandas as pd
import pytest
import tomli_w
import trimesh

import gossan
from gossan.service.cli.main import main
from tests.drilled import LENS_VOLUME, ORIGIN, lens, places, tables
from tests.io.meshes.test_omf import omf


def saved(made, folder):
    folder.mkdir()
    for name, table in made.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("geology")


@pytest.fixture(scope="module")
def result(home):
    holes = saved(tables(lens), home / "holes")
    return gossan.geology(holes, folds=3, name="lens", store=home / "store", out=home / "fit")


def predict(home, data, folder):
    made = gossan.predict("lens/1", data, store=home / "store", out=folder / "out")
    return made, pd.read_csv(made.folder / "predictions.csv")


def test_the_files_hold_the_true_lens(result):
    solid = trimesh.load(result.folder / "solids" / "Ore.obj")
    volumes = pd.read_csv(result.folder / "volumes.csv", index_col="unit")["volume"]
    assert solid.is_volume and solid.volume == pytest.approx(LENS_VOLUME, rel=0.1)
    assert volumes["Ore"] == pytest.approx(solid.volume, rel=1e-4)
    assert solid.centroid == pytest.approx(ORIGIN + np.array([0, 0, -55]), abs=5)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        project = omf.OMFReader(str(result.folder / "geology.omf")).get_project()
    assert {"Ore", "Host"} < {element.name for element in project.elements}
    for layer in result.summary["layers"]:
        assert layer["sources"] == ["lens/1"]
        assert all((result.folder / file).is_file() for file in layer["files"])
    assert "This model wins." in " ".join(result.summary["notes"])


def test_its_pages_open(result, open_page):
    report = open_page(result.page)
    assert report.get_by_role("cell", name="Plain signed distance").is_visible()
    scene = open_page(result.folder / "scene.html")
    scene.get_by_text("Ore", exact=True).first.wait_for()
    scene.close()


def test_new_holes_are_scored_and_old_ones_are_not(result, home, tmp_path):
    old, new = tables(lens), tables(lens, count=4, seed=1)
    both = {name: pd.concat([old[name], new[name]]) for name in old}
    made, rows = predict(home, saved(both, tmp_path / "both"), tmp_path)
    assert list(rows["hole"]) == list(both["log"]["hole"])
    assert 0.85 < made.summary["metrics"]["mean_overlap"] < 0.99
    assert "On the 16 logged holes" in " ".join(made.summary["notes"])


def test_a_planned_hole_gets_the_depths_of_its_contacts(result, home, tmp_path):
    planned = tables(lens, count=1, dip=-70, seed=2)
    made, rows = predict(home, saved({"collar": planned["collar"]}, tmp_path / "plan"), tmp_path)
    assert len(rows) == 120 and rows["within_model"].all()
    foreseen = pd.read_csv(made.folder / "leapfrog" / "rocks.csv")
    assert list(foreseen["rock"]) == ["Host", "Ore", "Host"]
    assert list(foreseen["to"]) == pytest.approx(list(planned["log"]["to"]), abs=1)


def test_bare_points_get_a_unit_even_far_away(result, home, tmp_path):
    points = np.vstack([places(count=500), ORIGIN + np.array([3000, 0, -50])])
    pd.DataFrame(points, columns=["East", "North", "RL"]).to_csv(tmp_path / "p.csv", index=False)
    _, rows = predict(home, tmp_path / "p.csv", tmp_path)
    model = gossan.Registry(home / "store").load("lens/1")
    assert list(rows["prediction"]) == list(model.predict(points))
    assert (rows["prediction"] == lens(*(points - ORIGIN).T)).mean() > 0.98
    assert rows["confidence"].iloc[-1] < 0.05 and not rows["within_model"].iloc[-1]


def test_an_edited_settings_file_overrules_it_and_versions_compare(result, home, tmp_path):
    settings = tomllib.loads((result.folder / "settings.toml").read_text())
    settings["units"] = {"Ore": {"type": "massive", "dip": 80, "dip_direction": 10, "ratio": 3}}
    settings["faults"] = [{"points": [[512_100, 7_004_000, 0]], "dip": 90, "dip_direction": 90}]
    (tmp_path / "settings.toml").write_text(tomli_w.dumps(settings))
    again = gossan.run(tmp_path / "settings.toml", out=tmp_path / "again")
    shapes = pd.read_csv(again.folder / "shapes.csv")
    assert set(shapes["fault_block"]) == {1, 2}
    assert set(shapes.loc[shapes["unit"] == "Ore", "dip"]) == {80}
    registry = gossan.Registry(home / "store")
    assert registry.compare("lens/2", "lens/1").contests[0].better == "lens/1"
    stored = registry.load("lens/2").solids()["Ore"]
    assert stored.volume == pytest.approx(again.summary["volumes"]["Ore"])
    with pytest.raises(gossan.SettingsError, match="cannot be exported"):
        registry.export("lens/1", tmp_path, with_data=False)


def test_a_setting_added_under_the_checksums_is_not_ignored(result, tmp_path):
    text = (result.folder / "settings.toml").read_text() + 'order = ["Ore"]\n'
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(gossan.SettingsError, match="order stands under"):
        gossan.run(tmp_path / "settings.toml", out=tmp_path / "out")


def test_a_lookup_maps_codes_and_odd_names_make_safe_files(tmp_path):
    made = tables(lens, count=3)
    made["log"]["rock"] = made["log"]["rock"].replace({"Ore": "01", "Host": "2"})
    holes, lookup = saved(made, tmp_path / "holes"), tmp_path / "codes.txt"
    lookup.write_text("code;unit\n01;../Жила\n2;con\n9;unused\n", encoding="utf-8")
    made = gossan.geology(holes, target="rock", lookup=lookup, folds=2, out=tmp_path / "out")
    assert sorted(made.summary["volumes"]) == ["../Жила", "con"]
    assert {file.name for file in (made.folder / "solids").iterdir()} == {"Жила.obj", "con_.obj"}


def test_pseudologs_keep_their_colours_and_their_source(manual_project, tmp_path):
    store = {"store": tmp_path / "store"}
    logs = gossan.pseudolog(manual_project / "drilling", classes=3, out=tmp_path / "logs", **store)
    made = gossan.geology(logs.folder, scale=0.3, folds=2, out=tmp_path / "solids", **store)
    legend = made.summary["layers"][0]["legend"]
    assert len(legend) > 1 and legend.items() <= logs.summary["layers"][0]["legend"].items()
    record = gossan.Registry(**store).show(made.summary["model"]).record
    assert record.settings["made_from"] == [logs.summary["model"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target colour", "colour"),
        ("--scale 0.1", "--scale is for the result folder"),
        ("--resolution 0.01", "GB of memory"),
        ("--units Reef=vein", "no unit Reef"),
    ],
)
def test_a_bad_option_is_named_and_leaves_nothing(result, home, options, message, tmp_path, capsys):
    assert main(["geology", str(home / "holes"), "--out", str(tmp_path / "o"), *options.split()])
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
