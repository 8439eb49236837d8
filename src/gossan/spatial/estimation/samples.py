"""The samples of one domain, ready to be searched."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gossan.spatial.compiled import compiled, inlined
from gossan.spatial.estimation.neighbours import LEAF_SIZE
from gossan.spatial.intervals import Floats, Indices
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.tree import Tree, build_tree


@dataclass(frozen=True)
class Samples:
    """Distinct places with their mean values, in an order that does not depend on that of the rows.

    `points` are measured from `origin`. `place` is where each of the given points went, or -1 if
    nothing was sampled there.
    """

    origin: Floats
    points: Floats
    values: Floats
    hole: Indices
    place: Indices
    trees: dict[bytes, Tree] = field(default_factory=dict)

    @classmethod
    def of(cls, points: Floats, values: Floats, hole: Indices) -> "Samples":
        origin = np.array([axis.min() for axis in points.T])
        points = points - origin
        steps = np.round(points / SAME_PLACE)
        # Along a direction that no drilling follows, only points at one place come out level.
        order = np.argsort(steps[:, 0] + steps[:, 1] * np.sqrt(0.3) + steps[:, 2] * np.sqrt(0.07))
        return cls(origin, *_merge(order, steps, points, values, hole))

    def tree(self, matrix: Floats) -> Tree:
        """The tree of the points as `matrix` moves them."""
        key = matrix.round(12).tobytes()
        if key not in self.trees:
            self.trees[key] = build_tree(moved(self.points, matrix), LEAF_SIZE)
        return self.trees[key]


@compiled
def moved(points: Floats, matrix: Floats) -> Floats:
    """`points @ matrix.T`, without waking the threads of the linear algebra library."""
    result = np.zeros((len(points), 3))
    for row in range(len(points)):
        for axis in range(3):
            for along in range(3):
                result[row, axis] += matrix[axis, along] * points[row, along]
    return result


@compiled
def _merge(
    order: Indices, steps: Floats, points: Floats, values: Floats, hole: Indices
) -> tuple[Floats, Floats, Indices, Indices]:
    kept, means = np.empty_like(points), np.empty(len(points))
    holes, place = np.empty(len(points), np.intp), np.full(len(points), -1)
    count = first = 0
    while first < len(order):
        stop, total, known, lowest = first, 0.0, 0, len(points)
        while stop < len(order) and _same(steps, order[first], order[stop]):
            if not np.isnan(values[order[stop]]):
                total, known = total + values[order[stop]], known + 1
                lowest = min(lowest, hole[order[stop]])
            stop += 1
        if known:
            for axis in range(3):
                kept[count, axis] = points[order[first], axis]
            means[count], holes[count] = total / known, lowest
            for at in range(first, stop):
                place[order[at]] = count
            count += 1
        first = stop
    return kept[:count], means[:count], holes[:count], place


@inlined
def _same(steps: Floats, one: int, other: int) -> bool:
    return bool(
        steps[one, 0] == steps[other, 0]
        and steps[one, 1] == steps[other, 1]
        and steps[one, 2] == steps[other, 2]
    )


@compiled
def weighted(
    samples_at: Floats, values: Floats, hole: Indices, holes: int, targets: Floats,
    found: NDArray[np.int32], counts: NDArray[np.int32], weights: Floats,
) -> Floats:  # fmt: skip
    """For each target: the weighted sum of its samples, their mean distance, and their holes."""
    results, last_used_by = np.empty((len(targets), 3)), np.full(holes, -1)
    for target in range(len(targets)):
        total, distance, distinct = 0.0, 0.0, 0
        for at in range(counts[target]):
            sample, square = found[target, at], 0.0
            for axis in range(3):
                square += (samples_at[sample, axis] - targets[target, axis]) ** 2
            total += weights[target, at] * values[sample]
            distance += np.sqrt(square)
            distinct += last_used_by[hole[sample]] != target
            last_used_by[hole[sample]] = target
        results[target, 0], results[target, 1] = total, distance / counts[target]
        results[target, 2] = distinct
    return results
