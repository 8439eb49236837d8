"""From values on a grid to a solid, on which Manifold does exact Boolean operations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold, Mesh64
from scipy.ndimage import map_coordinates
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

from gossan.arrays import Floats
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.grids import PointConstraints, nodes_of, steps_along
from gossan.spatial.meshes import Mesh

LEAST_VALUE = 5e-4
"""A node's value is kept this far from zero, so that no two vertices meet at the node."""


@dataclass(frozen=True)
class FrameGrid:
    """A grid in a frame's coordinates. `heights` is the frame's relief, at each column of nodes."""

    axes: Sequence[Floats]
    turn: Floats
    heights: Floats

    @classmethod
    def of(cls, frame: Frame, axes: Sequence[Floats], exact_at: Floats) -> FrameGrid:
        """At the points `exact_at`, the grid's levels are those of the frame."""
        plan = nodes_of(axes[:2])
        if frame.relief is None:
            return cls(axes, frame.axes, np.zeros(plan.shape[:2]))
        heights = frame.relief.at(plan.reshape(-1, 2)).reshape(plan.shape[:2])
        places = exact_at @ frame.axes[:2].T
        wanted = frame.relief.at(places)
        PointConstraints(axes[:2], places).hold(heights, wanted, wanted)
        return cls(axes, frame.axes, heights)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))

    def flatten(self, points: Floats) -> Floats:
        flat = points @ self.turn.T
        flat[:, 2] -= self._heights_at(steps_along(self.axes[:2], flat[:, :2]))
        return flat

    def solid(self, values: Floats) -> Manifold:
        """Where `values`, which are at most about 1 in size, are positive."""
        field = values.astype(np.float32)
        field[np.abs(field) < LEAST_VALUE] = -LEAST_VALUE
        field[[0, -1]] = field[:, [0, -1]] = field[:, :, [0, -1]] = -1
        if field.max() < 0:
            return Manifold()
        image = vtkImageData()
        image.SetDimensions(*field.shape[::-1])
        image.GetPointData().SetScalars(numpy_to_vtk(field.ravel()))
        contour = vtkFlyingEdges3D()
        contour.SetInputData(image)
        contour.SetValue(0, 0.0)
        contour.ComputeNormalsOff()
        contour.ComputeScalarsOff()
        contour.Update()
        surface = contour.GetOutput()

        # VTK's first axis is the last here, which also turns each triangle inside out.
        steps = vtk_to_numpy(surface.GetPoints().GetData()).T[::-1].astype(float)
        triangles = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)[:, ::-1]
        pairs = zip(steps, self.axes, strict=True)
        turned = np.column_stack([np.interp(at, np.arange(len(axis)), axis) for at, axis in pairs])
        turned[:, 2] += self._heights_at(steps[:2])
        return Manifold(Mesh64(turned @ self.turn, np.ascontiguousarray(triangles, np.uint64)))

    def _heights_at(self, steps: Floats) -> Floats:
        return np.asarray(map_coordinates(self.heights, steps, order=1, mode="nearest"))


def as_mesh(solids: Sequence[Manifold]) -> Mesh:
    """Solids that do not touch, as the pieces of one mesh."""
    vertices, triangles, count = [np.empty((0, 3))], [np.empty((0, 3), np.intp)], 0
    for solid in solids:
        if not solid.is_empty():
            mesh = solid.to_mesh64()
            vertices.append(np.asarray(mesh.vert_properties)[:, :3])
            triangles.append(np.asarray(mesh.tri_verts).astype(np.intp) + count)
            count += len(vertices[-1])
    return Mesh(np.vstack(vertices), np.vstack(triangles))


def is_inside(mesh: Mesh, points: Floats) -> np.ndarray:
    if not len(mesh.triangles) or not len(points):
        return np.zeros(len(points), bool)
    origin = mesh.vertices[0]
    solid = Manifold(Mesh64(mesh.vertices - origin, mesh.triangles.astype(np.uint64)))
    return np.array(solid.winding_number(points - origin), bool)
