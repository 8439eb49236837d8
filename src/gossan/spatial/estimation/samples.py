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
    def of(cls, points: Floats, values: Floats, hole: Indices) -> Samples:
        origin = np.array([axis.min() for axis in points.T])
        points = points - origin
        steps = np.round(points / SAME_PLACE)
        # Sorted along a direction that no drilling follows, only points at one place tie.
        order = np.argsort(steps[:, 0] + steps[:, 1] * np.sqrt(0.3) + steps[:, 2] * np.sqrt(0.07))
        return cls(origin, *_merge(order, steps, points, values, hole))

    def tree(self, matrix: Floats) -> Tree:
        """The tree of the points as `matrix` transforms them."""
        key = matrix.round(12).tobytes()
        if key not in self.trees:
            self.trees[key] = build_tree(transformed(self.points, matrix), LEAF_SIZE)
        return self.trees[key]


@compiled
def transformed(points: Floats, matrix: Floats) -> Floats:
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
    """The fields of `Samples`: each run of points at one place, in `order`, becomes one sample."""
    places, means = np.empty_like(points), np.empty(len(points))
    holes, place = np.empty(len(points), np.intp), np.full(len(points), -1)
    count = first = 0
    while first < len(order):
        stop, total, with_value, lowest_hole = first, 0.0, 0, len(points)
        while stop < len(order) and _same_place(steps, order[first], order[stop]):
            if not np.isnan(values[order[stop]]):
                total, with_value = total + values[order[stop]], with_value + 1
                lowest_hole = min(lowest_hole, hole[order[stop]])
            stop += 1
        if with_value:
            for axis in range(3):
                places[count, axis] = points[order[first], axis]
            means[count], holes[count] = total / with_value, lowest_hole
            for index in range(first, stop):
                place[order[index]] = count
            count += 1
        first = stop
    return places[:count], means[:count], holes[:count], place


@inlined
def _same_place(steps: Floats, first_row: int, second_row: int) -> bool:
    return bool(
        steps[first_row, 0] == steps[second_row, 0]
        and steps[first_row, 1] == steps[second_row, 1]
        and steps[first_row, 2] == steps[second_row, 2]
    )


@compiled
def relative_positions(targets: Floats, rows: Indices, origin: Floats) -> Floats:
    """`targets[rows] - origin`, in one pass."""
    result = np.empty((len(rows), 3))
    for index in range(len(rows)):
        for axis in range(3):
            result[index, axis] = targets[rows[index], axis] - origin[axis]
    return result


@compiled
def neighbourhood_sums(
    points: Floats, values: Floats, hole: Indices, hole_count: int, targets: Floats,
    found: NDArray[np.int32], counts: NDArray[np.int32], weights: Floats,
) -> Floats:  # fmt: skip
    """Three rows: each target's weighted sum, its samples' mean distance, and how many holes
    they come from. With a `hole_count` of 0, each sample counts as a hole.
    """
    results, last_used_by = np.empty((3, len(targets))), np.full(hole_count, -1)
    for target in range(len(targets)):
        total = distance = 0.0
        holes_used = 0 if hole_count else counts[target]
        x, y, z = targets[target, 0], targets[target, 1], targets[target, 2]
        for slot in range(counts[target]):
            sample = np.uint32(found[target, slot])
            east, north, up = (
                points[sample, 0] - x,
                points[sample, 1] - y,
                points[sample, 2] - z,
            )
            total += weights[target, slot] * values[sample]
            distance += np.sqrt(east * east + north * north + up * up)
            if hole_count:
                holes_used += last_used_by[hole[sample]] != target
                last_used_by[hole[sample]] = target
        results[0, target], results[1, target] = total, distance / counts[target]
        results[2, target] = holes_used
    return results
