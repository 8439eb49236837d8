import json
import shutil
import subprocess

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from numpy.testing import assert_allclose

import gossan
from gossan.layers import layers_in
from gossan.service.cli.main import main
from tests.conftest import absent


@pytest.fixture(scope="module")
def district(tmp_path_factory):
    return gossan.synth_sediments(
        sample_count=500, out=tmp_path_factory.mktemp("maps") / "made"
    ).folder


def inputs(district):
    return {"faults": district / "faults.gpkg", "occurrences": district / "occurrences.csv"}


@pytest.fixture(scope="module")
def mapped(district):
    return gossan.prospect(
        district / "samples.csv", elements="Au,Cu,Sb", **inputs(district), networks=1, name="map",
        steps=60, out=district.with_name("map"),
    )  # fmt: skip


def read(path):
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).filled(np.nan)


def tool(*command):
    if not shutil.which(command[0]):
        absent(f"no {command[0]} on PATH")
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout


def test_gdal_reads_the_rasters_and_the_targets_lie_on_them(mapped):
    facts = json.loads(tool("gdalinfo", "-json", mapped.folder / "prospectivity.tif"))
    assert facts["metadata"]["IMAGE_STRUCTURE"]["LAYOUT"] == "COG"
    assert facts["metadata"][""]["maker"] == "Model map/1"
    assert (facts["stac"]["proj:epsg"], facts["bands"][0]["noDataValue"]) == (32640, -9999)
    package = mapped.folder / "prospectivity.gpkg"
    assert all(
        name in tool("ogrinfo", package)
        for name in ("targets", "samples", "faults", "layer_styles")
    )
    targets = gpd.read_file(package, layer="targets")
    assert targets.is_valid.all()
    assert_allclose(targets.area / 1e6, targets["area_km2"], atol=1e-4)
    with rasterio.open(mapped.folder / "percentile.tif") as raster:
        assert min(raster.sample(targets[["x", "y"]].to_numpy())) > 95
    assert targets.contains(
        gpd.GeoSeries.from_xy(targets["x"], targets["y"], crs=targets.crs)
    ).all()


def test_the_manifest_lists_every_raster_and_vector_layer(mapped):
    layers = layers_in(mapped.summary)
    rasters = {layer.files[0] for layer in layers if layer.kind == "raster"}
    assert rasters == {path.name for path in mapped.folder.glob("*.tif")}
    vectors = {layer.name.lower(): layer for layer in layers if layer.kind != "raster"}
    in_package = gpd.list_layers(mapped.folder / "prospectivity.gpkg")["name"]
    assert set(vectors) == set(in_package) - {"layer_styles"}
    assert (vectors["targets"].kind, vectors["targets"].sources) == ("polygons", ["map/1"])


def test_the_reports_map_switches_layers(mapped, open_page):
    page = open_page(mapped.page)
    figure = page.locator(".figure").first
    figure.scroll_into_view_if_needed()
    figure.locator(".updatemenu-header").click()
    figure.locator(".updatemenu-dropdown-button", has_text="Cu_ppm, low-pass").click()
    figure.locator(".cbtitle", has_text="Cu_ppm, low-pass").wait_for()
    assert figure.locator(".hm image").count() == 1


def test_the_stored_model_makes_the_same_map_and_scores_only_new_occurrences(
    district, mapped, tmp_path
):
    again = gossan.predict(
        "map/1", district / "samples.csv", **inputs(district), out=tmp_path / "a"
    )
    assert_allclose(
        read(again.folder / "prospectivity.tif"), read(mapped.folder / "prospectivity.tif")
    )
    assert "auc" not in again.summary["metrics"]

    made = gossan.stream_sediments(500, seed=3)
    made.samples.drop(columns="Ni_ppm").rename(columns={"Cu_ppm": "cobre"}).to_csv(
        tmp_path / "new.csv", index=False
    )
    made.deposits.to_csv(tmp_path / "known.csv", index=False)
    new = gossan.predict(
        "map/1", tmp_path / "new.csv", occurrences=tmp_path / "known.csv", alias="Cu=cobre",
        crs="EPSG:32750", out=tmp_path / "b",
    )  # fmt: skip
    assert new.summary["metrics"]["auc"] > 0.8
    assert any("also had Ni_ppm, faults" in note for note in new.summary["notes"])
    assert len(pd.read_csv(new.folder / "predictions.csv")) == 500


def test_versions_are_compared_on_the_same_occurrences(district, mapped, tmp_path):
    gossan.run(mapped.folder, method="pathfinders", elements="Sr", out=tmp_path / "poor")
    [contest] = gossan.compare_models(["map/2", "map/1"], out=tmp_path / "c").summary["comparisons"]
    assert contest["better"] == "map/1"


def test_grid_writes_concentrations_inside_the_study_area(district, mapped, tmp_path):
    area = gpd.GeoSeries([shapely.box(645_000, 3_880_000, 655_000, 3_990_000)], crs=32640)
    area.to_crs(4326).to_file(tmp_path / "area.geojson")
    options = (
        f"--area {tmp_path / 'area.geojson'} --layers {mapped.folder / 'spread.tif'} --out "
        f"{tmp_path / 'g'}"
    )
    assert (
        main(
            (
                f"grid {district / 'samples.csv'} --elements cu --cell 50 --high-pass 9000 "
                f"{options}"
            ).split()
        )
        == 0
    )
    samples = gpd.read_file(tmp_path / "g" / "survey.gpkg", layer="samples")
    with rasterio.open(tmp_path / "g" / "Cu.tif") as raster:
        values = np.ma.concatenate(list(raster.sample(samples[["x", "y"]].to_numpy(), masked=True)))
    inside = samples.within(area.buffer(-200)[0])
    assert_allclose(values[inside], samples["Cu_ppm"][inside], rtol=0.05)
    assert values.mask[~samples.within(area.buffer(200)[0])].all()
    assert np.nanmedian(read(tmp_path / "g" / "Cu_highpass.tif")) == pytest.approx(1, abs=0.05)
    assert gossan.run(tmp_path / "g", out=tmp_path / "again").summary["inputs_changed"] == []


def test_a_real_survey_beats_its_baselines(real_data, tmp_path):
    home = real_data / "geochem" / "eskay"
    scores = gossan.prospect(
        home / "area_ssd.shp",
        elements="Au,Cu,Sb,Zn,Pb",
        occurrences=home / "vms_kuruko.shp",
        area=home / "area.shp",
        layers=home / "area_fd.asc",
        crs="EPSG:26910",
        cell=2000,
        networks=1,
        out=tmp_path / "out",
    ).summary["metrics"]
    assert scores["auc"] > scores["pathfinder_mean_auc"] > scores["iron_auc"]
