"""The plane of a vertical section or of a level plan."""

import math
from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats


@dataclass(frozen=True)
class Plane:
    """A vertical section or, if it has an `elevation`, a level plan.

    Attributes
    ----------
    name
        Such as "Section 03" or "Level 350".
    start, end
        Easting and northing of a section's left and right ends, or of a level's south-west and
        north-east corners.
    half_width
        Holes are shown this far to either side of a section, or above and below a level.
    """

    name: str
    start: tuple[float, float]
    end: tuple[float, float]
    half_width: float
    elevation: float | None = None

    @property
    def is_level(self) -> bool:
        return self.elevation is not None

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def bearing(self) -> float:
        """From `start` to `end`, in degrees clockwise from north."""
        east, north = np.subtract(self.end, self.start)
        return math.degrees(math.atan2(east, north)) % 360

    @property
    def view_bearing(self) -> float:
        """The way that the reader of a section is facing."""
        return (self.bearing - 90) % 360

    @property
    def origin(self) -> Floats:
        if self.elevation is not None:
            return np.array([0.0, 0.0, self.elevation])
        return np.array([*self.start, 0.0])

    @property
    def axes(self) -> Floats:
        """Rows of unit vectors: to the right, up the sheet, and towards the reader."""
        if self.is_level:
            return np.eye(3)
        east, north = np.subtract(self.end, self.start) / self.length
        return np.array([[east, north, 0], [0, 0, 1], [north, -east, 0]])

    @property
    def limits(self) -> Floats:
        """The least and the greatest position in the plane. A section has no top or bottom."""
        if self.is_level:
            return np.array([self.start, self.end])
        return np.array([[0, -np.inf], [self.length, np.inf]])

    def project(self, xyz: Floats) -> Floats:
        """Each point's position in the plane, and then its distance in front of the plane.

        A position is the distance from `start` and the elevation; or on a level, x and y.
        """
        return np.asarray((xyz - self.origin) @ self.axes.T)

    def locate(self, positions: Floats) -> Floats:
        """x, y and z of positions in the plane."""
        return np.asarray(self.origin + positions @ self.axes[:2])


def heading(bearing: float) -> Floats:
    """East and north of the unit vector at a bearing in degrees."""
    return np.array([math.sin(math.radians(bearing)), math.cos(math.radians(bearing))])
