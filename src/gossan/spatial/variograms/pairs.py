"""Sums over pairs of samples, by direction and lag.

Samples are grouped in the leaves of a tree. Pairs of leaves that are too far apart, or that lie
outside a direction, are dropped whole; the rest are binned eight pairs at a time.
"""

import math
from collections.abc import Sequence

import numpy as np

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined, unmanaged
from gossan.errors import SettingsError
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.kd_tree import Tree, build_tree, leaves_near
from gossan.spatial.compiled.simd import WIDTH, load
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.requirements import POSITIVE
from gossan.spatial.variograms.directions import Direction

LEAF_SIZE = 16
MOST_CELLS = 1_000_000
MOST_PIECES = 16

# A row of `cones`: the axis; 1 for a line or 0 for a plane; the tolerance's sine and cosine; and
# the bandwidth.
LINE, SINE, COSINE, BAND = 3, 4, 5, 6


def pair_sums(
    points: Floats,
    values: Floats,
    directions: Sequence[Direction],
    lag: float,
    lags: int,
    start: float = 0.0,
    robust: bool = False,
    detailed: bool = False,
    every: int = 1,
) -> Floats:
    """Sums over pairs, indexed by direction, lag and quantity.

    The quantities are the number of pairs, their distances, and their squared differences in each
    row of `values`.

    Parameters
    ----------
    start
        Lag k begins at `start + k * lag`.
    robust
        Sum the roots of the absolute differences instead.
    detailed
        Add five quantities: the three components of the separation, taken forwards along the
        direction; the first row's values at both ends; and their squares.
    every
        Take only one pair in about this many, evenly.
    """
    POSITIVE.check(lag=lag)
    if len(directions) * lags * len(values) > MOST_CELLS:
        raise SettingsError(f"Lags times directions times variables may not exceed {MOST_CELLS:,}.")
    tree = build_tree(points - points[:1], LEAF_SIZE)
    # The extra column is what the tree's padding, at index -1, reads.
    padded = np.pad(values, ((0, (2 - len(values)) % 4), (0, 1)))
    in_tree_order = np.ascontiguousarray(padded[:, tree.order])
    cones = np.array([_cone(direction) for direction in directions])

    def sum_piece(heads: Indices) -> Floats:
        by_lane = _sum_by_lane(
            tree, in_tree_order, heads, cones, float(lag), float(start), int(lags), robust, detailed
        )
        return np.asarray(by_lane[:, :-1].sum(axis=2))

    leaves = np.arange(0, math.ceil(len(points) / LEAF_SIZE), every)
    pieces = np.array_split(leaves, min(MOST_PIECES, len(leaves) // 32 + 1))
    sums = np.sum(parallel.map_threads("Pairing samples", sum_piece, pieces), axis=0)
    quantities = list(range(2 + len(values)))
    if detailed:
        first_detail = 2 + len(padded)
        quantities += range(first_detail, first_detail + 5)
    return np.asarray(sums[..., quantities])


def correlogram_factor(sums: Floats, variance: float) -> Floats:
    """From detailed sums, the factor that makes each gamma that of the correlogram."""
    pairs, values, squares = sums[..., 0], sums[..., -2], sums[..., -1]
    squared_deviations = squares / 2 - values**2 / 4 / pairs.clip(1)
    # A few pairs give a poor variance, so it leans towards that of all the samples.
    return np.asarray(variance * (pairs + 3) / (squared_deviations + 3 * variance).clip(1e-300))


def _cone(direction: Direction) -> list[float]:
    sine, cosine = np.sin(np.radians([direction.tolerance, 90 - direction.tolerance]))
    is_line = direction.azimuth is not None
    return [*direction.axis, is_line, sine, cosine, direction.bandwidth or 1e100]


@compiled
def _sum_by_lane(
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
    """The sums by direction, lag, lane and quantity, of the pairs whose first leaf is in `heads`.

    Quantities are added four at a time, so `values` has 2, 6, 10... rows.
    """
    quantities = _quantity_count(values, detailed)
    # Each lane has its own cells, so that neighbouring pairs need not wait for each other's sums.
    # The last lag takes the pairs that belong to none.
    sums = simd.workspace(len(cones) * (lags + 1) * WIDTH * quantities)
    near_leaves, lane = np.empty(len(tree.boxes), np.intp), np.arange(WIDTH).astype(np.float64)
    _accumulate(
        tree, values, heads, cones, lag, start, lags, robust, detailed, near_leaves, lane, sums
    )
    return sums.reshape(len(cones), lags + 1, WIDTH, quantities)


@unmanaged
def _accumulate(
    tree: Tree, values: Floats, heads: Indices, cones: Floats, lag: float, start: float, lags: int,
    robust: bool, detailed: bool, near_leaves: Indices, lane: Floats, sums: Floats,
) -> None:  # fmt: skip
    """Pair each sample `i` of a head leaf with eight at a time, from `j`, of a tail leaf."""
    quantities = _quantity_count(values, detailed)
    points, boxes, stride = tree.points, tree.boxes, tree.points.shape[1]
    first_leaf, reach, lag_stride = len(boxes) // 2, start + lags * lag, quantities * WIDTH
    lanes = load(lane, 0)
    for head in heads:
        head_box = boxes[first_leaf + head]
        for tail in near_leaves[: leaves_near(boxes, head_box, reach, near_leaves)]:
            if tail < head:
                continue
            for index in range(len(cones)):
                cone = cones[index]
                if not _may_hold_pairs(head_box, boxes[first_leaf + tail], cone):
                    continue
                ux, uy, uz, is_line = cone[0], cone[1], cone[2], cone[LINE]
                sine_squared, band_squared = cone[SINE] ** 2 + 1e-9, (cone[BAND] + SAME_PLACE) ** 2
                cells = lanes * quantities + index * (lags + 1) * lag_stride
                for j in range(tail * LEAF_SIZE, (tail + 1) * LEAF_SIZE, WIDTH):
                    x, y = load(points, j), load(points, stride + j)
                    z = load(points, 2 * stride + j)
                    for i in range(head * LEAF_SIZE, min((head + 1) * LEAF_SIZE, j + WIDTH - 1)):
                        dx, dy, dz = x - points[0, i], y - points[1, i], z - points[2, i]
                        square, along = dx * dx + dy * dy + dz * dz, dx * ux + dy * uy + dz * uz
                        # The squared distance from the line, or from the plane.
                        off_axis = is_line * square + (1 - 2 * is_line) * along * along
                        in_cone = off_axis <= simd.least(sine_squared * square, band_squared)
                        # Each pair counts once, so the tail must come after the head.
                        is_counted = in_cone & (square < reach * reach) & (lanes > i - j)
                        if not simd.bits(is_counted) or tree.order[i] < 0:
                            continue
                        distance = simd.sqrt(square)
                        lag_number = simd.floor((distance + (SAME_PLACE - start)) * (1 / lag))
                        # The allowance for round-off can carry a pair past the last lag.
                        lag_number = simd.where(is_counted, simd.least(lag_number, lags), lags)
                        cell = cells + lag_number * lag_stride
                        first = _difference(values, 0, i, j, robust)
                        second = _difference(values, 1, i, j, robust)
                        simd.add_four_at(sums, cell, 1.0, distance, first, second)
                        for row in range(2, len(values), 4):
                            simd.add_four_at(
                                sums,
                                cell + (2 + row),
                                _difference(values, row, i, j, robust),
                                _difference(values, row + 1, i, j, robust),
                                _difference(values, row + 2, i, j, robust),
                                _difference(values, row + 3, i, j, robust),
                            )
                        if detailed:
                            sign = simd.where(along < 0.0, -1.0, 1.0)
                            cell = cell + (quantities - 8)
                            head_value, tail_values = values[0, i], load(values, j)
                            total = tail_values + head_value
                            squares = tail_values * tail_values + head_value * head_value
                            simd.add_four_at(sums, cell, dx * sign, dy * sign, dz * sign, total)
                            simd.add_four_at(sums, cell + 4, squares, 0.0, 0.0, 0.0)


@inlined
def _quantity_count(values: Floats, detailed: bool) -> int:
    """The five details take up two groups of four."""
    return 2 + len(values) + (8 if detailed else 0)


@inlined
def _difference(values: Floats, row: int, head: int, tails: int, robust: bool) -> simd.Lanes:
    difference = load(values, row * values.shape[1] + tails) - values[row, head]
    return simd.sqrt(simd.magnitude(difference)) if robust else difference * difference


@inlined
def _may_hold_pairs(box: Floats, other: Floats, cone: Floats) -> bool:
    """False only if no separation between the two boxes can lie in the direction."""
    along = slack = square = radius = 0.0
    for axis in range(3):
        centre = (other[axis] + other[3 + axis] - box[axis] - box[3 + axis]) / 2
        half = (other[3 + axis] - other[axis] + box[3 + axis] - box[axis]) / 2 + SAME_PLACE
        along, slack = along + centre * cone[axis], slack + half * abs(cone[axis])
        square, radius = square + centre * centre, radius + half * half
    across, radius = np.sqrt(max(square - along * along, 0.0)), np.sqrt(radius)
    # The least that a separation can be off the line or plane, and the most that it can be on it.
    if cone[LINE]:
        off_axis, on_axis = across - radius, abs(along) + slack
    else:
        off_axis, on_axis = abs(along) - slack, across + radius
    return bool(
        off_axis <= cone[BAND] and off_axis * cone[COSINE] <= on_axis * cone[SINE] + 1e-4 * on_axis
    )
