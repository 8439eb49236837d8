"""The directions along which pairs of samples are compared."""

from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import axes
from gossan.spatial.requirements import FINITE, POSITIVE, number_between


@dataclass(frozen=True)
class Direction:
    """The pairs of samples that lie along a line, either way, within a cone.

    Parameters
    ----------
    azimuth
        In degrees clockwise from north. None takes every horizontal direction, and the limits are
        then measured from the horizontal plane.
    dip
        In degrees, negative down.
    tolerance
        The greatest angle between a pair and the line, in degrees, up to 90.
    bandwidth
        The greatest distance from the line, in the unit of the coordinates. By default, any.

    Attributes
    ----------
    axis : ndarray
        The line's unit vector (east, north, up), or the plane's normal.

    Examples
    --------
    >>> import gossan
    >>> gossan.Direction(azimuth=45, dip=-30).axis.round(2).tolist()
    [0.61, 0.61, -0.5]
    >>> gossan.Direction.vertical()
    Direction(azimuth=0.0, dip=-90.0, tolerance=20.0, bandwidth=None)
    """

    azimuth: float | None = 0.0
    dip: float = 0.0
    tolerance: float = 22.5
    bandwidth: float | None = None

    def __post_init__(self) -> None:
        FINITE.or_none.check(azimuth=self.azimuth)
        FINITE.check(dip=self.dip)
        POSITIVE.check(tolerance=self.tolerance)
        number_between(0, 90).check(tolerance=self.tolerance)
        POSITIVE.or_none.check(bandwidth=None if self.bandwidth == np.inf else self.bandwidth)
        if self.azimuth is None and self.dip:
            raise SettingsError("A direction with no azimuth is horizontal, and has no dip.")

    @classmethod
    def horizontal(cls, tolerance: float = 20.0, bandwidth: float | None = None) -> Direction:
        """Every horizontal direction."""
        return cls(None, 0.0, tolerance, bandwidth)

    @classmethod
    def vertical(cls, tolerance: float = 20.0, bandwidth: float | None = None) -> Direction:
        """Straight up and down."""
        return cls(0.0, -90.0, tolerance, bandwidth)

    @property
    def axis(self) -> Floats:
        """The line's unit vector, or the plane's normal."""
        dip = -90 if self.azimuth is None else self.dip
        return np.asarray(axes((self.azimuth or 0, dip, 0))[0])


ALL_DIRECTIONS = Direction(tolerance=90)
