"""Every way of applying a stored model gives the answer of `gossan predict`, or refuses."""

import geopandas as gpd
import mlflow.pyfunc
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan.registry.kinds import KINDS
from gossan.workflows.versions.predict import OPTIONS_OF_EVERY_KIND
from gossan.workflows.versions.predict_rows import predict_rows
from gossan.workflows.versions.predictors import predictor_for
from gossan.workflows.versions.settings import PredictSettings


@pytest.fixture(scope="module")
def old(stored):
    return gossan.Registry(stored / "store")


def through_mlflow(registry, model):
    run = registry.location.database.parent / "artifacts" / registry.resolve(model).run_id
    return mlflow.pyfunc.load_model(run / "artifacts" / "model")


def by_the_job(registry, model, data, folder, **options):
    result = gossan.predict(model, data, store=registry.location, out=folder / "out", **options)
    return pd.read_csv(result.folder / "predictions.csv", dtype={"prediction": str})


def assert_same(given, written):
    numbers = written.filter(regex="^(p_.*|score|percentile|x|y)$").columns
    assert len(numbers) > 1
    assert_allclose(given[numbers].to_numpy(float), written[numbers], atol=1e-5)


@pytest.fixture(scope="module")
def infill():
    """The tables of a hole among those that the stored rock models were trained on."""
    tables = gossan.layered_intrusion(5).tables
    first = tables["collar"]["hole"].iloc[0]
    renamed = {
        name: table[table["hole"] == first].assign(hole="NEW") for name, table in tables.items()
    }
    return {name: renamed[name] for name in ("collar", "survey", "assay")}


@pytest.mark.parametrize("model", ["mosaic/1", "rocks/1", "lithology/1", "roz/1"])
def test_one_table_gives_one_answer(old, model, infill, tmp_path):
    bundle = old.show(model)
    if bundle.kind.takes == "wells":
        table = gossan.roll_front(6, 20).logs[::5].query("hole == 'R001'").assign(hole="NEW")
        table = table.assign(x=table["x"] + 10)
        data = gossan.read_wells(table)
    else:
        table = gossan.read_holes(infill).desurvey().filter(regex="^(?!.*censored)")
        data = gossan.read_holes(table).desurvey()
    table.to_csv(tmp_path / "new.csv", index=False)
    written = by_the_job(old, model, tmp_path / "new.csv", tmp_path)

    assert_same(through_mlflow(old, model).predict(table), written)
    assert_same(old.predict(model, table), written)
    assert_same(predict_rows(bundle, table, {})[0], written)
    assert old.load(model).predict(data).tolist() == written["prediction"].tolist()


def test_mlflow_places_holes_by_their_collars_and_surveys(old, infill):
    loaded = through_mlflow(old, "rocks/1")
    placed, unplaced = loaded.predict(infill), loaded.predict(infill["assay"])
    assert_frame_equal(placed, old.predict("rocks/1", infill))
    assert not np.allclose(placed["confidence"], unplaced["confidence"], equal_nan=True)


@pytest.mark.parametrize("model", ["prospectivity/1", "prospectivity/2"])
def test_a_map_that_rests_on_faults_is_refused_a_bare_table(old, model):
    samples = gossan.stream_sediments(60, seed=1).samples
    with pytest.raises(gossan.InputError, match=r"rests on faults.*read_survey"):
        through_mlflow(old, model).predict(samples)
    with pytest.raises(gossan.InputError, match="rests on faults"):
        predict_rows(old.show(model), samples, {})


def test_with_its_faults_a_map_is_the_same_through_mlflow(old, tmp_path):
    made = gossan.stream_sediments(60, seed=1)
    made.samples.to_csv(tmp_path / "new.csv", index=False)
    gpd.GeoDataFrame(geometry=made.faults, crs=32640).to_file(tmp_path / "faults.gpkg")
    given = {"faults": tmp_path / "faults.gpkg", "crs": "EPSG:32640"}
    written = by_the_job(old, "prospectivity/2", tmp_path / "new.csv", tmp_path, **given)
    survey = gossan.read_survey(made.samples, **given)
    assert_same(through_mlflow(old, "prospectivity/2").predict(survey), written)
    assert_same(old.predict("prospectivity/2", survey), written)


def test_every_route_reads_a_survey_as_its_fit_did(registry, tmp_path):
    samples = gossan.stream_sediments(60).samples
    samples = samples.rename(columns=dict(zip(samples.columns[1:3], "AB", strict=True)))
    samples.loc[7, "Cu_ppm"] = "7777"
    samples.to_csv(tmp_path / "new.csv", index=False)
    gossan.prospect(
        tmp_path / "new.csv", elements="Cu", method="pathfinders", column="x=A,y=B",
        missing="7777", name="map", store=registry.location, out=tmp_path / "fit",
    )  # fmt: skip
    written = by_the_job(registry, "map", tmp_path / "new.csv", tmp_path)
    assert written["percentile"].idxmax() != 7
    assert_same(through_mlflow(registry, "map").predict(samples), written)
    assert_same(registry.predict("map", samples), written)


def test_every_kind_can_be_applied_and_every_option_has_a_kind():
    taken = {option for kind in KINDS for option in predictor_for(kind).options}
    assert taken | OPTIONS_OF_EVERY_KIND == set(PredictSettings.model_fields)


@pytest.mark.parametrize(
    ("model", "option", "message"),
    [
        ("mosaic/1", {"block": "5,5,5"}, "--block needs a rock classifier"),
        ("rocks/1", {"scales": "0.1"}, "--scales needs a mosaic"),
        ("rocks/1", {"section": "A"}, "--section needs a model of well logs"),
        ("lithology/1", {"gamma_factor": 1}, "--gamma-factor needs a model of oxidation zones"),
        ("roz/1", {"top": 3}, "--top needs a map"),
    ],
)
def test_an_option_of_another_kind_is_refused(old, model, option, message, tmp_path):
    (tmp_path / "new.csv").touch()
    with pytest.raises(gossan.SettingsError, match=message):
        by_the_job(old, model, tmp_path / "new.csv", tmp_path, **option)


def test_a_predicted_map_is_repeated_from_its_settings(old, tmp_path):
    gossan.stream_sediments(60, seed=1).samples.to_csv(tmp_path / "new.csv", index=False)
    written = by_the_job(old, "prospectivity/2", tmp_path / "new.csv", tmp_path)
    again = gossan.run(tmp_path / "out", out=tmp_path / "again")
    assert_same(pd.read_csv(again.folder / "predictions.csv"), written)


def test_maps_are_not_compared_on_another_survey(old, tmp_path):
    gossan.stream_sediments(60, seed=1).samples.to_csv(tmp_path / "new.csv", index=False)
    given = {"on": tmp_path / "new.csv", "store": old.location, "out": tmp_path / "out"}
    with pytest.raises(gossan.SettingsError, match="use predict with --occurrences"):
        gossan.compare_models("prospectivity/1,prospectivity/2", **given)
