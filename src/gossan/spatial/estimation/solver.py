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
"""Weights whose absolute values sum to more than this magnify the samples' errors too much."""

VARIANCE, SLOPE, EFFICIENCY, WEIGHT_SIZE = range(4)


class System(NamedTuple):
    """A variogram scaled to a total sill of 1, and what is being estimated with it.

    `offsets` are the points that stand for a target, relative to its centre, and `target_variance`
    is their mean covariance with each other. If `is_exact`, a target shares the nugget with a
    sample at its place.
    """

    kinds: Indices
    sills: Floats
    matrices: Floats
    offsets: Floats
    target_variance: float
    is_ordinary: bool
    is_exact: bool


@compiled
def solve(
    system: System,
    points: Floats,
    targets: Floats,
    found: NDArray[np.int32],
    counts: NDArray[np.int32],
) -> tuple[Floats, Floats]:
    """Each target's weights, and a row of its variance, slope, efficiency and weight size, which
    is the sum of the weights' absolute values.

    The row is NaN where the system cannot be solved.
    """
    max_samples = found.shape[1]
    weights, measures = np.zeros((len(targets), max_samples)), np.empty((len(targets), 4))
    # Rows of the lower triangle, end to end: the samples, a, b, and four spare rows, because the
    # factorisation takes rows in fours.
    matrix = simd.workspace(_row_start(max_samples + 6))
    separations = simd.workspace(3 * max_samples * WIDTH)
    scaled = simd.workspace(3 * max_samples * WIDTH)
    is_sample, results = simd.workspace(max_samples * WIDTH), simd.workspace(4 * WIDTH)
    # In each lane, the slot of a sample at the target's place, or -1.
    coincident = np.empty(WIDTH, np.intp)
    for first in range(0, len(targets), WIDTH):
        lanes_used, size = min(WIDTH, len(targets) - first), 0
        for lane in range(lanes_used):
            size = max(size, counts[first + lane])
        for lane in range(WIDTH):
            # Spare lanes repeat the last target.
            target = first + min(lane, lanes_used - 1)
            coincident[lane] = -1
            for slot in range(size):
                square = 0.0
                for axis in range(3):
                    step = points[found[target, slot], axis] - targets[target, axis]
                    separations[(3 * slot + axis) * WIDTH + lane] = step
                    square += step * step
                is_sample[slot * WIDTH + lane] = slot < counts[target]
                if square < SAME_PLACE**2 and system.is_exact and slot < counts[target]:
                    coincident[lane] = slot

        _fill_covariances(system, size, separations, scaled, is_sample, matrix)
        smallest_pivot = _factorise(size, matrix)
        _back_substitute(system, size, matrix, smallest_pivot, results)

        for lane in range(lanes_used):
            target = first + lane
            if coincident[lane] >= 0:
                weights[target, coincident[lane]] = 1
                measures[target, VARIANCE] = 0
                for measure in (SLOPE, EFFICIENCY, WEIGHT_SIZE):
                    measures[target, measure] = 1
                continue
            for slot in range(counts[target]):
                weights[target, slot] = matrix[_row_start(size + 1) + slot * WIDTH + lane]
            for measure in range(4):
                measures[target, measure] = results[measure * WIDTH + lane]
    return weights, measures


@inlined
def _row_start(index: int) -> int:
    return index * (index + 1) // 2 * WIDTH


@unmanaged
def _fill_covariances(
    system: System,
    size: int,
    separations: Floats,
    scaled: Floats,
    is_sample: Floats,
    matrix: Floats,
) -> None:
    """The samples' covariances, then a row of ones, then their covariances with the target."""
    offsets = system.offsets
    ones_row, target_row = _row_start(size), _row_start(size + 1)
    for at in range(0, _row_start(size + 6), WIDTH):
        store(matrix, at, 0.0)
    for structure in range(len(system.kinds)):
        kind, sill = system.kinds[structure], system.sills[structure]
        to_sphere = system.matrices[structure]
        for i in range(size):
            x, y, z = _point(separations, i)
            # A system with fewer samples is padded with ones so remote as to have no effect.
            remote = (1.0 - load(is_sample, i * WIDTH)) * (1e12 * (i + 1))
            for axis in range(3):
                along = x * to_sphere[axis, 0] + y * to_sphere[axis, 1] + z * to_sphere[axis, 2]
                store(scaled, (3 * i + axis) * WIDTH, along + remote)
        for i in range(size):
            x, y, z = _point(scaled, i)
            for j in range(i):
                at = _row_start(i) + j * WIDTH
                covariance = sill * _correlation_to(kind, scaled, j, x, y, z)
                store(matrix, at, load(matrix, at) + covariance)
        share = sill / len(offsets)
        for point in range(len(offsets)):
            dx, dy, dz = offsets[point, 0], offsets[point, 1], offsets[point, 2]
            x = simd.broadcast(dx * to_sphere[0, 0] + dy * to_sphere[0, 1] + dz * to_sphere[0, 2])
            y = simd.broadcast(dx * to_sphere[1, 0] + dy * to_sphere[1, 1] + dz * to_sphere[1, 2])
            z = simd.broadcast(dx * to_sphere[2, 0] + dy * to_sphere[2, 1] + dz * to_sphere[2, 2])
            for j in range(size):
                at = target_row + j * WIDTH
                covariance = share * _correlation_to(kind, scaled, j, x, y, z)
                store(matrix, at, load(matrix, at) + covariance)
    for i in range(size):
        store(matrix, _row_start(i) + i * WIDTH, 1.0)
        store(matrix, ones_row + i * WIDTH, load(is_sample, i * WIDTH))


