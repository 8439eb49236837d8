"""The closed meshes that outline domains."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.io.meshes.reader import read_mesh
from gossan.io.tables.suffixes import MESHES

MOST_BLURRED = 0.1
"""The share of a solid that the rounding of its coordinates may move."""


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

    mesh = read_mesh(path)
    is_single_precision = mesh.points.dtype == np.float32
    rounding = np.spacing(np.abs(np.asarray(mesh.points)).max(axis=0))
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
    if is_single_precision:
        _refuse_blurred(path.name, mesh, rounding)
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


def _refuse_blurred(name: str, mesh: Any, rounding: Floats) -> None:
    """Single precision holds a UTM northing to half a metre, which a large solid can bear and a
    thin vein cannot. `rounding` is the step between the numbers that the file can hold, by axis."""
    oriented = mesh.extract_surface(algorithm=None).compute_normals(split_vertices=False)
    a, b, c = np.asarray(oriented.points)[oriented.regular_faces].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a) / 2
    volume = abs(np.sum(a * areas)) / 3
    # On average, rounding moves a face by a quarter of the step.
    if np.abs(areas).sum(axis=0) @ rounding / 4 > MOST_BLURRED * volume:
        raise InputError(
            f"{name} holds its coordinates in single precision, to the nearest "
            f"{rounding.max():.2g}, which is too coarse for so thin a solid. Export it again as "
            "OBJ, or as ASCII STL or PLY."
        )
