"""Where the oxidation tongue should be in a well, by kriging it from the training wells.

Impermeable rock is never oxidised, wherever it lies, so it says nothing of the tongue. What is
kriged is the oxidised share of the permeable rock at each elevation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.neighbours import Neighbours
from gossan.models.wells.features.windows import POSITION, Features
from gossan.models.wells.method import RedoxClasses

NEAREST = 16

HALF_HEIGHTS = (1.0, 5.0)
"""In metres: the windows in which a well's oxidised share is taken."""

WIDE_HALF_HEIGHT, WIDE_WEIGHT = 10.0, 0.002
"""A wider window counts a little too, to carry the share across a bed of clay."""

RANGES, NUGGETS = (2, 4, 8), (0.03, 0.15)
"""Those to try. Ranges are in units of the wells' spacing."""

ELLIPSES = [(0, 1), *((bearing, 3) for bearing in range(0, 180, 30))]
"""Those to try: the bearing of the front, and how much further it goes along that than across."""

WELLS_TO_TRY, LEVELS_TO_TRY = 100, 60


@dataclass(frozen=True)
class FrontCovariance:
    """A Matérn 3/2 covariance in plan. `range` is in metres, and `bearing` in degrees."""

    range: float
    bearing: float
    ratio: float
    nugget: float

    def weights(self, offsets: Floats) -> Floats:
        """The ordinary kriging weights of wells at these offsets, east and north, from a site."""
        sine, cosine = np.sin(np.radians(self.bearing)), np.cos(np.radians(self.bearing))
        axes = np.array([[sine, cosine], [cosine, -sine]]) * self.ratio ** np.array([-0.5, 0.5])
        places = np.vstack([offsets, [0, 0]]) @ axes / self.range
        lags = np.sqrt(3) * np.linalg.norm(places[:-1, None] - places, axis=2)
        covariance = (1 + lags) * np.exp(-lags)
        between_wells = covariance[:, :-1] + self.nugget * np.eye(len(offsets))
        right_sides = np.column_stack([covariance[:, -1], np.ones(len(offsets))])
        simple, of_mean = np.linalg.solve(between_wells, right_sides).T
        return np.asarray(simple + (1 - simple.sum()) * of_mean / of_mean.sum())


def fit_covariance(
    logs: Sequence[Log], neighbours: Neighbours, classes: RedoxClasses
) -> FrontCovariance:
    """The covariance with which the training wells are best predicted from each other."""
    candidates = [
        FrontCovariance(spacings * neighbours.spacing, bearing, ratio, nugget)
        for spacings, (bearing, ratio), nugget in product(RANGES, ELLIPSES, NUGGETS)
    ]
    errors = np.zeros(len(candidates))
    logs = [log for log in logs if not log.twin]
    for log in logs[:: len(logs) // WELLS_TO_TRY + 1]:
        nodes = np.flatnonzero(np.isin(log.rock, classes))
        nodes = nodes[:: len(nodes) // LEVELS_TO_TRY + 1]
        wells = neighbours.nearest_wells(log, NEAREST)
        if len(wells):
            shares = _shares(neighbours, wells, -log.xyz[nodes, 2], classes)[0]
            offsets = neighbours.sites[wells] - log.site
            kriged = np.array([candidate.weights(offsets) for candidate in candidates]) @ shares
            is_oxidised = log.rock[nodes] == classes.oxidised
            errors += np.nansum((kriged.clip(0, 1) - is_oxidised) ** 2, axis=1)
    return candidates[errors.argmin()]


def kriged_oxidation(
    log: Log, neighbours: Neighbours, classes: RedoxClasses, covariance: FrontCovariance
) -> Features:
    """A column for each window: from about -1.5 outside the tongue to 1.5 in it."""
    wells = neighbours.nearest_wells(log, NEAREST)
    if not len(wells):
        return Features.of(np.full((len(log), len(HALF_HEIGHTS)), np.nan), POSITION)
    weights = covariance.weights(neighbours.sites[wells] - log.site)
    kriged = weights @ _shares(neighbours, wells, -log.xyz[:, 2], classes)
    return Features.of((3 * (kriged.T.clip(-0.3, 1.3) - 0.5)).round(5), POSITION)


def _shares(
    neighbours: Neighbours, wells: Indices, levels: Floats, classes: RedoxClasses
) -> Floats:
    """The oxidised share of permeable rock, as windows × wells × levels.

    A well with no such rock near a level takes the mean of the others. It is NaN if none has any.
    """
    half_heights = np.array([*HALF_HEIGHTS, WIDE_HALF_HEIGHT])[:, None]

    def count_in_windows(logged: Floats) -> Floats:
        counts = np.searchsorted(logged, levels + half_heights)
        counts -= np.searchsorted(logged, levels - half_heights)
        return np.asarray(counts[:-1] + WIDE_WEIGHT * counts[-1])

    shares = np.empty((len(HALF_HEIGHTS), len(wells), len(levels)))
    for rank, well in enumerate(wells):
        level, rock = neighbours.logged_in(well)
        permeable = count_in_windows(level[np.isin(rock, classes)])
        oxidised = count_in_windows(level[rock == classes.oxidised])
        shares[:, rank] = oxidised / np.where(permeable > 0, permeable, np.nan)
    known = np.isfinite(shares).sum(axis=1, keepdims=True)
    mean = np.nansum(shares, axis=1, keepdims=True) / np.where(known > 0, known, np.nan)
    return np.where(np.isnan(shares), mean, shares)
