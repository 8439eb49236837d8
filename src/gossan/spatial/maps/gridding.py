"""The ground that a survey covers, and its values on that ground."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from scipy.spatial import Delaunay, KDTree

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.estimation.estimator import Estimator
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.maps.lattice import MOST_CELLS, Lattice, two_figures
from gossan.spatial.maps.survey import Survey
from gossan.spatial.requirements import POSITIVE
from gossan.spatial.rounding import round_down
from gossan.spatial.variograms.fitting import fit_variogram

Interpolation = Literal["idw", "kriging"]

FEWEST_SITES = 5
NEIGHBOURS = 12
CELLS_AT_ONCE = 1_000_000

CELLS_PER_SPACING = 4
REACH = 1.5
"""In spacings, where samples are sparse."""


def spacings(sites: Floats) -> Floats:
    """From each site to its fourth nearest, which on a square grid is the grid's spacing."""
    return np.asarray(KDTree(sites).query(sites, 5)[0][:, 4])


@dataclass(frozen=True)
class SurveyMask:
    """The `mask` has the cells that are within `reach` of a sample, and in any study area.

    Those within the usual reach are `sampled`, and only they count as area in a success rate.
    Lengths are in the map's unit, in which a metre is `metre` long.
    """

    lattice: Lattice
    mask: np.ndarray
    spacing: float
    reach: float
    sampled: np.ndarray
    metre: float

    @classmethod
    def of(
        cls, survey: Survey, cell: float | None, reach: float | None, most: int = MOST_CELLS
    ) -> "SurveyMask":
        POSITIVE.or_none.check(cell=cell, reach=reach)
        sites, metre = survey.sites, survey.metre
        if len(sites) < FEWEST_SITES:
            raise InputError(
                f"A map needs {FEWEST_SITES} sample sites, and there are {len(sites)}."
            )
        # Each site counts for the ground that it stands for, or detailed follow-up grids would set
        # the spacing of a regional survey. The loneliest count for no more than the rest.
        apart = spacings(sites)
        area = apart.clip(max=np.quantile(apart, 0.9)) ** 2
        spacing = float(np.quantile(apart, 0.5, weights=area, method="inverted_cdf"))
        spacing = max(spacing, _between_lines(sites) / 2)
        size = cell or round_down(spacing / metre / CELLS_PER_SPACING, slack=1.001) * metre
        usual = two_figures(max(REACH * spacing, size), metre)
        reach = reach or usual
        low, high = sites.min(axis=0) - reach, sites.max(axis=0) + reach
        if survey.area is not None:
            bounds = np.reshape(survey.area.bounds, (2, 2))
            low, high = np.maximum(low, bounds[0]), np.maximum(np.minimum(high, bounds[1]), low)
        while not cell and np.prod((high - low) / size + 2) > most:
            size *= 2
        lattice = Lattice.covering(low, high, size, most)

        mask, sampled = np.zeros((2, *lattice.shape), bool)
        nearest = NearestNeighbour(Search(reach)).fit(sites, np.zeros(len(sites)))
        for piece in parallel.slices(mask.size, CELLS_AT_ONCE):
            centres = lattice.centres(np.arange(piece.start, piece.stop))
            distance = nearest.predict(centres)["mean_distance"].to_numpy()
            near, sampled.flat[piece] = ~np.isnan(distance), distance <= usual + 1e-6
            if survey.area is not None:
                near[near] = shapely.contains_xy(survey.area, *centres[near].T)
            mask.flat[piece] = near
        if not mask.any():
            raise InputError("No cell is both near a sample and in the study area.")
        return cls(lattice, mask, spacing, reach, sampled, metre)

    @property
    def cells(self) -> Indices:
        return np.flatnonzero(self.mask)

    @property
    def counted(self) -> Indices:
        """The places among `cells` of those that count as area."""
        return np.flatnonzero(self.sampled[self.mask])

    def raster(self, values: np.ndarray) -> np.ndarray:
        """A value for each of `cells`, laid out on the lattice with NaN elsewhere."""
        laid = np.full(self.lattice.shape, np.nan, np.float32)
        laid[self.mask] = values
        return laid

    def interpolated(self, points: Floats, values: Floats, how: Interpolation) -> np.ndarray:
        """A raster. It is blank where this variable was not measured within twice the reach."""
        known = ~np.isnan(values)
        searches = [Search(np.inf if known.all() else 2 * self.reach, NEIGHBOURS)]
        estimator: Estimator = InverseDistance(searches)
        if how == "kriging" and np.ptp(values[known]):
            model = fit_variogram(points, values, smooth=False).model
            estimator = Kriging(model, Search(searches[0].ranges, 2 * NEIGHBOURS))
        estimator.fit(points, values)
        laid = np.full(self.mask.size, np.nan, np.float32)
        for piece in parallel.slices(self.mask.size, CELLS_AT_ONCE):
            cells = piece.start + np.flatnonzero(self.mask.ravel()[piece])
            if len(cells):
                laid[cells] = estimator.predict(self.lattice.centres(cells))["estimate"]
        return laid.reshape(self.mask.shape)


def _between_lines(sites: Floats) -> float:
    """The usual longest side of the triangles between sites, which spans the gap between the lines
    of a soil grid."""
    corners = sites[Delaunay(sites - sites[0], qhull_options="QJ").simplices]
    return float(
        np.median(np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1))
    )
