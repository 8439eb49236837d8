"""Making solids from surfaces, and cutting them by planes, with manifold3d."""

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64

from gossan.arrays import Floats, Indices
from gossan.spatial.meshes import Mesh
from gossan.synthetic.fields import Field, grid_nodes
from gossan.synthetic.geology import Plane

CELL = 6.0
"""The spacing, in metres, at which surfaces are meshed."""


def to_manifold(vertices: Floats, triangles: Indices) -> Manifold:
    return Manifold(
        Mesh64(np.ascontiguousarray(vertices), np.ascontiguousarray(triangles, np.uint64))
    )


def to_mesh(solid: Manifold, origin: Floats) -> Mesh:
    """The solid, moved so that its zero lies at `origin`."""
    mesh = solid.to_mesh64()
    return Mesh(np.array(mesh.vert_properties) + origin, np.array(mesh.tri_verts, np.intp))


def grid_triangles(nodes: Indices) -> Indices:
    """Two triangles for each cell of a table of vertex numbers.

    They face up if the table's first axis is east and its second north.
    """
    a, b, c, d = nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def solid_below(elevation: Field, low: Floats, high: Floats) -> Manifold:
    """What lies under a surface, from `low` to `high` in plan and down to the level of `low`.

    The surface must stay above that level.
    """
    east, north = (
        np.linspace(start, end, int((end - start) / CELL) + 2)
        for start, end in zip(low[:2], high[:2], strict=True)
    )
    plan = grid_nodes(east, north)
    nodes = np.arange(len(plan)).reshape(len(east), len(north))
    rim = np.concatenate([nodes[:-1, 0], nodes[-1, :-1], nodes[:0:-1, -1], nodes[0, :0:-1]])
    base_plan = np.vstack([plan[rim], plan.mean(axis=0)])
    vertices = np.vstack([np.c_[plan, elevation(plan)], np.insert(base_plan, 2, low[2], axis=1)])
    base_rim = len(plan) + np.arange(len(rim))
    base_centre = np.full(len(rim), len(vertices) - 1)
    walls = np.column_stack([base_rim, rim])
    triangles = [
        grid_triangles(nodes),
        grid_triangles(np.vstack([walls, walls[:1]])),
        np.column_stack([base_centre, np.roll(base_rim, -1), base_rim]),
    ]
    return to_manifold(vertices, np.vstack(triangles))


def slices(solid: Mesh, plane: Plane) -> list[Floats]:
    """The closed rings of x, y, z along which the plane cuts the solid."""
    return _rings(to_manifold(plane.to_local(solid.vertices), solid.triangles).slice(0), plane)


def outlines(solid: Mesh, plane: Plane) -> list[Floats]:
    """The closed rings of x, y, z around the solid's shadow on the plane."""
    return _rings(to_manifold(plane.to_local(solid.vertices), solid.triangles).project(), plane)


def plane_within(plane: Plane, low: Floats, high: Floats) -> Mesh:
    """The part of a plane that lies in a box, as an open surface."""
    [ring] = slices(to_mesh(Manifold.cube(high - low), low), plane)
    second = np.arange(1, len(ring) - 2)
    return Mesh(ring[:-1], np.column_stack([np.zeros_like(second), second, second + 1]))


def _rings(shape: CrossSection, plane: Plane) -> list[Floats]:
    return [
        plane.from_local(np.insert(np.vstack([ring, ring[:1]]), 2, 0, axis=1))
        for ring in shape.simplify(0.01).to_polygons()
    ]
