import lasio
import mlflow.pyfunc
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.io.meshes.surfaces import read_surface
from gossan.layers import layers_in
from gossan.service.cli.main import main
from gossan.spatial.implicit.contours import is_inside


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    out = tmp_path_factory.mktemp("wells") / "field"
    return gossan.synth_roll_front(well_count=25, length=20, out=out)


@pytest.fixture(scope="module")
def trained(field):
    return gossan.train_roz(
        field.folder, target="roz", name="zones", folds=2, kpp=0.8,
        gamma_factor=field.summary["gamma_factor"], out=field.folder.with_name("roz"),
    )  # fmt: skip


def read(result, name):
    return pd.read_csv(result.folder / name, dtype={"prediction": str})


def test_taking_out_predicted_zones_comes_nearer_the_true_uranium(field, trained):
    truth, scores = read(field, "truth/radiology.csv"), trained.summary["metrics"]
    true = 0.1 * truth["U_pct"][truth["U_pct"] >= 0.01].sum()
    raw, corrected = scores["grade_thickness_gamma_alone"], scores["grade_thickness_predicted"]
    assert abs(corrected - true) < abs(raw - true)
    assert read(trained, "grade_thickness.csv")["overestimate_avoided"].sum() == pytest.approx(
        raw - corrected
    )
    assert set(read(trained, "bands.csv")["trained_on"]) >= {"medium", "mixed"}


def test_predictions_intervals_and_las_agree(field, trained):
    rows, beds = read(trained, "predictions.csv"), read(trained, "intervals.csv")
    assert list(rows.columns[:4]) == ["hole", "depth", "prediction", "confidence"]
    lengths = (beds["to"] - beds["from"]).groupby(beds["prediction"]).sum()
    assert_allclose(lengths, 0.1 * rows.groupby("prediction").size())
    las, first = lasio.read(trained.folder / "las" / "R001.las"), rows[rows["hole"] == "R001"]
    assert_allclose(las["PRED"], first["prediction"].astype(int))
    assert_allclose(las["P_8"], first["p_8"])
    again, given = gossan.read_wells(trained.folder / "las"), gossan.read_wells(field.folder)
    same = ["hole", "depth", *"xyz", "AR", "SP", "GR"]
    assert_frame_equal(again.rows[same], given.rows[same])
    assert again.units.items() >= given.units.items()


def test_the_manifest_lists_the_zones_the_ore_and_the_tongue(trained):
    zones, ore, tongue = layers_in(trained.summary)
    assert (tongue.kind, tongue.files[0]) == ("solids", "solids/oxidised.obj")
    assert list(tongue.legend.values()) == [zones.legend["8"]]
    assert (zones.files[0], ore.files[0]) == ("intervals.csv", "ore_intervals.csv")
    assert list(zones.legend) == trained.summary["classes"]
    assert zones.sources == ore.sources == ["zones/1"]


def test_the_tongue_is_in_the_scenes(trained):
    solid = read_surface(trained.folder / "solids" / "oxidised.obj")
    assert solid.volume == pytest.approx(trained.summary["tongue_volume"], rel=1e-4)
    for scene in ("scene.html", "scene.gltf", "scene.vtm"):
        assert "Oxidation tongue" in (trained.folder / scene).read_text(encoding="utf-8")


def test_wells_with_no_position_get_all_but_the_tongue(field, trained, tmp_path):
    read(field, "logs.csv").drop(columns=[*"xyz"])[:800].to_csv(tmp_path / "new.csv", index=False)
    result = gossan.predict("zones", tmp_path / "new.csv", out=tmp_path / "out")
    assert any("tongue has no solid" in line for line in result.summary["notes"])
    assert read(result, "predictions.csv")["prediction"].count() == 800
    assert not (result.folder / "solids").exists()


def test_the_result_makes_a_geological_model_of_its_zones(field, trained, tmp_path):
    result = gossan.geology(trained.folder, name="zone-solids", folds=2, out=tmp_path / "out")
    solids, zones = layers_in(result.summary)[0], layers_in(trained.summary)[0]
    assert solids.legend == zones.legend
    assert result.summary["made_from"] == ["zones/1"]
    rows = gossan.read_wells(field.folder).rows
    is_oxidised = read(trained, "predictions.csv")["prediction"] == "8"
    solid = read_surface(result.folder / "solids" / "8.obj")
    assert (is_inside(solid, rows[[*"xyz"]].to_numpy()) == is_oxidised).mean() > 0.97


def test_headlines_give_the_commonest_class_and_those_never_found(tmp_path):
    logs = gossan.roll_front(6, 20).logs.drop(columns="roz")
    logs["lithology"] = logs["lithology"].where(logs["lithology"] == "Clay", "Sand")
    logs.loc[:9, "lithology"] = "Coal"
    logs.to_csv(tmp_path / "logs.csv", index=False)
    new = gossan.roll_front(2, 20, seed=1).logs.drop(columns="roz")
    new["lithology"] = ["Tuff"] * 100 + ["Sand"] * 300
    new.to_csv(tmp_path / "new.csv", index=False)
    trained = gossan.train_lithology(
        tmp_path / "logs.csv", target="lithology", learner="logistic", folds=2, name="coal",
        out=tmp_path / "fit",
    )  # fmt: skip
    predicted = gossan.predict("coal", tmp_path / "new.csv", out=tmp_path / "out")
    for result, table, missed in ((trained, logs, "Coal"), (predicted, new, "Tuff")):
        share = (table["lithology"] == "Sand").mean()
        assert result.summary["never_found"] == [missed]
        for text in (" ".join(result.summary["notes"]), result.page.read_text(encoding="utf-8")):
            assert f"gets accuracy {share:.3f}" in text
            assert f"macro F1 {result.summary['metrics']['macro_f1']:.3f}" in text
            assert f"never found: {missed}" in text


