"""Inverse distance and nearest neighbour, on the same search as kriging."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.compiled import compiled
from gossan.spatial.estimation.estimator import Estimator, Neighbourhoods, Weigh
from gossan.spatial.estimation.search import Search
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.requirements import number_between


@dataclass
class InverseDistance(Estimator):
    """Samples weighed by their distance to the power `-power`, as the first search measures it.

    Results have a row per target: estimate, mean_distance, samples, holes, pass and reason.
    """

    search: Search | Sequence[Search] | None = None
    power: float = 2.0
    top_cut: float | None = None

    def _check_settings(self) -> None:
        super()._check_settings()
        number_between(0, 20).check(power=self.power)

    def _weigher(self) -> Weigh:
        matrix = self.passes[0].ellipsoid(None, self.dimensions_)[0]
        metric = matrix.T @ matrix

        def weigh(around: Neighbourhoods) -> tuple[Floats, Floats]:
            given = around.samples.points, around.targets, around.found, around.counts
            return _weights(*given, metric, float(self.power)), np.empty((len(around.rows), 0))

        return weigh


class NearestNeighbour(InverseDistance):
    """The value of the nearest sample."""

    @property
    def passes(self) -> Sequence[Search]:
        return [
            replace(search, max_samples=1, min_samples=1, max_per_hole=None)
            for search in super().passes
        ]


@compiled
def _weights(
    points: Floats, targets: Floats, found: NDArray[np.int32], counts: NDArray[np.int32],
    metric: Floats, power: float,
) -> Floats:  # fmt: skip
    """`metric` is the quadratic form that gives a squared distance."""
    weights = np.zeros(found.shape)
    xx, yy, zz = metric[0, 0], metric[1, 1], metric[2, 2]
    xy, xz, yz = 2 * metric[0, 1], 2 * metric[0, 2], 2 * metric[1, 2]
    for target in range(len(targets)):
        # A lone sample's weight is exactly one, so that a code comes through unrounded.
        total, twin = 0.0, 0 if counts[target] == 1 else -1
        east, north, up = targets[target, 0], targets[target, 1], targets[target, 2]
        for at in range(counts[target]):
            sample = np.uint32(found[target, at])
            x, y, z = points[sample, 0] - east, points[sample, 1] - north, points[sample, 2] - up
            square = x * (xx * x + xy * y + xz * z) + y * (yy * y + yz * z) + zz * z * z
            if square < SAME_PLACE**2:
                twin = at
            weight = 1 / square if power == 2 else square ** (-power / 2)
            weights[target, at] = weight
            total += weight
        share = 1 / total
        for at in range(counts[target]):
            weights[target, at] = weights[target, at] * share if twin < 0 else at == twin
    return weights
