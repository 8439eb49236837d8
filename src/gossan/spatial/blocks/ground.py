"""The ground surface: from surveyed points, or from the collars."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial import KDTree, QhullError

from gossan.arrays import XYZ, Floats
from gossan.spatial.estimation.inverse_distance import InverseDistance
from gossan.spatial.estimation.search import Search

STEEP, CLIFF = np.tan(np.radians([40, 62]))
"""A valley's sides may be steep, but a collar with steep ground all round it is underground, as is
one below a cliff."""

WIDEST_OUTLET = np.radians(100)

LEEWAY = 5.0
"""Collars this close, across or up, are at one station and on one surface."""


class Surface:
    """Triangles through points; beyond them, the heights of the nearest."""

    def __init__(self, points: Floats) -> None:
        self.origin = np.append(points[:, :2].min(axis=0), 0)
        highest = (
            pd.DataFrame((points - self.origin).round(3), columns=XYZ)
            .groupby(["x", "y"], as_index=False)
            .max()
        )
        self.points = highest.to_numpy()
        self._beyond_triangles = InverseDistance(Search(max_samples=3)).fit(
            self.points[:, :2], self.points[:, 2]
        )
        self._triangles = None
        # Collars on one line make no triangle.
        with suppress(QhullError, ValueError):
            self._triangles = LinearNDInterpolator(self.points[:, :2], self.points[:, 2])

    @property
    def highest(self) -> float:
        return float(self.points[:, 2].max())

    def spans(self, points: Floats) -> np.ndarray:
        """Whether each point lies, in plan, within the box round the surface's points."""
        plan = points[:, :2] - self.origin[:2]
        return np.asarray(((plan >= 0) & (plan <= self.points[:, :2].max(axis=0))).all(axis=1))

    def heights(self, points: Floats) -> Floats:
        # A column of blocks shares one height.
        column, places = pd.factorize(_plan_keys(points[:, :2] - self.origin[:2]))
        plan = np.column_stack([places.real, places.imag])
        heights = np.full(len(plan), np.nan) if self._triangles is None else self._triangles(plan)
        outside = np.isnan(heights)
        if outside.any():
            heights[outside] = self._beyond_triangles.predict(plan[outside])["estimate"]
        return np.asarray(heights[column])


@dataclass(frozen=True)
class Envelope:
    """`underground` names the holes whose collars do not shape the surface."""

    surface: Surface
    underground: list[str]


def is_at_underground_station(traces: pd.DataFrame) -> np.ndarray:
    """For each hole, whether it or another from the same station is flat or rises."""
    holes = traces.groupby("hole", sort=False)
    collars, toes = holes.first(), holes.last()
    descent = collars["z"] - toes["z"]
    is_flat_or_rising = ((descent < 0.15 * toes["depth"]) & (toes["depth"] > 0)).to_numpy()
    if not is_flat_or_rising.any():
        return np.zeros(len(collars), bool)
    tops = collars[XYZ].to_numpy()
    return np.asarray(KDTree(tops[is_flat_or_rising]).query(tops)[0] < LEEWAY)


def collar_envelope(traces: pd.DataFrame, samples: Floats) -> Envelope:
    """The surface through the collars that are not underground, lifted over any sample above it.

    `traces` is hole, depth, x, y, z from each collar down. A collar is underground if other holes
    pass too steeply above it, or if a hole from the same station is flat or rises.
    """
    holes = traces.groupby("hole", sort=False)
    collars = holes.first()
    tops = collars[XYZ].to_numpy()
    some_samples = samples[:: len(samples) // 20_000 + 1]
    high_points = _highest_of_each_patch(np.vstack([tops, holes.last()[XYZ], some_samples]))
    is_underground = _is_steeply_below(tops, high_points) | is_at_underground_station(traces)
    surface = Surface(high_points if is_underground.all() else tops[~is_underground])
    return Envelope(_lifted_over(samples, surface), list(collars.index[is_underground]))


def _plan_keys(plan: Floats) -> np.ndarray:
    """Each x, y as one complex number, so that places can be grouped in one pass."""
    return np.asarray(plan[:, 0] + 1j * plan[:, 1])


def _highest_of_each_patch(points: Floats) -> Floats:
    patches = np.floor((points[:, :2] - points[:, :2].min(axis=0)) / LEEWAY)
    patch = pd.factorize(_plan_keys(patches))[0]
    return np.asarray(points[pd.Series(points[:, 2]).groupby(patch).idxmax()])


def _is_steeply_below(collars: Floats, points: Floats) -> np.ndarray:
    """For each collar, whether any of the points is too steeply above it for open ground."""
    # On a mountainside every collar is steeply below the next, so the general slope is allowed for.
    centred = collars - collars.mean(axis=0)
    slope = np.linalg.lstsq(centred[:, :2], centred[:, 2], rcond=0.05)[0]
    across_slope = np.append(-slope, 1)
    is_below = np.zeros(len(collars), bool)
    for row, collar in enumerate(collars):
        offsets = points - collar
        rise = np.minimum(offsets[:, 2], offsets @ across_slope)
        apart = np.hypot(*offsets[:, :2].T)
        east, north = offsets[rise > LEEWAY + STEEP * apart, :2].T
        if len(east):
            bearings = np.sort(np.arctan2(east, north))
            outlet = np.diff(bearings, append=bearings[0] + 2 * np.pi).max()
            is_below[row] = outlet < WIDEST_OUTLET or (rise > LEEWAY + CLIFF * apart).any()
    return is_below


def _lifted_over(samples: Floats, surface: Surface) -> Surface:
    # New points make new triangles, which may leave other samples above them.
    for _ in range(20):
        above = samples[samples[:, 2] > surface.heights(samples) + 1e-2]
        if not len(above):
            break
        surface = Surface(np.vstack([surface.points + surface.origin, above]))
    return surface
