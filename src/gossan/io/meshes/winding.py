"""Turning every face of a closed mesh to look out of the solid."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gossan.arrays import Floats, Indices
from gossan.io.meshes.faces import area_vectors, number_edges
from gossan.spatial.meshes import Mesh

RAYS_PER_PIECE = 5
"""Several vote, since a ray may start where two pieces touch or overlap."""

_RAY_START = np.array([0.2718281828, 0.3141592654, 0.4140125518])
"""Weights of a face's corners. They are uneven so that a ray misses a regular mesh's edges."""


def wind_outwards(mesh: Mesh) -> Mesh:
    """The same faces, each anticlockwise as seen from outside. A cavity counts as outside."""
    triangles, piece = _wind_alike(mesh.triangles)
    rays = _Rays(mesh.vertices[triangles] - mesh.vertices[0], piece)
    order = np.argsort(piece, kind="stable")
    for faces in np.split(order, np.flatnonzero(np.diff(piece[order])) + 1):
        voters = [part[rays.areas[part].argmax()] for part in _parts(faces)]
        if sum(map(rays.vote, voters)) < 0:
            triangles[faces] = triangles[faces, ::-1]
    return Mesh(mesh.vertices, triangles)


def _parts(faces: Indices) -> list[Indices]:
    return np.array_split(faces, min(RAYS_PER_PIECE, len(faces)))


def _wind_alike(triangles: Indices) -> tuple[Indices, Indices]:
    """The faces, wound as their neighbours are, and the number of the piece that each is in.

    Each face is two nodes of a graph: as given, and turned over. Neighbours agree when they run
    along their common edge in opposite directions. An edge of four faces joins none of them.
    """
    count = len(triangles)
    edge = number_edges(triangles)[1].ravel()
    ascends = (triangles < np.roll(triangles, -1, axis=1)).ravel()
    paired = np.flatnonzero(np.bincount(edge)[edge] == 2)
    one, other = paired[np.argsort(edge[paired])].reshape(-1, 2).T
    disagree = ascends[one] == ascends[other]
    rows = np.concatenate([one // 3, one // 3 + count])
    columns = np.concatenate([other // 3 + count * disagree, other // 3 + count * ~disagree])
    links = coo_array((np.ones(len(rows)), (rows, columns)), shape=(2 * count, 2 * count))
    as_given, turned = connected_components(links, directed=False)[1].reshape(2, count)
    wound = np.where((turned < as_given)[:, None], triangles[:, ::-1], triangles)
    return wound, np.minimum(as_given, turned)


class _Rays:
    """A ray that leaves a face on its outer side crosses the mesh an even number of times."""

    def __init__(self, corners: Floats, piece: Indices) -> None:
        self.corners, self.piece = corners, piece
        self.normals = area_vectors(corners)
        self.areas = np.linalg.norm(self.normals, axis=1)
        self.low, self.high = corners.min(axis=1).T.copy(), corners.max(axis=1).T.copy()
        self.touching = 1e-9 * np.abs(corners).max()

    def vote(self, face: int) -> float:
        """Positive if the face looks outwards, and negative if inwards.

        Where two pieces lie against each other, they are taken to be a hair apart, in the order of
        their numbers. That makes them look opposite ways, and is only a weak vote.
        """
        axis = int(np.abs(self.normals[face]).argmax())
        u, v = (axis + 1) % 3, (axis + 2) % 3
        start = _RAY_START @ self.corners[face]
        near = np.flatnonzero((self.low[u] <= start[u]) & (start[u] <= self.high[u]))
        near = near[(self.low[v, near] <= start[v]) & (start[v] <= self.high[v, near])]
        near = near[near != face]
        corners = self.corners[near] - start
        b, c = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
        weights = b[..., u] * c[..., v] - b[..., v] * c[..., u]
        hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
        ahead = (weights * corners[..., axis]).sum(axis=1)[hit] / weights[hit].sum(axis=1)
        touches = np.abs(ahead) < self.touching
        ahead[touches] = self.piece[near[hit][touches]] - self.piece[face]
        crossings = np.count_nonzero(ahead * self.normals[face, axis] > 0)
        return (-1 if crossings % 2 else 1) * (0.1 if touches.any() else 1.0)
