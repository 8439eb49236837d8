"""One mistyped number that would add ground: a depth, a collar's height, or a sample's position.

Each is found by setting it against what the other rows say of the same hole.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import is_concentration
from gossan.columns.labels import hole_codes
from gossan.findings import Findings
from gossan.spatial.holes.checks.rows import PLACE, describe, drop
from gossan.spatial.holes.database import value_columns
from gossan.spatial.holes.intervals import along_holes

# In metres.
DEEPER_THAN_ANY_HOLE = 5000
LONG_JUMP = 300
SHORT_JUMP = 10
HEIGHT_GAP = 100

LONG_SAMPLE = 10
"""An assay is doubted if it is this many times the usual length."""

NEIGHBOURS = 8

_NINES = (999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999)
_COLLAR = "the collar table"


def without_stray_depths(
    tables: Mapping[str, pd.DataFrame],
    collars: pd.DataFrame,
    surveys: pd.DataFrame,
    metres_per_unit: float,
    findings: Findings,
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """The interval tables less their mistyped rows, and the collars less mistyped lengths."""
    tables = {name: _without_long_samples(rows, collars, findings) for name, rows in tables.items()}
    # A second stray in one hole shows once the first has gone.
    for _ in range(3):
        strays = _stray_depths(tables, collars, surveys, metres_per_unit)
        if strays.empty:
            break
        for name, of_table in strays.groupby("table"):
            rest = of_table.set_index("label")["rest"]
            cause = "is far beyond all else that is known of the hole, which ends at {rest:g}."
            if name == _COLLAR:
                wrong = collars.loc[rest.index].assign(rest=rest)
                reason = f"The hole's length, {{end:g}}, {cause} It was left blank."
                findings.add("depth", describe(wrong, reason), "changed", "error", wrong)
                collars = collars.assign(end=collars["end"].drop(rest.index))
            else:
                wrong = tables[name].loc[rest.index].assign(rest=rest)
                reason = f"The interval {{from:g}}–{{to:g}} {cause}"
                findings.add("depth", describe(wrong, reason), "dropped", "error", wrong)
                tables[name] = tables[name].drop(rest.index)
    return tables, collars


def _stray_depths(
    tables: Mapping[str, pd.DataFrame],
    collars: pd.DataFrame,
    surveys: pd.DataFrame,
    metres_per_unit: float,
) -> pd.DataFrame:
    """table and label of each row that alone makes its hole much longer, and the depth that the
    `rest` reach."""
    stated = collars.loc[collars["end"] > 0, ["hole", "end"]]
    parts = [_deepest_two(rows).assign(table=name) for name, rows in tables.items()]
    parts.append(stated.rename(columns={"end": "to"}).assign(**{"from": 0.0}, table=_COLLAR))
    depths = pd.concat(parts).rename_axis("label").reset_index()
    depths = depths.sort_values("to", ascending=False, kind="stable")
    deepest = depths.drop_duplicates("hole")
    others = depths.drop(deepest.index)
    deepest = deepest.set_index("hole")
    depth = deepest["to"]
    # A station bears a depth out only by lying near it: some programs write one at 90,000.
    stations = surveys[surveys["depth"] <= 1.1 * surveys["hole"].map(depth).astype(float)]
    reaches = pd.concat(
        [others.groupby("hole")["to"].max(), stations.groupby("hole")["depth"].max()]
    )
    rest = reaches.groupby(level=0).max().reindex(depth.index).fillna(0)

    is_code = depth.isin(_NINES)
    third_longest = depth[~is_code].nlargest(3).min() if len(depth) > 1 else 0
    usual = np.nanmax([rest.max(), third_longest, 0])
    jump = (depth - rest) * metres_per_unit
    unlike_any_hole = (
        ((depth > 3 * usual) & (jump > LONG_JUMP) & (rest > 0))
        | (is_code & (depth > 1.5 * usual) & (usual > 0))
        | (depth * metres_per_unit > DEEPER_THAN_ANY_HOLE)
    )
    has_length = depth.index.isin(stated["hole"])
    has_intervals = depth.index.isin(others.loc[others["table"] != _COLLAR, "hole"])
    past_its_end = (deepest["table"] != _COLLAR) & has_length & has_intervals
    # A row that carries on from the others is more likely a deepened hole with a stale length.
    is_detached = (deepest["from"] - rest) * metres_per_unit > SHORT_JUMP
    overshoots = (deepest["from"] < rest - 0.011) & (depth > 2 * rest)
    past_its_end &= ((is_detached & (depth > 1.25 * rest)) | overshoots) & (jump > SHORT_JUMP)
    is_stray = (unlike_any_hole & (depth > 2 * rest)) | past_its_end
    return deepest.assign(rest=rest)[is_stray]


def _deepest_two(rows: pd.DataFrame) -> pd.DataFrame:
    """hole, from and to of each hole's two deepest rows."""
    hole, names = pd.factorize(rows["hole"])
    depth = np.where(rows["to"] > rows["from"], rows["to"], -np.inf)
    found = []
    for _ in range(2):
        deepest = np.full(len(names), -np.inf)
        np.maximum.at(deepest, hole, depth)
        places = np.flatnonzero((depth == deepest[hole]) & np.isfinite(depth))
        found.append(places[np.unique(hole[places], return_index=True)[1]])
        depth[found[-1]] = -np.inf
    return rows[["hole", "from", "to"]].iloc[np.concatenate(found)]


