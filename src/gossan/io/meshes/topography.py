"""The ground's surface, in the coordinates and unit of the holes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import rasterio
from rasterio.windows import Window

from gossan.arrays import Floats
from gossan.columns import roles as headers
from gossan.columns.cells import numbers
from gossan.columns.roles import find_roles
from gossan.errors import InputError, NotFoundError
from gossan.io.maps.rasters import in_true_values, opened_raster
from gossan.io.meshes.heights import (
    METRES_PER_HEIGHT_UNIT,
    raster_height_unit,
    raster_without_voids,
    without_voids,
)
from gossan.io.meshes.reader import read_mesh
from gossan.io.tables.reader import read_tables
from gossan.io.tables.suffixes import MESHES, RASTERS, SUFFIXES
from gossan.spatial.projection import in_crs_unit, known_crs, moved, unit_of

MOST_POINTS = 300_000


@dataclass(frozen=True)
class _Coordinates:
    """A CRS, and the unit that x and y are written in. Either may be unknown."""

    crs: Any = None
    unit: str | None = None

    @property
    def length_unit(self) -> str | None:
        """Where there are degrees, that of heights."""
        return self.unit or (unit_of(self.crs) if self.crs else None)

    def into(self, other: _Coordinates, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Where either has no CRS, both are taken to be on one grid."""
        if not (self.crs and other.crs):
            factor = _unit_factor(self.unit, other.length_unit or "m")
            return x * factor, y * factor
        x, y = in_crs_unit(x, self.unit, self.crs), in_crs_unit(y, self.unit, self.crs)
        x, y = moved(x, y, self.crs, other.crs)
        unit = in_crs_unit(1.0, other.unit, other.crs)
        return x / unit, y / unit


def read_topography(
    path: Path, low: Floats, high: Floats, *, crs: str | None = None, length_unit: str | None = None
) -> Floats:
    """Points of the ground round the box from `low` to `high`, from a raster, a mesh or a table.

    `crs` and `length_unit` ("m" or "ft") are those of the holes, and so of the box and the result.
    A file that states no CRS or unit of its own is taken to have theirs.
    """
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    holes = _Coordinates(None if crs in (None, "local") else known_crs(crs), length_unit)
    suffix = path.suffix.casefold()
    if suffix in RASTERS:
        points = _raster_points(path, low, high, holes)
    elif suffix in MESHES:
        points = np.array(read_mesh(path).points, float)
        points[:, 2] = without_voids(points[:, 2])
    elif suffix in (*SUFFIXES, ".xyz"):
        points = _table_points(path, low, high, holes)
    else:
        raise InputError(
            f"{path.name}: topography is a GeoTIFF, an ASCII grid, a mesh or a table of x, y, z."
        )
    points = points[np.isfinite(points).all(axis=1)]
    if not _overlaps(points, low, high):
        raise InputError(
            f"{path.name} does not cover the drilling. It must be in the holes' own coordinates, "
            "or state its CRS, with that of the holes in --crs."
        )
    return _thinned(points, low, high)


def _overlaps(points: Floats, low: Floats, high: Floats) -> bool:
    plan = points[:, :2]
    return bool(((plan <= high[:2]).any(axis=0) & (plan >= low[:2]).any(axis=0)).all())


