"""Each unit's share of the ground at a point, kriged from the holes around it.

Each of the nearest holes gives the stretch of its log that lies opposite the point. The stretches
lengthen away from the drilling, and in a hole they shrink to nothing, so every log is honoured.
Near a contact a share changes linearly, as a signed distance does.
"""

import math
from typing import NamedTuple

import numpy as np

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.compiled import inlined, unmanaged
from gossan.progress import silently
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.nearest_holes import (
    SegmentTree,
    build_segment_tree,
    find_nearest_holes,
    nearest_on_segment,
)
from gossan.spatial.runs import run_bounds, run_ends, run_numbers, run_starts

HOLES = 12
"""How many holes have a weight at each point."""


class Smoothing(NamedTuple):
    """`window` is half the length of log that is read, as a multiple of the distance from the
    drilling. With more `noise`, the weights are spread more evenly among the holes. No half
    is shorter than `least`, which blurs a contact enough for a grid to find its exact place."""

    window: float
    noise: float
    least: float = 0.0


class _Runs(NamedTuple):
    """The logs laid end to end along one line. A run is a hole's passage through one unit."""

    segment_top: Floats
    segment_length: Floats
    run_of_segment: Indices
    top: Floats
    bottom: Floats
    unit: Indices


class _Scratch(NamedTuple):
    """What one thread works in. The first three are for `find_nearest_holes`."""

    found: Indices
    squared: Floats
    stack: Indices
    places: Floats
    depths: Floats
    distances: Floats
    weights: Floats
    matrix: Floats

    @classmethod
    def new(cls) -> _Scratch:
        search = np.full(HOLES + 1, -1), np.empty(HOLES + 1), np.empty(128, np.intp)
        depths, distances, weights = np.empty((3, HOLES))
        places, matrix = np.empty((HOLES, 3)), np.empty((HOLES, HOLES))
        return cls(*search, places, depths, distances, weights, matrix)


