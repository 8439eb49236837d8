"""Experimental points in many directions, with lags chosen from the data, to fit a model to."""

import numpy as np
import pandas as pd
import scipy

from gossan.arrays import Floats
from gossan.spatial.variograms.directions import ALL_DIRECTIONS, Direction
from gossan.spatial.variograms.pairs import correlogram_factor, pair_sums

FINE_LAGS = 100
LAGS = 16
MOST_PAIRS = 2e7
SPACINGS_REACHED = 15

CLIPPED_SHARE = 0.002
"""Of the values, at each extreme."""

SIGNIFICANT = 3.0
"""Standard errors by which near pairs must be more alike than others to count as structure."""

# Rings of cones that cover the lower half of the sphere: each dip, and its number of cones.
_RINGS = {0: 8, -30: 12, -60: 8, -90: 1}
CONES_3D = [
    Direction(step * (360 if dip else 180) / count, dip, 18)
    for dip, count in _RINGS.items()
    for step in range(count)
]
CONES_2D = [Direction(step * 22.5, 0, 14) for step in range(8)]


def scan_directions(
    points: Floats, values: Floats, sample_spacing: float, hole_spacing: float, is_2d: bool
) -> pd.DataFrame:
    """distance, gamma, pairs, the cone's azimuth and dip, and the pairs' mean vector dx, dy, dz.

    Lags widen with distance, from the spacing of the samples up to several spacings of the holes.

    Drilling crowds into rich ground, which also varies most, so plain gamma may say more of where a
    lag's pairs lie than of how far apart they are. `standardised` is gamma divided by the variance
    of the lag's samples and multiplied by that of all: the correlogram, as a variogram. In both,
    the most extreme values are clipped.
    """
    variance = values.var()
    clipped = values.clip(*np.quantile(values, [CLIPPED_SHARE, 1 - CLIPPED_SHARE]))
    if np.ptp(clipped):
        values = clipped
    scores = (values - values.mean()) / values.std()
    directions = CONES_2D if is_2d else CONES_3D
    reach = _longest_lag(points, sample_spacing, hole_spacing)
    sums = _sums_in_widening_lags(points, scores, directions, sample_spacing, reach)

    pairs = sums[..., 0].ravel()
    means = sums[..., 1:6].reshape(len(pairs), -1) / pairs.clip(1)[:, None]
    table = pd.DataFrame(means, columns=["distance", "gamma", "dx", "dy", "dz"])
    table["gamma"] *= variance / 2
    table["standardised"] = table["gamma"] * correlogram_factor(sums, 1.0).ravel()
    table.insert(2, "pairs", pairs.astype(np.int64))
    angles = np.array([(cone.azimuth, cone.dip) for cone in directions], float)
    table["azimuth"], table["dip"] = angles.repeat(sums.shape[1], axis=0).T
    return table[table["distance"] > 0].reset_index(drop=True)


def _longest_lag(points: Floats, sample_spacing: float, hole_spacing: float) -> float:
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    reach = max(0.4 * float(np.linalg.norm(high - low)), 4 * sample_spacing)
    is_drilling = hole_spacing > 2 * sample_spacing
    if is_drilling:
        return min(reach, max(SPACINGS_REACHED * hole_spacing, 40 * sample_spacing))
    return reach


def _sums_in_widening_lags(
    points: Floats, scores: Floats, directions: list[Direction], sample_spacing: float, reach: float
) -> Floats:
    """Detailed `pair_sums`, taken in fine equal lags and then added up into widening ones."""
    edges = np.geomspace(min(1.5 * sample_spacing, reach / 8), reach, LAGS)
    halfway = edges[LAGS // 2]
    wide_sums = []
    # Near pairs are few and matter most, so they are thinned separately from the far ones.
    for start, end in ((0.0, halfway), (halfway, reach)):
        lag = end / FINE_LAGS
        every = _thinning(points, end)
        sums = pair_sums(
            points, scores[None], directions, lag, FINE_LAGS, detailed=True, every=every
        )
        middles = (np.arange(FINE_LAGS) + 0.5) * lag
        wide_lag, is_new = np.searchsorted(edges, middles), middles > start
        for index in np.unique(wide_lag[is_new]):
            wide_sums.append(sums[:, (wide_lag == index) & is_new].sum(axis=1))
    return np.stack(wide_sums, axis=1)


def _thinning(points: Floats, distance: float) -> int:
    """One pair in how many to take, to have no more than `MOST_PAIRS` within `distance`."""
    subset = points[:: len(points) // 1500 + 1]
    found = pair_sums(subset, np.zeros((1, len(subset))), [ALL_DIRECTIONS], distance, 1)[0, 0, 0]
    estimated_pairs = found * (len(points) / len(subset)) ** 2
    return int(estimated_pairs / MOST_PAIRS) + 1


def has_structure(points: Floats, values: Floats, near: float) -> bool:
    """Whether pairs up to `near` apart are more alike than chance allows."""
    # Normal scores keep an outlier from deciding.
    scores = scipy.special.ndtri((pd.Series(values).rank().to_numpy() - 0.5) / len(values))
    if not scores.std():
        return False
    every = _thinning(points, near)
    sums = pair_sums(
        points, scores[None] / scores.std(), [ALL_DIRECTIONS], near / 8, 8, every=every
    )
    pairs, _, squares = sums[0].cumsum(axis=0).T
    pairs, squares = pairs[pairs > 0], squares[pairs > 0]
    # Clusters weigh some samples more than others, which the second term allows for.
    error = np.sqrt(1 / pairs + 0.5 / len(values))
    correlation = 1 - squares / pairs / 2
    return bool((correlation / error > SIGNIFICANT).any())
