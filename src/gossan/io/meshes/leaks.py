"""Closing the cracks and small holes that mining software leaves in a wireframe."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.io.meshes.faces import area_vectors, number_edges
from gossan.spatial.meshes import Mesh

CRACK_WIDTHS = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4)
"""As shares of a mesh's diagonal. The narrowest is tried first, so that a vein keeps two walls."""

MOST_PATCHED = 0.02
"""The greatest area of all the patches together, as a share of the mesh's own."""


@dataclass(frozen=True)
class ClosedMesh:
    """A mesh with each edge on an even number of faces, and a sentence for each repair."""

    mesh: Mesh
    repairs: list[str]


def close_leaks(surface: Mesh, name: str) -> ClosedMesh:
    """Join cracks and patch small holes. A large opening is refused, with its place.

    No vertex is added, and the faces may be wound either way.
    """
    vertices = surface.vertices
    triangles = _without_repeats(surface.triangles)
    triangles, repairs = _join_cracks(vertices, triangles)
    patches = [_patch(vertices, rim) for rim in _rims(_open_edges(triangles))]
    areas = [_area(vertices, patch) for patch in patches]
    whole_area = _area(vertices, triangles)
    if sum(areas) > MOST_PATCHED * whole_area:
        largest = vertices[np.unique(patches[np.argmax(areas)])]
        raise InputError(
            f"{name} is not closed, so it has no inside. Its largest opening is "
            f"{_place(largest)}, and has {len(largest):,} open edges. Gossan patches openings of "
            f"up to {MOST_PATCHED:.0%} of a mesh's area, and these come to "
            f"{sum(areas) / whole_area:.1%}. Close it in the software that made it."
        )
    for patch in patches:
        rim = vertices[np.unique(patch)]
        repairs.append(f"A hole with {len(rim):,} edges was patched, {_place(rim)}.")
    closed = _without_repeats(np.concatenate([triangles, *patches]))
    return ClosedMesh(Mesh(vertices, closed), repairs)


def _place(points: Floats) -> str:
    x, y, z = points.mean(axis=0)
    span = np.linalg.norm(np.ptp(points, axis=0))
    return f"{span:,.1f} across, centred at x {x:.1f}, y {y:.1f}, z {z:.1f}"


def _area(vertices: Floats, triangles: Indices) -> float:
    return float(np.linalg.norm(area_vectors(vertices[triangles]), axis=1).sum())


def _open_edges(triangles: Indices) -> Indices:
    edges, numbers = number_edges(triangles)
    face_counts = np.bincount(numbers.ravel(), minlength=len(edges))
    return np.compress(face_counts % 2 == 1, edges, axis=0)


def _without_repeats(triangles: Indices) -> Indices:
    """A face given twice is either a slip, and counts once, or a wall between two parts of the
    solid, and does not count. The reading that leaves fewer open edges is taken."""
    has_three_corners = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    triangles = np.compress(has_three_corners, triangles, axis=0)
    corners = np.sort(triangles, axis=1)
    order = np.lexsort(corners.T)
    starts = np.flatnonzero(np.diff(corners[order], axis=0, prepend=-1).any(axis=1))
    if len(starts) == len(triangles):
        return triangles
    first, copies = order[starts], np.diff(starts, append=len(triangles))
    readings = [triangles[np.sort(rows)] for rows in (first[copies % 2 == 1], first) if len(rows)]
    return min(readings, key=lambda faces: len(_open_edges(faces)))


def _join_cracks(vertices: Floats, triangles: Indices) -> tuple[Indices, list[str]]:
    """Merge the ends of open edges that almost coincide."""
    diagonal = np.linalg.norm(np.ptp(vertices, axis=0))
    merged_into = np.arange(len(vertices))
    open_edges = _open_edges(triangles)
    for width in CRACK_WIDTHS:
        if not len(open_edges):
            break
        ends = np.unique(open_edges)
        pairs = KDTree(vertices[ends]).query_pairs(width * diagonal, output_type="ndarray")
        if not len(pairs):
            continue
        links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(ends), len(ends)))
        _, group = connected_components(links, directed=False)
        renumbered = np.arange(len(vertices))
        renumbered[ends] = ends[np.unique(group, return_index=True)[1]][group]
        merged_into = renumbered[merged_into]
        triangles = _without_repeats(renumbered[triangles])
        open_edges = _open_edges(triangles)
    moves = np.linalg.norm(vertices[merged_into] - vertices, axis=1)
    if not moves.any():
        return triangles, []
    return triangles, [
        f"Cracks were joined by moving {np.count_nonzero(moves):,} of its vertices by up to "
        f"{moves.max():.2g}, in a part {_place(vertices[moves > 0])}."
    ]


def _rims(open_edges: Indices) -> list[list[int]]:
    """The vertices around each hole, in order. An even number of open edges meet at any vertex, so
    a walk along them always comes back on itself."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for a, b in open_edges.tolist():
        neighbours[a].add(b)
        neighbours[b].add(a)
    rims = []
    for start in neighbours:
        walk = {start: None}  # An ordered set.
        while neighbours[here := next(reversed(walk))]:
            onward = neighbours[here].pop()
            neighbours[onward].remove(here)
            if onward in walk:
                rim = [onward]
                while next(reversed(walk)) != onward:
                    rim.append(walk.popitem()[0])
                rims.append(rim)
            walk[onward] = None
    return rims


def _patch(vertices: Floats, rim: list[int]) -> Indices:
    """Triangles across a hole. The shortest cut is made first, which zips up a winding crack."""
    left, faces = np.array(rim), []
    while len(left) >= 3:
        before, after = np.roll(left, 1), np.roll(left, -1)
        corner = np.linalg.norm(vertices[after] - vertices[before], axis=1).argmin()
        faces.append((before[corner], left[corner], after[corner]))
        left = np.delete(left, corner)
    return np.array(faces)
