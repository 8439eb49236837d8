"""One table of readings to typed rows, and the rows of many tables to one row per depth."""

import re
from collections.abc import Mapping
from itertools import combinations
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from gossan.columns.assays import missing_codes
from gossan.columns.cells import UNREADABLE, VAST
from gossan.columns.curves import family_of, names_interpretation, names_stratigraphy, split_unit
from gossan.columns.depth_units import split_depth_unit
from gossan.columns.labels import hole_codes
from gossan.columns.roles import holds_labels, key, length_unit
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.rows import converted, filled_down
from gossan.io.tables.reader import Table
from gossan.io.tables.records import RecordReader
from gossan.io.wells.nulls import find_nulls
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.runs import run_ends, run_numbers, run_starts
from gossan.spatial.wells.database import READING

MOST_CODES = 30
"""A column of words and no more whole numbers than this holds labels."""

PLACING = ("x", "y", "z", "longitude", "latitude", "height")
"""`height` is z in metres, where a header gives its unit."""

_NULL_LABEL = r"\s*(?:-?999\.250*|-9999*(?:\.\d*)?|nan|-|)\s*"


def read_log(
    table: Table,
    roles: Mapping[str, str],
    reader: RecordReader,
    units: tuple[str | None, str | None],
    target: str | None,
) -> pd.DataFrame:
    """file, row, hole, depth and any coordinates, in `units` of depth and position; then labels,
    and curves as `name [unit]`. A table with no column for the well is one well, named after it."""
    used = {role: roles[role] for role in ("hole", "depth", *PLACING) if role in roles}
    rows = reader.located(table, used)
    if "hole" not in roles:
        rows["hole"] = well_named_by(table.name)
    rows["hole"] = filled_down(rows, reader.findings)
    if scale := split_depth_unit(used["depth"])[1]:
        rows["depth"] = converted(rows["depth"] * scale[1], scale[0], units[0])
    for role in used.keys() & {"x", "y"}:
        rows[role] = converted(rows[role], length_unit(used[role]), units[1])
    if unit := length_unit(used.get("z", "")):
        rows["height"] = converted(rows.pop("z"), unit, "m")
    upwards = rows["depth"].groupby(rows["hole"]).transform("max").le(0) & (len(rows) > 1)
    if upwards.any():
        reason = "Its depths are negative, and were read as distances below the collar."
        reader.findings.add(
            "depth", reason, "changed", "warning", rows[upwards].drop_duplicates("hole")
        )
        rows["depth"] = rows["depth"].mask(upwards, rows["depth"].abs())
    columns = {}
    for header in table.cells.columns.difference(list(used.values()), sort=False):
        name, unit = split_unit(header)
        name = f"{name}.1" if name in (*PLACE, *READING, *PLACING) else name
        coded = key(name) == key(target or "") or names_stratigraphy(name) or holds_labels(name)
        values = None if coded else _curve(table, header, reader, rows)
        if values is None:
            columns[name] = as_codes(reader.text(table, header))
        else:
            columns[f"{name} [{unit or ''}]"] = values
    return pd.concat([rows, pd.DataFrame(columns, rows.index)], axis=1)


def well_named_by(table: str) -> str:
    sheet = re.search(r"\.(?:xls.?|ods) \[(.*)\]$", table, re.IGNORECASE)
    return sheet[1] if sheet else re.sub(r"\.[a-zA-Z]{2,7}$", "", PurePosixPath(table).name)


def _curve(
    table: Table, header: str, reader: RecordReader, rows: pd.DataFrame
) -> np.ndarray | None:
    """None for a column of words."""
    column = reader.numbers(table, header, reader.missing)
    unreadable = int((column.state == UNREADABLE).sum())
    known = column.values[~np.isnan(column.values)]
    codes = unreadable and (known == known.round()).all() and len(np.unique(known)) <= MOST_CODES
    if unreadable > len(known) or (
        codes and (names_interpretation(header) or unreadable > len(known) / 50)
    ):
        return None
    family = family_of(split_unit(header)[0])
    # A LAS file has a null of its own, and gamma can leap to full scale in one step through ore.
    spikes_are_real = family == "gamma" and table.name.casefold().endswith(".las")
    coded, reached = find_nulls(column.values, rows, spikes_are_real)
    if reached.any():
        message = (
            f"{reached.sum():,} value(s) of {header} at {column.values[reached][0]:g} were kept as "
            "readings, which may be the most that the tool can show. If they are nulls, give that "
            "number to --missing."
        )
        reader.findings.add("cell", message, "kept", "warning", file=table.name)
    if family != "SP":
        coded |= missing_codes(column, "")
    said_missing = {"count": int(coded.sum()), "values": np.unique(column.values[coded]).tolist()}
    facts = {"unit": split_unit(header)[1]} | (
        {"missing_codes": said_missing} if coded.any() else {}
    )
    reader.columns.setdefault(table.name, {})[header] = facts
    for count, reason, severity in (
        (unreadable, "are not numbers", "warning"),
        (
            int(coded.sum() + (column.state == VAST).sum()),
            "are a code for missing, such as -999",
            "note",
        ),
    ):
        if count:
            message = f"{count:,} value(s) of {header} {reason}, and were left blank."
            reader.findings.add("cell", message, "changed", severity, file=table.name)  # type: ignore[arg-type]
    return np.where(coded, np.nan, column.values)


