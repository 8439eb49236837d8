"""Planes, as geologists measure them and as unit normals."""

import numpy as np

from gossan.arrays import Floats

UP = np.array([0.0, 0.0, 1.0])


def normal_of(dip: float, dip_direction: float) -> Floats:
    """The upward normal of a plane that dips `dip` degrees towards the bearing `dip_direction`."""
    dip, bearing = np.radians(dip), np.radians(dip_direction)
    return np.array([np.sin(dip) * np.sin(bearing), np.sin(dip) * np.cos(bearing), np.cos(dip)])


def dip_of(normal: Floats) -> tuple[float, float]:
    """The dip and dip direction, in degrees."""
    east, north, up = normal if normal[2] >= 0 else -normal
    dip, bearing = np.arctan2(np.hypot(east, north), up), np.arctan2(east, north)
    return float(np.degrees(dip)), float(np.degrees(bearing) % 360)


def axes_across(normal: Floats) -> Floats:
    """Right-handed rows: along strike, up the dip, and the upward normal."""
    normal = normal / np.linalg.norm(normal) * (1 if normal[2] >= 0 else -1)
    strike = np.cross(UP, normal)
    is_level = np.linalg.norm(strike) < 1e-9
    strike = np.array([1.0, 0.0, 0.0]) if is_level else strike / np.linalg.norm(strike)
    return np.array([strike, np.cross(normal, strike), normal])


def best_normal(points: Floats, crossing: Floats | None = None) -> Floats:
    """The normal of the plane that best fits `points`.

    Points along one line, as on one drill fence, fit many planes. Of those it is the one most
    nearly square to the direction `crossing`.
    """
    centred = points - points.mean(axis=0)
    spreads, directions = np.linalg.eigh(centred.T @ centred)
    normal, longest = directions[:, 0], directions[:, 2]
    if crossing is None:
        return np.asarray(normal)
    is_a_line = spreads[1] <= 0.01 * spreads[2]
    contains_the_holes = abs(normal @ crossing) < 0.15
    if not (is_a_line or contains_the_holes):
        return np.asarray(normal)
    square_to_line = crossing - (crossing @ longest) * longest
    if len(points) < 2 or np.linalg.norm(square_to_line) < 0.1:
        return crossing
    return np.asarray(square_to_line / np.linalg.norm(square_to_line))


def mean_direction(steps: Floats) -> Floats:
    """The line that some vectors most nearly lie along, whichever way each points."""
    units = steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(min=1e-12)
    return np.asarray(np.linalg.eigh(units.T @ units)[1][:, 2])
