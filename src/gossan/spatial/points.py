"""Users' coordinates and values, checked."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.errors import InputError
from gossan.spatial.intervals import Floats

SAME_PLACE = 1e-6
"""Points closer than this are at one place, and distances that differ by less are equal."""


def as_points(coordinates: ArrayLike, dimensions: int | None = None) -> Floats:
    """Two or three columns as three. Of a frame with x and y, only those and z are taken."""
    if isinstance(coordinates, pd.DataFrame) and {"x", "y"} <= set(coordinates):
        coordinates = coordinates.filter(["x", "y", "z"])
    try:
        points = np.atleast_2d(np.asarray(coordinates, float, order="C"))
    except (TypeError, ValueError):
        raise InputError("Coordinates must be numbers, in two or three columns.") from None
    if points.ndim != 2 or points.shape[1] not in ((dimensions,) if dimensions else (2, 3)):
        raise InputError(
            f"Coordinates need {dimensions or 'two or three'} columns, not shape {points.shape}."
        )
    if not np.isfinite(points).all():
        row = np.isfinite(points).all(axis=1).argmin()
        raise InputError(f"The coordinates in row {row} are not all numbers.")
    if points.shape[1] == 3:
        return points
    raised = np.zeros((len(points), 3))
    raised[:, 0], raised[:, 1] = points.T
    return raised


def dimensions_of(coordinates: ArrayLike) -> int:
    if isinstance(coordinates, pd.DataFrame) and {"x", "y"} <= set(coordinates):
        return 2 + ("z" in coordinates)
    return int(np.shape(coordinates)[-1])


def as_values(values: ArrayLike, count: int) -> Floats:
    """A value for each of `count` points; NaN where it was not sampled."""
    try:
        column = np.array(values, float)
    except (TypeError, ValueError):
        raise InputError(
            "Values must be numbers. gossan.read_holes reads `<0.5` and the like."
        ) from None
    if column.shape not in ((count,), (count, 1)):
        raise InputError(f"There are {count:,} points, but the values have shape {column.shape}.")
    if np.isinf(column).any():
        raise InputError(f"The value in row {np.isinf(column).argmax()} is infinite.")
    return column.ravel()