def _without_long_samples(
    rows: pd.DataFrame, collars: pd.DataFrame, findings: Findings
) -> pd.DataFrame:
    """An assay with a mistyped from or to would lend its grade to all the ground that it spans."""
    assays = list(filter(is_concentration, value_columns(rows.drop(columns=PLACE))))
    length = rows["to"] - rows["from"]
    if not assays or not (length > LONG_SAMPLE * length.median()).any():
        return rows
    sampled = rows.loc[(rows[assays] > 0).any(axis=1) & (length > 0), ["hole", "from", "to"]]
    length, hole = length[sampled.index], hole_codes(sampled["hole"])[0]
    middles = np.sort(along_holes(hole, (sampled["from"] + sampled["to"]) / 2))
    first, stop = (np.searchsorted(middles, along_holes(hole, sampled[e])) for e in ("from", "to"))
    spans_others = (stop - first > 3) & (length > LONG_SAMPLE * length.median())
    third_longest = length.nlargest(3).min() if len(length) >= 20 else np.inf
    is_huge = length > 2 * LONG_SAMPLE * third_longest
    for label, (name, _, bottom) in sampled[is_huge].iterrows():
        # The next sample, or the end of the hole, may bear it out.
        edges = [
            rows.loc[rows["hole"] == name, "from"],
            collars.loc[collars["hole"] == name, "end"],
        ]
        is_huge[label] = not np.isclose(pd.concat(edges), bottom, atol=0.011).any()
    is_stray = spans_others | is_huge
    reason = (
        "The sample {from:g}–{to:g} is many times longer than the others, so a depth must be "
        "mistyped."
    )
    return drop(rows, is_stray.reindex(rows.index, fill_value=False), "depth", reason, findings)


def hole_lengths(collars: pd.DataFrame, tables: Sequence[pd.DataFrame]) -> pd.Series:
    """For each collar, its stated length or its deepest interval; 0 if it has neither."""
    depths = [table.groupby("hole")["to"].max() for table in tables]
    longest = pd.concat([collars.set_index("hole")["end"], *depths]).groupby(level=0).max()
    return collars["hole"].map(longest).astype(float).fillna(0)


def without_stray_heights(
    collars: pd.DataFrame, lengths: pd.Series, metres_per_unit: float, findings: Findings
) -> pd.DataFrame:
    """A collar is misplaced if its hole hangs far above all its neighbours, or far below them.

    A lone surface hole over a mine is not, since it reaches down to the others. `lengths` are in
    the unit of the coordinates.
    """
    gap = HEIGHT_GAP / metres_per_unit
    if len(collars) < 4 or np.ptp(collars["z"]) < gap:
        return collars
    from scipy.spatial import KDTree

    xy, z, length = collars[["x", "y"]].to_numpy(), collars["z"].to_numpy(), lengths.to_numpy()
    distance, near = KDTree(xy).query(xy, min(NEIGHBOURS + 1, len(xy)))
    is_itself = near == np.arange(len(xy))[:, None]
    above, below = (z - length)[:, None] - z[near], (z - length)[near] - z[:, None]
    # No hillside between two collars is steeper than 45° for long.
    is_apart = (
        np.maximum(above, below) > gap + distance[:, 1:3].max(axis=1, keepdims=True)
    ) | is_itself
    is_stray = is_apart.all(axis=1)

    mended = z.copy()
    for row in np.flatnonzero(is_stray):
        heights = z[near[row][~is_itself[row] & ~is_stray[near[row]]]]
        slack = 0.2 * gap
        fitting = [
            height
            for height in z[row] * np.array([1e-3, 1e-2, 0.1])
            if len(heights) and heights.min() - slack <= height <= heights.max() + slack
        ]
        mended[row] = fitting[0] if len(fitting) == 1 and z[row] else np.nan
    collars = collars.assign(given=z, z=np.where(is_stray, mended.round(6), z))
    moved = collars[is_stray & collars["z"].notna()]
    cause = "Outlying collar: its height, {given:g}, is far from that of every hole near it"
    reason = cause + ", and was read as {z:g}, with the decimal mark moved."
    findings.add("outlier", describe(moved, reason), "changed", "error", moved)
    collars = drop(collars, collars["z"].isna(), "outlier", cause + ".", findings)
    return collars.drop(columns="given")


def without_stray_points(points: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Two samples cannot be further apart than the hole between them is long.

    `points` have hole, depth, x, y and z, and are sorted down each hole.
    """
    if len(points) < 4:
        return points
    hole, depth = pd.factorize(points["hole"])[0], points["depth"].to_numpy()
    xyz = points[XYZ].to_numpy()

    def jumps(first: int, second: int) -> tuple[np.ndarray, np.ndarray]:
        """Whether the points that many rows on are too far apart, and whether they are not."""
        same_hole = (np.roll(hole, -first) == hole) & (np.roll(hole, -second) == hole)
        apart = np.linalg.norm(np.roll(xyz, -first, 0) - np.roll(xyz, -second, 0), axis=1)
        # Four times, since the depths may be in metres and the coordinates in feet.
        too_far = apart > 4 * np.abs(np.roll(depth, -first) - np.roll(depth, -second)) + SHORT_JUMP
        return same_hole & too_far, same_hole & ~too_far

    (from_above, with_above), (from_below, with_below) = jumps(-1, 0), jumps(0, 1)
    if not from_above.any():
        return points
    is_alone = (from_above | from_below) & ~with_above & ~with_below
    neighbours_agree = jumps(-1, 1)[1] | jumps(1, 2)[1] | jumps(-2, -1)[1]
    reason = (
        "The sample's x, y and z are far from those above and below it, so it is placed by them."
    )
    is_stray = is_alone & neighbours_agree
    findings.add("outlier", reason, "changed", "error", points[is_stray])
    return points[~is_stray]
