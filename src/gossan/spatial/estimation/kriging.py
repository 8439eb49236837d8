"""Ordinary and simple kriging, of points and of blocks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.spatial.estimation.estimator import Estimator, Neighbourhoods, Weigh
from gossan.spatial.estimation.search import Search
from gossan.spatial.estimation.solver import VARIANCE, WEIGHT_SIZE, System, solve
from gossan.spatial.points import LARGEST_COORDINATE, SAME_PLACE
from gossan.spatial.requirements import COUNT, FINITE, TRUE_OR_FALSE, instance_of, number_between
from gossan.spatial.variograms.model import Variogram, unit_gammas

USUAL_WEIGHTS = 3.0
"""Weights whose sizes sum to more than this are trusted only if their estimate is plausible."""

MOST_BLOCK_POINTS = 1000


@dataclass
class Kriging(Estimator):
    """Kriging with a moving search.

    Parameters
    ----------
    search
        One search, or several to try in turn until one finds its `min_samples`.
    mean
        The known mean, for simple kriging. By default kriging is ordinary.
    top_cut
        Values above this are taken as this.

    Results have a row per target: estimate, variance, slope (of the regression of truth on
    estimate), efficiency, mean_distance, samples, holes, pass, and the reason where there is no
    estimate. Estimates are never clipped.
    """

    model: Variogram
    search: Search | Sequence[Search] | None = None
    mean: float | None = None
    top_cut: float | None = None

    measures = ("variance", "slope", "efficiency")

    def _check_settings(self) -> None:
        super()._check_settings()
        instance_of(Variogram).check(model=self.model)
        FINITE.or_none.check(mean=self.mean)

    def predict(
        self,
        targets: ArrayLike,
        domains: ArrayLike | None = None,
        *,
        holes: ArrayLike | None = None,
        block: Sequence[float] | None = None,
        discretisation: int | Sequence[int] = 4,
        filtered: bool = False,
    ) -> pd.DataFrame:
        """Estimate points, or the means of blocks of size `block` that are centred on them.

        `discretisation` is the number of points along each side of a block. `filtered` estimates
        the value without its nugget, so that it does not return to each sample at its place. With
        `holes`, no target uses the samples of its own hole.
        """
        TRUE_OR_FALSE.check(filtered=filtered)
        points, domain = self._targets(targets, domains)
        offsets = None if block is None else block_points(block, discretisation, self.dimensions_)
        return self._estimate(
            self._weigher(offsets, filtered), points, domain, self._own(holes, len(points)), True
        )

    def filtered(self) -> pd.DataFrame:
        """The filtered estimate at every fitted point, sampled or not."""
        self._require_fit()
        return self._estimate(self._weigher(filtered=True), self.points_, self.domain_)

    def weights(
        self, targets: ArrayLike, offsets: Floats | None = None, holes: ArrayLike | None = None
    ) -> "scipy.sparse.csr_array":
        """A row per target, of the weights of the distinct samples (`samples_[0]`).

        A row is empty where no sample is in reach, and NaN where its system cannot be solved.
        With `offsets`, from `block_points`, the targets are blocks.
        """
        points, domain = self._targets(targets, None)
        weigh, count = self._weigher(offsets), len(self.samples_[0].values)
        most = min(max(search.max_samples for search in self.passes), count)
        found, weights = np.zeros((len(points), most), np.int32), np.zeros((len(points), most))

        def record(around: Neighbourhoods, _: int) -> None:
            own, measures = weigh(around)
            own[np.isnan(measures[:, VARIANCE])] = np.nan
            found[around.rows, : own.shape[1]], weights[around.rows, : own.shape[1]] = (
                around.found,
                own,
            )

        list(self._search(record, points, domain, self._own(holes, len(points)), True))
        starts = np.arange(len(points) + 1) * most
        return scipy.sparse.csr_array(
            (weights.ravel(), found.ravel(), starts), (len(points), count)
        )

    @property
    def _anisotropy(self) -> Variogram:
        return self.model

    def _weigher(self, offsets: Floats | None = None, filtered: bool = False) -> Weigh:
        kinds, sills, matrices = self.model.arrays()
        sills, exact = sills / self.model.sill, offsets is None and not filtered
        offsets = np.zeros((1, 3)) if offsets is None else offsets
        within = (offsets[:, None] - offsets).reshape(-1, 3)
        # The nugget averages out of a block, and is what filtering removes.
        own = (
            1.0 if exact else float(sills @ (1 - unit_gammas(kinds, matrices, within)).mean(axis=1))
        )
        system = System(kinds, sills, matrices, offsets, own, self.mean is None, exact)

        def weigh(around: Neighbourhoods) -> tuple[Floats, Floats]:
            weights, measures = solve(
                system, around.samples.points, around.targets, around.found, around.counts
            )
            measures[:, VARIANCE] *= self.model.sill
            return weights, measures

        return weigh

    def _finish(
        self, around: Neighbourhoods, weights: Floats, measures: Floats, sums: Floats
    ) -> Floats:
        estimates = sums if self.mean is None else sums + (1 - weights.sum(axis=1)) * self.mean
        size = measures[:, WEIGHT_SIZE]
        failed = np.isnan(size)
        if len(doubted := np.flatnonzero(size > USUAL_WEIGHTS)):
            used = np.arange(weights.shape[1]) < around.counts[doubted, None]
            values = np.where(used, around.samples.values[around.found[doubted]], np.nan)
            low, high = np.nanmin(values, axis=1), np.nanmax(values, axis=1)
            # Half of the neighbours' range beyond it, on either side.
            failed[doubted] = np.abs(
                estimates[doubted] - (low + high) / 2
            ) > high - low + 1e-9 * np.abs(high)
        return np.where(failed, np.nan, estimates)


def block_points(
    block: Sequence[float], discretisation: int | Sequence[int], dimensions: int
) -> Floats:
    """Points at the centres of equal parts of a block, about its own centre."""
    number_between(SAME_PLACE, LARGEST_COORDINATE).listed(dimensions, dimensions).check(block=block)
    COUNT.alone_or_listed(dimensions).check(discretisation=discretisation)
    sides, parts = np.asarray(block, float), np.atleast_1d(discretisation)
    parts = np.repeat(parts, dimensions) if len(parts) == 1 else parts
    if len(parts) != dimensions or math.prod(parts.tolist()) > MOST_BLOCK_POINTS:
        raise SettingsError(
            f"A block's discretisation is 1 to {MOST_BLOCK_POINTS:,} points in all."
        )
    steps = [((np.arange(n) + 0.5) / n - 0.5) * side for n, side in zip(parts, sides, strict=True)]
    return np.stack(np.meshgrid(*steps, *[[0.0]] * (3 - dimensions)), axis=-1).reshape(-1, 3)
