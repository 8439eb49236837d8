"""What every made-up ore body's geology can answer.

Points here are metres east, north and up from the site's origin, which is at mean ground level.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from manifold3d import Manifold

from gossan.arrays import Floats, Indices
from gossan.spatial.holes.traces import unit_vectors


@dataclass(frozen=True)
class Plane:
    """A plane through `point`. `dip` is in degrees below horizontal, towards `dip_direction`."""

    point: Floats
    dip: float
    dip_direction: float

    @property
    def axes(self) -> Floats:
        """Right-handed unit vectors, in rows: along strike, down dip, and the upward normal."""
        return unit_vectors(
            self.dip_direction + np.array([90.0, 0.0, 0.0]), np.array([0, -self.dip, 90 - self.dip])
        )

    @property
    def transforms(self) -> tuple[Floats, Floats]:
        """`to_local` and `from_local` as 3 by 4 matrices."""
        return np.c_[self.axes, -self.axes @ self.point], np.c_[self.axes.T, self.point]

    def to_local(self, points: Floats) -> Floats:
        return (points - self.point) @ self.axes.T

    def from_local(self, local: Floats) -> Floats:
        return local @ self.axes + self.point


class Geology(Protocol):
    """Rock units that fill all space. The ground surface is no part of it."""

    @property
    def plane(self) -> Plane:
        """The overall attitude of the ore."""

    def target(self) -> Floats:
        """Points, a few metres apart, that the drilling must surround and pass."""

    def unit_numbers(self, points: Floats) -> Indices:
        """The unit at each point, counted from 0."""

    def restore(self, points: Floats) -> Floats:
        """Coordinates along strike, down dip and across the ore, before any folding or faulting."""

    def divide(self, rock: Manifold) -> list[Manifold]:
        """The part of `rock` that each unit fills."""
