"""The samples of one domain, ready to be searched."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined
from gossan.spatial.compiled.kd_tree import Tree, build_tree
from gossan.spatial.estimation.neighbours import LEAF_SIZE
from gossan.spatial.points import SAME_PLACE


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
    result = np.empty((len(points), 3))
    for row in range(len(points)):
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        for axis in range(3):
            result[row, axis] = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z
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
def gathered(targets: Floats, rows: Indices, origin: Floats) -> Floats:
    """`targets[rows] - origin`, in one pass."""
    result = np.empty((len(rows), 3))
    for at in range(len(rows)):
        for axis in range(3):
            result[at, axis] = targets[rows[at], axis] - origin[axis]
    return result


@compiled
def weighted(
    samples_at: Floats, values: Floats, hole: Indices, holes: int, targets: Floats,
    found: NDArray[np.int32], counts: NDArray[np.int32], weights: Floats,
) -> Floats:  # fmt: skip
    """Three rows: each target's weighted sum, its samples' mean distance, and their holes.

    With no `holes`, each sample counts as one.
    """
    results, last_used_by = np.empty((3, len(targets))), np.full(holes, -1)
    for target in range(len(targets)):
        total, distance, distinct = 0.0, 0.0, 0 if holes else counts[target]
        x, y, z = targets[target, 0], targets[target, 1], targets[target, 2]
        for at in range(counts[target]):
            sample = np.uint32(found[target, at])
            east, north, up = (
                samples_at[sample, 0] - x,
                samples_at[sample, 1] - y,
                samples_at[sample, 2] - z,
            )
            total += weights[target, at] * values[sample]
            distance += np.sqrt(east * east + north * north + up * up)
            if holes:
                distinct += last_used_by[hole[sample]] != target
                last_used_by[hole[sample]] = target
        results[0, target], results[1, target] = total, distance / counts[target]
        results[2, target] = distinct
    return results
