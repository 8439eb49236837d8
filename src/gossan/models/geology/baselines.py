"""The two plain models that a geological model is scored beside."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Structure, Variogram


def nearest_unit(points: Floats, units: Indices, targets: Floats) -> Indices:
    return np.asarray(units[KDTree(points).query(targets)[1]])


def by_signed_distance(
    points: Floats, units: Indices, holes: pd.Series, targets: Floats
) -> Indices:
    """The unit whose signed distance, interpolated alike in all directions, is the greatest."""
    present = np.unique(units)
    if len(present) == 1:
        return np.full(len(targets), present[0])
    to_unit = np.array([KDTree(points[units == unit]).query(points)[0] for unit in present])
    is_own = present[:, None] == units
    to_any_other = np.where(is_own, np.inf, to_unit).min(axis=0)
    signed = np.where(is_own, to_any_other, -to_unit)

    # So long a range makes the variogram linear, as a biharmonic spline is.
    extent = float(np.ptp(np.vstack([points, targets]), axis=0).max())
    linear = Variogram(1e-9, [Structure("spherical", 1.0, 100 * extent)])
    kriging = Kriging(linear, Search(max_samples=32, max_per_hole=4))
    estimates = [kriging.fit(points, row, holes).predict(targets)["estimate"] for row in signed]
    return np.asarray(present[np.argmax(estimates, axis=0)])
