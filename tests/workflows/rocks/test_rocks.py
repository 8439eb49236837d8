import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import InputError, SettingsError
from gossan.layers import layers_in
from gossan.models.labels import as_classes
from gossan.service.cli.main import main
from tests.making import layered_holes

CLASSES = ["p_cover", "p_felsic", "p_mafic"]


def saved(table, folder, name="holes.csv"):
    table.to_csv(folder / name, index=False)
    return folder / name


def read(result, name):
    return pd.read_csv(result.folder / name)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The cover is logged and never assayed, and one stretch is logged wrongly."""
    home, table = tmp_path_factory.mktemp("rocks"), layered_holes()
    table.loc[table["from"] < 10, ["Si_pct", "Mg_pct", "Cr_ppm", "rock"]] = [*[np.nan] * 3, "cover"]
    table.loc[(table["hole"] == "H5") & table["from"].between(70, 78), "rock"] = "felsic"
    table.loc[(table["hole"] == "H6") & (table["from"] == 20), "rock"] = "No Core"
    holes, store = saved(table, home), home / "store"
    given = {"target": "ROCK", "name": "r", "folds": 3, "store": store}
    result = gossan.train_rocks(holes, **given, out=home / "out")
    return result, holes, store


def test_the_report_accounts_for_every_sample(trained):
    result = trained[0]
    held_out = read(result, "held_out.csv")
    assert len(held_out) == 16 * 35 - 1
    assert (held_out.groupby("hole")["fold"].nunique() == 1).all()
    assert_allclose(held_out[CLASSES].sum(axis=1), 1, atol=1e-5)
    assert "No Core 1" in repr(result)
    assert result.summary["metrics"]["accuracy"] > 0.97


def test_the_wrong_stretch_heads_the_list_for_relogging(trained):
    first = read(trained[0], "relogging.csv").iloc[0]
    assert list(first[:5]) == ["H5", 70, 80, "felsic", "mafic"]


def test_the_card_says_that_samples_are_carried(trained):
    assert "carries the samples" in repr(gossan.Registry(trained[2]).show("r"))


def test_the_report_and_scene_draw(trained, open_page):
    page = open_page(trained[0].page)
    page.get_by_text("Gini importance").scroll_into_view_if_needed()
    page.locator(".js-plotly-plot", has_text="Rock in nearby holes").first.wait_for()
    assert "felsic" in open_page(trained[0].folder / "scene.html").inner_text("body")


@pytest.mark.parametrize("move", [0, 50_000, None], ids=["infill", "far away", "no coordinates"])
def test_new_holes_are_named_wherever_they_are(trained, tmp_path, move):
    new = layered_holes(seed=1, prefix="N", shift=20 + (move or 0)).query("`from` >= 10")
    hidden = ["x", "y", "z"] if move is None else []
    given = new.drop(columns=["rock", *hidden]).sample(frac=1, random_state=0)
    given = given.assign(Mg_ppm=given["Mg_pct"] * 1e4).drop(columns="Mg_pct")
    result = gossan.predict("r", saved(given, tmp_path), store=trained[2], out=tmp_path / "out")
    predicted = read(result, "predictions.csv")["prediction"].to_numpy()
    assert (predicted == new["rock"][given.index]).mean() > 0.97
    assert ("no position near" in repr(result)) == (move != 0)


def test_a_missing_variable_is_named(trained, tmp_path):
    holes = saved(layered_holes().drop(columns="Cr_ppm"), tmp_path)
    with pytest.raises(InputError, match="needs Cr_ppm"):
        gossan.predict("r", holes, store=trained[2], out=tmp_path / "out")


def test_blocks_follow_the_layers_and_serve_as_domains(trained, tmp_path):
    _, holes, store = trained
    result = gossan.predict("r", holes, block="20,20,4", store=store, out=tmp_path / "rocks")
    blocks = read(result, "blocks.csv")
    truth = np.select([blocks["z"] > 290, blocks["z"] > 260], ["cover", "felsic"], "mafic")
    assert (blocks["rock"] == truth).mean() > 0.93
    assert (blocks["rock"][blocks["z"] > 292] == "cover").all()
    probabilities = blocks[CLASSES].clip(lower=1e-12)
    assert_allclose(
        blocks["entropy"],
        -(probabilities * np.log(probabilities)).sum(axis=1) / np.log(3),
        atol=2e-3,
    )
    in_blocks, down_holes = layers_in(result.summary)
    assert (in_blocks.kind, in_blocks.files[0]) == ("blocks", "blocks.csv")
    assert (down_holes.kind, down_holes.files[0]) == ("intervals", "predictions.csv")
    assert list(in_blocks.legend) == result.summary["classes"]
    assert in_blocks.legend == down_holes.legend == layers_in(trained[0].summary)[0].legend
    assert in_blocks.sources == down_holes.sources == ["r/1"]

    for domains in (result.folder, result.folder / "blocks.csv"):
        kriged = gossan.krige(holes, variables="Mg", domains=domains, out=tmp_path / "grades")
        means = read(kriged, "blocks.csv").groupby("domain")["Mg_pct"].mean()
        assert_allclose(means[["felsic", "mafic"]], [1, 8], rtol=0.25)
    with pytest.raises(InputError, match="not a rock block model"):
        gossan.krige(holes, variables="Mg", domains=kriged.folder, out=tmp_path / "other")


def test_no_rock_is_claimed_beside_core_that_nobody_looked_at(tmp_path):
    holes = saved(layered_holes().query("~(`from`.between(20, 58) and x < 500050)"), tmp_path)
    gossan.train_rocks(holes, target="rock", name="r", folds=2, out=tmp_path / "out")
    result = gossan.predict("r", holes, block="10,10,4", out=tmp_path / "out")
    blocks = read(result, "blocks.csv")
    assert blocks[blocks["z"].between(255, 265)]["x"].min() > 500_050


def test_pseudologs_come_out_in_the_users_codes(trained, tmp_path):
    new = saved(layered_holes(seed=2, prefix="N", shift=20).drop(columns="rock"), tmp_path)
    result = gossan.pseudolog(new, model="r", store=trained[2], out=tmp_path / "out")
    logs = read(result, "pseudologs.csv").query("scale == 0.25 and hole == 'N0'")
    assert logs[["from", "to", "rock_1"]].values.tolist() == [[0, 40, "felsic"], [40, 80, "mafic"]]
    assert list(gossan.Registry(trained[2]).list()["model"]) == ["r/1"]
    again = gossan.run(result.folder / "settings.toml", out=tmp_path / "again")
    assert read(again, "pseudologs.csv").equals(read(result, "pseudologs.csv"))


def test_the_papers_models_share_the_folds(tmp_path):
    holes = saved(layered_holes(6), tmp_path)
    main(
        [
            "train",
            "rocks",
            "--compare",
            str(holes),
            "--target=rock",
            "--folds=2",
            f"--out={tmp_path}/o",
        ]
    )
    table = pd.read_csv(tmp_path / "o" / "comparison.csv")
    assert list(table["model"]) == [f"M{n}" for n in range(1, 7) for _ in range(3)]
    assert list(table["samples"][::9]) == [240, layered_holes(6)["Cr_ppm"].count()]
    assert table["accuracy"].min() > 0.85
    assert list(table.dropna(subset="optimistic_accuracy")["learner"].unique()) == ["forest"]


def test_without_coordinates_it_trains_on_what_remains(tmp_path):
    table = layered_holes(6).drop(columns=[*"xyz"])
    table["rock"] = table["rock"].map({"felsic": 1, "mafic": 2})
    table["unit_no"], table["Mag"] = table["rock"] * 10, table["Mg_pct"] * table["rock"]
    holes = saved(table, tmp_path)
    given = {"target": "rock", "name": "r", "length": 4, "folds": 2}
    result = gossan.train_rocks(holes, **given, out=tmp_path / "out")
    assert "position and nearby holes' rock were left out" in repr(result)
    assert result.summary["classes"] == ["1", "2"]
    assert list(result.summary["left_out"]) == ["unit_no"]
    assert len(read(result, "held_out.csv")) == 120
    assert (gossan.Registry().predict("r", holes)["prediction"] == table["rock"].astype(str)).all()
    with pytest.raises(InputError, match="without coordinates"):
        gossan.predict("r", holes, block="5,5,5", out=tmp_path / "blocks")


def test_given_variograms_and_cuts_are_used(tmp_path):
    model = {"variable": "Mg", "nugget": 1.0, "structures": []}
    (tmp_path / "v.json").write_text(json.dumps({"variograms": [model]}))
    given = {"variogram": tmp_path / "v.json", "top_cut": "Mg=5", "folds": 2, "name": "r"}
    gossan.train_rocks(
        saved(layered_holes(4), tmp_path), target="rock", out=tmp_path / "o", **given
    )
    proxies = gossan.Registry().load("r").proxies_
    assert proxies.variograms_["Mg_pct"] == gossan.Variogram(1.0)
    assert proxies.transform(layered_holes(4))["Mg_pct, left out"].max() == pytest.approx(5)


@pytest.mark.parametrize(
    ("count", "options", "cause"),
    [
        (4, {}, "Only 4 hole.* 5 folds.* --folds 4"),
        (2, {"folds": 2}, "At least 3"),
        (6, {"merge": "felsic=mafic"}, "only one class, mafic"),
        (6, {"merge": "felsic=,mafic="}, "no label"),
        (6, {"merge": "granite=felsic"}, "granite, which no sample has"),
        (6, {"target": "colour"}, "colour"),
    ],
)
def test_what_cannot_be_learnt_is_refused_with_its_cause(tmp_path, count, options, cause):
    holes = saved(layered_holes(count), tmp_path)
    with pytest.raises((InputError, SettingsError), match=cause):
        gossan.train_rocks(holes, **{"target": "rock"} | options, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_class_of_one_hole_counts_against_the_score(tmp_path):
    table = layered_holes(6)
    table.loc[table["hole"] == "H0", "rock"] = "dyke"
    result = gossan.train_rocks(saved(table, tmp_path), target="rock", folds=3, out=tmp_path / "o")
    assert "one hole only, and so always wrong in the scores: dyke" in repr(result)
    assert result.summary["metrics"]["accuracy"] <= 5 / 6


def test_it_beats_a_plain_forest_on_real_holes(real_data, tmp_path):
    holes = real_data / "holes" / "phosphate"
    given = {"target": "LITO", "variables": "P2O5,CAO,FE2O3,MGO", "folds": 2}
    scores = gossan.train_rocks(holes, **given, out=tmp_path / "out").summary["metrics"]
    assert scores["weighted_f1"] > scores["plain_forest_weighted_f1"] + 0.015
    assert scores["calibration_error"] < 0.05


def test_a_shorter_assay_suite_is_not_read_as_zeros(trained, tmp_path):
    new = layered_holes(seed=3, prefix="N", shift=50_000).assign(Mg_pct=np.nan, Cr_ppm=np.nan)
    holes = saved(new, tmp_path)
    result = gossan.predict("r", holes, store=trained[2], out=tmp_path / "out")
    assert result.summary["metrics"]["accuracy"] > 0.9
    predicted = repr(gossan.pseudolog(holes, model="r", store=trained[2], out=tmp_path / "logs"))
    assert "Not assayed: Mg_pct" in predicted and "no position near" in predicted


def test_new_holes_under_old_names_are_new_and_shape_their_blocks(trained, tmp_path):
    new = layered_holes(3, seed=4, shift=20).assign(Si_pct=22, Mg_pct=8, Cr_ppm=900, rock="mafic")
    given = {"block": "10,10,4", "store": trained[2], "out": tmp_path / "out"}
    result = gossan.predict("r", saved(new, tmp_path), **given)
    assert "3 logged holes that it was not trained on" in repr(result)
    drilled = read(result, "blocks.csv").query("x == 500025 and y == 7000005 and z == 270")
    predicted = read(result, "predictions.csv").query("hole == 'H0' and `from` in (28, 30)")
    assert_allclose(drilled[CLASSES].iloc[0], predicted[CLASSES].mean(), atol=1e-4)


def test_codes_are_merged_however_they_are_written():
    logged = pd.Series(["mafic", "BAS", "10", "N/A", "-99", "Not Recorded"])
    merged = as_classes(logged, {"bas": "Mafic", 10: 20})
    assert list(merged.fillna("")) == ["mafic", "mafic", "20", "", "", ""]


def test_the_headline_names_the_commonest_rock_and_those_never_found(trained, tmp_path):
    table = layered_holes(6).query("`from` >= 20").copy()
    table.loc[(table["hole"] == "H1") & (table["from"] == 22), "rock"] = "dyke"
    table.loc[(table["hole"] == "H2") & (table["from"] == 22), "rock"] = "vein"
    holes = saved(table.assign(hole="N" + table["hole"], x=table["x"] + 20), tmp_path)
    for result in (
        gossan.train_rocks(holes, target="rock", folds=2, out=tmp_path / "trained"),
        gossan.predict("r", holes, store=trained[2], out=tmp_path / "predicted"),
    ):
        # Two thirds are mafic, so its F1 is 0.8, and there are four classes.
        commonest = "gets accuracy 0.667, weighted F1 0.533 and macro F1 0.200"
        for text in (repr(result), result.page.read_text(encoding="utf-8")):
            assert commonest in text
            assert "2 of 4 classes are never found: dyke, vein." in text
            assert f"macro F1 {result.summary['metrics']['macro_f1']:.3f}" in text
        assert result.summary["metrics"]["macro_f1"] == pytest.approx(0.5, abs=0.02)
