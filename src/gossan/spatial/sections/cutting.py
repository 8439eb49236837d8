"""What a plane cuts: the outlines of solids, and the parts of lines within its window."""

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.meshes import Mesh
from gossan.spatial.sections.plane import Plane


def outlines(mesh: Mesh, plane: Plane) -> list[Floats]:
    """Closed rings of positions in the plane, within its limits. The first is not repeated.

    Rings run anticlockwise around the solid, and clockwise around its cavities.
    """
    if not len(mesh.triangles):
        return []
    starts, ends = _crossings(mesh, plane)
    # Neighbouring triangles give the very same point, so sorting pairs each end with a start.
    by_start, by_end = np.lexsort(starts.T), np.lexsort(ends.T)
    if not np.array_equal(starts[by_start], ends[by_end]):
        raise InputError(f"A solid is not closed where {plane.name} cuts it.")
    following = np.empty(len(starts), np.intp)
    following[by_end] = by_start
    positions, limits = plane.project(starts)[:, :2], plane.limits
    rings = (clip_ring(positions[cycle], limits) for cycle in _cycles(following))
    return [ring for ring in rings if len(ring) > 2]


def within_window(segments: Floats, plane: Plane) -> tuple[Indices, Floats]:
    """Which segments (n, 2, 3) enter the plane's window, and their parts in it, projected."""
    projected = plane.project(segments.reshape(-1, 3)).reshape(-1, 2, 3)
    low, high = np.column_stack([plane.limits, [-plane.half_width, plane.half_width]])
    is_near = ((projected.max(axis=1) >= low) & (projected.min(axis=1) <= high)).all(axis=1)
    rows = np.flatnonzero(is_near)
    start, step = projected[rows, 0], projected[rows, 1] - projected[rows, 0]
    moves = step != 0
    shares = (np.array([low, high])[:, None] - start) / np.where(moves, step, 1)
    enters = np.where(moves, shares.min(axis=0), 0).max(axis=1, initial=0)
    leaves = np.where(moves, shares.max(axis=0), 1).min(axis=1, initial=1)
    parts = start[:, None] + np.column_stack([enters, leaves])[:, :, None] * step[:, None]
    return rows[enters < leaves], parts[enters < leaves]


def _crossings(mesh: Mesh, plane: Plane) -> tuple[Floats, Floats]:
    """The two ends of the line in which the plane meets each triangle that it cuts."""
    distance = np.zeros(len(mesh.vertices))
    for column, origin, share in zip(mesh.vertices.T, plane.origin, plane.axes[2], strict=True):
        if share:
            distance += (column - origin) * share
    # A vertex in the plane counts as behind it, so no triangle is a special case.
    in_front = (distance > 0)[mesh.triangles]
    is_cut = (in_front[:, 0] != in_front[:, 1]) | (in_front[:, 0] != in_front[:, 2])
    corners, in_front = mesh.triangles[is_cut], in_front[is_cut]
    next_corners, next_in_front = np.roll(corners, -1, axis=1), np.roll(in_front, -1, axis=1)

    def on_edges(behind: Indices, front: Indices) -> Floats:
        share = distance[behind] / (distance[behind] - distance[front])
        start = mesh.vertices[behind]
        return np.asarray(start + share[:, None] * (mesh.vertices[front] - start))

    going_in, coming_out = in_front & ~next_in_front, ~in_front & next_in_front
    starts = on_edges(next_corners[going_in], corners[going_in])
    ends = on_edges(corners[coming_out], next_corners[coming_out])
    has_length = (starts != ends).any(axis=1)
    return starts[has_length], ends[has_length]


def _cycles(following: Indices) -> list[list[int]]:
    unvisited, cycles = dict(enumerate(following.tolist())), []
    for first in range(len(following)):
        cycle, row = [], first
        while row in unvisited:
            cycle.append(row)
            row = unvisited.pop(row)
        if cycle:
            cycles.append(cycle)
    return cycles


def clip_ring(ring: Floats, limits: Floats) -> Floats:
    """Sutherland and Hodgman's clipping to a rectangle, one side at a time."""
    if ((ring >= limits[0]) & (ring <= limits[1])).all():
        return ring
    for sign, corner in zip((1, -1), limits, strict=True):
        for axis in np.flatnonzero(np.isfinite(corner)):
            depth = sign * (ring[:, axis] - corner[axis])
            inside: NDArray[np.bool_] = depth >= 0
            crosses = inside != np.roll(inside, -1)
            share = depth / np.where(crosses, depth - np.roll(depth, -1), np.inf)
            crossing = ring + share[:, None] * (np.roll(ring, -1, axis=0) - ring)
            ring = np.stack([ring, crossing], axis=1)[np.column_stack([inside, crosses])]
    return ring