def _thinned(points: Floats, low: Floats, high: Floats) -> Floats:
    """At most MOST_POINTS. Those far from the box are the first to go."""
    if len(points) > MOST_POINTS:
        plan, margin = points[:, :2], 0.1 * (high - low)[:2]
        points = points[((plan > low[:2] - margin) & (plan < high[:2] + margin)).all(axis=1)]
    return points[:: len(points) // MOST_POINTS + 1]


def _unit_factor(unit: str | None, wanted: str | None) -> float:
    if unit and wanted:
        return METRES_PER_HEIGHT_UNIT[unit] / METRES_PER_HEIGHT_UNIT[wanted]
    return 1.0


def _refuse_unplaced(name: str, source: _Coordinates, holes: _Coordinates) -> None:
    if source.crs and source.crs.is_geographic and not holes.crs:
        raise InputError(
            f"{name} is in degrees, and the holes have no CRS to bring it into. State theirs with "
            "--crs, as in --crs EPSG:32640."
        )


def _in_holes_coordinates(
    x: Floats,
    y: Floats,
    z: Floats,
    source: _Coordinates,
    height_unit: str | None,
    holes: _Coordinates,
) -> Floats:
    """Heights that state no unit have that of x and y."""
    plan_unit = source.length_unit if holes.crs else source.unit
    wanted = holes.length_unit or source.length_unit or "m"
    return np.column_stack(
        [*source.into(holes, x, y), z * _unit_factor(height_unit or plan_unit, wanted)]
    )


def _table_points(path: Path, low: Floats, high: Floats, holes: _Coordinates) -> Floats:
    for table in read_tables(path):
        roles = find_roles(list(table.cells))
        pair = ("x", "y") if "x" in roles else ("longitude", "latitude")
        if not roles.keys() >= {*pair, "z"}:
            continue
        x, y, z = (numbers(table.cells[roles[role]], table.decimal).exact for role in (*pair, "z"))
        unit, height_unit = (headers.length_unit(roles[role]) for role in (pair[0], "z"))
        within_globe = not ((np.abs(x) > 360) | (np.abs(y) > 90)).any()
        holes_are_far = (np.abs([low[:2], high[:2]]) > 1000).all(axis=0).any()
        in_degrees = "x" not in roles or (within_globe and holes_are_far and not unit)
        crs = table.crs or ("EPSG:4326" if in_degrees else None)
        source = _Coordinates(known_crs(crs) if crs else None, unit)
        _refuse_unplaced(path.name, source, holes)
        if in_degrees and holes.length_unit == "ft" and not height_unit:
            raise InputError(
                f"The heights of {path.name} could be in metres, or in feet like the holes. Put "
                f"the unit in their header, as in `{roles['z']} (m)`."
            )
        return _in_holes_coordinates(x, y, without_voids(z), source, height_unit, holes)
    raise InputError(f"{path.name} needs a header that names its columns x, y and z.")


def _raster_points(path: Path, low: Floats, high: Floats, holes: _Coordinates) -> Floats:
    # Without this option, GDAL drops the vertical part of an older GeoTIFF's CRS.
    with rasterio.Env(GTIFF_REPORT_COMPD_CS=True), opened_raster(path) as raster:
        crs = pyproj.CRS(raster.crs) if raster.crs else None
        source = _Coordinates(crs if crs and (crs.is_projected or crs.is_geographic) else None)
        _refuse_unplaced(path.name, source, holes)
        height_unit = raster_height_unit(path.name, raster.units[0], crs)
        window = _window_around(raster, low, high, holes, source)
        if window is None:
            return np.empty((0, 3))
        step = max(np.sqrt(window.width * window.height / MOST_POINTS), 1)
        shape = max(int(window.height / step), 1), max(int(window.width / step), 1)
        stored = raster.read(1, window=window, out_shape=shape, masked=True).astype(float)
        heights = in_true_values(raster_without_voids(stored.filled(np.nan).ravel()), raster)
        rows, columns = np.indices(shape).reshape(2, -1) + 0.5
        x, y = raster.xy(
            window.row_off + rows * window.height / shape[0],
            window.col_off + columns * window.width / shape[1],
            offset="ul",
        )
    return _in_holes_coordinates(np.asarray(x), np.asarray(y), heights, source, height_unit, holes)


def _window_around(
    raster: Any, low: Floats, high: Floats, holes: _Coordinates, source: _Coordinates
) -> Any:
    """The cells that hold the box, and two more each way; None if there are none."""
    # In another CRS the box's sides are curved, so its corners are not enough.
    x, y = (axis.ravel() for axis in np.meshgrid(*np.linspace(low[:2], high[:2], 9).T))
    if holes.crs and source.crs:
        x, y = holes.into(source, x, y)
    if not np.isfinite([x, y]).all():
        return None
    rows, columns = rasterio.transform.rowcol(raster.transform, x, y, op=np.floor)
    top, bottom = np.clip([min(rows) - 2, max(rows) + 3], 0, raster.height).astype(int)
    left, right = np.clip([min(columns) - 2, max(columns) + 3], 0, raster.width).astype(int)
    return Window(left, top, right - left, bottom - top) if top < bottom and left < right else None
