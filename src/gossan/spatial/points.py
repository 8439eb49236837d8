"""Users' coordinates and values, checked."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.arrays import Floats, Indices
from gossan.columns.roles import find_roles, key, length_unit
from gossan.errors import InputError

SAME_PLACE = 1e-6
"""Points closer than this are at one place, and distances that differ by less are equal."""

LARGEST_COORDINATE, LARGEST_VALUE = 1e15, 1e25
"""Anything greater is a code for a missing number, such as 1e30."""

# Headers, as `key` gives them, that are heights and depths here but have no role in a table.
OTHER_HEIGHTS = ("up", "level", "bench")
OTHER_DEPTHS = ("tvd", "tvdss", "middepth", "depthmid", "verticaldepth", "trueverticaldepth")


def as_points(coordinates: ArrayLike, values: ArrayLike | None = None) -> Floats:
    """Three columns, of which the last is zero if only two were given."""
    return in_three_dimensions(as_coordinates(coordinates, values))


def in_three_dimensions(coordinates: Floats) -> Floats:
    if coordinates.shape[1] == 3:
        return coordinates
    return np.pad(coordinates, ((0, 0), (0, 1)))


def as_coordinates(
    coordinates: ArrayLike, values: ArrayLike | None = None, dimensions: int | None = None
) -> Floats:
    """Two or three columns of numbers. Those of a frame are found by their headers.

    `values` are those being estimated, which a frame may hold too. `dimensions` is that of the
    fitted samples, when these are their targets.
    """
    if isinstance(coordinates, pd.DataFrame):
        coordinates = coordinate_columns(coordinates, values, dimensions)
    try:
        points = np.atleast_2d(np.asarray(coordinates, float, order="C"))
    except TypeError, ValueError:
        raise InputError("Coordinates must be numbers, in two or three columns.") from None
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise InputError(f"Coordinates need two or three columns, not shape {points.shape}.")
    if dimensions and points.shape[1] != dimensions:
        raise InputError(f"The samples have {dimensions} coordinates, so targets need the same.")
    if points.size and not max(points.max(), -points.min()) <= LARGEST_COORDINATE:
        row = (np.abs(points) <= LARGEST_COORDINATE).all(axis=1).argmin()
        raise InputError(f"The coordinates in row {row} are not a position: {points[row]}.")
    return points


def coordinate_columns(
    frame: pd.DataFrame, values: ArrayLike | None = None, dimensions: int | None = None
) -> pd.DataFrame:
    """East, north and any elevation, in that order; or the frame, if its headers don't say."""
    headers = [header for header in frame if isinstance(header, str)]
    plain = {axis: axis for axis in "xyz" if axis in headers}
    roles = find_roles(headers, plain if {"x", "y"} <= plain.keys() else None)
    if "x" not in roles:
        if "longitude" in roles:
            raise InputError("Distances cannot be measured in degrees. Project the coordinates.")
        return frame
    heights = [roles["z"]] if "z" in roles else [h for h in headers if key(h) in OTHER_HEIGHTS]
    axes = [roles["x"], roles["y"], *heights[:1]]
    if not heights and dimensions != 2:
        depths = [roles[role] for role in ("depth", "from") if role in roles]
        depths += [header for header in headers if key(header) in OTHER_DEPTHS]
        _refuse_depths(frame[depths], values)
    if len({length_unit(str(header)) for header in axes} - {None}) > 1:
        raise InputError(f"{', '.join(map(str, axes))} are in different units. Convert them.")
    return frame[axes]


def _refuse_depths(depths: pd.DataFrame, values: ArrayLike | None) -> None:
    """A depth may be the third axis, upside down, or only a fact about a point on a map."""
    for header, column in depths.items():
        if pd.api.types.is_numeric_dtype(column) and not _is_estimated(column, values):
            raise InputError(
                f"'{header}' is a depth, and there is no elevation. To work in 3D, add a column z "
                "that increases upwards. To work in plan, pass only the easting and northing."
            )


def _is_estimated(column: pd.Series, values: ArrayLike | None) -> bool:
    names = values.columns if isinstance(values, pd.DataFrame) else [getattr(values, "name", None)]
    return column.name in names or np.array_equal(column, np.asarray(values))


def as_values(values: ArrayLike, count: int) -> Floats:
    """A value for each of `count` points; NaN where it was not sampled."""
    try:
        column = np.array(values, float)
    except TypeError, ValueError:
        raise InputError(
            "Values must be numbers. gossan.read_holes reads `<0.5` and the like."
        ) from None
    if column.shape not in ((count,), (count, 1)):
        raise InputError(f"There are {count:,} points, but the values have shape {column.shape}.")
    is_huge = np.abs(column.ravel()) > LARGEST_VALUE
    if is_huge.any():
        row = is_huge.argmax()
        raise InputError(f"The value in row {row} is {column.flat[row]:g}. Use NaN for no value.")
    return column.ravel()


def as_labels(
    labels: ArrayLike, count: int, what: str, allow_blanks: bool = False
) -> tuple[Indices, pd.Index]:
    """For each of `count` points, the number of its hole or domain; and the distinct labels."""
    column = pd.Series(labels)
    if len(column) != count:
        raise InputError(f"There are {count:,} points, but {len(column):,} {what} labels.")
    numbers, distinct = pd.factorize(column)
    if not allow_blanks and (numbers < 0).any():
        raise InputError(f"The sample in row {numbers.argmin()} has no {what}.")
    return numbers, distinct
