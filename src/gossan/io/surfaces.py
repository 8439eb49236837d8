"""Topography, and closed meshes that outline domains."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.windows import Window, from_bounds

from gossan.columns.cells import numbers
from gossan.columns.roles import find_roles
from gossan.errors import InputError, NotFoundError
from gossan.io.rasters import DRIVERS, opened_raster
from gossan.io.sheets import SUFFIXES
from gossan.io.tables import read_tables
from gossan.spatial.intervals import Floats

MESHES = (".obj", ".stl", ".ply", ".vtp", ".vtk", ".vtu")

MOST_POINTS = 300_000


def read_topography(path: Path, low: Floats, high: Floats) -> Floats:
    """Points of the ground round the box from `low` to `high`, from a raster, a mesh or a table."""
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    suffix = path.suffix.casefold()
    if suffix in DRIVERS:
        points = _raster_points(path, low, high)
    elif suffix in MESHES:
        points = np.asarray(_mesh(path).points, float)
    elif suffix in (*SUFFIXES, ".xyz"):
        points = _table_points(path)
    else:
        raise InputError(
            f"{path.name}: topography is a GeoTIFF, an ASCII grid, a mesh or a table of x, y, z."
        )
    points = points[np.isfinite(points).all(axis=1)]
    if (
        not len(points)
        or (points[:, :2].min(axis=0) > high[:2]).any()
        or (points[:, :2].max(axis=0) < low[:2]).any()
    ):
        raise InputError(
            f"{path.name} does not cover the drilling. It must be in the holes' own coordinates."
        )
    if len(points) > MOST_POINTS:
        margin = 0.1 * (high - low)[:2]
        points = points[
            ((points[:, :2] > low[:2] - margin) & (points[:, :2] < high[:2] + margin)).all(axis=1)
        ]
    return points[:: len(points) // MOST_POINTS + 1]


def mesh_files(text: str) -> list[Path] | None:
    """The meshes that `text` names, as files or a folder; None if it is no path, and so a
    column."""
    paths = (
        [Path(text)] if Path(text).exists() else [Path(part.strip()) for part in text.split(",")]
    )
    if len(paths) == 1 and paths[0].is_dir():
        return (
            sorted(file for file in paths[0].iterdir() if file.suffix.casefold() in MESHES) or None
        )
    return paths if all(path.suffix.casefold() in MESHES for path in paths) else None


def read_solids(paths: list[Path]) -> Mapping[str, Callable[[Floats], np.ndarray]]:
    """For each closed mesh, by its file's name, a test of which points are inside it."""
    return {path.stem: _solid(path) for path in paths}


def _solid(path: Path) -> Callable[[Floats], np.ndarray]:
    import pyvista as pv

    mesh = _mesh(path)
    origin = np.asarray(mesh.points, float).min(axis=0)
    mesh.points = np.asarray(mesh.points, float) - origin
    mesh = mesh.triangulate().clean()
    edges = mesh.extract_feature_edges(
        non_manifold_edges=False, feature_edges=False, manifold_edges=False
    )
    if edges.n_cells or not mesh.n_cells:
        raise InputError(
            f"{path.name} is not closed: it has {edges.n_cells} open edges, so it has no inside."
        )
    corner = np.asarray(mesh.points).max(axis=0)

    def contains(points: Floats) -> np.ndarray:
        inside = ((points >= origin) & (points <= origin + corner)).all(axis=1)
        if inside.any():
            tested = pv.PolyData(points[inside] - origin).select_interior_points(
                mesh, method="cell_locator", check_surface=False
            )
            inside[inside] = tested["selected_points"]
        return np.asarray(inside)

    return contains


def _mesh(path: Path) -> Any:
    import pyvista as pv

    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    with pv.vtk_verbosity("off"):
        try:
            mesh: Any = pv.read(path)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{path.name} cannot be read as a mesh.") from error
    if not mesh.n_points:
        raise InputError(f"{path.name} cannot be read as a mesh, or is empty.")
    return mesh.extract_surface(algorithm=None)


def _table_points(path: Path) -> Floats:
    for table in read_tables(path):
        roles = find_roles(list(table.cells))
        if roles.keys() >= {"x", "y", "z"}:
            return np.column_stack(
                [numbers(table.cells[roles[axis]], table.decimal).exact for axis in "xyz"]
            )
    raise InputError(f"{path.name} needs a header that names its columns x, y and z.")


def _raster_points(path: Path, low: Floats, high: Floats) -> Floats:
    with opened_raster(path) as raster:
        wanted = from_bounds(*low[:2], *high[:2], raster.transform)
        (top, bottom), (left, right) = np.clip(
            np.add(wanted.toranges(), (-2, 3)).astype(int), 0, [[raster.height], [raster.width]]
        )
        if top >= bottom or left >= right:
            return np.empty((0, 3))
        window = Window(left, top, right - left, bottom - top)
        step = max(np.sqrt(window.width * window.height / MOST_POINTS), 1)
        shape = max(int(window.height / step), 1), max(int(window.width / step), 1)
        heights = (
            raster.read(1, window=window, out_shape=shape, masked=True).astype(float).filled(np.nan)
        )
        rows, columns = np.indices(shape).reshape(2, -1) + 0.5
        x, y = raster.xy(
            top + rows * window.height / shape[0],
            left + columns * window.width / shape[1],
            offset="ul",
        )
    return np.column_stack([x, y, heights.ravel()])
