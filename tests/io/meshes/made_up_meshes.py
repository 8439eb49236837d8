"""Meshes of known volume at UTM coordinates."""

from itertools import product

import numpy as np

from gossan.spatial.meshes import Mesh

CORNER = np.array([512_345.678_912_3, 7_012_345.123_456_7, -12.3])
EMPTY = Mesh(np.empty((0, 3)), np.empty((0, 3), int))


def box(size, offset=0.0):
    corners = np.array(list(product((0, 1), repeat=3)))
    faces = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return Mesh(CORNER + offset + corners * size, faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def joined(first, second):
    return Mesh(
        np.vstack([first.vertices, second.vertices]),
        np.vstack([first.triangles, second.triangles + len(first.vertices)]),
    )


def awkward():
    """A hollow cube of 1000 - 8, and apart from it a sheet of 2 that is 0.2 mm thick."""
    cavity = box(2, 4)
    hollow = joined(box(10), Mesh(cavity.vertices, cavity.triangles[:, ::-1]))
    return joined(hollow, box([100, 0.0002, 100], 20))


AWKWARD_VOLUME = 994
