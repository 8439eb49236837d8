"""Exports with and without the data that a model was fitted to."""

import io
import re
import shutil
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.registry.bundle import Bundle
from gossan.service.cli.main import main
from tests.making import layered_holes

EVERY_KIND = ["mosaic/1", "rocks/1", "lithology/1", "roz/1", "prospectivity/1"]


@pytest.fixture(scope="module")
def old(stored):
    return gossan.Registry(stored / "store")


@pytest.fixture(scope="module")
def recipient(old, empty_store, tmp_path_factory):
    """Another store, with a model of each kind that came without its data."""
    home = tmp_path_factory.mktemp("recipient")
    registry = gossan.Registry(shutil.copytree(empty_store, home / "store"))
    for model in EVERY_KIND:
        registry.import_(old.export(model, home, with_data=False))
    return registry


def contents(file):
    """All the text and all the numbers in an exported file."""
    texts, numbers = [], []
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            content = io.BytesIO(archive.read(name))
            if name.endswith(".npz"):
                for array in np.load(content).values():
                    if array.dtype.kind in "if":
                        numbers.append(array.ravel())
                    else:
                        texts.append(" ".join(map(str, array.ravel())))
            elif name.endswith(".parquet"):
                texts.append(pd.read_parquet(content).to_csv())
            else:
                texts.append(content.read().decode(errors="replace"))
    text = "\n".join(texts)
    numbers.append(np.array(re.findall(r"\d+\.\d+", text), float))
    return text, np.concatenate(numbers)


def has_northings(numbers):
    return ((numbers > 1e6) & (numbers < 1e7) & (numbers % 1 > 0)).any()


@pytest.mark.parametrize("model", EVERY_KIND)
def test_the_user_must_choose(old, model, tmp_path, capsys):
    arguments = ["models", "export", model, str(tmp_path), "--store", str(old.location)]
    assert main(arguments) == 1
    assert "--with-data or --without-data" in capsys.readouterr().err
    with pytest.raises(gossan.SettingsError, match="True or False"):
        old.export(model, tmp_path, with_data="no")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("model", EVERY_KIND)
def test_no_name_or_position_is_left(old, model, tmp_path):
    bundle = old.show(model)
    ranked = bundle.evidence.ranked
    names = bundle.record.groups if ranked is None else ranked["name"].tolist()
    whole, bare = (contents(old.export(model, tmp_path, with_data=one)) for one in (True, False))
    assert all(name in whole[0] for name in names)
    assert not any(name in bare[0] for name in names)

    if ranked is not None:
        assert np.isin(ranked["y"], whole[1]).all() and not np.isin(ranked["y"], bare[1]).any()
    elif model != "mosaic/1":
        assert has_northings(whole[1]) and not has_northings(bare[1])


def test_a_job_leaves_no_assay_file_name_or_picture(registry, tmp_path):
    table = layered_holes(4, prefix="SECRET")
    table["Si_pct"] += np.random.default_rng(0).random(len(table)) / 100
    table.to_csv(tmp_path / "SECRET.csv", index=False)
    options = {"store": registry.location, "out": tmp_path / "out", "table": "SECRET.csv"}
    options |= {"column": "SECRET.csv:hole=hole,from=from"}
    gossan.train_rocks(tmp_path / "SECRET.csv", target="rock", folds=2, name="rocks", **options)
    gossan.pseudolog(tmp_path / "SECRET.csv", scale_space="SECRET1", name="mosaic", **options)
    for model in ("rocks", "mosaic"):
        file = registry.export(model, tmp_path, with_data=False)
        text, numbers = contents(file)
        assert "SECRET" not in text and str(tmp_path) not in text and "PNG" not in text
        assert Bundle.from_file(file).record.settings["column"]["from"] == "from"
        # The fitted range and a class's median are values that some sample had.
        assert np.isin(table["Si_pct"], numbers).sum() <= 3 + len(registry.load(model).class_names_)
        assert registry.export(model, tmp_path, with_data=False) == file


@pytest.mark.filterwarnings("ignore:This model's map rests on faults")
@pytest.mark.parametrize("model", EVERY_KIND)
def test_a_copy_predicts_as_the_whole_model_does_with_no_position(old, recipient, stored, model):
    takes = old.show(model).kind.takes
    table = pd.read_csv(stored / f"{takes}.csv")
    unplaced = table.drop(columns=["x", "y", "z"]) if takes == "wells" else table
    assert_frame_equal(recipient.predict(model, table), old.predict(model, unplaced), atol=1e-4)


def test_stratigraphy_still_counts_without_the_wells(registry, tmp_path):
    logs = gossan.roll_front(6, 20).logs[::5]
    depth = logs.filter(like="depth").iloc[:, 0]
    logs = logs.assign(formation=np.where(depth < depth.median(), "upper", "lower"))
    model = gossan.LogClassifier(["AR", "formation"], learner="logistic", folds=2)
    registry.register(model.fit(gossan.read_wells(logs), "roz"), "m")
    registry.import_(registry.export("m/1", tmp_path, with_data=False))
    far = logs.assign(hole="N" + logs["hole"], x=logs["x"] + 50_000)
    assert_frame_equal(registry.predict("m/2", far), registry.predict("m/1", far), atol=1e-4)


