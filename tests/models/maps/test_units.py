"""One piece of ground has one map, whatever the unit and CRS of its coordinates."""

import geopandas as gpd
import numpy as np
import pyproj
import pytest
import rasterio

import gossan

METRES, FEET = "EPSG:32640", "+proj=utm +zone=40 +datum=WGS84 +units=ft"
MADE = gossan.stream_sediments(500)
SAMPLES = gossan.read_survey(MADE.samples, crs=METRES).samples


def moved(table, crs, source=METRES):
    move = pyproj.Transformer.from_crs(source, crs, always_xy=True).transform
    x, y = move(table["x"], table["y"])
    return table.assign(x=x, y=y)


def survey_in(crs):
    known = gossan.read_survey(MADE.samples, occurrences=MADE.occurrences, crs=METRES).occurrences
    faults = gpd.GeoDataFrame(geometry=MADE.faults, crs=METRES)
    return gossan.read_survey(
        moved(SAMPLES, crs), faults=faults, occurrences=moved(known, crs), crs=crs
    )


IN_METRES, IN_FEET = survey_in(METRES), survey_in(FEET)


@pytest.mark.parametrize("method", ["faults", "weights-of-evidence", "pathfinders"])
def test_a_survey_in_feet_has_the_map_of_one_in_metres(method):
    def fitted(survey):
        low_pass = 5000 * survey.metre if method == "pathfinders" else None
        return gossan.Prospectivity("Au,Cu", method=method, low_pass=low_pass).fit(survey)

    metric, imperial = fitted(IN_METRES), fitted(IN_FEET)
    assert imperial.validation_.metrics == pytest.approx(metric.validation_.metrics, abs=2e-3)
    maps = [imperial.map_, metric.predict(IN_FEET), imperial.predict(IN_METRES)]
    # Some stored models give only their CRS.
    del imperial.training_survey_["metre"]
    for mapped in (*maps, imperial.predict(IN_METRES)):
        same = np.isclose(mapped.raster(), metric.map_.raster(), atol=1e-3, equal_nan=True)
        assert same.mean() > 0.999


@pytest.mark.parametrize(
    ("crs", "horizontal"),
    [("EPSG:2052", "EPSG:2052"), ("EPSG:32735+6360", "EPSG:32735")],
)
def test_a_raster_lies_on_its_samples_in_a_reversed_or_compound_crs(crs, horizontal, tmp_path):
    table = SAMPLES[["x", "y", "Cu_ppm"]].assign(y=SAMPLES["y"] + 3_200_000)
    table = moved(table, horizontal, "EPSG:32735")
    table.to_csv(tmp_path / "samples.csv", index=False)
    result = gossan.grid(tmp_path / "samples.csv", elements="Cu", crs=crs, out=tmp_path / "out")
    assert result.summary["crs"] == horizontal
    with rasterio.open(result.folder / "Cu.tif") as raster:
        assert raster.crs == horizontal
        values = np.concatenate(list(raster.sample(table[["x", "y"]].to_numpy())))
    assert np.corrcoef(values, table["Cu_ppm"])[0, 1] > 0.99
