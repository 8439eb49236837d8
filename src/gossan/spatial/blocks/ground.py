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

STEEPEST = np.tan(np.radians(40))
"""Ground is taken to be no steeper than this, so a collar further below another hole is
underground."""

LEEWAY = 5.0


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
        self.beyond = InverseDistance(Search(max_samples=3)).fit(
            self.points[:, :2], self.points[:, 2]
        )
        self.within = None
        # Collars on one line make no triangle.
        with suppress(QhullError, ValueError):
            self.within = LinearNDInterpolator(self.points[:, :2], self.points[:, 2])

    @property
    def highest(self) -> float:
        return float(self.points[:, 2].max())

    def spans(self, points: Floats) -> np.ndarray:
        """Whether each point lies, in plan, within the box round the surface's points."""
        plan = points[:, :2] - self.origin[:2]
        return np.asarray(((plan >= 0) & (plan <= self.points[:, :2].max(axis=0))).all(axis=1))

    def heights(self, points: Floats) -> Floats:
        # A column of blocks shares one height.
        column, places = pd.factorize(
            (points[:, 0] - self.origin[0]) + 1j * (points[:, 1] - self.origin[1])
        )
        plan = np.column_stack([places.real, places.imag])
        heights = np.full(len(plan), np.nan) if self.within is None else self.within(plan)
        if (outside := np.isnan(heights)).any():
            heights[outside] = self.beyond.predict(plan[outside])["estimate"]
        return np.asarray(heights[column])


@dataclass(frozen=True)
class Envelope:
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

    `traces` is hole, depth, x, y, z from each collar down. A collar is underground if some hole
    passes steeply above it, or if a hole from the same station is flat or rises.
    """
    holes = traces.groupby("hole", sort=False)
    collars, toes = holes.first(), holes.last()
    tops = collars[XYZ].to_numpy()
    marks = np.vstack([tops, toes[XYZ], samples[:: len(samples) // 20_000 + 1]])
    # The highest mark of each patch of ground stands for the patch.
    patch = np.floor((marks[:, :2] - marks[:, :2].min(axis=0)) / LEEWAY) @ (1, 1j)
    marks = marks[pd.Series(marks[:, 2]).groupby(pd.factorize(patch)[0]).idxmax()]
    # On a mountainside every collar is steeply below the next, so the general slope is allowed for.
    centred = tops - tops.mean(axis=0)
    tilt = np.append(np.linalg.lstsq(centred[:, :2], centred[:, 2], rcond=0.05)[0], -1)
    buried = np.zeros(len(tops), bool)
    for row, top in enumerate(tops):
        offsets = marks - top
        rise = np.minimum(offsets[:, 2], -offsets @ tilt)
        buried[row] = (rise > LEEWAY + STEEPEST * np.hypot(*offsets[:, :2].T)).any()
    buried |= is_at_underground_station(traces)

    surface = Surface(tops[~buried] if not buried.all() else marks)
    for _ in range(20):
        proud = samples[samples[:, 2] > surface.heights(samples) + 1e-2]
        if not len(proud):
            break
        surface = Surface(np.vstack([surface.points + surface.origin, proud]))
    return Envelope(surface, list(collars.index[buried]))
