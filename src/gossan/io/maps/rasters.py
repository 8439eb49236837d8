"""Rasters in, aligned to a map's cells; and cloud-optimised GeoTIFFs out."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import rasterio
from rasterio.enums import Resampling
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

from gossan.errors import InputError, NotFoundError
from gossan.io.tables.suffixes import RASTERS
from gossan.spatial.maps.lattice import Lattice

NODATA = -9999.0
UNDECLARED = (NODATA, -99999, -999999, -32767, -32768)

_ANY_PLANE = "EPSG:3857"
"""Stands on both sides of a warp between grids that have no CRS."""


@contextmanager
def opened_raster(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    if path.suffix.casefold() not in RASTERS:
        raise InputError(f"{path.name}: a raster must be a GeoTIFF or an ASCII grid.")
    try:
        # Naming the driver, and ignoring overviews, keeps out all that can point at other files.
        with (
            warnings.catch_warnings(
                action="error", category=rasterio.errors.NotGeoreferencedWarning
            ),
            rasterio.open(
                path, driver=RASTERS[path.suffix.casefold()], OVERVIEW_LEVEL="NONE"
            ) as raster,
        ):
            yield raster
    except (rasterio.errors.RasterioError, rasterio.errors.NotGeoreferencedWarning) as error:
        raise InputError(f"{path.name} cannot be read as a raster: {error}") from error


def in_true_values(stored: np.ndarray, raster: Any) -> np.ndarray:
    """A first band's numbers with its scale and offset, by which files pack them into integers."""
    return np.asarray(stored * raster.scales[0] + raster.offsets[0])


def aligned(path: Path, source: Any, target: Any, lattice: Lattice) -> np.ndarray:
    """The first band on `lattice`. Whole numbers may be classes, so they are never averaged."""
    with opened_raster(path) as raster:
        is_integer = np.issubdtype(raster.dtypes[0], np.integer) and raster.scales[0] == 1
        # Files often fail to declare their nodata, which would then be blended into the data.
        lowest = raster.read(1, out_shape=tuple(np.minimum(raster.shape, 2000))).min()
        hides_nodata = raster.nodata is None and (lowest in UNDECLARED or lowest < -1e30)
        with WarpedVRT(
            raster, src_nodata=float(lowest) if hides_nodata else raster.nodata,
            src_crs=source or _ANY_PLANE, crs=target or _ANY_PLANE,
            transform=transform_of(lattice), width=lattice.columns, height=lattice.rows,
            resampling=Resampling.nearest if is_integer else Resampling.bilinear,
            dtype="float32", nodata=np.nan,
        ) as warped:  # fmt: skip
            values = in_true_values(warped.read(1), raster)
    if np.isnan(values).all():
        raise InputError(f"{path.name} does not overlap the samples. Is its CRS right?")
    return values


def transform_of(lattice: Lattice) -> Affine:
    return Affine(lattice.cell, 0, lattice.left, 0, -lattice.cell, lattice.top)


def write_raster(
    values: np.ndarray,
    lattice: Lattice,
    crs: str | None,
    path: Path | IO[bytes],
    tags: Mapping[str, str],
) -> None:
    """`tags` are metadata, of which `title` names the band."""
    with rasterio.open(
        path, "w", driver="COG", width=lattice.columns, height=lattice.rows, count=1,
        dtype="float32", crs=crs, transform=transform_of(lattice), nodata=NODATA,
        compress="deflate", predictor="yes", level=1, resampling="average", num_threads="all_cpus",
    ) as raster:  # fmt: skip
        raster.write(np.nan_to_num(values, nan=NODATA).astype(np.float32, copy=False), 1)
        raster.set_band_description(1, tags["title"])
        raster.update_tags(**tags)
