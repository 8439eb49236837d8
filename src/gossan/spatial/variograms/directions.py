"""The directions along which pairs of samples are compared."""

from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import axes
from gossan.spatial.requirements import FINITE, POSITIVE, number_between


@dataclass(frozen=True)
class Direction:
    """Pairs within `tolerance` degrees of a line, either way along it, and within `bandwidth` of
    it.

    With no azimuth it is omni-horizontal: pairs within those limits of the horizontal plane.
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
    def horizontal(cls, tolerance: float = 20.0, bandwidth: float | None = None) -> "Direction":
        return cls(None, 0.0, tolerance, bandwidth)

    @classmethod
    def vertical(cls, tolerance: float = 20.0, bandwidth: float | None = None) -> "Direction":
        return cls(0.0, -90.0, tolerance, bandwidth)

    @property
    def axis(self) -> Floats:
        """The line's unit vector, or the plane's normal."""
        return np.asarray(
            axes((self.azimuth or 0, -90 if self.azimuth is None else self.dip, 0))[0]
        )


ALL_DIRECTIONS = Direction(tolerance=90)
