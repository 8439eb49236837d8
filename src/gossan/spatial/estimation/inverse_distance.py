"""Inverse distance and nearest neighbour, on the same search as kriging."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gossan.errors import SettingsError
from gossan.spatial.compiled import compiled
from gossan.spatial.estimation.estimator import Estimator, Neighbourhoods, Weigh
from gossan.spatial.estimation.search import Search
from gossan.spatial.intervals import Floats
from gossan.spatial.points import SAME_PLACE


@dataclass
class InverseDistance(Estimator):
    """Samples weighed by their distance to the power `-power`, as the first search measures it.

    Results have a row per target: estimate, mean_distance, samples, holes, pass and reason.
    """

    search: Search | Sequence[Search] | None = None
    power: float = 2.0
    top_cut: float | None = None

    def _weigher(self) -> Weigh:
        if not 0 <= self.power <= 20:
            raise SettingsError(f"The power must be from 0 to 20, not {self.power}.")
        matrix = self.passes[0].ellipsoid(None, self.dimensions_)[0]

        def weigh(around: Neighbourhoods) -> tuple[Floats, Floats]:
            given = around.samples.points, around.targets, around.found, around.counts
            return _weights(*given, matrix, float(self.power)), np.empty((len(around.rows), 0))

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
    matrix: Floats, power: float,
) -> Floats:  # fmt: skip
    weights = np.zeros(found.shape)
    for target in range(len(targets)):
        total, twin = 0.0, -1
        for at in range(counts[target]):
            sample, square = found[target, at], 0.0
            x, y = points[sample, 0] - targets[target, 0], points[sample, 1] - targets[target, 1]
            z = points[sample, 2] - targets[target, 2]
            for axis in range(3):
                square += (matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z) ** 2
            if square < SAME_PLACE**2:
                twin = at
            weights[target, at] = 1 / square if power == 2 else square ** (-power / 2)
            total += weights[target, at]
        for at in range(counts[target]):
            weights[target, at] = weights[target, at] / total if twin < 0 else at == twin
    return weights