def test_a_copy_keeps_only_the_scores_that_are_true_of_it(old, recipient):
    for model in ("mosaic/1", "lithology/1", "prospectivity/1"):
        assert recipient.resolve(model).metrics == old.resolve(model).metrics
    assert recipient.resolve("roz/1").metrics == {}
    rocks, whole = recipient.resolve("rocks/1").metrics, old.resolve("rocks/1").metrics
    assert_allclose(rocks["weighted_f1"], whole["down_hole_weighted_f1"])
    assert "blocks_weighted_f1" not in rocks
    assert "carries" not in repr(recipient.show("rocks/1"))


@pytest.mark.parametrize("model", ["rocks/1", "roz/1"])
def test_a_copy_takes_no_training_hole_for_an_unseen_one(recipient, model, tmp_path):
    holes, wells = gossan.layered_intrusion(5), gossan.roll_front(6, 20)
    tables = holes.tables if model == "rocks/1" else {"logs": wells.logs[::5]}
    (tmp_path / "data").mkdir()
    for name, table in tables.items():
        first = table[table["hole"] == table["hole"].iloc[0]]
        first.to_csv(tmp_path / "data" / f"{name}.csv", index=False)
    result = gossan.predict(model, tmp_path / "data", store=recipient.location, out=tmp_path / "o")
    assert "weighted_f1" not in result.summary["metrics"]
    assert "exported without its data" in repr(result)


def test_a_copy_refuses_what_needs_the_data(old, recipient, stored, tmp_path):
    options = {"store": recipient.location, "out": tmp_path / "out"}
    with pytest.raises(gossan.InputError, match="without its data, so it cannot make blocks"):
        gossan.predict("rocks", stored / "holes.csv", block="10,10,5", **options)
    gossan.stream_sediments(30, seed=1).deposits.to_csv(tmp_path / "known.csv", index=False)
    with pytest.raises(gossan.SettingsError, match="Leave out --occurrences"):
        gossan.predict(
            "prospectivity", stored / "survey.csv", occurrences=tmp_path / "known.csv", **options
        )
    with pytest.raises(gossan.SettingsError, match="cannot be left out of --on"):
        recipient.compare("mosaic", "rocks", on=stored / "holes.csv")
    assert "not comparable" in recipient.compare("mosaic", "rocks").verdicts[0]


@pytest.mark.parametrize("model", ["lithology/2", "lithology/3"], ids=["svm", "knn"])
def test_a_learner_that_is_its_samples_cannot_go_without_them(old, model, tmp_path):
    with pytest.raises(gossan.SettingsError, match="another --learner"):
        old.export(model, tmp_path, with_data=False)


def test_a_copy_and_its_whole_model_are_two_versions(old, registry, tmp_path):
    for with_data in (False, True):
        registry.import_(old.export("rocks/1", tmp_path, with_data=with_data))
    assert [len(registry.load(f"rocks/{n}").logged_) > 0 for n in (1, 2)] == [False, True]
    assert "no held-out predictions" in registry.compare("rocks/2", "rocks/1").verdicts[0]


def test_what_carries_no_data_needs_no_choice(registry, recipient, tmp_path):
    made = gossan.stream_sediments(60)
    faults = gpd.GeoDataFrame(geometry=made.faults)
    survey = gossan.read_survey(made.samples, faults=faults, crs="local")
    registry.register(gossan.Prospectivity("Cu", method="pathfinders").fit(survey), "map")
    assert registry.show("map").is_in(registry.export("map", tmp_path))
    assert recipient.show("rocks").is_in(recipient.export("rocks", tmp_path))


def test_dips_that_were_stated_by_table_name_no_table(registry, tmp_path):
    (tmp_path / "data").mkdir()
    for name, table in gossan.layered_intrusion(2).tables.items():
        table.to_csv(tmp_path / "data" / f"secret_{name}.csv", index=False)
    options = {"name": "m", "classes": 2, "store": registry.location, "out": tmp_path / "out"}
    gossan.pseudolog(tmp_path / "data", dip="secret_survey.csv=negative-down", **options)
    assert "secret" not in contents(registry.export("m", tmp_path, with_data=False))[0]


def test_a_map_with_no_occurrences_loses_its_file_names_when_asked(registry, tmp_path):
    gossan.stream_sediments(60).samples.to_csv(tmp_path / "SECRET.csv", index=False)
    survey = gossan.read_survey(tmp_path / "SECRET.csv", crs="local")
    registry.register(gossan.Prospectivity("Cu", method="pathfinders").fit(survey), "map", survey)
    assert "SECRET" in contents(registry.export("map", tmp_path))[0]
    file = registry.export("map", tmp_path, with_data=False)
    assert file.name == "map-1-no-data.gossan" and "SECRET" not in contents(file)[0]
    copy = registry.import_(file)
    assert_frame_equal(registry.predict(copy, survey), registry.predict("map/1", survey))