def as_codes(cells: pd.Series) -> pd.Series:
    """A code that was saved as a number, 8.0, is the code 8."""
    codes, distinct = pd.factorize(cells)
    text = pd.Series(distinct, dtype="str").str.replace(r"^\s*(-?\d+)[.,]0*\s*$", r"\1", regex=True)
    text = text.mask(text.str.fullmatch(_NULL_LABEL, case=False))
    return pd.Series(text.array.take(codes, allow_fill=True), cells.index)


def one_row_per_depth(rows: pd.DataFrame, findings: Findings) -> tuple[pd.DataFrame, np.ndarray]:
    """The rows sorted and merged, and the place among them of each that was given.

    Files that hold different curves or runs of one well are joined.
    """
    _refuse_namesakes(rows)
    hole = hole_codes(rows["hole"])[0]
    order = np.lexsort((rows["depth"], hole))
    rows = rows.iloc[order].reset_index(drop=True)
    begins = run_starts(hole[order], rows["depth"])
    place, merged = run_numbers(begins), rows[begins].reset_index(drop=True)
    if (repeated := ~(begins & run_ends(begins))).any():
        content = list(rows.columns.difference([*PLACE, *READING], sort=False))
        # Sorted by value, so that the order of the rows has no say in which is kept.
        twins = (
            rows[repeated].assign(place=place[repeated]).sort_values(["place", "file", *content])
        )
        depths = twins.groupby("place")
        merged.loc[depths.size().index, content] = depths[content].first()
        differ = (depths[content].nunique() > 1).any(axis=1)
        clashes = twins[twins["place"].map(differ) & twins.duplicated(["place", "file"])]
        share = clashes["hole"].value_counts() / merged["hole"].value_counts()
        if share.max() > 0.3 and len(clashes) > 10:
            clash = clashes[clashes["hole"] == share.idxmax()].iloc[0]
            raise InputError(
                f"{clash['file']} has different readings at the same depths in {clash['hole']}. If "
                "it holds several wells, name their column with --column hole=HEADER."
            )
        again = twins[twins.duplicated("place")]
        counts = again.assign(differ=again["place"].map(differ)).groupby(["file", "hole"])["differ"]
        tally = counts.agg(["size", "sum"]).reset_index()
        reasons = [
            f"{size:,} row(s) are at depths that the well already had, and were merged with those; "
            f"{clashing:,} disagreed with them."
            for size, clashing in zip(tally["size"], tally["sum"], strict=True)
        ]
        findings.add("depth", reasons, "changed", "warning", tally)
    return merged, place[np.argsort(order)]


def _refuse_namesakes(rows: pd.DataFrame) -> None:
    """Two files with one well name and different readings may be two wells, or two passes."""
    files = rows.groupby("hole")["file"].nunique()
    curves = rows.select_dtypes("float").columns.difference([*PLACE, *READING, *PLACING])
    for hole, well in rows[rows["hole"].isin(files.index[files > 1])].groupby("hole"):
        for (first_file, first), (second_file, second) in combinations(well.groupby("file"), 2):
            for curve in curves:
                upper, lower = (
                    p[["depth", curve]].dropna().sort_values("depth") for p in (first, second)
                )
                if min(len(upper), len(lower)) < 10:
                    continue
                apart = np.abs(
                    upper[curve]
                    - np.interp(upper["depth"], lower["depth"], lower[curve], np.nan, np.nan)
                )
                if (
                    apart.count() > len(upper) / 2
                    and apart.median() > 0.1 * upper[curve].std() + 1e-9
                ):
                    raise InputError(
                        f"{first_file} and {second_file} are both called well {hole}, but their "
                        f"{split_unit(curve)[0]} differs. Remove one, or if they are different "
                        "wells, name each after its file with --names file."
                    )
