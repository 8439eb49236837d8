"""The one kriging solver: eight systems at a time, one in each lane.

With the samples' covariances C = L Lᵀ, and a = L⁻¹1 and b = L⁻¹c for their covariances c with the
target, the weights are L⁻ᵀ(b + μa). Simple kriging has μ = 0, and ordinary kriging the μ that makes
them sum to one, (1 - a·b) / (a·a). So there is no Lagrange system, and a and b come out of the
factorisation itself, as two more rows of the matrix.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined, unmanaged
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.simd import WIDTH, Lanes, load, store
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.variograms.model import correlation

SMALLEST_PIVOT = 1e-10
"""Of the sill. Below it, one sample is so nearly a blend of the others that round-off decides."""

GREATEST_WEIGHTS = 20.0
"""Weights whose sizes sum to more than this magnify the samples' errors past any use."""

VARIANCE, SLOPE, EFFICIENCY, WEIGHT_SIZE = range(4)


class System(NamedTuple):
    """A variogram scaled to a total sill of 1, and what is being estimated with it.

    `offsets` are the points that stand for a target, about its centre, and `own` is their mean
    covariance with each other. An `exact` target shares the nugget with a sample at its place.
    """

    kinds: Indices
    sills: Floats
    matrices: Floats
    offsets: Floats
    own: float
    ordinary: bool
    exact: bool


@compiled
def solve(
    system: System,
    points: Floats,
    targets: Floats,
    found: NDArray[np.int32],
    counts: NDArray[np.int32],
) -> tuple[Floats, Floats]:
    """Each target's weights, and a row of its variance, slope, efficiency and sum of weights'
    sizes.

    The row is NaN where the system cannot be solved.
    """
    most = found.shape[1]
    weights, measures = np.zeros((len(targets), most)), np.empty((len(targets), 4))
    # Rows of the lower triangle, end to end: the samples, a, b, and spares that round off the
    # blocks.
    matrix = simd.workspace(_row(most + 6))
    apart, turned = simd.workspace(3 * most * WIDTH), simd.workspace(3 * most * WIDTH)
    live, results = simd.workspace(most * WIDTH), simd.workspace(4 * WIDTH)
    twin = np.empty(WIDTH, np.intp)
    for first in range(0, len(targets), WIDTH):
        width, size = min(WIDTH, len(targets) - first), 0
        for lane in range(width):
            size = max(size, counts[first + lane])
        for lane in range(WIDTH):
            target = first + min(lane, width - 1)
            twin[lane] = -1
            for at in range(size):
                square = 0.0
                for axis in range(3):
                    step = points[found[target, at], axis] - targets[target, axis]
                    apart[(3 * at + axis) * WIDTH + lane] = step
                    square += step * step
                live[at * WIDTH + lane] = at < counts[target]
                if square < SAME_PLACE**2 and system.exact and at < counts[target]:
                    twin[lane] = at

        _fill(system, size, apart, turned, live, matrix)
        smallest = _factorise(size, matrix)
        _back_substitute(system, size, matrix, smallest, results)

        for lane in range(width):
            target = first + lane
            if twin[lane] >= 0:
                weights[target, twin[lane]] = 1
                measures[target, VARIANCE] = 0
                for measure in (SLOPE, EFFICIENCY, WEIGHT_SIZE):
                    measures[target, measure] = 1
                continue
            for at in range(counts[target]):
                weights[target, at] = matrix[_row(size + 1) + at * WIDTH + lane]
            for measure in range(4):
                measures[target, measure] = results[measure * WIDTH + lane]
    return weights, measures


@inlined
def _row(index: int) -> int:
    return index * (index + 1) // 2 * WIDTH


@unmanaged
def _fill(
    system: System, size: int, apart: Floats, turned: Floats, live: Floats, matrix: Floats
) -> None:
    """The samples' covariances, then a row of ones, then their covariances with the target."""
    ones, target = _row(size), _row(size + 1)
    for at in range(0, _row(size + 6), WIDTH):
        store(matrix, at, 0.0)
    for structure in range(len(system.kinds)):
        kind, sill, turn = (
            system.kinds[structure],
            system.sills[structure],
            system.matrices[structure],
        )
        for i in range(size):
            x, y, z = _point(apart, i)
            # A system with fewer samples is padded with ones so remote as to have no effect.
            remote = (1.0 - load(live, i * WIDTH)) * (1e12 * (i + 1))
            for axis in range(3):
                along = x * turn[axis, 0] + y * turn[axis, 1] + z * turn[axis, 2]
                store(turned, (3 * i + axis) * WIDTH, along + remote)
        for i in range(size):
            x, y, z = _point(turned, i)
            for j in range(i):
                at = _row(i) + j * WIDTH
                store(matrix, at, load(matrix, at) + sill * _between(kind, turned, j, x, y, z))
        share = sill / len(system.offsets)
        for point in range(len(system.offsets)):
            dx, dy, dz = (
                system.offsets[point, 0],
                system.offsets[point, 1],
                system.offsets[point, 2],
            )
            x = simd.broadcast(dx * turn[0, 0] + dy * turn[0, 1] + dz * turn[0, 2])
            y = simd.broadcast(dx * turn[1, 0] + dy * turn[1, 1] + dz * turn[1, 2])
            z = simd.broadcast(dx * turn[2, 0] + dy * turn[2, 1] + dz * turn[2, 2])
            for j in range(size):
                at = target + j * WIDTH
                store(matrix, at, load(matrix, at) + share * _between(kind, turned, j, x, y, z))
    for i in range(size):
        store(matrix, _row(i) + i * WIDTH, 1.0)
        store(matrix, ones + i * WIDTH, load(live, i * WIDTH))


