"""How far a model reaches: over the gaps between holes, and a little beyond the outermost."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt, map_coordinates
from scipy.spatial import Delaunay, QhullError

from gossan.arrays import Floats

MOST_NODES = 400_000


@dataclass(frozen=True)
class Limit:
    """`depths` has each node's distance inside the limit, which is negative outside it."""

    corner: Floats
    cell: float
    depths: Floats
    margin: float

    @classmethod
    def around(cls, top: Floats, bottom: Floats, gap: float, margin: float) -> Limit:
        """All that a ball too large to pass through a `gap` cannot reach from outside the segments,
        and a `margin` more."""
        low, high = np.minimum(top, bottom).min(axis=0), np.maximum(top, bottom).max(axis=0)
        radius = max(1.25 * gap, 2 * margin)
        cell = max(margin / 2, float(np.prod(high - low + 2 * radius) / MOST_NODES) ** (1 / 3))
        margin = max(margin, 1.5 * cell)
        radius = max(radius, margin + 2 * cell)
        corner = low - radius - 2 * cell
        is_undrilled = np.ones(np.ceil((high - low + 2 * radius) / cell).astype(int) + 5, bool)
        count = int(np.linalg.norm(bottom - top, axis=1).max() / cell) + 2
        for share in np.linspace(0, 1, count):
            steps = (top + share * (bottom - top) - corner) / cell
            is_undrilled[*steps.round().astype(int).T] = False
        is_in_reach = distance_transform_edt(is_undrilled, cell) <= radius
        depths = distance_transform_edt(is_in_reach, cell) - (radius - margin) - cell / 4
        return cls(corner, cell, depths, margin)

    @property
    def axes(self) -> list[Floats]:
        pairs = zip(self.corner, self.depths.shape, strict=True)
        return [start + self.cell * np.arange(count) for start, count in pairs]

    def depth_at(self, points: Floats) -> Floats:
        steps = (points - self.corner).T / self.cell
        return np.asarray(map_coordinates(self.depths, steps, order=1, mode="nearest"))


def usual_gap(sites: Floats, spacing: float) -> float:
    """The distance in plan between rows or fences of holes, from a site for each hole."""
    with suppress(QhullError, ValueError):
        corners = sites[Delaunay(sites - sites[0]).simplices]
        longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
        return float(np.clip(np.quantile(longest, 0.6), spacing, 12 * spacing))
    return spacing
