"""Surfaces that need not be closed, such as faults."""

from pathlib import Path
from typing import Any

import numpy as np

from gossan.errors import InputError
from gossan.io.meshes.reader import read_mesh
from gossan.spatial.meshes import Mesh


def read_surface(path: Path) -> Mesh:
    """The file's faces as triangles, with float64 vertices. Faces that meet share their vertices.

    The faces keep the file's winding. The mesh's `volume` means nothing unless it is closed.
    """
    return as_triangles(read_mesh(path), path.name)


def as_triangles(polygons: Any, name: str) -> Mesh:
    """What `read_mesh` gave for the file called `name`, as `read_surface` returns it."""
    surface = polygons.triangulate(pass_verts=False, pass_lines=False)
    if not surface.n_cells:
        raise InputError(f"{name} has only points or lines, and a surface needs faces.")
    used, corners = np.unique(surface.regular_faces, return_inverse=True)
    points = np.asarray(surface.points, float)[used]
    if not np.isfinite(points).all():
        raise InputError(f"{name} has a vertex whose coordinates are not numbers.")
    vertices, rows = np.unique(points, axis=0, return_inverse=True)
    return Mesh(vertices, rows[corners].reshape(-1, 3))