class ShareField:
    """`logs` are in coordinates where the units are as continuous one way as another."""

    def __init__(self, logs: Logs, unit_count: int) -> None:
        self._unit_count = unit_count
        self._tree = build_segment_tree(logs.top, logs.bottom, logs.hole, logs.group)
        bottoms = np.cumsum(logs.lengths)
        tops = bottoms - logs.lengths
        starts = run_starts(logs.hole, logs.unit)
        first, stop = run_bounds(starts)
        # A hole's first and last units are taken to go on beyond its ends.
        begins_hole = run_starts(logs.hole[first])
        run_top = np.where(begins_hole, -np.inf, tops[first])
        run_bottom = np.where(run_ends(begins_hole), np.inf, bottoms[stop - 1])
        self._runs = _Runs(
            tops, logs.lengths, run_numbers(starts), run_top, run_bottom, logs.unit[first]
        )

    def at(
        self, points: Floats, smoothing: Smoothing, skipped_groups: Indices | None = None
    ) -> Floats:
        """A row for each unit and a column for each point. Points are quickest in spatial order.

        With `skipped_groups`, each point is estimated without the holes of that group.
        """
        points = np.ascontiguousarray(points)
        skipped = np.full(len(points), -1) if skipped_groups is None else skipped_groups
        shares = np.zeros((self._unit_count, len(points)))
        smoothing = Smoothing(*map(float, smoothing))
        arrays = self._tree, self._runs, points, skipped

        def krige(rows: slice) -> None:
            _krige_shares(*arrays, smoothing, rows.start, rows.stop, _Scratch.new(), shares)

        with silently():
            pieces = parallel.slices(len(points), max(len(points) // 16, 1000))
            parallel.map_threads("Interpolating", krige, pieces)
        return shares


@unmanaged
def _krige_shares(
    tree: SegmentTree, runs: _Runs, points: Floats, skipped: Indices, smoothing: Smoothing,
    first: int, stop: int, scratch: _Scratch, shares: Floats,
) -> None:  # fmt: skip
    found, squared, stack, places, depths, distances, weights, matrix = scratch
    window, noise, least = smoothing
    for row in range(first, stop):
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        find_nearest_holes(tree, x, y, z, skipped[row], found, squared, stack)
        count = 0
        while count < HOLES and found[count] >= 0:
            segment = found[count]
            along = nearest_on_segment(tree.segments, segment, x, y, z)[1]
            for axis in range(3):
                step = tree.segments[segment, 3 + axis]
                places[count, axis] = tree.segments[segment, axis] + along * step
            depths[count] = runs.segment_top[segment] + along * runs.segment_length[segment]
            distances[count] = math.sqrt(squared[count]) + 1e-6
            count += 1
        if count == 0:
            continue
        if _all_agree(runs, found, depths, count, max(window * distances[count - 1], least)):
            shares[runs.unit[runs.run_of_segment[found[0]]], row] = 1
            continue

        horizon = math.sqrt(squared[HOLES]) + 2e-6
        _kriging_weights(places, distances, count, horizon, noise, matrix, weights)
        half_length = 0.0
        for near in range(count):
            half_length += window * weights[near] * distances[near]
        half_length = max(half_length, least)
        for near in range(count):
            if weights[near] > 0:
                run = runs.run_of_segment[found[near]]
                top, bottom = depths[near] - half_length, depths[near] + half_length
                _add_stretch(runs, run, top, bottom, weights[near], shares, row)


@inlined
def _all_agree(runs: _Runs, found: Indices, depths: Floats, count: int, reach: float) -> bool:
    """Whether all the holes have one unit for `reach` up and down, so that no weight matters."""
    unit = runs.unit[runs.run_of_segment[found[0]]]
    for near in range(count):
        run = runs.run_of_segment[found[near]]
        to_contact = min(depths[near] - runs.top[run], runs.bottom[run] - depths[near])
        if runs.unit[run] != unit or to_contact < reach:
            return False
    return True


@inlined
def _kriging_weights(
    places: Floats, distances: Floats, count: int, horizon: float, noise: float, matrix: Floats,
    weights: Floats,
) -> None:  # fmt: skip
    """Ordinary kriging with a linear variogram, and no negative weight.

    The matrix holds the covariances of each place's difference from the point, so the weights are
    in proportion to its inverse times a column of ones. A hole's noise grows without limit towards
    the `horizon`, where the next hole replaces it, so that surfaces have no steps.
    """
    for i in range(count):
        for j in range(i):
            apart = math.sqrt(
                (places[i, 0] - places[j, 0]) ** 2
                + (places[i, 1] - places[j, 1]) ** 2
                + (places[i, 2] - places[j, 2]) ** 2
            )
            matrix[i, j] = distances[i] + distances[j] - apart
        remoteness = (distances[i] / horizon) ** 2
        fading = 0.1 * remoteness**2 / (1 - remoteness + 1e-12)
        matrix[i, i] = 2 * distances[i] * (1 + noise + fading)

    # Cholesky's factor, with its diagonal inverted, and then the two substitutions.
    for i in range(count):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = rest * matrix[j, j] if j < i else 1 / math.sqrt(rest)
        rest = 1.0
        for k in range(i):
            rest -= matrix[i, k] * weights[k]
        weights[i] = rest * matrix[i, i]
    for i in range(count - 1, -1, -1):
        weights[i] *= matrix[i, i]
        for k in range(i):
            weights[k] -= matrix[i, k] * weights[i]

    total = 0.0
    for i in range(count):
        weights[i] = max(weights[i], 0.0)
        total += weights[i]
    for i in range(count):
        weights[i] /= total


@inlined
def _add_stretch(
    runs: _Runs, run: int, top: float, bottom: float, weight: float, shares: Floats, row: int
) -> None:
    """Share `weight` among the units from `top` to `bottom`, which take in part of `run`."""
    per_length = weight / (bottom - top)
    while runs.top[run] > top:
        run -= 1
    while True:
        inside = min(runs.bottom[run], bottom) - max(runs.top[run], top)
        shares[runs.unit[run], row] += inside * per_length
        if runs.bottom[run] >= bottom:
            return
        run += 1
