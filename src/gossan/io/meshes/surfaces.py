"""Surfaces that need not be closed, such as faults."""

from pathlib import Path

import numpy as np

from gossan.errors import InputError
from gossan.io.meshes.reader import read_mesh
from gossan.spatial.meshes import Mesh


def read_surface(path: Path) -> Mesh:
    """The file's faces as triangles, with float64 vertices. Faces that meet share their vertices.

    The faces keep the file's winding. The mesh's `volume` means nothing unless it is closed.
    """
    surface = read_mesh(path).triangulate(pass_verts=False, pass_lines=False)
    if not surface.n_cells:
        raise InputError(f"{path.name} has only points or lines, and a surface needs faces.")
    corners = np.asarray(surface.points, float)[surface.regular_faces].reshape(-1, 3)
    if not np.isfinite(corners).all():
        raise InputError(f"{path.name} has a vertex whose coordinates are not numbers.")
    vertices, rows = np.unique(corners, axis=0, return_inverse=True)
    return Mesh(vertices, rows.reshape(-1, 3))
