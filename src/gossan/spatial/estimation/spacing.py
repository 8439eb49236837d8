"""How far apart holes are.

Drill holes are measured where their samples are, since holes fanned from one pad part with depth.
Wells and surface samples are measured in plan, between their sites.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.search import Search

FEWEST_FOR_A_PATTERN = 5
"""Fewer holes are not a grid, and say nothing of ground further off than they are long."""

WIDEST = 2.5
"""In usual spacings. It keeps scout holes, far from the rest, from setting the wide spacing."""


@dataclass(frozen=True)
class Spacing:
    """The mean distance from a sample to the two nearest other holes.

    Attributes
    ----------
    usual
        Its median, in the unit of the coordinates.
    wide
        Its upper quartile, up to `WIDEST` times the median.
    """

    usual: float
    wide: float

    @classmethod
    def of(cls, points: Floats, holes: pd.Series) -> Spacing:
        distances = _distances_to_other_holes(points, holes, hole_count=2, most_samples=20_000)
        distances = distances[distances > 0]
        if distances.empty:
            # One hole says nothing of its surroundings beyond a small part of its own length.
            diagonal = float(np.linalg.norm(np.ptp(points, axis=0)))
            distances = pd.Series([max(diagonal / 10, 1.0)])
        if holes.nunique() < FEWEST_FOR_A_PATTERN:
            distances = distances.clip(upper=max(_longest_hole(points, holes), 1.0))
        usual = float(distances.median())
        return cls(usual, min(float(distances.quantile(0.75)), WIDEST * usual))


def nearest_spacings(points: Floats, holes: Indices | None) -> tuple[float, float]:
    """The median distance to the nearest sample, and to the nearest in another hole.

    These are the shortest lags that a variogram can measure. Without other holes they are equal.
    """
    most_samples = 4000
    nearest = NearestNeighbour().fit(points, np.zeros(len(points)), holes)
    rows = _evenly_spread_rows(len(points), most_samples)
    between_samples = float(nearest.leave_one_out(rows)["mean_distance"].median())
    if holes is None:
        return between_samples, between_samples
    between_holes = _distances_to_other_holes(points, holes, 1, most_samples).median()
    return between_samples, float(np.nan_to_num(between_holes, nan=between_samples))


def distances_between_sites(sites: Floats, rank: int = 1) -> Floats:
    """From each site to its nearest other site; or with a `rank` of 4, to its fourth nearest."""
    return np.asarray(KDTree(sites).query(sites, [rank + 1])[0][:, 0])


def _distances_to_other_holes(
    points: Floats, holes: pd.Series | Indices, hole_count: int, most_samples: int
) -> pd.Series:
    """From each of up to `most_samples`, the mean distance to the nearest few other holes."""
    search = Search(max_samples=hole_count, max_per_hole=1)
    neighbours = InverseDistance(search).fit(points, np.zeros(len(points)), holes)
    rows = _evenly_spread_rows(len(points), most_samples)
    return neighbours.leave_one_hole_out(rows)["mean_distance"]


def _evenly_spread_rows(count: int, most: int) -> slice:
    return slice(None, None, count // most + 1)


def _longest_hole(points: Floats, holes: pd.Series) -> float:
    extents = pd.DataFrame(points).groupby(holes.to_numpy()).agg(np.ptp)
    return float(np.sqrt(extents.pow(2).sum(axis=1).max()))