@inlined
def _point(points: Floats, index: int) -> tuple[Lanes, Lanes, Lanes]:
    at = 3 * index * WIDTH
    return load(points, at), load(points, at + WIDTH), load(points, at + 2 * WIDTH)


@inlined
def _between(kind: int, points: Floats, index: int, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    px, py, pz = _point(points, index)
    return correlation(kind, (px - x) * (px - x) + (py - y) * (py - y) + (pz - z) * (pz - z))


@unmanaged
def _factorise(size: int, matrix: Floats) -> Lanes:
    """Cholesky's factorisation in place, leaving 1/L on the diagonal. Returns the least pivot."""
    smallest = simd.broadcast(1.0)
    for j in range(size):
        own, column = _row(j), j * WIDTH
        pivot = load(matrix, own + column)
        for k in range(0, column, WIDTH):
            pivot -= load(matrix, own + k) * load(matrix, own + k)
        smallest = simd.least(pivot, smallest)
        inverse = 1.0 / simd.sqrt(simd.greatest(pivot, SMALLEST_PIVOT))
        store(matrix, own + column, inverse)
        # Four rows at a time, so that their sums need not wait for each other.
        for i in range(j + 1, size + 2, 4):
            r0, r1, r2, r3 = _row(i), _row(i + 1), _row(i + 2), _row(i + 3)
            s0, s1 = load(matrix, r0 + column), load(matrix, r1 + column)
            s2, s3 = load(matrix, r2 + column), load(matrix, r3 + column)
            for k in range(0, column, WIDTH):
                factor = load(matrix, own + k)
                s0 -= factor * load(matrix, r0 + k)
                s1 -= factor * load(matrix, r1 + k)
                s2 -= factor * load(matrix, r2 + k)
                s3 -= factor * load(matrix, r3 + k)
            store(matrix, r0 + column, s0 * inverse)
            store(matrix, r1 + column, s1 * inverse)
            store(matrix, r2 + column, s2 * inverse)
            store(matrix, r3 + column, s3 * inverse)
    return smallest


@unmanaged
def _back_substitute(
    system: System, size: int, matrix: Floats, smallest: Lanes, results: Floats
) -> None:
    """Turn row b into the weights, and fill in `results`."""
    a, b = _row(size), _row(size + 1)
    aa = ab = bb = total = simd.broadcast(0.0)
    for at in range(0, size * WIDTH, WIDTH):
        aa += load(matrix, a + at) * load(matrix, a + at)
        ab += load(matrix, a + at) * load(matrix, b + at)
        bb += load(matrix, b + at) * load(matrix, b + at)
    mu = (1.0 - ab) / aa if system.ordinary else simd.broadcast(0.0)
    for at in range(0, size * WIDTH, WIDTH):
        store(matrix, b + at, load(matrix, b + at) + mu * load(matrix, a + at))
    for i in range(size - 1, -1, -1):
        weight = load(matrix, b + i * WIDTH) * load(matrix, _row(i) + i * WIDTH)
        store(matrix, b + i * WIDTH, weight)
        total += simd.magnitude(weight)
        for at in range(0, i * WIDTH, WIDTH):
            store(matrix, b + at, load(matrix, b + at) - weight * load(matrix, _row(i) + at))

    # The estimate's covariance with the truth, and with itself.
    shared = bb + mu * ab
    spread = shared + mu
    variance = simd.greatest(system.own - 2.0 * shared + spread, 0.0)
    sound = (smallest > SMALLEST_PIVOT) & (total <= GREATEST_WEIGHTS)
    store(results, VARIANCE * WIDTH, simd.where(sound, variance, np.nan))
    store(results, SLOPE * WIDTH, simd.where(sound, shared / spread, np.nan))
    store(results, EFFICIENCY * WIDTH, simd.where(sound, 1.0 - variance / system.own, np.nan))
    store(results, WEIGHT_SIZE * WIDTH, simd.where(sound, total, np.nan))
