"""Ordinary and simple kriging, of points and of blocks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError
from gossan.spatial.estimation.estimator import Estimator, Weigh
from gossan.spatial.estimation.passes import Neighbourhoods
from gossan.spatial.estimation.search import Search
from gossan.spatial.estimation.solver import VARIANCE, WEIGHT_SIZE, System, solve
from gossan.spatial.points import LARGEST_COORDINATE, SAME_PLACE
from gossan.spatial.requirements import COUNT, FINITE, TRUE_OR_FALSE, instance_of, number_between
from gossan.spatial.variograms.model import Variogram, unit_gammas

USUAL_WEIGHTS = 3.0
"""Weights whose sizes sum to more than this are trusted only if their estimate is plausible."""

MOST_BLOCK_POINTS = 1000


@dataclass(eq=False)
class Kriging(Estimator):
    """Ordinary or simple kriging with a moving search. It is a scikit-learn regressor.

    Results have a row per target: `estimate`, `variance`, `slope` (of the regression of truth on
    estimate), `efficiency`, `mean_distance`, `samples`, `holes`, `pass`, and the `reason` where
    there is no estimate. Estimates are never clipped.

    Parameters
    ----------
    model
        The variogram, with ranges in the unit of the coordinates.
    search
        One search, or several to try in turn until one finds its `min_samples`. By default, the
        nearest 24 samples at any distance.
    mean
        The known mean, in the unit of the values, for simple kriging. By default kriging is
        ordinary.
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
    >>> model = gossan.Variogram(0.1, [gossan.Structure("spherical", sill=0.9, ranges=100)])
    >>> kriging = gossan.Kriging(model).fit([(0, 0), (40, 0)], [1.0, 3.0])
    >>> kriging.predict([(0, 0), (20, 0)])[["estimate", "variance"]].round(3)
       estimate  variance
    0       1.0     0.000
    1       2.0     0.427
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
        """Estimate points, or the means of blocks that are centred on them.

        Parameters
        ----------
        targets
            Coordinates like those of the samples.
        domains
            Each target's domain, if the samples have domains.
        holes
            Each target's hole, whose samples it will not use.
        block
            The sides of a block, in the unit of the coordinates.
        discretisation
            The number of points along each side of a block.
        filtered
            Estimate the value without its nugget, so that it does not jump to each sample's.

        Returns
        -------
        DataFrame
            A row per target. NumPy and scikit-learn read it as the estimates alone.
        """
        TRUE_OR_FALSE.check(filtered=filtered)
        points, domain = self._checked_targets(targets, domains)
        offsets = None if block is None else block_points(block, discretisation, self.dimensions_)
        weigh = self._weigher(offsets, filtered)
        excluded = self._excluded_holes(holes, len(points))
        return self._estimate(weigh, points, domain, excluded, by_hole=True)

    def filtered(self) -> pd.DataFrame:
        """The filtered estimate at every fitted point, sampled or not."""
        self._require_fit()
        return self._estimate(self._weigher(filtered=True), self.points_, self.domain_codes_)

    def weights(
        self, targets: ArrayLike, offsets: Floats | None = None, holes: ArrayLike | None = None
    ) -> scipy.sparse.csr_array:
        """A row per target, of the weights of the distinct samples (`samples_[0]`).

        A row is empty where no sample is in reach, and NaN where its system cannot be solved.
        With `offsets`, from `block_points`, the targets are blocks.
        """
        points, domain = self._checked_targets(targets, None)
        weigh, sample_count = self._weigher(offsets), len(self.samples_[0].values)
        width = min(max(search.max_samples for search in self.passes), sample_count)
        found, weights = np.zeros((len(points), width), np.int32), np.zeros((len(points), width))

        def record(around: Neighbourhoods) -> None:
            piece_weights, measures = weigh(around)
            piece_weights[np.isnan(measures[:, VARIANCE])] = np.nan
            found[around.rows, : piece_weights.shape[1]] = around.found
            weights[around.rows, : piece_weights.shape[1]] = piece_weights

        excluded = self._excluded_holes(holes, len(points))
        list(self._search(record, points, domain, excluded, by_hole=True))
        row_starts = np.arange(len(points) + 1) * width
        return scipy.sparse.csr_array(
            (weights.ravel(), found.ravel(), row_starts), (len(points), sample_count)
        )

    @property
    def _search_model(self) -> Variogram:
        return self.model

    def _weigher(self, offsets: Floats | None = None, filtered: bool = False) -> Weigh:
        kinds, sills, matrices = self.model.arrays()
        sills = sills / self.model.sill
        is_exact = offsets is None and not filtered
        if offsets is None:
            offsets = np.zeros((1, 3))
        if is_exact:
            target_variance = 1.0
        else:
            # The nugget averages out of a block, and is what filtering removes.
            separations = (offsets[:, None] - offsets).reshape(-1, 3)
            correlations = 1 - unit_gammas(kinds, matrices, separations)
            target_variance = float(sills @ correlations.mean(axis=1))
        is_ordinary = self.mean is None
        system = System(kinds, sills, matrices, offsets, target_variance, is_ordinary, is_exact)

        def weigh(around: Neighbourhoods) -> tuple[Floats, Floats]:
            weights, measures = solve(
                system, around.samples.points, around.targets, around.found, around.counts
            )
            measures[:, VARIANCE] *= self.model.sill
            return weights, measures

        return weigh

    def _estimates_from_sums(
        self, around: Neighbourhoods, weights: Floats, measures: Floats, sums: Floats
    ) -> Floats:
        estimates = sums if self.mean is None else sums + (1 - weights.sum(axis=1)) * self.mean
        failed = np.isnan(measures[:, WEIGHT_SIZE])
        doubtful = np.flatnonzero(measures[:, WEIGHT_SIZE] > USUAL_WEIGHTS)
        if len(doubtful):
            failed[doubtful] = _is_implausible(estimates[doubtful], around, doubtful)
        return np.where(failed, np.nan, estimates)


def _is_implausible(estimates: Floats, around: Neighbourhoods, rows: Indices) -> np.ndarray:
    """Whether each estimate lies beyond its samples' values by more than half of their range."""
    is_used = np.arange(around.found.shape[1]) < around.counts[rows, None]
    values = np.where(is_used, around.samples.values[around.found[rows]], np.nan)
    low, high = np.nanmin(values, axis=1), np.nanmax(values, axis=1)
    from_middle = np.abs(estimates - (low + high) / 2)
    return np.asarray(from_middle > high - low + 1e-9 * np.abs(high))


def block_points(
    block: Sequence[float], discretisation: int | Sequence[int], dimensions: int
) -> Floats:
    """Points at the centres of equal parts of a block, relative to its centre."""
    number_between(SAME_PLACE, LARGEST_COORDINATE).listed(dimensions, dimensions).check(block=block)
    COUNT.alone_or_listed(dimensions).check(discretisation=discretisation)
    sides, parts = np.asarray(block, float), np.atleast_1d(discretisation)
    parts = np.repeat(parts, dimensions) if len(parts) == 1 else parts
    if len(parts) != dimensions or math.prod(parts.tolist()) > MOST_BLOCK_POINTS:
        raise SettingsError(
            f"A block's discretisation is 1 to {MOST_BLOCK_POINTS:,} points in all."
        )
    steps = [((np.arange(n) + 0.5) / n - 0.5) * side for n, side in zip(parts, sides, strict=True)]
    if dimensions == 2:
        steps.append(np.zeros(1))
    return np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 3)
