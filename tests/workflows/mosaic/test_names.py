"""Names and colours that last: through relabelling, every file, and refits."""

import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyogrio
import pytest

import gossan
from gossan.service.cli.main import main
from tests import making
from tests.making import beds

ROCKS = making.ROCKS | {"D": [9.0, 0.3, 4.0, 1.5, 0.6]}

ODD_NAME = 'Ultramafic <"A" & B>'


def classes_of(result):
    return pd.read_csv(result.folder / "classes.csv", index_col="rock")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("names")
    gossan.synth_deposit(hole_count=8, out=home / "holes")
    gossan.synth_deposit(hole_count=12, seed=1, out=home / "more")
    return home


@pytest.fixture(scope="module")
def first(home):
    return gossan.pseudolog(home / "holes", name="m", store=home / "store", out=home / "first")


@pytest.fixture(scope="module")
def names(first):
    """Two classes are merged, and one is renamed."""
    of_rock = classes_of(first).reset_index().groupby("mostly_logged_as")["rock"].first()
    return {
        of_rock["Dunite"]: ODD_NAME,
        of_rock["Harzburgite"]: ODD_NAME,
        of_rock["Gabbronorite"]: "Gabbro",
    }


@pytest.fixture(scope="module")
def relabelled(home, names):
    renames = [part for pair in names.items() for part in ("--rename", "=".join(pair))]
    options = [*renames, "--colour", "gabbro=#ABCDEF", "--store", str(home / "store")]
    assert main(["models", "relabel", "m", *options]) == 0
    return gossan.predict("m", home / "more", store=home / "store", out=home / "relabelled")


def test_a_class_has_its_logged_rock_and_that_rocks_colour(first):
    classes = classes_of(first)
    spec = json.loads((first.folder / "strips.json").read_text(encoding="utf-8"))
    logged = spec["legends"][1]
    colour_of = dict(zip(logged["names"], logged["colours"], strict=True))
    leading = classes.drop_duplicates("mostly_logged_as")
    assert leading["colour"].tolist() == leading["mostly_logged_as"].map(colour_of).tolist()
    assert classes["colour"].is_unique
    assert classes["logged_share"].median() > 0.9


def test_relabelling_changes_names_and_nothing_else(home, names, relabelled):
    registry = gossan.Registry(home / "store")
    old, new = (registry.predict(model, home / "more") for model in ("m/1", "m/2"))
    assert old["prediction"].replace(names).equals(new["prediction"])
    merged = [f"p_{name}" for name in names if names[name] == ODD_NAME]
    np.testing.assert_allclose(
        old[merged].sum(axis=1, skipna=False), new[f"p_{ODD_NAME}"], atol=1e-8
    )
    before, after = (registry.show(model).record for model in ("m/1", "m/2"))
    assert after.settings["relabelled_from"] == "m/1"
    assert after.metrics["agreement"] < before.metrics["agreement"] - 0.05


def test_every_file_has_the_new_names_and_colours(relabelled, names):
    folder = relabelled.folder
    assert classes_of(relabelled).at["Gabbro", "colour"] == "#abcdef"
    for file in ("report.html", "scene.html", "pseudologs.csv", "leapfrog/pseudolog_0.1.csv"):
        text = (folder / file).read_text(encoding="utf-8")
        assert "Gabbro" in text
        assert not [name for name in names if name in text]
    entries = ElementTree.parse(folder / "leapfrog/colours.lfc").getroot()
    colours = {entry.findtext("Code"): entry.findtext("Colour") for entry in entries}
    assert [round(255 * float(band)) for band in colours["Gabbro"].split()] == [171, 205, 239]
    styles = pyogrio.read_dataframe(folder / "pseudologs.gpkg", layer="layer_styles")
    style = ElementTree.fromstring(styles["styleQML"][0])
    symbol = {one.get("value"): one.get("symbol") for one in style.iter("category")}
    assert symbol.keys() == colours.keys() > {ODD_NAME}
    line = style.find(f".//symbol[@name='{symbol['Gabbro']}']//Option[@name='line_color']")
    assert line.get("value") == "171,205,239,255"


def test_a_geological_model_takes_them_too(home, relabelled):
    result = gossan.geology(relabelled.folder, store=home / "store", out=home / "geology")
    legends = [layer["legend"] for layer in result.summary["layers"] if layer["kind"] == "solids"]
    assert legends[0]["Gabbro"] == "#abcdef"
    assert ODD_NAME in legends[0]


def test_a_refit_keeps_the_names_of_classes_that_persist(home, relabelled):
    options = {"name": "m", "store": home / "store", "out": home / "refit", "classes": 10}
    classes = classes_of(gossan.pseudolog(home / "more", alr="Al", **options))
    assert classes.at["Gabbro", "colour"] == "#abcdef"
    assert classes.at["Gabbro", "mostly_logged_as"] == "Gabbronorite"
    assert classes.at[ODD_NAME, "mostly_logged_as"] in ("Dunite", "Harzburgite")
    assert classes["colour"].is_unique
    assert (
        "Gabbro"
        not in classes_of(gossan.pseudolog(home / "more", names_from="none", **options)).index
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"names": {"Schist": "x"}}, "no class 'Schist'. The classes are '"),
        ({"colours": {"Gabbro": "reddish"}}, "not a colour"),
        ({"names": {"Gabbro": " "}}, "printable characters"),
        ({"names": {"Gabbro": "No core"}}, "cannot name a class"),
        ({}, "nothing to change"),
    ],
)
def test_a_bad_relabelling_makes_no_version(home, relabelled, changes, message):
    registry = gossan.Registry(home / "store")
    count = len(registry.versions("m"))
    with pytest.raises(gossan.SettingsError, match=message):
        registry.relabel("m/2", **changes)
    assert len(registry.versions("m")) == count