def test_the_report_and_scene_draw(trained, open_page):
    page = open_page(trained.page)
    page.get_by_role("heading", name="Section").scroll_into_view_if_needed()
    page.mouse.wheel(0, 200)
    page.wait_for_selector(".legendtext >> text='8'")
    open_page(trained.folder / "scene.html").wait_for_selector("canvas")


def test_the_stored_model_predicts_alike_everywhere(trained, tmp_path):
    new = gossan.roll_front(3, 20, seed=5).logs.sample(frac=1, random_state=0)
    new.rename(columns={"AR [ohm.m]": "Probe 1"}).to_csv(tmp_path / "new.csv", index=False)
    result = gossan.predict("zones", tmp_path / "new.csv", alias="AR=Probe 1", out=tmp_path / "out")
    written, registry = read(result, "predictions.csv"), gossan.Registry()
    assert written["depth"].tolist() == new["depth"].tolist()
    assert result.summary["metrics"]["accuracy"] == pytest.approx(
        (written["prediction"] == new["roz"].to_numpy()).mean()
    )
    assert registry.predict("zones", new)["prediction"].tolist() == written["prediction"].tolist()
    registry.show("zones").to_folder(tmp_path / "bundle")
    mlflow.pyfunc.save_model(
        tmp_path / "model",
        loader_module="gossan.registry.pyfunc",
        data_path=str(tmp_path / "bundle"),
        pip_requirements=[],
    )
    assert_allclose(
        mlflow.pyfunc.load_model(tmp_path / "model").predict(new)["p_8"], written["p_8"], atol=1e-4
    )


def test_the_gamma_factor_is_for_the_models_unit(trained, tmp_path):
    new, totals = gossan.roll_front(4, 20, seed=2).logs, []
    in_milli = new.assign(**{"GR [mR/h]": new["GR [uR/h]"] / 1000}).drop(columns="GR [uR/h]")
    for table in (new, in_milli):
        table.to_csv(tmp_path / "new.csv", index=False)
        result = gossan.predict(
            "zones", tmp_path / "new.csv", gamma_factor=1e-3, out=tmp_path / "out"
        )
        totals.append(result.summary["metrics"]["grade_thickness_gamma_alone"])
    assert totals[1] == pytest.approx(totals[0]) != 0


def test_the_papers_tables_and_the_ceiling(tmp_path, capsys):
    # Labels that are tied to the wrong depths are what a twin does not suffer from.
    gossan.roll_front(12, 20, tie_error=1).logs.to_csv(tmp_path / "logs.csv", index=False)
    command = (
        f"train lithology {tmp_path / 'logs.csv'} --target roz --name paper --folds 2 --out "
        f"{tmp_path / 'out'}"
    )
    options = (
        "--learner logistic --window 5,5 --compare --learners bayes,knn --windows 1:1,2:9 "
        "--ceiling --twins flagged --position none"
    )
    assert main([*command.split(), *options.split()]) == 0
    assert "Naive Bayes" in capsys.readouterr().out
    compared = pd.read_csv(tmp_path / "out" / "comparison.csv")
    assert len(compared) == 2 * 2 * 3
    assert compared.query("fold == 'all'")["rows"].eq(2400).all()
    twins = pd.read_csv(tmp_path / "out" / "twins.csv").query("fold == 'all'").set_index("wells")
    assert twins.loc["Synthetic twins", "accuracy"] > twins["accuracy"].iloc[:2].max() + 0.03

    gossan.run(
        tmp_path / "out", compare=False, ceiling=False, learner="bayes", out=tmp_path / "again"
    )
    new = gossan.roll_front(6, 20, seed=1).logs
    assert (
        gossan.Registry().compare("paper/1", "paper/2", on=new).contests[0].difference.groups == 6
    )


def test_wells_like_real_ones_are_made_again_from_their_recipe(real_data, tmp_path):
    like = {"like": real_data / "logs/force/las", "target": "FORCE_2020_LITHOFACIES_LITHOLOGY"}
    first = gossan.synth_wells(**like, variables="GR,RDEP", well_count=2, out=tmp_path / "a")
    second = gossan.synth_wells(
        parameters=first.folder / "recipe.toml", well_count=2, out=tmp_path / "b"
    )
    assert_frame_equal(logs := read(first, "logs.csv"), read(second, "logs.csv"))
    gamma = logs.groupby("lithology")["GR [API]"].mean()
    assert gamma[65000] > gamma[30000]
    twins = gossan.synth_wells(**like, beds="copied", out=tmp_path / "c")
    assert gossan.read_wells(twins.folder).names == ["31/2-10 twin", "32/2-1 twin"]