@inlined
def _point(points: Floats, index: int) -> tuple[Lanes, Lanes, Lanes]:
    at = 3 * index * WIDTH
    return load(points, at), load(points, at + WIDTH), load(points, at + 2 * WIDTH)


@inlined
def _correlation_to(kind: int, points: Floats, index: int, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    px, py, pz = _point(points, index)
    return correlation(kind, (px - x) * (px - x) + (py - y) * (py - y) + (pz - z) * (pz - z))


@unmanaged
def _factorise(size: int, matrix: Floats) -> Lanes:
    """Cholesky's factorisation in place, leaving 1/L on the diagonal. Returns the least pivot."""
    smallest_pivot = simd.broadcast(1.0)
    for j in range(size):
        pivot_row, column = _row_start(j), j * WIDTH
        pivot = load(matrix, pivot_row + column)
        for k in range(0, column, WIDTH):
            pivot -= load(matrix, pivot_row + k) * load(matrix, pivot_row + k)
        smallest_pivot = simd.least(pivot, smallest_pivot)
        inverse = 1.0 / simd.sqrt(simd.greatest(pivot, SMALLEST_PIVOT))
        store(matrix, pivot_row + column, inverse)
        # Four rows at a time, so that their sums need not wait for each other.
        for i in range(j + 1, size + 2, 4):
            r0, r1, r2, r3 = _row_start(i), _row_start(i + 1), _row_start(i + 2), _row_start(i + 3)
            s0, s1 = load(matrix, r0 + column), load(matrix, r1 + column)
            s2, s3 = load(matrix, r2 + column), load(matrix, r3 + column)
            for k in range(0, column, WIDTH):
                factor = load(matrix, pivot_row + k)
                s0 -= factor * load(matrix, r0 + k)
                s1 -= factor * load(matrix, r1 + k)
                s2 -= factor * load(matrix, r2 + k)
                s3 -= factor * load(matrix, r3 + k)
            store(matrix, r0 + column, s0 * inverse)
            store(matrix, r1 + column, s1 * inverse)
            store(matrix, r2 + column, s2 * inverse)
            store(matrix, r3 + column, s3 * inverse)
    return smallest_pivot


@unmanaged
def _back_substitute(
    system: System, size: int, matrix: Floats, smallest_pivot: Lanes, results: Floats
) -> None:
    """Turn row b into the weights, and fill in `results`."""
    a, b = _row_start(size), _row_start(size + 1)
    aa = ab = bb = weight_size = simd.broadcast(0.0)
    for at in range(0, size * WIDTH, WIDTH):
        aa += load(matrix, a + at) * load(matrix, a + at)
        ab += load(matrix, a + at) * load(matrix, b + at)
        bb += load(matrix, b + at) * load(matrix, b + at)
    mu = (1.0 - ab) / aa if system.is_ordinary else simd.broadcast(0.0)
    for at in range(0, size * WIDTH, WIDTH):
        store(matrix, b + at, load(matrix, b + at) + mu * load(matrix, a + at))
    for i in range(size - 1, -1, -1):
        weight = load(matrix, b + i * WIDTH) * load(matrix, _row_start(i) + i * WIDTH)
        store(matrix, b + i * WIDTH, weight)
        weight_size += simd.magnitude(weight)
        for at in range(0, i * WIDTH, WIDTH):
            store(matrix, b + at, load(matrix, b + at) - weight * load(matrix, _row_start(i) + at))

    covariance_with_truth = bb + mu * ab
    estimate_variance = covariance_with_truth + mu
    variance = simd.greatest(
        system.target_variance - 2.0 * covariance_with_truth + estimate_variance, 0.0
    )
    is_stable = (smallest_pivot > SMALLEST_PIVOT) & (weight_size <= GREATEST_WEIGHTS)
    store(results, VARIANCE * WIDTH, simd.where(is_stable, variance, np.nan))
    store(
        results,
        SLOPE * WIDTH,
        simd.where(is_stable, covariance_with_truth / estimate_variance, np.nan),
    )
    store(
        results,
        EFFICIENCY * WIDTH,
        simd.where(is_stable, 1.0 - variance / system.target_variance, np.nan),
    )
    store(results, WEIGHT_SIZE * WIDTH, simd.where(is_stable, weight_size, np.nan))
