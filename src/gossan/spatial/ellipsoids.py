"""Ellipsoids: three ranges (major, semi-major, minor) and three angles (azimuth, dip, rake).

The angles are those of GSLIB's `setrot`, with negative dip down. At zero angles the axes run
north-south, east-west and vertically.
"""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.requirements import FINITE, number_between

Triple = tuple[float, float, float]

RANGE = number_between(1e-12, np.inf)
"""A shorter range would overflow the distances that are measured in it."""


def axes(angles: Sequence[float] | Floats) -> Floats:
    """The major, semi-major and minor axes, as rows of unit vectors."""
    sin_a, sin_d, sin_r = np.sin(np.radians(angles))
    cos_a, cos_d, cos_r = np.cos(np.radians(angles))
    major = np.array([sin_a * cos_d, cos_a * cos_d, sin_d])
    level = np.array([-cos_a, sin_a, 0])
    upward = np.array([-sin_a * sin_d, -cos_a * sin_d, cos_d])
    return np.array([major, cos_r * level + sin_r * upward, cos_r * upward - sin_r * level])


def angles_of(rows: Floats) -> Triple:
    """The angles of these axes, with the major one level or plunging, and rake within ±90."""
    major = -rows[0] if rows[0, 2] > 1e-12 else rows[0]
    plunges = major[2] < -1e-12
    azimuth = np.degrees(np.arctan2(major[0], major[1])) % (360 if plunges else 180)
    dip = np.degrees(np.arctan2(major[2], np.hypot(major[0], major[1])))
    _, level, upward = axes((azimuth, dip, 0))
    rake = np.degrees(np.arctan2(rows[1] @ upward, rows[1] @ level))
    # Adding zero turns -0.0 into 0.0.
    return float(azimuth), float(dip) + 0.0, float((rake + 90) % 180 - 90)


def to_sphere(ranges: Sequence[float] | Floats, angles: Sequence[float] | Floats) -> Floats:
    """The matrix that takes the ellipsoid to a sphere of radius 1."""
    return np.asarray(axes(angles) / np.asarray(ranges, float)[:, None])


def three_ranges(ranges: float | Sequence[float]) -> Triple:
    """One range is a sphere's, and two are an ellipse's. A range may be infinite."""
    RANGE.alone_or_listed(3).check(ranges=ranges)
    given = np.atleast_1d(np.asarray(ranges, float))
    major, semi_major, minor = map(float, np.pad(given, (0, 3 - len(given)), "edge"))
    return major, semi_major, minor


def three_angles(angles: float | Sequence[float]) -> Triple:
    FINITE.alone_or_listed(3).check(angles=angles)
    given = np.atleast_1d(np.asarray(angles, float))
    azimuth, dip, rake = map(float, np.pad(given, (0, 3 - len(given))))
    return azimuth, dip, rake