def test_a_name_holds_one_kind_of_model(home, first, tmp_path):
    with pytest.raises(gossan.SettingsError, match="m is a mosaic model"):
        gossan.geology(home / "holes", name="m", store=home / "store", out=tmp_path / "out")


def test_the_list_of_models_fits_a_terminal(home, relabelled, capsys):
    assert main(["models", "list", "--store", str(home / "store")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "agreement" in "".join(lines)
    assert max(map(len, lines)) <= 80


def test_a_guided_mosaic_is_scored_on_unseen_holes_under_its_new_names(home):
    options = {"store": home / "store", "out": home / "guided"}
    fit = gossan.pseudolog(home / "holes", target="lithology", name="g", **options).summary
    assert fit["metrics"]["contact_hit_rate"] > 0.7 > 0.1 > fit["metrics"]["chance_hit_rate"]
    assert "Dunite" in fit["classes"]
    gossan.Registry(home / "store").relabel("g", {"Dunite": "UM", "Harzburgite": "UM"})
    assert "agreement" not in gossan.predict("g", home / "holes", **options).summary["metrics"]
    new = gossan.predict("g", home / "more", **options).summary
    assert "UM" in new["classes"]
    assert new["metrics"]["agreement"] > 0.9
    refit = gossan.pseudolog(home / "more", target="lithology", name="g", **options).summary
    assert "UM" in refit["classes"]
    assert not {"Dunite", "Harzburgite"} & set(refit["classes"])


def small_project(folder, *rocks_by_hole):
    """Each hole has 20 m of each of its rocks, which are logged by their letters."""
    folder.mkdir(exist_ok=True)
    tables = [
        beds(*((ROCKS[rock], 20) for rock in rocks), hole=f"H{n}", noise=0.05, seed=n)
        .assign(lith=np.repeat(list(rocks), 20))
        for n, rocks in enumerate(rocks_by_hole)
    ]  # fmt: skip
    pd.concat(tables).to_csv(folder / "assay.csv", index=False)
    return folder


def named_by_log(folder, store):
    """A first fit of the rocks A, B and C, whose classes are then named Rock A and so on."""
    options = {"name": "m", "store": store, "out": folder.with_name("out")}
    first = gossan.pseudolog(small_project(folder, "ABC", "CBA", "BAC"), **options)
    names = "Rock " + classes_of(first)["mostly_logged_as"]
    gossan.Registry(store).relabel("m", names.to_dict())
    return options


def test_a_new_rock_never_takes_an_old_name(tmp_path):
    options = named_by_log(tmp_path / "holes", tmp_path / "store")
    more = small_project(tmp_path / "holes", "ABC", "CBA", "BAC", *["DDD"] * 4)
    logged_as = classes_of(gossan.pseudolog(more, **options))["mostly_logged_as"]
    assert logged_as.filter(like="Rock").to_dict() == {f"Rock {code}": code for code in "ABC"}


def test_a_trial_fit_loses_no_names_and_a_repeat_keeps_its_own(tmp_path):
    options = named_by_log(tmp_path / "holes", tmp_path / "store")
    gossan.pseudolog(tmp_path / "holes", classes=1, **options)
    again = gossan.pseudolog(tmp_path / "holes", **options)
    assert sorted(again.summary["classes"]) == ["Rock A", "Rock B", "Rock C"]
    gossan.Registry(tmp_path / "store").relabel("m", {"Rock A": "Rock B"})
    assert (
        gossan.run(again.folder, out=tmp_path / "r").summary["classes"] == again.summary["classes"]
    )


def test_logs_in_old_codes_and_new_names_teach_one_rock(tmp_path):
    options = {"target": "lith", "name": "g", "store": tmp_path / "store", "out": tmp_path / "out"}
    holes = small_project(tmp_path / "holes", *["ABC", "CBA"] * 3)
    gossan.pseudolog(holes, **options)
    registry = gossan.Registry(tmp_path / "store")
    registry.relabel(registry.relabel("g", {"A": "Mafic"}), {"Mafic": "Basalt"})
    table = pd.read_csv(holes / "assay.csv")
    table.loc[(table["lith"] == "A") & (table["hole"] == "H0"), "lith"] = "Mafic"
    table.loc[(table["lith"] == "A") & (table["hole"] == "H1"), "lith"] = "Basalt"
    table.to_csv(holes / "assay.csv", index=False)
    assert sorted(gossan.pseudolog(holes, **options).summary["classes"]) == ["B", "Basalt", "C"]
