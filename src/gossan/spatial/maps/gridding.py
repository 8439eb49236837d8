"""The cells that a survey covers, and its values interpolated onto them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from scipy.spatial import Delaunay

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.estimation.estimator import Estimator
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.estimation.spacing import distances_between_sites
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


@dataclass(frozen=True)
class SurveyMask:
    """The `mask` has the cells that are within `reach` of a sample, and in any study area.

    Those within the default reach are `sampled`, and only they count as area in a success rate.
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
    ) -> SurveyMask:
        POSITIVE.or_none.check(cell=cell, reach=reach)
        sites, metre = survey.sites, survey.metre
        if len(sites) < FEWEST_SITES:
            raise InputError(
                f"A map needs {FEWEST_SITES} sample sites, and there are {len(sites)}."
            )
        spacing = _survey_spacing(sites)
        size = cell or round_down(spacing / metre / CELLS_PER_SPACING, slack=1.001) * metre
        default_reach = two_figures(max(REACH * spacing, size), metre)
        reach = reach or default_reach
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
            near, sampled.flat[piece] = ~np.isnan(distance), distance <= default_reach + 1e-6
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
        raster = np.full(self.lattice.shape, np.nan, np.float32)
        raster[self.mask] = values
        return raster

    def interpolated(self, points: Floats, values: Floats, how: Interpolation) -> np.ndarray:
        """A raster. It is blank where this variable was not measured within twice the reach."""
        measured = ~np.isnan(values)
        search = Search(np.inf if measured.all() else 2 * self.reach, NEIGHBOURS)
        estimator: Estimator = InverseDistance([search])
        if how == "kriging" and np.ptp(values[measured]):
            model = fit_variogram(points, values, smooth=False).model
            estimator = Kriging(model, Search(search.ranges, 2 * NEIGHBOURS))
        estimator.fit(points, values)
        raster = np.full(self.mask.size, np.nan, np.float32)
        for piece in parallel.slices(self.mask.size, CELLS_AT_ONCE):
            cells = piece.start + np.flatnonzero(self.mask.ravel()[piece])
            if len(cells):
                raster[cells] = estimator.predict(self.lattice.centres(cells))["estimate"]
        return raster.reshape(self.mask.shape)


def _survey_spacing(sites: Floats) -> float:
    """The median distance between sites, with each weighted by the area around it.

    Unweighted, detailed follow-up grids would set the spacing of a regional survey. The weights are
    capped so that a few isolated sites do not set it either.
    """
    # On a square grid, the fourth nearest site is one spacing away.
    distances = distances_between_sites(sites, rank=4)
    area = distances.clip(max=np.quantile(distances, 0.9)) ** 2
    spacing = float(np.quantile(distances, 0.5, weights=area, method="inverted_cdf"))
    return max(spacing, _between_lines(sites) / 2)


def _between_lines(sites: Floats) -> float:
    """The usual longest side of the triangles between sites, which spans the gap between the lines
    of a soil grid."""
    corners = sites[Delaunay(sites - sites[0], qhull_options="QJ").simplices]
    return float(
        np.median(np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1))
    )
