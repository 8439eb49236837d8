"""A k-d tree whose leaves are runs of points, laid out for loops over `Lanes`."""

import math
from typing import NamedTuple

import numpy as np

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined, unmanaged

FAR = 1e150
"""Where the points that pad the last leaf lie."""


class Tree(NamedTuple):
    """Node `k` has children `2k` and `2k + 1`, and the last half of the nodes are the leaves.

    `points` has a row per axis, with `leaf_size` places for each leaf; `order` is each place's row
    in the original points, or -1 for padding. `boxes` has each node's three lows and three highs.
    """

    points: Floats
    order: Indices
    boxes: Floats
    leaf_size: int


def build_tree(points: Floats, leaf_size: int) -> Tree:
    leaves = max(math.ceil(len(points) / leaf_size), 1)
    by_axis = np.full((3, leaves * leaf_size), FAR)
    by_axis[:, : len(points)] = points.T
    order = np.full(leaves * leaf_size, -1)
    order[: len(points)] = np.arange(len(points))
    node_count = 2 << (leaves - 1).bit_length()
    empty_box = np.repeat([np.inf, -np.inf], 3)
    boxes = np.tile(empty_box, (node_count, 1))
    _split_nodes(by_axis, order, boxes, len(points), leaf_size)
    return Tree(by_axis, order, boxes, leaf_size)


@unmanaged
def _split_nodes(points: Floats, order: Indices, boxes: Floats, count: int, leaf_size: int) -> None:
    """Halve each node's places along its longest side. Every leaf but the last comes out full."""
    level, span = 1, len(boxes) // 2 * leaf_size
    while span >= leaf_size:
        for index in range((count + span - 1) // span):
            first, stop = index * span, min((index + 1) * span, count)
            box = boxes[level + index]
            longest = 0
            for axis in range(3):
                low, high = np.inf, -np.inf
                for place in range(first, stop):
                    low, high = min(low, points[axis, place]), max(high, points[axis, place])
                box[axis], box[3 + axis] = low, high
                if high - low > box[3 + longest] - box[longest]:
                    longest = axis
            if span > leaf_size and first + span // 2 < stop:
                _partition(points, order, longest, first, stop - 1, first + span // 2)
        level, span = 2 * level, span // 2


@inlined
def _partition(
    points: Floats, order: Indices, axis: int, left: int, right: int, middle: int
) -> None:
    """Hoare's selection: no point before `middle` ends up beyond any point from it onwards."""
    keys = points[axis]
    while left < right:
        pivot, low, high = keys[middle], left, right
        while low <= high:
            while keys[low] < pivot:
                low += 1
            while keys[high] > pivot:
                high -= 1
            if low <= high:
                for row in range(3):
                    points[row, low], points[row, high] = points[row, high], points[row, low]
                order[low], order[high] = order[high], order[low]
                low, high = low + 1, high - 1
        if high < middle:
            left = low
        if middle < low:
            right = high


@unmanaged
def leaves_near(boxes: Floats, box: Floats, radius: float, found: Indices) -> int:
    """Put in `found`, in order, the leaves within `radius` of `box`; return how many there are."""
    first_leaf, count, node = len(boxes) // 2, 0, 1
    while True:
        squared_gap = 0.0
        for axis in range(3):
            squared_gap += (
                max(boxes[node, axis] - box[3 + axis], box[axis] - boxes[node, 3 + axis], 0.0) ** 2
            )
        if squared_gap <= radius * radius and node < first_leaf:
            node *= 2
            continue
        if squared_gap <= radius * radius:
            found[count] = node - first_leaf
            count += 1
        # Climb out of right children, and go on to the next sibling.
        while node & 1:
            node >>= 1
        if node == 0:
            return count
        node += 1


def nearby_first(points: Floats, rows: Indices, matrix: Floats) -> Indices:
    """An order for `rows` in which each point, as `matrix` transforms it, is usually close to
    the one before: along a Z-order curve."""
    subset = points[rows[:: len(rows) // 4096 + 1]] @ matrix.T
    extent = np.ptp(subset, axis=0).max() * 1.1 + 1e-300
    low, keys = subset.min(axis=0) - extent / 22, np.empty(len(rows), np.intp)
    parallel.map_threads(
        "Sorting",
        lambda piece: _z_order_keys(
            points, rows, matrix, low, 8191 / extent, piece.start, piece.stop, keys
        ),
        parallel.slices(len(rows), 1 << 18),
    )
    keys.sort()
    # What is left of each key is its place in `rows`.
    keys &= (1 << 24) - 1
    return keys


@compiled
def _z_order_keys(
    points: Floats, rows: Indices, matrix: Floats, low: Floats, scale: float, first: int, stop: int,
    keys: Indices,
) -> None:  # fmt: skip
    """Thirteen interleaved bits of each coordinate, above 24 bits of the place in `rows`."""
    for at in range(first, stop):
        x, y, z = points[rows[at], 0], points[rows[at], 1], points[rows[at], 2]
        key = at
        for axis in range(3):
            along = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z
            step = int(min(max((along - low[axis]) * scale, 0.0), 8191.0))
            # Spread the bits out to every third place.
            step = (step | step << 16) & 0xFF0000FF
            step = (step | step << 8) & 0xF00F00F00F
            step = (step | step << 4) & 0xC30C30C30C3
            step = (step | step << 2) & 0x249249249249
            key |= step << (24 + axis)
        keys[at] = key
