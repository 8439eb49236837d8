import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from numpy.testing import assert_allclose

import gossan
from gossan.io.maps.rasters import write_raster
from gossan.models.maps.layers import Sites
from gossan.spatial.maps.lattice import Lattice

MADE = gossan.stream_sediments(100)
CRS = "EPSG:32640"
POINTS = gpd.GeoDataFrame(
    MADE.samples.drop(columns=["x", "y"]),
    geometry=shapely.points(MADE.samples[["x", "y"]]),
    crs=CRS,
)
DEGREES = POINTS.to_crs(4326)
TABLE = pd.DataFrame(DEGREES.drop(columns="geometry")).assign(
    X=DEGREES.geometry.x, Y=DEGREES.geometry.y
)
FAULTS = gpd.GeoDataFrame(geometry=MADE.faults, crs=CRS)


def test_a_rasters_first_cell_is_centred_half_a_cell_in(tmp_path):
    values = np.array([[1, 2, 3], [4, np.nan, 6]])
    write_raster(
        values, lattice := Lattice(0, 20, 10, 2, 3), CRS, tmp_path / "a.tif", {"title": "a"}
    )
    with rasterio.open(tmp_path / "a.tif") as raster:
        assert raster.xy(0, 0) == (5, 15) == tuple(lattice.centres(np.array([0]))[0])
        assert_allclose(raster.read(1, masked=True).filled(np.nan), values)


