"""The closed meshes that outline domains."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.io.meshes.reader import read_mesh
from gossan.io.tables.suffixes import MESHES
from gossan.spatial.blocks.domains import Solid

MOST_BLURRED = 0.1
"""The share of a solid that the rounding of its coordinates may move."""


def mesh_files(text: str) -> list[Path] | None:
    """The meshes that `text` names, as a folder or as files with commas between; or else None."""
    if Path(text).exists():
        paths = [Path(text)]
    else:
        paths = [Path(part.strip()) for part in text.split(",")]
    if len(paths) == 1 and paths[0].is_dir():
        return sorted(filter(_is_mesh, paths[0].iterdir())) or None
    return paths if all(map(_is_mesh, paths)) else None


def _is_mesh(path: Path) -> bool:
    return path.suffix.casefold() in MESHES


def read_solids(paths: list[Path]) -> Mapping[str, Solid]:
    """For each closed mesh, by its file's name, a test of which points are inside it."""
    return {path.stem: _solid(path) for path in paths}


def _solid(path: Path) -> Solid:
    import pyvista as pv

    mesh = read_mesh(path)
    is_single_precision = mesh.points.dtype == np.float32
    rounding = np.spacing(np.abs(np.asarray(mesh.points)).max(axis=0))
    # VTK's tolerances suit small coordinates.
    origin = np.asarray(mesh.points, float).min(axis=0)
    mesh.points = np.asarray(mesh.points, float) - origin
    mesh = mesh.triangulate().clean()
    open_edges = mesh.extract_feature_edges(
        non_manifold_edges=False, feature_edges=False, manifold_edges=False
    )
    if open_edges.n_cells or not mesh.n_cells:
        raise InputError(
            f"{path.name} is not closed: it has {open_edges.n_cells} open edges, so it has no "
            "inside."
        )
    if is_single_precision:
        _refuse_blurred(path.name, mesh, rounding)
    sides = np.asarray(mesh.points).max(axis=0)

    def contains(points: Floats) -> np.ndarray:
        inside = ((points >= origin) & (points <= origin + sides)).all(axis=1)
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
    moved_volume = np.abs(areas).sum(axis=0) @ rounding / 4
    if moved_volume > MOST_BLURRED * volume:
        raise InputError(
            f"{name} holds its coordinates in single precision, to the nearest "
            f"{rounding.max():.2g}, which is too coarse for so thin a solid. Export it again as "
            "OBJ, or as ASCII STL or PLY."
        )
