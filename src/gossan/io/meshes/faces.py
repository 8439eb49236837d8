"""The edges and areas of a mesh's triangles."""

import numpy as np

from gossan.arrays import Floats, Indices


def number_edges(triangles: Indices) -> tuple[Indices, Indices]:
    """The two vertices of each distinct edge, and the rows of these that each triangle has.

    A triangle's first edge runs from its first corner to its second, and so on round.
    """
    following = np.roll(triangles, -1, axis=1)
    base = int(triangles.max(initial=0)) + 1
    keys = np.minimum(triangles, following).astype(np.int64) * base
    distinct, numbers = np.unique(keys + np.maximum(triangles, following), return_inverse=True)
    return np.column_stack(np.divmod(distinct, base)), numbers.reshape(-1, 3)


def area_vectors(corners: Floats) -> Floats:
    """Each triangle's normal, with its area as length. `corners` is triangles by 3 by x, y, z."""
    return np.asarray(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2)
