"""Experimental variograms."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan import parallel
from gossan.arrays import Floats
from gossan.errors import InputError, SettingsError
from gossan.spatial.compiled.kd_tree import build_tree
from gossan.spatial.ellipsoids import angles_of, axes, three_angles
from gossan.spatial.points import LARGEST_COORDINATE, SAME_PLACE, as_labels, as_points, as_values
from gossan.spatial.requirements import (
    COUNT,
    POSITIVE,
    TRUE_OR_FALSE,
    instance_of,
    number_between,
    one_of,
    whole_number,
)
from gossan.spatial.variograms.directions import ALL_DIRECTIONS, Direction
from gossan.spatial.variograms.pairs import LEAF_SIZE, sum_pairs

Estimator = Literal["classical", "robust", "correlogram"]

MOST_CELLS = 1_000_000
PIECES = 16

LAG = number_between(10 * SAME_PLACE, LARGEST_COORDINATE)
"""Shorter lags would sort distances that count as equal."""


def experimental_variogram(
    coordinates: ArrayLike,
    values: ArrayLike,
    lag: float,
    n_lags: int = 20,
    direction: Direction | Sequence[Direction | None] | None = None,
    *,
    estimator: Estimator = "classical",
    centred: bool = False,
) -> pd.DataFrame:
    """A row per lag: the mean distance, gamma, and the number of pairs.

    Parameters
    ----------
    values
        A column, or a frame of several, with NaN where not sampled. Several add a column
        `variable` to the result.
    lag
        Lag k holds the distances from k * lag up to (k + 1) * lag, or if `centred` those within
        half a lag of k * lag.
    direction
        By default, all directions. A list adds a column `direction`: the place in that list.
    estimator
        "robust" is Cressie and Hawkins's, which a few extreme values sway less. "correlogram"
        divides each gamma by the variance of its own samples and multiplies by that of all, which
        removes the effect of drilling that crowds into rich, erratic ground.
    """
    LAG.check(lag=lag)
    COUNT.check(n_lags=n_lags)
    instance_of(Direction).or_none.alone_or_listed().check(direction=direction)
    one_of(get_args(Estimator)).check(estimator=estimator)
    TRUE_OR_FALSE.check(centred=centred)
    points = as_points(coordinates, values)
    several = isinstance(direction, Sequence)
    directions = [
        one or ALL_DIRECTIONS
        for one in (direction if isinstance(direction, Sequence) else [direction])
    ]
    table = (
        pd.DataFrame(values)
        if np.ndim(values) == 2
        else pd.DataFrame({"": as_values(values, len(points))})
    )
    columns = {name: as_values(column, len(points)) for name, column in table.items()}
    if not columns:
        raise InputError("The values have no column.")

    # Variables that were sampled at the same places share their pairs.
    alike: dict[object, list[object]] = {}
    detailed = estimator == "correlogram"
    for name, column in columns.items():
        alike.setdefault(name if detailed else np.isnan(column).tobytes(), []).append(name)
    results = {}
    for names in alike.values():
        known = ~np.isnan(columns[names[0]])
        rows = np.array([columns[name][known] for name in names])
        options = lag, n_lags, -lag / 2 * centred, estimator == "robust", detailed
        sums = pair_sums(points[known], rows - rows[:, :1], directions, *options)
        if detailed and known.any():
            sums[..., 2] *= standardising(sums, rows.var())
        for index, name in enumerate(names):
            results[name] = _table(sums[..., [0, 1, 2 + index]], estimator)
    result = pd.concat([results[name].assign(variable=name) for name in columns], ignore_index=True)
    return result.drop(
        columns=["direction"] * (not several) + ["variable"] * (np.ndim(values) != 2)
    )


def downhole_variogram(
    holes: ArrayLike, depths: ArrayLike, values: ArrayLike, lag: float, n_lags: int = 10, *,
    estimator: Estimator = "classical",
) -> pd.DataFrame:  # fmt: skip
    """The variogram of pairs in the same hole, by depth, in centred lags. It shows the nugget
    best."""
    LAG.check(lag=lag)
    COUNT.check(n_lags=n_lags)
    depths = as_values(depths, np.size(depths))
    hole = as_labels(holes, len(depths), "hole")[0]
    # The holes stand side by side, too far apart for any pair to span two.
    line = np.column_stack([hole * 2.0 * lag * (n_lags + 1), depths])
    return experimental_variogram(line, values, lag, n_lags, estimator=estimator, centred=True)


def variogram_map(
    coordinates: ArrayLike, values: ArrayLike, lag: float, n_lags: int = 10, *, sectors: int = 12,
    plane: Sequence[float] = (0, 0, 0), estimator: Estimator = "classical",
) -> pd.DataFrame:  # fmt: skip
    """Gamma by lag and `angle`, in the major and semi-major plane of an ellipsoid with these
    angles.

    `angle` runs clockwise from the major axis, so in the default plane it is the azimuth.
    """
    whole_number(1, 360).check(sectors=sectors)
    rows, angles = axes(three_angles(plane)), np.arange(sectors) * 180 / sectors
    lines = np.outer(np.cos(np.radians(angles)), rows[0]) - np.outer(
        np.sin(np.radians(angles)), rows[1]
    )
    tolerance = max(90 / sectors, 15)
    directions = [Direction(*angles_of(np.array([line, rows[2]]))[:2], tolerance) for line in lines]
    result = experimental_variogram(
        coordinates, values, lag, n_lags, directions, estimator=estimator
    )
    return result.assign(angle=angles[result["direction"]]).drop(columns="direction")


def pair_sums(
    points: Floats,
    values: Floats,
    directions: Sequence[Direction],
    lag: float,
    lags: int,
    start: float = 0.0,
    robust: bool = False,
    detailed: bool = False,
    every: int = 1,
) -> Floats:
    """The sums of `sum_pairs`. `every` above 1 takes only that fraction of the pairs, evenly."""
    POSITIVE.check(lag=lag)
    if len(directions) * lags * len(values) > MOST_CELLS:
        raise SettingsError(f"Lags times directions times variables may not exceed {MOST_CELLS:,}.")
    tree = build_tree(points - points[:1], LEAF_SIZE)
    laid = np.ascontiguousarray(np.pad(values, ((0, (2 - len(values)) % 4), (0, 1)))[:, tree.order])
    cones = np.array(
        [
            [
                *one.axis,
                one.azimuth is not None,
                *np.sin(np.radians([one.tolerance, 90 - one.tolerance])),
                one.bandwidth or 1e100,
            ]
            for one in directions
        ]
    )
    leaves = np.arange(0, -(-len(points) // LEAF_SIZE), every)
    settings = cones, float(lag), float(start), int(lags), robust, detailed
    pieces = np.array_split(leaves, min(PIECES, len(leaves) // 32 + 1))
    parts = parallel.map_threads(
        "Pairing samples",
        lambda heads: sum_pairs(tree, laid, heads, *settings)[:, :-1].sum(axis=2),
        pieces,
    )
    details = 2 + len(laid) + np.arange(5 * detailed)
    return np.asarray(np.sum(parts, axis=0)[..., [*range(2 + len(values)), *details]])


def standardising(sums: Floats, variance: float) -> Floats:
    """From detailed sums, the factor that makes each gamma that of the correlogram."""
    pairs = sums[..., 0]
    own = sums[..., -1] / 2 - sums[..., -2] ** 2 / 4 / pairs.clip(1)
    # A few pairs give a poor variance, so it leans towards that of all the samples.
    return np.asarray(variance * (pairs + 3) / (own + 3 * variance).clip(1e-300))


def _table(sums: Floats, estimator: Estimator) -> pd.DataFrame:
    pairs, distance, size = sums.reshape(-1, 3).T
    count = np.where(pairs > 0, pairs, np.nan)
    gamma = size / count / 2
    if estimator == "robust":
        gamma = (size / count) ** 4 / (0.457 + 0.494 / count + 0.045 / count**2) / 2
    direction = np.arange(len(sums)).repeat(sums.shape[1])
    return pd.DataFrame(
        {
            "distance": distance / count,
            "gamma": gamma,
            "pairs": pairs.astype(np.int64),
            "direction": direction,
        }
    )
