"""A smooth surface through points, such as the middle of a seam in each hole.

Its height above a plane is kriged from all the points at once, with a linear drift. The covariance
is whichever best predicts each point from the others, so it lengthens along the axes of folds.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.progress import silently
from gossan.spatial.implicit.frames import Relief
from gossan.spatial.implicit.grids import relief_nodes

MOST_POINTS, MOST_SLOPES = 2000, 500
MOST_FOR_TUNING = 120

DRIFT_VARIANCE = 100.0
"""So much more than the sill of 1 that the plane is in effect unknown."""


@dataclass(frozen=True)
class Covariance:
    """Ranges are in multiples of the points' spread, and `bearing` is in radians from the first
    axis to the long one. The surface is smooth (Matérn 5/2) but for its `rough` share."""

    range: float = 1.0
    elongation: float = 1.0
    bearing: float = 0.0
    rough: float = 1e-3

    def between(self, first: Floats, second: Floats) -> Floats:
        cos, sin = np.cos(self.bearing), np.sin(self.bearing)
        squeeze = np.array([[cos / self.elongation, -sin], [sin / self.elongation, cos]])
        apart = cdist(first @ squeeze, second @ squeeze) / self.range
        local = (1 + self.rough + apart * (1 + apart / 3)) * np.exp(-apart)
        return np.asarray(local + DRIFT_VARIANCE + (DRIFT_VARIANCE * first) @ second.T)

    def neighbours(self) -> list[Covariance]:
        """Those a step away, for a search to try."""
        changes: list[dict[str, float]] = [
            {"range": min(self.range * 1.8, 6)},
            {"range": self.range / 1.8},
            {"rough": min(self.rough * 12, 100)},
            {"rough": max(self.rough / 12, 1e-6)},
        ]
        if self.elongation == 1:
            changes += [{"elongation": 2.5, "bearing": turn * np.pi / 6} for turn in range(6)]
        else:
            changes += [{"elongation": min(self.elongation * by, 20)} for by in (0.6, 1.8)]
            changes += [{"bearing": self.bearing + by / self.elongation} for by in (-0.3, 0.3)]
        return [replace(self, **change) for change in changes]


@dataclass(frozen=True)
class Slopes:
    """Measured gradients of a surface: a row of two coordinates, and of two slopes, for each."""

    places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    gradients: Floats = field(default_factory=lambda: np.empty((0, 2)))

    def __getitem__(self, rows: Indices | slice) -> Slopes:
        return Slopes(self.places[rows], self.gradients[rows])


class SmoothSurface:
    """`points` are two coordinates and a height. Of more than `MOST_POINTS`, an even share is used.

    `misses` is how far each point lies above the surface that is fitted without it.
    """

    def __init__(self, points: Floats, slopes: Slopes, covariance: Covariance) -> None:
        used = np.arange(0, len(points), -(-len(points) // MOST_POINTS))
        places = np.vstack([points[used, :2], slopes.places])
        self.covariance, self._centre = covariance, places.mean(axis=0)
        self._spread = _spread_of(places)
        self._mean, self._count = float(points[:, 2].mean()), len(used)

        # A slope is the difference in height over a short step along each axis.
        step = 0.02 * self._spread
        offsets = np.eye(2)[:, None] * step / 2
        ahead, behind = ((slopes.places + way * offsets).reshape(-1, 2) for way in (1, -1))
        self._places = self._scaled(np.vstack([points[used, :2], ahead, behind]))
        observed = np.append(points[used, 2] - self._mean, slopes.gradients.T * step)

        matrix = self._observed(self._observed(covariance.between(self._places, self._places)).T)
        matrix[np.diag_indices_from(matrix)] += 1e-8
        inverse = cho_solve(cho_factor(matrix), np.eye(len(matrix)), check_finite=False)
        self._weights = inverse @ observed
        misses, slope_misses = np.split(self._weights / inverse.diagonal(), [len(used)])
        # A slope that is out puts the surface out, by the time that it is half way to a point.
        half_way = self._spread / np.sqrt(len(places))
        self.mean_miss = float(np.abs(np.append(misses, slope_misses / step * half_way)).mean())
        self.misses = np.empty(len(points))
        self.misses[used] = misses
        if len(unused := np.setdiff1d(np.arange(len(points)), used, assume_unique=True)):
            self.misses[unused] = points[unused, 2] - self.heights(points[unused, :2])

    @classmethod
    def tuned(cls, points: Floats, slopes: Slopes) -> SmoothSurface:
        # Neighbours, and not an even spread, show how the surface behaves between holes.
        middle = np.median(points[:, :2], axis=0)
        some = points[_nearest(points[:, :2], middle, MOST_FOR_TUNING)]
        some_slopes = slopes[_nearest(slopes.places, middle, MOST_FOR_TUNING // 3)]
        best = cls(some, some_slopes, Covariance())
        for _ in range(8 if len(some) + len(some_slopes.places) >= 8 else 0):
            tried = (cls(some, some_slopes, other) for other in best.covariance.neighbours())
            challenger = min(tried, key=lambda surface: surface.mean_miss)
            if challenger.mean_miss > 0.98 * best.mean_miss:
                break
            best = challenger
        slopes = slopes[:: len(slopes.places) // MOST_SLOPES + 1]
        spread = _spread_of(np.vstack([points[:, :2], slopes.places]))
        same_range = best.covariance.range * best._spread / spread
        return cls(points, slopes, replace(best.covariance, range=same_range))

    def heights(self, plan: Floats) -> Floats:
        def of_rows(rows: slice) -> Floats:
            towards = self.covariance.between(self._places, self._scaled(plan[rows]))
            return np.asarray(self._weights @ self._observed(towards) + self._mean)

        pieces = parallel.slices(len(plan), 100_000 // len(self._places) + 1)
        with silently():
            return np.concatenate(parallel.map_threads("Fitting surfaces", of_rows, pieces))

    def relief(self, low: Floats, high: Floats, cell: float) -> Relief:
        """On a grid over the box, with cells of about that size."""
        cell, nodes = relief_nodes(low, high, cell)
        return Relief(low, cell, self.heights(nodes.reshape(-1, 2)).reshape(nodes.shape[:2]))

    def _scaled(self, plan: Floats) -> Floats:
        return np.asarray((plan - self._centre) / self._spread)

    def _observed(self, rows: Floats) -> Floats:
        """From a row for each of the places, to a row for each height and each slope."""
        if len(rows) == self._count:
            return rows
        ahead, behind = np.split(rows[self._count :], 2)
        return np.vstack([rows[: self._count], ahead - behind])


def _spread_of(places: Floats) -> float:
    return max(float(np.sqrt(places.var(axis=0).sum())), 1.0)


def _nearest(places: Floats, middle: Floats, count: int) -> Indices:
    return np.argsort(np.linalg.norm(places - middle, axis=1), kind="stable")[:count]
