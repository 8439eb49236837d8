"""A recognised table's rows, typed, in the project's units, less control samples."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.roles import (
    METRES_PER_UNIT,
    PLACING_ROLES,
    length_unit,
    working_unit,
)
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.angles import with_degrees
from gossan.io.holes.recognition import RecognisedTable
from gossan.io.tables.controls import controls_and_duplicates
from gossan.io.tables.grids import other_coordinates
from gossan.io.tables.records import RecordReader
from gossan.spatial.holes.checks.rows import PLACE, drop
from gossan.spatial.holes.database import INTERVAL

Unit = Literal["m", "ft"]

DEPTHS = ("from", "to", "depth", "end")

SAME_COLLAR = 50
"""Two sets of coordinates that usually differ by more are on different grids."""

# A table's own column must not pass for one that plays a role.
_RESERVED = {name: f"{name}.1" for name in (*PLACE, *PLACING_ROLES, "north")}


def stated_unit(found: Sequence[RecognisedTable], roles: Sequence[str]) -> Unit | None:
    """The unit in the headers of these roles. Interval tables speak first."""
    units = [
        working_unit(source.roles[role])
        for source in sorted(found, key=lambda source: source.kind != "intervals")
        for role in roles
        if role in source.roles
    ]
    return next(filter(None, units), None)


def read_rows(
    source: RecognisedTable, reader: RecordReader, depth_unit: str | None
) -> pd.DataFrame:
    """file, row, a column per role, and then the table's own columns."""
    roles = {role: header for role, header in source.roles.items() if role != "rock"}
    rows = reader.located(source.table, roles)
    rows["hole"] = filled_down(rows, reader.findings)
    for role in roles.keys() & DEPTHS:
        rows[role] = converted(rows[role], length_unit(roles[role]), depth_unit)
    if source.kind == "collar" and "x" in roles.keys() - source.corrected and rows["x"].hasnans:
        rows = _with_other_coordinates(rows, source, reader)
    rows = with_degrees(rows, source, reader)
    if source.kind == "intervals":
        content = source.content
        headers = [
            h for h in content if not (h.endswith(CENSORED) and h[: -len(CENSORED)] in content)
        ]
        columns = reader.contents(source.table, headers, rows, source.roles.get("rock"))
        rows = pd.concat([rows, columns.rename(columns=_RESERVED)], axis=1)
        if "from" not in roles:
            rows["from"], rows["to"] = _around_readings(rows)
        rows = _without_controls(rows, reader.findings)
    if "from" in rows:
        nowhere = rows["hole"].isna() & rows["from"].isna()
        reason = "The row has neither hole nor depth, as a standard or a blank has."
        rows = drop(rows, nowhere, "control", reason, reader.findings, "note")
    return drop(rows, rows["hole"].isna(), "hole", "The row has no hole id.", reader.findings)


def _with_other_coordinates(
    collars: pd.DataFrame, source: RecognisedTable, reader: RecordReader
) -> pd.DataFrame:
    """A hole that has not been surveyed yet stands where it was planned."""
    for headers in other_coordinates(source.table, source.roles):
        other = reader.located(source.table, headers)
        if np.hypot(other["x"] - collars["x"], other["y"] - collars["y"]).median() > SAME_COLLAR:
            continue
        lacking = collars["x"].isna() & other["x"].notna()
        reason = f"{source.roles['x']} is blank, so {headers['x']} and its like were used."
        reader.findings.add("collar", reason, "changed", "warning", collars[lacking])
        collars = collars.assign(
            **{axis: collars[axis].fillna(other[axis].where(lacking)) for axis in headers}
        )
    return collars


def filled_down(rows: pd.DataFrame, findings: Findings) -> pd.Series:
    """Merged cells, and tables typed by hand, name each hole on its first row alone."""
    hole, depth = rows["hole"], rows.get("from", rows.get("depth"))
    if depth is None or not hole.hasnans or not hole.count():
        return hole
    if hole.dropna().duplicated().any() and hole.count() > len(hole) / 3:
        return hole
    below = hole.isna() & depth.notna()
    if not below.any():
        return hole
    if (upward := below & (depth.ffill().diff() < 0)).any():
        raise InputError(
            f"{rows['file'].iat[0]}, row {upward.idxmax()}: the depths start again, but no hole is "
            "named. Give every row its hole id."
        )
    reason = f"{below.sum():,} rows with no hole id were taken for the hole named above them."
    findings.add("hole", reason, "changed", "note", file=rows["file"].iat[0])
    return hole.mask(below, hole.ffill())


def converted(lengths: pd.Series, unit: str | None, wanted: str | None) -> pd.Series:
    if unit and wanted and unit != wanted:
        return lengths * METRES_PER_UNIT[unit] / METRES_PER_UNIT[wanted]
    return lengths


def _around_readings(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Intervals for readings at single depths: halfway to the next, or half a step at a gap."""
    depths = rows[["hole", "depth"]].drop_duplicates().dropna().sort_values(["hole", "depth"])
    above = depths.groupby("hole")["depth"].diff()
    below = above.shift(-1)
    usual = above.groupby(depths["hole"]).transform("median").fillna(above.median())
    above, below = (step.where(step <= 1.5 * usual, usual) for step in (above, below))
    depths["top"] = np.maximum(depths["depth"] - above / 2, depths["depth"].clip(upper=0))
    depths["bottom"] = depths["depth"] + below / 2
    # Both sides of a shared edge must be the very same number.
    touching = (depths["top"].shift(-1) - depths["bottom"]).abs() < 1e-6
    depths["bottom"] = depths["bottom"].mask(touching, depths["top"].shift(-1))
    spans = rows[["hole", "depth"]].merge(depths, "left").set_axis(rows.index)
    return spans["top"], spans["bottom"]


def _without_controls(rows: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Standards and blanks are not ground, and a duplicate gives way to its original."""
    control, duplicate = controls_and_duplicates(rows)
    if duplicate.any():
        places = [rows[column] for column in INTERVAL]
        duplicate &= (~duplicate & ~control).groupby(places, dropna=False).transform("any")
    reason = "The row is a standard, a blank or a duplicate."
    return drop(rows, control | duplicate, "control", reason, findings, "note")
