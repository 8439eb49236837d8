"""Inverse distance and nearest neighbour, on the same search as kriging."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.compiled import compiled
from gossan.spatial.estimation.estimator import Estimator, Weigh
from gossan.spatial.estimation.passes import Neighbourhoods
from gossan.spatial.estimation.search import Search
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.requirements import number_between


@dataclass(eq=False)
class InverseDistance(Estimator):
    """Inverse distance weighting. It is a scikit-learn regressor.

    Results have a row per target: `estimate`, `mean_distance`, `samples`, `holes`, `pass`, and the
    `reason` where there is no estimate.

    Parameters
    ----------
    search
        One search, or several to try in turn until one finds its `min_samples`. The first one's
        ellipsoid measures the distances. By default, the nearest 24 samples at any distance.
    power
        A sample's weight is one over its distance to this power, from 0 to 20.
    top_cut
        Values above this are taken as this.

    Attributes
    ----------
    dimensions_ : int
        2 or 3.
    merged_ : int
        How many samples were averaged into another at the same place.

    Examples
    --------
    >>> import gossan
    >>> estimator = gossan.InverseDistance(power=2).fit([(0, 0), (30, 0)], [1.0, 4.0])
    >>> estimator.predict([(10, 0), (15, 0)])["estimate"].round(2).tolist()
    [1.6, 2.5]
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
            weights = _weights(
                around.samples.points, around.targets, around.found, around.counts,
                metric, float(self.power),
            )  # fmt: skip
            no_measures = np.empty((len(around.rows), 0))
            return weights, no_measures

        return weigh


@dataclass(eq=False)
class NearestNeighbour(InverseDistance):
    """The value of the nearest sample. It is a scikit-learn regressor.

    Results have the columns of those of `InverseDistance`.

    Parameters
    ----------
    search
        Its ellipsoid measures nearness and limits the reach. By default there is no limit.
    top_cut
        Values above this are taken as this.

    Attributes
    ----------
    dimensions_ : int
        2 or 3.
    merged_ : int
        How many samples were averaged into another at the same place.

    Examples
    --------
    >>> import gossan
    >>> nearest = gossan.NearestNeighbour(gossan.Search(50)).fit([(0, 0), (30, 0)], [1.0, 4.0])
    >>> nearest.predict([(20, 0), (500, 0)])[["estimate", "reason"]]
       estimate              reason
    0       4.0                 NaN
    1       NaN  no sample in reach
    """

    power: float = field(default=2.0, init=False, repr=False)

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
        # A lone sample, or one at the target, is the sole one used. Its weight is exactly one,
        # so that a code comes through unrounded.
        sole = 0 if counts[target] == 1 else -1
        total = 0.0
        east, north, up = targets[target, 0], targets[target, 1], targets[target, 2]
        for slot in range(counts[target]):
            sample = np.uint32(found[target, slot])
            x, y, z = points[sample, 0] - east, points[sample, 1] - north, points[sample, 2] - up
            squared_distance = x * (xx * x + xy * y + xz * z) + y * (yy * y + yz * z) + zz * z * z
            if squared_distance < SAME_PLACE**2:
                sole = slot
            weight = 1 / squared_distance if power == 2 else squared_distance ** (-power / 2)
            weights[target, slot] = weight
            total += weight
        share = 1 / total
        for slot in range(counts[target]):
            weights[target, slot] = weights[target, slot] * share if sole < 0 else slot == sole
    return weights
