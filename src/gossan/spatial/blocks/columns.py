"""Where a solid lies in a grid: the cells of each vertical column whose centres are inside it."""

import math
from typing import NamedTuple

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled

OFF_CENTRE = (1.37e-5, 2.71e-5)
"""A column's axis is moved by this much of a cell, so that it meets no edge of a regular mesh."""


class Stacks(NamedTuple):
    """Each is the cells from `low` up to but not including `high`, in the column `x`, `y`."""

    x: Indices
    y: Indices
    low: Indices
    high: Indices


def stacks_inside(vertices: Floats, triangles: Indices, shape: Indices) -> Stacks:
    """`vertices` are in cells from the corner of a grid of that `shape`, and the mesh is closed."""
    vertices = vertices - (0.5 + OFF_CENTRE[0], 0.5 + OFF_CENTRE[1], 0.5)
    count = _find_crossings(vertices, triangles, shape, np.empty((0, 2), np.intp), np.empty(0))
    columns, heights = np.empty((count, 2), np.intp), np.empty(count)
    _find_crossings(vertices, triangles, shape, columns, heights)
    order = np.lexsort((heights, columns[:, 0] + shape[0] * columns[:, 1]))
    # Up each column, the crossings are in and out by turns.
    low, high = np.ceil(heights[order]).clip(0, shape[2]).astype(np.intp).reshape(-1, 2).T
    x, y = columns[order[::2]].T
    has_cells = high > low
    return Stacks(x[has_cells], y[has_cells], low[has_cells], high[has_cells])


@compiled
def _find_crossings(
    vertices: Floats, triangles: Indices, shape: Indices, columns: Indices, heights: Floats
) -> int:
    """Count where the columns cross the triangles, and record as many as there is room for."""
    count = 0
    for triangle in triangles:
        a, b, c = vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]
        west, east = math.ceil(min(a[0], b[0], c[0])), math.floor(max(a[0], b[0], c[0]))
        south, north = math.ceil(min(a[1], b[1], c[1])), math.floor(max(a[1], b[1], c[1]))
        for x in range(max(west, 0), min(east + 1, shape[0])):
            for y in range(max(south, 0), min(north + 1, shape[1])):
                # Two triangles get the same number for the edge that they share, but for its sign.
                at_a = (b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)
                at_b = (c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)
                at_c = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x)
                if min(at_a, at_b, at_c) > 0 or max(at_a, at_b, at_c) < 0:
                    if count < len(heights):
                        columns[count, 0], columns[count, 1] = x, y
                        total = at_a + at_b + at_c
                        heights[count] = (at_a * a[2] + at_b * b[2] + at_c * c[2]) / total
                    count += 1
    return count
