"""Experimental points in many directions, with lags chosen from the data, for a model to be fitted
to."""

import numpy as np
import pandas as pd
import scipy

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.variograms.directions import ALL_DIRECTIONS, Direction
from gossan.spatial.variograms.experimental import pair_sums, standardising

FINE_LAGS = 100
LAGS = 16
MOST_PAIRS = 2e7
SPACINGS_REACHED = 15

EXTREME = 0.002

SIGNIFICANT = 3.5
"""Standard errors by which near pairs must be more alike than others to count as structure."""

# Rings of cones that cover the lower half of the sphere.
_RINGS = {0: 8, -30: 12, -60: 8, -90: 1}
SOLID = [
    Direction(step * (360 if dip else 180) / count, dip, 18)
    for dip, count in _RINGS.items()
    for step in range(count)
]
FLAT = [Direction(step * 22.5, 0, 14) for step in range(8)]


def spacings(points: Floats, hole: Indices | None) -> tuple[float, float]:
    """The usual distance to the nearest sample, and to the nearest in another hole."""
    nearest = NearestNeighbour().fit(points, np.zeros(len(points)), hole)
    rows = slice(None, None, len(points) // 4000 + 1)
    close = apart = nearest.leave_one_out(rows)["mean_distance"].median()
    if hole is not None:
        apart = nearest.leave_one_hole_out(rows)["mean_distance"].median()
    return float(close), float(np.nan_to_num(apart, nan=close))


def survey_directions(
    points: Floats, values: Floats, close: float, apart: float, flat: bool
) -> pd.DataFrame:
    """distance, gamma, pairs, the cone's azimuth and dip, and the pairs' mean vector dx, dy, dz.

    Lags widen with distance, from the usual spacing `close` of samples up to a reach that takes in
    several of the spacing `apart` of holes.

    Drilling crowds into rich ground, which also varies most, so plain gamma may say more of where a
    lag's pairs lie than of how far apart they are. `standardised` is gamma divided by the variance
    of the lag's own samples and multiplied by that of all: the correlogram, as a variogram. In
    both, the most extreme values are held back.
    """
    variance = values.var()
    held = values.clip(*np.quantile(values, [EXTREME, 1 - EXTREME]))
    values = held if np.ptp(held) else values
    values = (values - values.mean()) / values.std()
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    reach = max(0.4 * float(np.linalg.norm(high - low)), 4 * close)
    if apart > 2 * close:
        reach = min(reach, max(SPACINGS_REACHED * apart, 40 * close))
    directions = FLAT if flat else SOLID
    # Near pairs are few and matter most, so they are all taken; far ones are thinned.
    edges = np.geomspace(min(1.5 * close, reach / 8), reach, LAGS)
    parts, begun = [], 0.0
    for end in (edges[LAGS // 2], reach):
        every = int(_pairs_within(points, end) / MOST_PAIRS) + 1
        lag = end / FINE_LAGS
        sums = pair_sums(
            points, values[None], directions, lag, FINE_LAGS, detailed=True, every=every
        )
        middles = (np.arange(FINE_LAGS) + 0.5) * lag
        wide = np.searchsorted(edges, middles)
        parts += [
            sums[:, (wide == index) & (middles > begun)].sum(axis=1)
            for index in np.unique(wide[middles > begun])
        ]
        begun = end
    sums = np.stack(parts, axis=1)
    cone = np.arange(len(directions)).repeat(sums.shape[1])
    pairs = sums[..., 0].ravel()
    means = sums[..., 1:].reshape(len(pairs), -1) / pairs.clip(1)[:, None]
    table = pd.DataFrame(means, columns=["distance", "gamma", "dx", "dy", "dz", "sum", "squares"])
    table = table.drop(columns=["sum", "squares"])
    table["gamma"] *= variance / 2
    table["standardised"] = table["gamma"] * standardising(sums, 1.0).ravel()
    table.insert(2, "pairs", pairs.astype(np.int64))
    table["azimuth"], table["dip"] = np.array(
        [(one.azimuth, one.dip) for one in directions], float
    )[cone].T
    return table[table["distance"] > 0].reset_index(drop=True)


def _pairs_within(points: Floats, distance: float) -> float:
    few = points[:: len(points) // 1500 + 1]
    found = pair_sums(few, np.zeros((1, len(few))), [ALL_DIRECTIONS], distance, 1)[0, 0, 0]
    return float(found * (len(points) / len(few)) ** 2)


def has_structure(points: Floats, values: Floats, close: float) -> bool:
    """Whether near pairs are more alike than chance allows, by normal scores so that no outlier
    decides."""
    scores = scipy.special.ndtri((pd.Series(values).rank().to_numpy() - 0.5) / len(values))
    if not scores.std():
        return False
    every = int(_pairs_within(points, 6 * close) / MOST_PAIRS) + 1
    sums = pair_sums(
        points, scores[None] / scores.std(), [ALL_DIRECTIONS], 0.75 * close, 8, every=every
    )
    pairs, _, squares = sums[0].cumsum(axis=0).T
    pairs, squares = pairs[pairs > 0], squares[pairs > 0]
    # Clusters weigh some samples more than others, which the second term allows for.
    error = np.sqrt(1 / pairs + 0.5 / len(values))
    return bool(((1 - squares / pairs / 2) / error > SIGNIFICANT).any())
