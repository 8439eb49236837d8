"""The size of the ground that is nearer to a sample than to any other: its Voronoi cell.

A cell is measured by rays from its sample. Where it is open, at the edge of the sampling, it is
closed by the mirror image of the neighbour on its other side, as if the pattern went on.
"""

import numpy as np

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined
from gossan.spatial.compiled.kd_tree import Tree, build_tree
from gossan.spatial.points import SAME_PLACE

LEAF_SIZE = 16
CELLS_AT_ONCE = 500

RAYS = 16
"""In a half circle; a half sphere has twice as many. Each has another opposite to it."""

OPPOSITE, ROUGHLY_OPPOSITE = np.cos(np.radians(28)), np.cos(np.radians(50))

SPARSE_QUANTILE = 0.9
"""The quantile of the samples' spacings that is taken as the spacing of the sparse ground. A higher
quantile would let a few distant scout holes outweigh the rest of the drilling."""

WIDEST_GAP = 2.1
"""In spacings of the sparse ground. A wider gap is unsampled, and belongs to neither side."""


def cell_sizes(
    points: Floats, rows: Indices, normals: Floats | None, lengths: Floats, least_gap: float
) -> Floats:
    """In proportion to the volumes of the cells of `points[rows]`, or with `normals` to their areas
    across those directions. Samples in the same hole, `lengths` apart, do not bound an area.

    A gap of up to `least_gap` is always shared between the samples on either side.
    """
    if normals is None:
        rays = np.tile(_sphere(), (len(rows), 1, 1))
        dimensions, normals = 3, np.zeros_like(points)
    else:
        dimensions, rays = 2, _circles(normals[rows])
    tree, pieces = build_tree(points, LEAF_SIZE), parallel.slices(len(rows), CELLS_AT_ONCE)

    def neighbours_of(piece: slice) -> Floats:
        piece_rows = rows[piece]
        return _neighbours(
            tree, points[piece_rows], normals[piece_rows], lengths[piece_rows], rays[piece]
        )

    neighbours = np.vstack(parallel.map_threads("Declustering", neighbours_of, pieces))
    distance = np.linalg.norm(neighbours, axis=2)
    # A spacing is the gap on both sides of a sample, which a gap at an edge is not.
    both_sides = np.minimum(distance, np.roll(distance, distance.shape[1] // 2, axis=1))
    widest_gap = max(least_gap, WIDEST_GAP * np.quantile(both_sides.max(axis=1), SPARSE_QUANTILE))
    neighbours[distance > widest_gap] = 0
    radii = _radii(neighbours, rays, widest_gap / 2)
    return np.asarray((radii**dimensions).mean(axis=1))


def _circles(normals: Floats) -> Floats:
    """For each normal, rays across it. None follows a round bearing, along which cells meet."""
    first = np.cross(normals, (0.48, 0.81, 0.33))
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    second = np.cross(normals, first)
    angles = (np.arange(2 * RAYS) * np.pi / RAYS)[:, None]
    return np.asarray(first[:, None] * np.cos(angles) + second[:, None] * np.sin(angles))


def _sphere() -> Floats:
    """Evenly spread rays: a Fibonacci spiral over the upper half, and then their opposites."""
    place = np.arange(2 * RAYS) + 0.5
    up, angle = place / (2 * RAYS), place * np.pi * (3 - np.sqrt(5))
    horizontal = np.sqrt(1 - up**2)
    upper = np.column_stack([horizontal * np.cos(angle), horizontal * np.sin(angle), up])
    return np.vstack([upper, -upper])


@compiled
def _neighbours(
    tree: Tree, centres: Floats, normals: Floats, lengths: Floats, rays: Floats
) -> Floats:
    """For each ray, the step across the normal to the sample whose cell it enters; else zeros."""
    steps, step = np.zeros(rays.shape), np.empty(3)
    pending = np.empty(128, np.intp)
    first_leaf = len(tree.boxes) // 2
    for cell in range(len(centres)):
        centre, normal = centres[cell], normals[cell]
        for index in range(rays.shape[1]):
            ray, shortest = rays[cell, index], np.inf
            pending[0], waiting = 1, 1
            while waiting:
                waiting -= 1
                node = pending[waiting]
                if _exit_lower_bound(tree.boxes[node], centre, ray) >= shortest:
                    continue
                if node < first_leaf:
                    left = _exit_lower_bound(tree.boxes[2 * node], centre, ray)
                    right = _exit_lower_bound(tree.boxes[2 * node + 1], centre, ray)
                    # The more promising child goes on top.
                    pending[waiting] = 2 * node + (left <= right)
                    pending[waiting + 1] = 2 * node + (left > right)
                    waiting += 2
                    continue
                first = (node - first_leaf) * LEAF_SIZE
                for place in range(first, first + LEAF_SIZE):
                    if tree.order[place] < 0:
                        break
                    for axis in range(3):
                        step[axis] = tree.points[axis, place] - centre[axis]
                    ahead, square = _dot(step, ray), _dot(step, step)
                    exits_sooner = ahead > 10 * SAME_PLACE and square < shortest * ahead
                    if not exits_sooner:
                        continue
                    along = _dot(step, normal)
                    is_down_the_hole = along**2 > max(0.8 * square, 0.36 * lengths[cell] ** 2)
                    if not is_down_the_hole:
                        shortest = square / ahead
                        for axis in range(3):
                            steps[cell, index, axis] = step[axis] - along * normal[axis]
    return steps


@inlined
def _exit_lower_bound(box: Floats, centre: Floats, ray: Floats) -> float:
    """A ray leaves its cell at half of |step|² / (step · ray). No step into `box` makes that ratio
    less than this."""
    if box[0] > box[3]:
        return np.inf
    ahead = square = 0.0
    for axis in range(3):
        low, high = box[axis] - centre[axis], box[3 + axis] - centre[axis]
        ahead += max(low * ray[axis], high * ray[axis])
        square += max(low, -high, 0.0) ** 2
    return square / ahead if ahead > 10 * SAME_PLACE else np.inf


@compiled
def _radii(neighbours: Floats, rays: Floats, longest: float) -> Floats:
    """How far each ray runs in the cell that these neighbours, and their images, enclose."""
    radii = np.full(rays.shape[:2], longest)
    for cell in range(len(rays)):
        for step in neighbours[cell]:
            square = _dot(step, step)
            if square == 0:
                continue
            is_mirrored = True
            for other in neighbours[cell]:
                if _closes_far_side(step, other):
                    is_mirrored = False
            for index in range(rays.shape[1]):
                ahead = _dot(step, rays[cell, index])
                if ahead > 0 or is_mirrored:
                    radii[cell, index] = min(radii[cell, index], square / (2 * abs(ahead)))
    return radii


@inlined
def _closes_far_side(step: Floats, other: Floats) -> bool:
    """Whether `other` takes the place of the image of the neighbour at `step`. It must be opposite,
    or roughly opposite and much further, as the next hole of the pattern is for a twin."""
    square, other_square = _dot(step, step), _dot(other, other)
    cosine = ROUGHLY_OPPOSITE if other_square > 4.1 * square else OPPOSITE
    return bool(-_dot(step, other) > cosine * np.sqrt(square * other_square))


@inlined
def _dot(vector: Floats, other: Floats) -> float:
    return float(vector[0] * other[0] + vector[1] * other[1] + vector[2] * other[2])