def test_every_format_and_crs_gives_the_same_samples(tmp_path):
    expected = gossan.read_survey(MADE.samples, crs=CRS)
    assert expected.samples["Au_ppb"].min() == 0.5
    POINTS.to_crs(3857).to_file(tmp_path / "mercator.gpkg", layer="sediments")
    FAULTS.to_file(tmp_path / "mercator.gpkg", layer="faults")
    DEGREES.to_file(tmp_path / "a.shp")
    DEGREES.to_file(tmp_path / "a.geojson")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for suffix in ("shp", "shx", "dbf", "prj"):
            archive.write(tmp_path / f"a.{suffix}", f"gis/a.{suffix}")
    TABLE.rename(columns={"X": "Longitude", "Y": "Latitude"}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    for name in (
        "mercator.gpkg",
        "mercator.gpkg/sediments",
        "a.shp",
        "a.geojson",
        "a.zip",
        "a.xlsx",
    ):
        survey = gossan.read_survey(tmp_path / name, faults=tmp_path / "mercator.gpkg")
        assert survey.crs == CRS
        assert_allclose(
            survey.samples.drop(columns="sample"),
            expected.samples.drop(columns="sample"),
            atol=0.01,
        )
        assert_allclose(shapely.bounds(survey.faults), shapely.bounds(MADE.faults), atol=0.01)


def test_degrees_are_never_taken_for_metres():
    for stated in (None, CRS):
        with pytest.raises(gossan.InputError, match="look like degrees"):
            gossan.read_survey(TABLE, crs=stated)
    assert gossan.read_survey(TABLE, crs="EPSG:4326").crs == CRS
    assert gossan.read_survey(TABLE, faults=FAULTS.to_crs(4326)).crs == CRS


def test_a_missing_crs_is_not_guessed_and_layers_must_overlap():
    with pytest.raises(gossan.InputError, match=f"none for the samples.*--crs {CRS}"):
        gossan.read_survey(MADE.samples, faults=FAULTS)
    with pytest.raises(gossan.InputError, match="do not overlap"):
        gossan.read_survey(MADE.samples, faults=FAULTS, crs="EPSG:32641")


def test_headers_units_zeros_and_repeated_sites():
    table = pd.DataFrame({"Longitude": [58, 58, 58.1, 58.2], "Latitude": 35.0, "Y": [9, 9, 8, 7]})
    table = table.assign(
        **{
            "AS_": [2, 8, 0, 4],
            "Si02": 60,
            "Au [ppb]": [5, 5, None, 7],
            "Au_ppm": [None, None, 0.2, None],
        }
    )
    survey = gossan.read_survey(table)
    assert survey.elements == ["Y", "AS_", "Si02", "Au [ppb]"]
    assert_allclose(
        np.exp(Sites.of(survey, ["AS_", "Au [ppb]"], "log").values), [[4, 5], [1, 200], [4, 7]]
    )
    assert "1 sample(s) repeat the site" in " ".join(survey.findings.to_frame()["reason"])


def test_clr_is_over_all_the_elements():
    survey = gossan.read_survey(MADE.samples, crs=CRS)
    parts = survey.samples.sort_values(["x", "y"])[survey.elements]
    assert_allclose(Sites.of(survey, ["Au_ppb", "Cu_ppm"], "clr").values, gossan.clr(parts)[:, :2])


def test_a_stray_sample_is_dropped_and_occurrences_are_picked_by_word():
    samples = gossan.stream_sediments(200).samples
    samples.loc[7, "y"] /= 10
    known = MADE.deposits.assign(metals=["Cu, Zn", "Cum", "au;CU", None])
    survey = gossan.read_survey(samples, occurrences=known, where={"Metals": "Cu,Pb"}, crs=CRS)
    assert len(survey.samples) == 199
    assert survey.occurrences["name"].tolist() == ["Deposit 1", "Deposit 3"]


def test_a_raster_in_another_crs_is_aligned(tmp_path):
    degrees = Lattice(58.4, 35.3, 0.002, 200, 200)
    longitude = degrees.centres(np.arange(40_000))[:, 0].reshape(200, 200)
    write_raster(longitude, degrees, "EPSG:4326", tmp_path / "near.tif", {"title": "a"})
    write_raster(
        longitude, Lattice(8, 5, 0.002, 200, 200), "EPSG:4326", tmp_path / "far.tif", {"title": "a"}
    )
    layers = gossan.read_survey(POINTS, layers=[tmp_path / "near.tif", tmp_path / "far.tif"]).layers
    lattice = Lattice(642_000, 3_880_000, 500, 4, 5)
    centres = gpd.GeoSeries(shapely.points(lattice.centres(np.arange(20))), crs=CRS).to_crs(4326)
    assert_allclose(layers["near"](lattice).ravel(), centres.x, atol=2e-4)
    with pytest.raises(gossan.InputError, match="does not overlap"):
        layers["far"](lattice)


def test_a_file_cannot_point_at_another(tmp_path):
    MADE.samples.to_csv(tmp_path / "other.csv")
    layer = f'<OGRVRTLayer name="other"><SrcDataSource>{tmp_path}/other.csv</SrcDataSource>'
    pointer = f"<OGRVRTDataSource>{layer}</OGRVRTLayer></OGRVRTDataSource>"
    for suffix in ("shp", "gpkg", "geojson"):
        (tmp_path / f"a.{suffix}").write_text(pointer)
        with pytest.raises(gossan.InputError, match=r"damaged|cannot be read"):
            gossan.read_survey(tmp_path / f"a.{suffix}")


def test_real_surveys_as_saved(real_data):
    usgs = gossan.read_survey(real_data / "as-saved/geochem/usgs_ds801_top5_data.csv")
    assert "Lambert Azimuthal" in usgs.crs
    assert usgs.samples[["ag", "cu"]].iloc[0].tolist() == [0.5, 5.9]
    streams = gossan.read_survey(real_data / "as-saved/geochem/Hedley_Seigal_Mines_Streams.xlsx")
    assert (streams.crs, "Cu [ppm]" in streams.elements) == ("EPSG:32754", True)
    assert "Au [ppb]" not in streams.elements  # The column is there, and wholly blank.


def test_a_measured_result_comes_before_a_bounded_one():
    table = MADE.samples[["x", "y"]][:3].assign(Au_ppm="<0.5", Au_ppb=[3, 40, None])
    table = table.assign(Cu_ppm=["20", "30", ">10000"], Cu_pct=[None, None, 4])
    samples = gossan.read_survey(table, crs=CRS).samples
    assert_allclose(samples[["Au_ppb", "Cu_ppm"]].T, [[3, 40, 250], [20, 30, 40_000]])


def test_a_high_detection_limit_is_no_anomaly():
    samples = MADE.samples.assign(
        Au_ppb=MADE.samples["Au_ppb"].mask(MADE.samples.index < 20, "<100")
    )
    gold = gossan.read_survey(samples, crs=CRS).samples["Au_ppb"]
    assert gold[:20].max() <= gold[20:].median()


def test_files_that_differ_in_stating_a_unit_are_joined_with_a_warning(tmp_path):
    MADE.samples[:50].to_csv(tmp_path / "a.csv", index=False)
    MADE.samples[50:].rename(columns={"Au_ppb": "Au"}).to_csv(tmp_path / "b.csv", index=False)
    survey = gossan.read_survey(tmp_path, crs=CRS)
    assert survey.samples.filter(like="Au").count().tolist() == [100]
    assert survey.findings.count("warning") == 1
