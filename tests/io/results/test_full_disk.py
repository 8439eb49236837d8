"""A limit on the size of files fails a write just as a full disk does."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
import rasterio

import gossan
from gossan.errors import OutputError
from gossan.io.maps.geopackage import points, write_package
from gossan.spatial.maps.lattice import Lattice
from gossan.workflows.maps.rasters import MapFiles
from tests.making import layered_holes

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(size), usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("styles", [{}, {"samples": "x" * 9000}], ids=["plain", "styled"])
def test_a_geopackage_that_does_not_fit_is_an_error(tmp_path, styles):
    layers = {"samples": points(layered_holes(60))}
    write_package(layers, styles, "EPSG:32719", "", tmp_path / "whole.gpkg")
    size = (tmp_path / "whole.gpkg").stat().st_size
    for percent in (0, 20, 40, 60, 70, 80, 90, 99):
        with room_for(size * percent / 100), pytest.raises(OutputError, match="disk full"):
            write_package(layers, styles, "EPSG:32719", "", tmp_path / f"{percent}.gpkg")


def test_a_geotiff_that_does_not_fit_is_an_error(tmp_path):
    ground = SimpleNamespace(lattice=Lattice(left=0, top=0, cell=10, rows=200, columns=200))
    files = MapFiles(SimpleNamespace(crs="EPSG:32719"), ground, None, "", tmp_path)
    values = np.random.default_rng(0).random((200, 200))
    files.raster("whole", "", values)
    with rasterio.open(tmp_path / "whole.tif") as raster:
        assert np.array_equal(raster.read(1), values.astype("float32"))
    size = (tmp_path / "whole.tif").stat().st_size
    with room_for(0.9 * size), pytest.raises(OSError, match="too large"):
        files.raster("cut", "", values)


def test_a_job_that_fills_the_disk_says_so_and_leaves_nothing(tmp_path):
    with room_for(20_000), pytest.raises(OutputError, match="Cannot write"):
        gossan.synth_sediments(sample_count=100, out=tmp_path / "out")
    assert not list(tmp_path.iterdir())
