"""Experimental variograms."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.spatial.ellipsoids import angles_of, axes, three_angles
from gossan.spatial.points import LARGEST_COORDINATE, SAME_PLACE, as_labels, as_points, as_values
from gossan.spatial.requirements import (
    COUNT,
    TRUE_OR_FALSE,
    instance_of,
    number_between,
    one_of,
    whole_number,
)
from gossan.spatial.variograms.directions import ALL_DIRECTIONS, Direction
from gossan.spatial.variograms.pairs import correlogram_factor, pair_sums

GammaEstimator = Literal["classical", "robust", "correlogram"]

LAG = number_between(10 * SAME_PLACE, LARGEST_COORDINATE)
"""Shorter lags would sort distances that count as equal."""


def experimental_variogram(
    coordinates: ArrayLike,
    values: ArrayLike,
    lag: float,
    n_lags: int = 20,
    direction: Direction | Sequence[Direction | None] | None = None,
    *,
    estimator: GammaEstimator = "classical",
    centred: bool = False,
) -> pd.DataFrame:
    """Gamma, half the mean squared difference between pairs of samples, by their distance apart.

    Parameters
    ----------
    coordinates
        East, north and any elevation, in one unit of length. A frame's are found by header.
    values
        A column, or a frame of several, with NaN where not sampled. Several add a column
        `variable` to the result.
    lag
        The width of a lag, in the unit of the coordinates. Lag k holds the distances from k * lag
        up to (k + 1) * lag.
    n_lags
        How many lags.
    direction
        By default, all directions. A list adds a column `direction`: the place in that list.
    estimator
        "robust" is Cressie and Hawkins's, which a few extreme values sway less. "correlogram"
        divides each gamma by the variance of its lag's samples and multiplies by that of all, which
        removes the effect of drilling that crowds into rich, erratic ground.
    centred
        If true, lag k holds the distances within half a lag of k * lag.

    Returns
    -------
    DataFrame
        A row per lag: the mean `distance`, `gamma` in the unit of the values squared, and the
        number of `pairs`.

    Examples
    --------
    >>> import gossan
    >>> line = [(0, 0), (10, 0), (20, 0), (30, 0)]
    >>> gossan.experimental_variogram(line, [1, 2, 4, 3], lag=15, n_lags=2)
       distance  gamma  pairs
    0      10.0    1.0      3
    1      20.0    2.5      2
    """
    LAG.check(lag=lag)
    COUNT.check(n_lags=n_lags)
    instance_of(Direction).or_none.alone_or_listed().check(direction=direction)
    one_of(get_args(GammaEstimator)).check(estimator=estimator)
    TRUE_OR_FALSE.check(centred=centred)
    points = as_points(coordinates, values)
    listed = direction if isinstance(direction, Sequence) else [direction]
    directions = [given or ALL_DIRECTIONS for given in listed]
    columns = _value_columns(values, len(points))
    is_correlogram = estimator == "correlogram"

    # Variables that were sampled at the same places share their pairs, except in a correlogram,
    # which needs each one's detailed sums.
    groups: dict[object, list[object]] = {}
    for name, column in columns.items():
        groups.setdefault(name if is_correlogram else np.isnan(column).tobytes(), []).append(name)
    tables = {}
    for names in groups.values():
        has_value = ~np.isnan(columns[names[0]])
        rows = np.array([columns[name][has_value] for name in names])
        sums = pair_sums(
            points[has_value],
            rows - rows[:, :1],
            directions,
            lag,
            n_lags,
            start=-lag / 2 if centred else 0.0,
            robust=estimator == "robust",
            detailed=is_correlogram,
        )
        if is_correlogram and has_value.any():
            sums[..., 2] *= correlogram_factor(sums, rows.var())
        for index, name in enumerate(names):
            tables[name] = _table(sums[..., [0, 1, 2 + index]], estimator)

    result = pd.concat([tables[name].assign(variable=name) for name in columns], ignore_index=True)
    if not isinstance(direction, Sequence):
        del result["direction"]
    if np.ndim(values) != 2:
        del result["variable"]
    return result


def _value_columns(values: ArrayLike, count: int) -> dict[object, Floats]:
    if np.ndim(values) != 2:
        return {"": as_values(values, count)}
    columns = {name: as_values(column, count) for name, column in pd.DataFrame(values).items()}
    if not columns:
        raise InputError("The values have no column.")
    return columns


def downhole_variogram(
    holes: ArrayLike, depths: ArrayLike, values: ArrayLike, lag: float, n_lags: int = 10, *,
    estimator: GammaEstimator = "classical",
) -> pd.DataFrame:  # fmt: skip
    """The variogram of pairs of samples in the same hole, which shows the nugget best.

    Parameters
    ----------
    holes
        Each sample's hole.
    depths
        Each sample's distance down its hole.
    values
        A column, or a frame of several, with NaN where not sampled.
    lag
        In the unit of the depths; usually the length of a sample. Lag k holds the distances within
        half a lag of k * lag.
    n_lags
        How many lags, counting the one at zero.
    estimator
        "classical", "robust" or "correlogram", as in `experimental_variogram`.

    Returns
    -------
    DataFrame
        A row per lag: the mean `distance`, `gamma` and the number of `pairs`.

    Examples
    --------
    >>> import gossan
    >>> holes, depths = ["A", "A", "A", "B", "B"], [1, 3, 5, 1, 3]
    >>> gossan.downhole_variogram(holes, depths, [0, 2, 4, 50, 54], lag=2, n_lags=3)
       distance  gamma  pairs
    0       NaN    NaN      0
    1       2.0    4.0      3
    2       4.0    8.0      1
    """
    LAG.check(lag=lag)
    COUNT.check(n_lags=n_lags)
    depths = as_values(depths, np.size(depths))
    hole = as_labels(holes, len(depths), "hole")[0]
    # The holes stand side by side, too far apart for any pair to span two.
    line = np.column_stack([hole * 2.0 * lag * (n_lags + 1), depths])
    return experimental_variogram(line, values, lag, n_lags, estimator=estimator, centred=True)


def variogram_map(
    coordinates: ArrayLike, values: ArrayLike, lag: float, n_lags: int = 10, *, sectors: int = 12,
    plane: Sequence[float] = (0, 0, 0), estimator: GammaEstimator = "classical",
) -> pd.DataFrame:  # fmt: skip
    """Gamma by lag and by angle in a plane, which shows the direction of greatest continuity.

    Parameters
    ----------
    coordinates
        East, north and any elevation, in one unit of length. A frame's are found by header.
    values
        A column, or a frame of several, with NaN where not sampled.
    lag
        The width of a lag, in the unit of the coordinates.
    n_lags
        How many lags.
    sectors
        How many directions, spread over 180 degrees.
    plane
        The azimuth, dip and rake, in degrees, of an ellipsoid whose major and semi-major axes span
        the plane. By default it is horizontal.
    estimator
        "classical", "robust" or "correlogram", as in `experimental_variogram`.

    Returns
    -------
    DataFrame
        A row per sector and lag: `distance`, `gamma`, `pairs` and `angle`. The angle is in degrees
        clockwise from the major axis, so in the default plane it is the azimuth.

    Examples
    --------
    These values change only from south to north, so gamma is least along azimuth 90.

    >>> import gossan
    >>> grid = [(east, north) for east in range(10) for north in range(10)]
    >>> cells = gossan.variogram_map(grid, [north for _, north in grid], 1.2, 1, sectors=2)
    >>> cells[["angle", "gamma", "pairs"]]
       angle  gamma  pairs
    0    0.0    0.5     90
    1   90.0    0.0     90
    """
    whole_number(1, 360).check(sectors=sectors)
    major, semi_major, normal = axes(three_angles(plane))
    angles = np.arange(sectors) * 180 / sectors
    radians = np.radians(angles)
    lines = np.outer(np.cos(radians), major) - np.outer(np.sin(radians), semi_major)
    tolerance = max(90 / sectors, 15)
    directions = []
    for line in lines:
        azimuth, dip, _ = angles_of(np.array([line, normal]))
        directions.append(Direction(azimuth, dip, tolerance))
    result = experimental_variogram(
        coordinates, values, lag, n_lags, directions, estimator=estimator
    )
    return result.assign(angle=angles[result["direction"]]).drop(columns="direction")


def _table(sums: Floats, estimator: GammaEstimator) -> pd.DataFrame:
    pairs, distance, differences = sums.reshape(-1, 3).T
    count = np.where(pairs > 0, pairs, np.nan)
    gamma = differences / count / 2
    if estimator == "robust":
        # Cressie and Hawkins's correction for bias.
        gamma = (differences / count) ** 4 / (0.457 + 0.494 / count + 0.045 / count**2) / 2
    direction = np.arange(len(sums)).repeat(sums.shape[1])
    return pd.DataFrame(
        {
            "distance": distance / count,
            "gamma": gamma,
            "pairs": pairs.astype(np.int64),
            "direction": direction,
        }
    )
