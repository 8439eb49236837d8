"""The nearest place in each of the nearest holes, in a tree of boxes round their segments."""

from typing import NamedTuple

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import inlined
from gossan.spatial.compiled.kd_tree import build_tree
from gossan.spatial.runs import run_bounds, run_starts, runs_of

SEGMENTS_IN_A_LEAF = 6


class SegmentTree(NamedTuple):
    """`boxes` are as in `kd_tree.Tree`. Each leaf has segments `first` to `stop` of one hole.

    A row of `segments` is its top, the step to its bottom, and one over its squared length.
    """

    boxes: Floats
    first: Indices
    stop: Indices
    segments: Floats
    hole: Indices
    group: Indices


def build_segment_tree(top: Floats, bottom: Floats, hole: Indices, group: Indices) -> SegmentTree:
    hole_first, hole_stop = run_bounds(run_starts(hole))
    _, place_in_hole = runs_of(hole_stop - hole_first)
    first, stop = run_bounds(place_in_hole % SEGMENTS_IN_A_LEAF == 0)
    low = np.minimum.reduceat(np.minimum(top, bottom), first)
    high = np.maximum.reduceat(np.maximum(top, bottom), first)

    tree = build_tree((low + high) / 2, leaf_size=1)
    boxes, level = tree.boxes, len(tree.boxes) // 2
    boxes[level : level + len(first)] = np.hstack([low, high])[tree.order]
    while level > 1:
        left, right = boxes[level : 2 * level : 2], boxes[level + 1 : 2 * level : 2]
        boxes[level // 2 : level, :3] = np.minimum(left[:, :3], right[:, :3])
        boxes[level // 2 : level, 3:] = np.maximum(left[:, 3:], right[:, 3:])
        level //= 2

    step = bottom - top
    squared_length = np.einsum("ij,ij->i", step, step).clip(min=1e-18)
    segments = np.column_stack([top, step, 1 / squared_length])
    return SegmentTree(boxes, first[tree.order], stop[tree.order], segments, hole, group)


@inlined
def nearest_on_segment(
    segments: Floats, segment: int, x: float, y: float, z: float
) -> tuple[float, float]:
    """The squared distance, and how far down the segment it is reached, from 0 to 1."""
    dx, dy, dz = x - segments[segment, 0], y - segments[segment, 1], z - segments[segment, 2]
    sx, sy, sz = segments[segment, 3], segments[segment, 4], segments[segment, 5]
    along = min(max((dx * sx + dy * sy + dz * sz) * segments[segment, 6], 0.0), 1.0)
    return (dx - along * sx) ** 2 + (dy - along * sy) ** 2 + (dz - along * sz) ** 2, along


@inlined
def _squared_gap(boxes: Floats, node: int, x: float, y: float, z: float) -> float:
    dx = max(boxes[node, 0] - x, x - boxes[node, 3], 0.0)
    dy = max(boxes[node, 1] - y, y - boxes[node, 4], 0.0)
    dz = max(boxes[node, 2] - z, z - boxes[node, 5], 0.0)
    return float(dx * dx + dy * dy + dz * dz)


@inlined
def _put_in_order(found: Indices, squared: Floats, place: int, segment: int, near: float) -> None:
    """Replace what is at `place`, and move it up past any that are further off."""
    while place > 0 and squared[place - 1] > near:
        found[place], squared[place] = found[place - 1], squared[place - 1]
        place -= 1
    found[place], squared[place] = segment, near


@inlined
def find_nearest_holes(
    tree: SegmentTree, x: float, y: float, z: float, skipped_group: int,
    found: Indices, squared: Floats, stack: Indices,
) -> None:  # fmt: skip
    """Put in `found` the nearest segment of each of the nearest holes, and their distances in
    `squared`, nearest first. Places left over get -1 and infinity.

    `found` comes in holding the answer for the last point, from which the search starts.
    """
    boxes, segments, last = tree.boxes, tree.segments, len(found) - 1
    for place in range(last + 1):
        segment = found[place]
        if segment < 0 or tree.group[segment] == skipped_group:
            _put_in_order(found, squared, place, -1, np.inf)
        else:
            near = nearest_on_segment(segments, segment, x, y, z)[0]
            _put_in_order(found, squared, place, segment, near)

    first_leaf, waiting = len(boxes) // 2, 1
    stack[0] = 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if node < first_leaf:
            left = _squared_gap(boxes, 2 * node, x, y, z)
            right = _squared_gap(boxes, 2 * node + 1, x, y, z)
            nearer = 2 * node + (right < left)
            stack[waiting] = nearer ^ 1
            waiting += max(left, right) < squared[last]
            stack[waiting] = nearer
            waiting += min(left, right) < squared[last]
            continue

        first, stop = tree.first[node - first_leaf], tree.stop[node - first_leaf]
        if tree.group[first] == skipped_group:
            continue
        place = 0
        while place < last and found[place] >= 0 and tree.hole[found[place]] != tree.hole[first]:
            place += 1
        best, nearest = -1, squared[place]
        if _squared_gap(boxes, node, x, y, z) < nearest:
            for segment in range(first, stop):
                near = nearest_on_segment(segments, segment, x, y, z)[0]
                if near < nearest:
                    best, nearest = segment, near
        if best >= 0:
            _put_in_order(found, squared, place, best, nearest)
