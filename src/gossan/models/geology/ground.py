"""The ground over a group of holes: from a survey of it, or else from their collars."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import XYZ, Floats
from gossan.spatial.blocks.ground import LEEWAY, Surface, collar_envelope
from gossan.spatial.implicit.frames import Relief
from gossan.spatial.implicit.grids import PointConstraints, relief_nodes
from gossan.spatial.implicit.logs import UNKNOWN, Logs
from gossan.spatial.runs import run_starts


@dataclass(frozen=True)
class Ground:
    """`collars` are those at the surface. The relief is a guess from them, unless `is_surveyed`."""

    relief: Relief
    collars: Floats
    is_surveyed: bool

    @classmethod
    def over(
        cls,
        traces: pd.DataFrame,
        logs: Logs,
        in_cover: pd.Index,
        spacing: float,
        topography: Surface | None,
    ) -> Ground:
        """The holes `in_cover` begin at the surface, however steeply their neighbours rise."""
        collars = traces.groupby("hole", sort=False)[XYZ].first()
        if topography:
            surface = topography
            is_at_surface = collars["z"] > surface.heights(collars.to_numpy()) - 2 * LEEWAY
        else:
            envelope = collar_envelope(traces, logs.middles)
            is_at_surface = ~collars.index.isin(envelope.underground) | collars.index.isin(in_cover)
            found = envelope.surface.points + envelope.surface.origin
            surface = Surface(np.vstack([found, collars[is_at_surface]]))
            if not is_at_surface.any():
                # Holes that are all underground show only that the ground is well above them.
                surface = Surface(found[:1] * (1, 1, 0) + (0, 0, surface.highest + 5 * spacing))
        plan, tops = logs.ends[:, :2], collars[is_at_surface].to_numpy()
        low, high = plan.min(axis=0) - 2 * spacing, plan.max(axis=0) + 2 * spacing
        cell, nodes = relief_nodes(low, high, spacing / 6)
        heights = surface.heights(nodes.reshape(-1, 2)).reshape(nodes.shape[:2])
        if not topography:
            axes = [nodes[:, 0, 0], nodes[0, :, 1]]
            levels = np.ascontiguousarray(tops[:, 2])
            PointConstraints(axes, tops[:, :2]).hold(heights, levels, levels)
        return cls(Relief(low, cell, heights), tops, topography is not None)

    def corrections(self, collars: Floats) -> Floats:
        """How far above the guessed ground some new collars show the true ground to be.

        It is zero for a collar that lies further off than the known ones do from their neighbours,
        as one that is underground will.
        """
        if self.is_surveyed or len(self.collars) < 5:
            return np.zeros(len(collars))
        plan, heights = self.collars[:, :2], self.collars[:, 2]
        neighbours = KDTree(plan).query(plan, [2, 3, 4, 5])[1]
        roughness = np.quantile(np.abs(heights - heights[neighbours].mean(axis=1)), 0.95)
        rise = collars[:, 2] - self.relief.at(collars[:, :2])
        return np.where(np.abs(rise) <= 1.5 * roughness, rise, 0)


def cover_units(logs: Logs) -> set[int]:
    """The thin units that holes begin in, and that are hardly ever met beneath another."""
    cuts = logs.intercepts
    usual_hole = np.median(np.bincount(logs.hole, logs.lengths)[np.unique(logs.hole)])
    is_cover = (cuts.above == UNKNOWN) & (cuts.below != UNKNOWN) & (cuts.length < usual_hole / 4)
    counts = np.bincount(cuts.unit)
    is_mostly_cover = np.bincount(cuts.unit, is_cover) >= 0.85 * counts
    return set(map(int, np.flatnonzero(is_mostly_cover & (counts >= 5))))


def begins_in_cover(logs: Logs) -> np.ndarray:
    """For each hole."""
    return np.isin(logs.unit[run_starts(logs.hole)], list(cover_units(logs)))
