"""Sums over pairs of samples, by direction and lag.

Samples are grouped in the leaves of a tree. Pairs of leaves that are too far apart, or that lie
outside a direction, are dropped whole; the rest are binned eight pairs at a time.
"""

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined, unmanaged
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.kd_tree import Tree, leaves_near
from gossan.spatial.compiled.simd import WIDTH, load
from gossan.spatial.points import SAME_PLACE

LEAF_SIZE = 16

# A row of `cones`: the axis; 1 for a line or 0 for a plane; the tolerance's sine and cosine; and
# the bandwidth.
LINE, SINE, COSINE, BAND = 3, 4, 5, 6


@compiled
def sum_pairs(
    tree: Tree,
    values: Floats,
    heads: Indices,
    cones: Floats,
    lag: float,
    start: float,
    lags: int,
    robust: bool,
    detailed: bool,
) -> Floats:
    """Sums by direction, lag and quantity, over the pairs whose first leaf is in `heads`.

    Lag k begins at `start + k * lag`. The quantities are the number of pairs, their distances, and
    for each row of `values` their squared differences (roots, if `robust`). They are added four at
    a time, so `values` has 2, 6, 10... rows. If `detailed`, there follow the three components of
    the separation, taken forwards along the direction, and the first row's values at both ends and
    their squares.
    """
    quantities = 2 + len(values) + 8 * detailed
    # Each lane has its own cells, so that neighbouring pairs need not wait for each other's sums.
    # The last lag takes the pairs that belong to none.
    sums = simd.workspace(len(cones) * (lags + 1) * WIDTH * quantities)
    near, lane = np.empty(len(tree.boxes), np.intp), np.arange(WIDTH).astype(np.float64)
    _accumulate(tree, values, heads, cones, lag, start, lags, robust, detailed, near, lane, sums)
    return sums.reshape(len(cones), lags + 1, WIDTH, quantities)


@unmanaged
def _accumulate(
    tree: Tree, values: Floats, heads: Indices, cones: Floats, lag: float, start: float, lags: int,
    robust: bool, detailed: bool, near: Indices, lane: Floats, sums: Floats,
) -> None:  # fmt: skip
    quantities = 2 + len(values) + 8 * detailed
    points, boxes, stride = tree.points, tree.boxes, tree.points.shape[1]
    first_leaf, reach, step = len(boxes) // 2, start + lags * lag, quantities * WIDTH
    numbers = load(lane, 0)
    for head in heads:
        own = boxes[first_leaf + head]
        for tail in near[: leaves_near(boxes, own, reach, near)]:
            if tail < head:
                continue
            for index in range(len(cones)):
                cone = cones[index]
                if not _may_hold_pairs(own, boxes[first_leaf + tail], cone):
                    continue
                ux, uy, uz, line = cone[0], cone[1], cone[2], cone[LINE]
                sine, band = cone[SINE] ** 2 + 1e-9, (cone[BAND] + SAME_PLACE) ** 2
                cells = numbers * quantities + index * (lags + 1) * step
                for j in range(tail * LEAF_SIZE, (tail + 1) * LEAF_SIZE, WIDTH):
                    x, y, z = (
                        load(points, j),
                        load(points, stride + j),
                        load(points, 2 * stride + j),
                    )
                    for i in range(head * LEAF_SIZE, min((head + 1) * LEAF_SIZE, j + WIDTH - 1)):
                        dx, dy, dz = x - points[0, i], y - points[1, i], z - points[2, i]
                        square, along = dx * dx + dy * dy + dz * dz, dx * ux + dy * uy + dz * uz
                        # The squared distance from the line, or from the plane.
                        off = line * square + (1 - 2 * line) * along * along
                        kept = (off <= simd.least(sine * square, band)) & (square < reach * reach)
                        kept = kept & (numbers > i - j)
                        if not simd.bits(kept) or tree.order[i] < 0:
                            continue
                        distance = simd.sqrt(square)
                        number = simd.floor((distance + (SAME_PLACE - start)) * (1 / lag))
                        # The allowance for round-off can carry a pair past the last lag.
                        cell = cells + simd.where(kept, simd.least(number, lags), lags) * step
                        first, second = (
                            _change(values, 0, i, j, robust),
                            _change(values, 1, i, j, robust),
                        )
                        simd.add_four_at(sums, cell, 1.0, distance, first, second)
                        for row in range(2, len(values), 4):
                            simd.add_four_at(
                                sums,
                                cell + (2 + row),
                                _change(values, row, i, j, robust),
                                _change(values, row + 1, i, j, robust),
                                _change(values, row + 2, i, j, robust),
                                _change(values, row + 3, i, j, robust),
                            )
                        if detailed:
                            sign, cell = (
                                simd.where(along < 0.0, -1.0, 1.0),
                                cell + (quantities - 8),
                            )
                            here, there = values[0, i], load(values, j)
                            simd.add_four_at(
                                sums, cell, dx * sign, dy * sign, dz * sign, there + here
                            )
                            simd.add_four_at(
                                sums, cell + 4, there * there + here * here, 0.0, 0.0, 0.0
                            )


@inlined
def _change(values: Floats, row: int, one: int, others: int, robust: bool) -> simd.Lanes:
    change = load(values, row * values.shape[1] + others) - values[row, one]
    return simd.sqrt(simd.magnitude(change)) if robust else change * change


@inlined
def _may_hold_pairs(one: Floats, other: Floats, cone: Floats) -> bool:
    """False only if no separation between the two boxes can lie in the direction."""
    along = slack = square = radius = 0.0
    for axis in range(3):
        centre = (other[axis] + other[3 + axis] - one[axis] - one[3 + axis]) / 2
        half = (other[3 + axis] - other[axis] + one[3 + axis] - one[axis]) / 2 + SAME_PLACE
        along, slack = along + centre * cone[axis], slack + half * abs(cone[axis])
        square, radius = square + centre * centre, radius + half * half
    across, radius = np.sqrt(max(square - along * along, 0.0)), np.sqrt(radius)
    # The least that a separation can be off the line or plane, and the most that it can be on it.
    if cone[LINE]:
        off, on = across - radius, abs(along) + slack
    else:
        off, on = abs(along) - slack, across + radius
    return bool(off <= cone[BAND] and off * cone[COSINE] <= on * cone[SINE] + 1e-4 * on)
