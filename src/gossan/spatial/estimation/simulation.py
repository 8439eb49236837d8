"""Conditional Gaussian simulation: random fields, made to honour the samples by kriging."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan import parallel
from gossan.arrays import Floats
from gossan.errors import InputError, SettingsError
from gossan.spatial.estimation.declustering import cell_weights
from gossan.spatial.estimation.gaussian.block_support import BlockSupport
from gossan.spatial.estimation.gaussian.conditioning import ConditionedFields
from gossan.spatial.estimation.gaussian.factors import (
    ScoredSamples,
    factor_model,
    factor_order,
    factor_weights,
)
from gossan.spatial.estimation.gaussian.fields import Fields
from gossan.spatial.estimation.gaussian.normal_scores import NormalScores
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.parameters import Parameters
from gossan.spatial.estimation.search import SEARCHES, Search
from gossan.spatial.estimation.spacing import nearest_spacings
from gossan.spatial.points import as_coordinates, as_values, in_three_dimensions
from gossan.spatial.requirements import COUNT, instance_of, whole_number
from gossan.spatial.variograms.fitting import fit_variogram
from gossan.spatial.variograms.model import Structure, Variogram

MOST_VALUES = 400_000_000
POINTS_AT_ONCE = 32_768
PIECES_AT_ONCE = 256
"""So that the pieces are never all in memory beside the results."""

type FitArguments = tuple[ArrayLike, ArrayLike, ArrayLike | None, ArrayLike | None]
"""Those of `Simulation.fit`: coordinates, values, holes and weights."""


@dataclass(frozen=True)
class Factor:
    """The fields that one variable brings. They take points that are measured from `origin`."""

    origin: Floats
    model: Variogram
    fields: ConditionedFields


def normal_scores(points: Floats, values: Floats, weights: Floats) -> tuple[NormalScores, Floats]:
    """The table, and each sample's score.

    Equal values, as at a detection limit, are ranked by the mean around them, and then by how near
    the nearest other value is. Ranking them by chance would add a nugget that the ground does not
    have.
    """
    around = InverseDistance(Search(max_samples=12), power=1).fit(points, values).leave_one_out()
    tie_breaks = [around["estimate"].fillna(0).to_numpy(np.float32)]
    is_commonest = values == pd.Series(values).mode()[0]
    if not is_commonest.all():
        nearest_other = (
            NearestNeighbour().fit(points[~is_commonest], values[~is_commonest]).predict(points)
        )
        tie_breaks.insert(
            0, np.sign(values - nearest_other["estimate"]) * nearest_other["mean_distance"]
        )
    return NormalScores.of(values, weights, tie_breaks)


def with_unit_sill(model: Variogram) -> Variogram:
    """A fitted model of normal scores with a sill of 1, and as near as can be the same short lags.

    A fit overshoots when its longest structure is still rising at the last lag. That structure is
    cut short, with its slope kept.
    """
    if model.structures:
        *others, longest = sorted(model.structures, key=lambda structure: max(structure.ranges))
        share_kept = 1 - (model.sill - 1) / longest.sill if longest.sill else 0
        if 0.02 < share_kept < 1:
            shrink = share_kept**0.5 if longest.kind == "gaussian" else share_kept
            ranges = [shrink * length for length in longest.ranges]
            cut = Structure(longest.kind, share_kept * longest.sill, ranges, longest.angles)
            model = Variogram(model.nugget, [*others, cut])
    return model.scaled(1 / model.sill)


@dataclass(eq=False)
class Simulation(Parameters):
    """Equally likely versions of the ground, each of which honours the samples.

    It works with scikit-learn's `clone` and `set_params`. It is not a regressor, since it gives
    many values for each target.

    Parameters
    ----------
    model
        The variogram of the normal scores, which is scaled to a sill of 1. By default it is fitted.
    search
        The samples that condition each target. By default, the nearest 24 at any distance.
    realisations
        How many versions to draw.
    seed
        The same seed gives the same realisations.

    Attributes
    ----------
    model_ : Variogram
        The variogram in use, with a sill of 1.
    variogram_fit_ : VariogramFit or None
        The details of its fit, if no `model` was given.

    Examples
    --------
    >>> import gossan
    >>> model = gossan.Variogram(0.1, [gossan.Structure("spherical", sill=0.9, ranges=100)])
    >>> samples = [(0, 0), (50, 0), (0, 50), (50, 50)]
    >>> simulation = gossan.Simulation(model, realisations=3).fit(samples, [1.0, 2.0, 4.0, 8.0])
    >>> at_sample, between = simulation.simulate([(50, 0), (25, 25)])
    >>> at_sample.round(3).tolist()
    [2.0, 2.0, 2.0]
    >>> bool(1 <= between.min() < between.max() <= 8)
    True
    """

    model: Variogram | None = None
    search: Search | Sequence[Search] | None = None
    realisations: int = 20
    seed: int = 0

    def _check_settings(self) -> None:
        instance_of(Variogram).or_none.check(model=self.model)
        SEARCHES.check(search=self.search)
        COUNT.check(realisations=self.realisations)
        whole_number(0).or_none.check(seed=self.seed)

    def fit(
        self, coordinates: ArrayLike, values: ArrayLike, holes: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:  # fmt: skip
        """Take the samples, and draw the random fields.

        Parameters
        ----------
        coordinates
            East, north and any elevation, in one unit of length. A frame's are found by header.
        values
            One for each sample, or NaN where it was not sampled.
        holes
            Each sample's hole.
        weights
            Declustering weights. By default, each sample counts for the ground nearest to it.
        """
        fit_together([self], [(coordinates, values, holes, weights)])
        return self

    def _take_samples(
        self, coordinates: ArrayLike, values: ArrayLike, holes: ArrayLike | None,
        weights: ArrayLike | None,
    ) -> ScoredSamples:  # fmt: skip
        """Make the table of normal scores, and settle their variogram."""
        self._check_settings()
        coordinates = as_coordinates(coordinates, values)
        self.dimensions_ = coordinates.shape[1]
        # Fitting any estimator merges the samples that share a place.
        merged = InverseDistance().fit(in_three_dimensions(coordinates), values, holes)
        samples = merged.samples_[0]
        self.origin_, points = samples.origin, samples.points
        hole = None if holes is None else samples.hole
        if weights is None:
            shares = (
                cell_weights(points, 2 * nearest_spacings(points, hole)[1], hole)
                if len(points) > 1
                else np.ones(1)
            )
        else:
            given = as_values(weights, len(coordinates))
            if not (given[merged.place_ >= 0] > 0).all():
                raise InputError("Each sample needs a weight above zero.")
            shares = np.bincount(merged.place_ + 1, given)[1:].astype(float)
        self.table_, self.scores_ = normal_scores(points, samples.values, shares)

        self.variogram_fit_ = None if self.model else fit_variogram(points, self.scores_, hole)
        model = with_unit_sill(self.variogram_fit_.model) if self.variogram_fit_ else self.model
        assert model is not None
        self.model_ = model.scaled(1 / model.sill)
        return ScoredSamples(self.origin_, points, hole, self.scores_, shares)

    def _draw(self, samples: ScoredSamples, weights: Floats, earlier: Sequence[Factor]) -> Factor:
        """Draw this variable's own factor. `weights` are for the `earlier` ones and then for it."""
        self.factors_ = [pair for pair in zip(weights, earlier, strict=False) if pair[0]]
        self.offset_ = 0.0
        unexplained = samples.scores[:, None]
        if self.factors_:
            # Where kriging is ill-conditioned, the earlier factors explain nothing.
            pieces = parallel.slices(len(samples.points), POINTS_AT_ONCE)
            inherited = np.nan_to_num(
                np.vstack([self._scores(samples.points[rows]) for rows in pieces])
            )
            # These samples may be only the richer ones of the earlier variables.
            self.offset_ = -float(np.average(inherited.mean(axis=1), weights=samples.weights))
            unexplained = (unexplained - inherited - self.offset_) / weights[-1]
        model = factor_model(self.model_, weights, [factor.model for factor in earlier])
        fields = Fields.draw(model, self.realisations, self.seed)
        conditioned = ConditionedFields.of(
            fields, model, self.search, samples.points, samples.hole, unexplained
        )
        own = Factor(self.origin_, model, conditioned)
        self.factors_.append((weights[-1], own))
        return own

    def simulate(
        self,
        targets: ArrayLike,
        block: Sequence[float] | None = None,
        discretisation: int | Sequence[int] = 2,
    ) -> np.ndarray:
        """Draw the realisations at points, or their means over blocks centred on the points.

        Parameters
        ----------
        targets
            Coordinates like those of the samples.
        block
            The sides of a block, in the unit of the coordinates.
        discretisation
            A block's parts along each side. The mean grade of each part is simulated, and not that
            of its centre, so a few parts give the block's true variance.

        Returns
        -------
        ndarray
            A row per target and a column per realisation; NaN where kriging is ill-conditioned.
        """
        if not hasattr(self, "factors_"):
            raise SettingsError("Call fit before simulating.")
        centres = in_three_dimensions(as_coordinates(targets, dimensions=self.dimensions_))
        centres = centres - self.origin_
        if len(centres) * self.realisations > MOST_VALUES:
            raise SettingsError(f"Targets times realisations may not exceed {MOST_VALUES:,}.")
        simulate_piece: Callable[[Floats], np.ndarray] = self._at_points
        dtype: type = np.float64
        parts = 1
        if block is not None:
            support = BlockSupport.of(
                self.model_, self.table_, block, discretisation, self.dimensions_
            )
            simulate_piece = partial(self._in_blocks, support)
            dtype, parts = np.float32, len(support.offsets)

        results: np.ndarray = np.empty((len(centres), self.realisations), dtype)
        pieces = parallel.slices(len(centres), max(POINTS_AT_ONCE // parts, 1))
        for batch in parallel.slices(len(pieces), PIECES_AT_ONCE):
            slices = pieces[batch]
            simulated = parallel.map_cluster(
                "Simulating", simulate_piece, [centres[rows] for rows in slices]
            )
            results[slices[0].start : slices[-1].stop] = np.vstack(simulated)
        return results

    def _scores(self, points: Floats, support: BlockSupport | None = None) -> Floats:
        """The normal scores at points, or their means in the boxes of `support` around them."""
        scores = np.full((len(points), self.realisations), self.offset_)
        for weight, factor in self.factors_:
            moved, fields = points + (self.origin_ - factor.origin), factor.fields
            scores += weight * (
                fields.in_boxes(moved, support) if support else fields.at_points(moved)
            )
        return scores

    def _at_points(self, points: Floats) -> Floats:
        return self.table_.back_transform(self._scores(points))

    def _in_blocks(self, support: BlockSupport, centres: Floats) -> np.ndarray:
        points = (centres[:, None] + support.offsets).reshape(-1, 3)
        values = self.table_.back_transform(self._scores(points, support), support.variance_within)
        by_block = values.reshape(len(centres), -1, self.realisations)
        return np.asarray(by_block.mean(axis=1), np.float32)


def fit_together(simulations: Sequence[Simulation], samples: Sequence[FitArguments]) -> None:
    """Fit a simulation of each variable, so that realisations of one number are correlated as the
    samples are. They need the same count of realisations, and different seeds."""
    scored = [
        simulation._take_samples(*arguments)
        for simulation, arguments in zip(simulations, samples, strict=True)
    ]
    order = factor_order(scored, [simulation.model_ for simulation in simulations])
    weights = factor_weights([scored[index] for index in order])
    factors: list[Factor] = []
    for row, index in enumerate(order):
        factors.append(simulations[index]._draw(scored[index], weights[row, : row + 1], factors))
