"""Conditional Gaussian simulation: random fields, bent through the data by kriging."""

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
from gossan.spatial.estimation.block_support import BlockSupport
from gossan.spatial.estimation.declustering import NormalScores, cell_weights
from gossan.spatial.estimation.estimator import SEARCHES
from gossan.spatial.estimation.fields import Fields
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.points import as_coordinates, as_values, in_three_dimensions
from gossan.spatial.requirements import COUNT, instance_of, whole_number
from gossan.spatial.variograms.directional_scan import spacings
from gossan.spatial.variograms.fitting import fit_variogram
from gossan.spatial.variograms.model import Structure, Variogram

MOST_VALUES = 400_000_000
POINTS_AT_ONCE = 32_768


def normal_scores(points: Floats, values: Floats, weights: Floats) -> tuple[NormalScores, Floats]:
    """The table, and each sample's score.

    Equal values, as at a detection limit, are ranked by the mean around them, and then by how near
    the nearest other value is. Ranking them by chance would add a nugget that the ground does not
    have.
    """
    around = InverseDistance(Search(max_samples=12), power=1).fit(points, values).leave_one_out()
    keys = [around["estimate"].fillna(0).to_numpy(np.float32)]
    common = values == pd.Series(values).mode()[0]
    if not common.all():
        others = NearestNeighbour().fit(points[~common], values[~common]).predict(points)
        keys.insert(0, np.sign(values - others["estimate"]) * others["mean_distance"])
    return NormalScores.of(values, weights, keys)


def with_unit_sill(model: Variogram) -> Variogram:
    """A fitted model of normal scores with a sill of 1, and as near as can be the same short lags.

    A fit overshoots when its longest structure is still rising at the last lag. That structure is
    cut short, with its slope kept.
    """
    if model.structures:
        *others, longest = sorted(model.structures, key=lambda one: max(one.ranges))
        kept = 1 - (model.sill - 1) / longest.sill if longest.sill else 0
        if 0.02 < kept < 1:
            shrink = kept**0.5 if longest.kind == "gaussian" else kept
            ranges = [shrink * one for one in longest.ranges]
            cut = Structure(longest.kind, kept * longest.sill, ranges, longest.angles)
            model = Variogram(model.nugget, [*others, cut])
    return model.scaled(1 / model.sill)


@dataclass
class Simulation:
    """Equally likely versions of the ground, each of which honours the samples.

    `model` is the variogram of the normal scores, and is scaled to a sill of 1. By default it is
    fitted, and `variogram_fit_` has the details.
    """

    model: Variogram | None = None
    search: Search | Sequence[Search] | None = None
    realisations: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        self._check_settings()

    def _check_settings(self) -> None:
        instance_of(Variogram).or_none.check(model=self.model)
        SEARCHES.check(search=self.search)
        COUNT.check(realisations=self.realisations)
        whole_number(0).or_none.check(seed=self.seed)

    def fit(
        self, coordinates: ArrayLike, values: ArrayLike, holes: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:  # fmt: skip
        """`weights` decluster the samples. By default, each counts for the ground nearest it."""
        self._check_settings()
        coordinates = as_coordinates(coordinates, values)
        self.dimensions_ = coordinates.shape[1]
        nearby = InverseDistance().fit(in_three_dimensions(coordinates), values, holes)
        samples = nearby.samples_[0]
        self.origin_, points = samples.origin, samples.points
        hole = None if holes is None else samples.hole
        if weights is None:
            shares = (
                cell_weights(points, 2 * spacings(points, hole)[1], hole)
                if len(points) > 1
                else np.ones(1)
            )
        else:
            given = as_values(weights, len(coordinates))
            if not (given[nearby.place_ >= 0] > 0).all():
                raise InputError("Each sample needs a weight above zero.")
            shares = np.bincount(nearby.place_ + 1, given)[1:].astype(float)
        self.table_, self.scores_ = normal_scores(points, samples.values, shares)

        self.variogram_fit_ = None if self.model else fit_variogram(points, self.scores_, hole)
        model = with_unit_sill(self.variogram_fit_.model) if self.variogram_fit_ else self.model
        assert model is not None
        self.model_ = model.scaled(1 / model.sill)
        self.kriging_ = Kriging(self.model_, self.search, mean=0.0).fit(points, self.scores_, hole)
        self.fields_ = Fields.draw(self.model_, self.realisations, self.seed)
        kept = self.kriging_.samples_[0]
        places = kept.points + kept.origin
        smooth = parallel.map_threads(
            "Simulating",
            lambda rows: self.fields_.smooth(places[rows]),
            parallel.slices(len(places), 4096),
        )
        self.misfit_ = kept.values[:, None] - np.vstack(smooth) - self.fields_.noise(places)
        return self

    def simulate(
        self,
        targets: ArrayLike,
        block: Sequence[float] | None = None,
        discretisation: int | Sequence[int] = 2,
    ) -> np.ndarray:
        """A row per target and a column per realisation; NaN where kriging is ill-conditioned.

        A `block` is cut into `discretisation` parts along each side. The mean grade of each part is
        simulated, and not that of its centre, so a few parts give the block's true variance.
        """
        if not hasattr(self, "misfit_"):
            raise SettingsError("Call fit before simulating.")
        centres = in_three_dimensions(as_coordinates(targets, dimensions=self.dimensions_))
        centres = centres - self.origin_
        if len(centres) * self.realisations > MOST_VALUES:
            raise SettingsError(f"Targets times realisations may not exceed {MOST_VALUES:,}.")
        work: Callable[[Floats], np.ndarray] = self._at_points
        kind: type = np.float64
        parts = 1
        if block is not None:
            support = BlockSupport.of(
                self.model_, self.table_, block, discretisation, self.dimensions_
            )
            work, kind, parts = partial(self._in_blocks, support), np.float32, len(support.offsets)

        results: np.ndarray = np.empty((len(centres), self.realisations), kind)
        pieces = parallel.slices(len(centres), max(POINTS_AT_ONCE // parts, 1))
        # A round at a time, so that the pieces are never all in memory beside the results.
        for some in (pieces[round_] for round_ in parallel.slices(len(pieces), 256)):
            done = parallel.map_cluster("Simulating", work, [centres[rows] for rows in some])
            results[some[0].start : some[-1].stop] = np.vstack(done)
        return results

    def _at_points(self, points: Floats) -> Floats:
        scores = self.fields_.smooth(points) + self.kriging_.weights(points) @ self.misfit_
        return self.table_.back(scores + self.fields_.noise(points))

    def _in_blocks(self, support: BlockSupport, centres: Floats) -> np.ndarray:
        points = (centres[:, None] + support.offsets).reshape(-1, 3)
        scores = self.fields_.averaged(support.box).smooth(points)
        scores += self.kriging_.weights(points, support.box_points) @ self.misfit_
        values = self.table_.back(scores, support.variance_within)
        by_block = values.reshape(len(centres), -1, self.realisations)
        return np.asarray(by_block.mean(axis=1), np.float32)
