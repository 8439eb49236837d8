"""Frames: coordinates in which a body is flat, and as continuous one way as another."""

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import map_coordinates

from gossan.arrays import Floats


@dataclass(frozen=True)
class Relief:
    """A surface, as `heights` on a square grid whose first node is at `corner`."""

    corner: Floats
    cell: float
    heights: Floats

    def at(self, plan: Floats) -> Floats:
        """Beyond the grid, the height at its edge."""
        steps = (plan - self.corner).T / self.cell
        return np.asarray(map_coordinates(self.heights, steps, order=1, mode="nearest"))


@dataclass(frozen=True)
class Frame:
    """Two coordinates along a body, and a level across it.

    Attributes
    ----------
    axes
        Three rows of unit vectors, right-handed. The last points across the body.
    relief
        A surface over the first two axes, from which levels are measured. With it, the frame
        follows a fold or the ground.
    stretch
        The matrix that then makes distances across the body count for more than those along it.
    """

    axes: Floats = field(default_factory=lambda: np.eye(3))
    relief: Relief | None = None
    stretch: Floats = field(default_factory=lambda: np.eye(3))

    def flatten(self, points: Floats) -> Floats:
        flat = points @ self.axes.T
        if self.relief:
            flat[:, 2] -= self.relief.at(flat[:, :2])
        return flat

    def restore(self, flat: Floats) -> Floats:
        """The inverse of `flatten`."""
        turned = flat.copy()
        if self.relief:
            turned[:, 2] += self.relief.at(flat[:, :2])
        return turned @ self.axes
