"""Contacts that the geologist adds, as short holes across them."""

import numpy as np

from gossan.arrays import Floats
from gossan.models.geology.controls import Contact
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.orientation import UP, axes_across, best_normal, normal_of


def contact_logs(contact: Contact, sides: tuple[int, int], logs: Logs, spacing: float) -> Logs:
    """`sides` are the units above and below. Each gets half of its usual intercept."""
    points = np.array(contact.points)
    if contact.line and len(points) > 1:
        points = _along_line(points, spacing / 2)
    up = axes_across(_normal(contact, sides, logs))[2]
    cuts = logs.intercepts
    lengths = [cuts.length[cuts.unit == unit] for unit in sides]
    above, below = (min(np.median(own) / 2 if len(own) else np.inf, spacing / 2) for own in lengths)

    top = np.stack([points + above * up, points], axis=1).reshape(-1, 3)
    bottom = np.stack([points, points - below * up], axis=1).reshape(-1, 3)
    number = np.repeat(np.arange(len(points)), 2) + 1
    units = np.tile(sides, len(points))
    return Logs(top, bottom, units, logs.hole.max() + number, logs.group.max() + number)


def _normal(contact: Contact, sides: tuple[int, int], logs: Logs) -> Floats:
    """As it was given, or else that of the plane through the logged contacts of these units."""
    if contact.angles:
        return normal_of(*contact.angles)
    cuts = logs.intercepts
    is_between = np.isin(cuts.unit, sides) & np.isin(cuts.above, sides)
    return best_normal(cuts.top[is_between], UP) if is_between.sum() >= 3 else UP


def _along_line(points: Floats, step: float) -> Floats:
    """The line's own points, and others between them."""
    distances = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    wanted = np.union1d(distances, np.arange(0, distances[-1], max(step, distances[-1] / 1000)))
    return np.column_stack([np.interp(wanted, distances, axis) for axis in points.T])
