"""LAS files and tables of logs to a checked `Wells`."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import pandas as pd

from gossan.columns.curves import family_of, split_unit
from gossan.columns.depth_units import find_log_roles, split_depth_unit
from gossan.columns.labels import usual_spellings
from gossan.columns.roles import key
from gossan.errors import InputError
from gossan.findings import COLUMNS as FINDINGS_COLUMNS
from gossan.findings import Findings
from gossan.io.holes.directions import DipSetting
from gossan.io.holes.reader import read_holes
from gossan.io.holes.recognition import refuse_absent_columns
from gossan.io.holes.rows import Unit
from gossan.io.tables.reader import Source, Table, read_tables
from gossan.io.tables.records import RecordReader, mark_named
from gossan.io.tables.suffixes import LOGS
from gossan.io.wells.joined_tables import with_tables
from gossan.io.wells.positions import on_one_grid, own_positions
from gossan.io.wells.rows import PLACING, one_row_per_depth, read_log, well_named_by
from gossan.progress import track
from gossan.spatial.holes.checks.rows import PLACE, drop
from gossan.spatial.holes.checks.spellings import respell
from gossan.spatial.holes.database import category_columns
from gossan.spatial.wells.curves import unified
from gossan.spatial.wells.database import READING, Wells


def read_wells(
    source: Source,
    *,
    labels: Source | None = None,
    collars: Source | None = None,
    target: str | None = None,
    columns: Mapping[str, str] | None = None,
    names: Literal["header", "file"] = "header",
    dip: DipSetting = None,
    declination: float | None = None,
    crs: str | None = None,
    depth_unit: Unit | None = None,
    coordinate_unit: Unit | None = None,
    decimal: Literal["point", "comma"] | None = None,
    missing: Collection[str] = (),
    like: Mapping[str, Any] | None = None,
) -> Wells:
    """Read well logs: LAS, CSV, Excel or Parquet, with one well or many in each file.

    Parameters
    ----------
    source
        A folder, zip or file; or a frame, or a dict of frames. Any collar, survey and interval
        tables among the logs are used too.
    labels, collars
        More such tables: intervals with labels, and collars with any surveys.
    target
        A column to read as labels, though it holds numbers.
    names
        "file" names each well after its file, whatever is written inside.

    The other parameters are those of `read_holes`.

    Returns
    -------
    Wells
        A row for each depth of each well, with the findings of the checks.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> log = pd.DataFrame({"well": "W1", "Depth (m)": [10.0, 10.1, 10.2], "GR": [50, -999.25, 70]})
    >>> gossan.read_wells(log).rows[["depth", "GR"]]
       depth    GR
    0   10.0  50.0
    1   10.1   NaN
    2   10.2  70.0
    """
    findings, like = Findings(), like or {}
    target, depth_unit = target or like.get("target"), depth_unit or like.get("depth_unit")
    coordinate_unit = coordinate_unit or like.get("coordinate_unit")
    missing = [*map(str, missing), *like.get("missing", ())]
    chosen = like.get("column", {}) | dict(columns or {})
    tables = read_tables(source, chosen, LOGS, findings)
    given = [t for item in (labels, collars) if item is not None for t in read_tables(item, chosen)]
    tables = [item for item in tables if not any(item.cells.equals(t.cells) for t in given)]
    refuse_absent_columns([*tables, *given], columns or {})
    logs, others = _sorted_out(tables, chosen, findings)

    units = _stated(logs, "depth") or depth_unit, _stated(logs, "x") or coordinate_unit
    reader = RecordReader(findings, mark_named(decimal), missing)
    parts = [read_log(*item, reader, units, target) for item in track("Reading logs", logs)]
    stated = [table.crs for table, _ in logs]
    # Logs that say where they are can be brought onto the grid of an earlier job.
    wanted = crs or (like.get("crs") if all(stated) else None)
    parts, grid, plan_unit = on_one_grid(parts, stated, wanted, units[1], findings)
    if names == "file":
        parts = [part.assign(hole=well_named_by(part["file"].iat[0])) for part in parts]
    every = pd.concat(_with_one_spelling(parts), ignore_index=True)
    rows = drop(every, every["hole"].isna(), "hole", "The row has no well name.", findings)
    rows = drop(rows, rows["depth"].isna(), "depth", "The row has no depth.", findings)
    if rows.empty:
        raise InputError("No row has both a well and a depth.")
    for name in ["hole", *category_columns(rows.drop(columns=PLACE))]:
        rows = respell(rows, name, usual_spellings(rows[name]), findings)
    merged, place = one_row_per_depth(rows.assign(depth=rows["depth"].round(6)), findings)

    content = merged.drop(columns=[*PLACE, *READING, *PLACING], errors="ignore")
    numeric = content.select_dtypes("number")
    curves, curve_units = unified(
        {split_unit(header): numeric[header] for header in numeric}, merged["hole"], findings
    )
    places, found_crs, unit = own_positions(merged, grid, (units[0], plan_unit), findings)
    wells = Wells(
        pd.concat(
            [merged[READING], places, pd.DataFrame(curves), _labels(content, curves)], axis=1
        ),
        every[READING].assign(row=pd.Series(place, rows.index).reindex(every.index, fill_value=-1)),
        curve_units,
        findings,
        found_crs,
        units[0],
        unit,
        {
            "files": _account(logs, rows, reader),
            "hashes": dict(t.origin for t in (*tables, *given) if t.origin[0]),
        },
        _dtypes_in_frames([*tables, *given]),
    )
    read = partial(
        read_holes,
        dip=dip,
        declination=declination,
        crs=crs,
        decimal=decimal,
        depth_unit=units[0],
        missing=missing,
        coordinate_unit=coordinate_unit,
        like={"column": chosen | ({"rock": target} if target else {})},
    )
    return with_tables(wells, [*others, *given], chosen, read)


def _sorted_out(
    tables: Sequence[Table], chosen: Mapping[str, str], findings: Findings
) -> tuple[list[tuple[Table, dict[str, str]]], list[Table]]:
    """The tables of readings with their roles; and the collar, survey and interval tables."""
    logs, others, strangers = [], [], []
    for table in tables:
        roles = find_log_roles(list(table.cells), table.corrections_for(chosen))
        content = table.cells.columns.difference([h for r, h in roles.items() if r != "rock"])
        wells = table.cells[roles["hole"]].nunique() if "hole" in roles else 1
        measured = any(family_of(split_unit(header)[0]) for header in content)
        # Surveys and collars have depths too.
        placing = ("azimuth" in roles and len(content) < 3) or wells == len(table.cells) > 1
        if "depth" in roles and "from" not in roles and len(content) and (measured or not placing):
            logs.append((table, roles))
        elif "hole" in roles and roles.keys() & {"from", "x", "longitude", "azimuth"}:
            others.append(table)
        elif list(table.cells) != FINDINGS_COLUMNS:
            strangers.append(table)
    if not logs:
        if not (suspects := strangers + others):
            for file in findings.to_frame()["file"].head(1):
                raise InputError(f"{file} has no rows of readings.")
            raise InputError(
                "No log with any rows was found. Gossan reads LAS, CSV, Excel and Parquet files, "
                "and does not look in subfolders."
            )
        if "depth" in find_log_roles(list(suspects[0].cells), suspects[0].corrections_for(chosen)):
            raise InputError(f"{suspects[0].name} has depths, but no curves.")
        raise InputError(
            f"{suspects[0].name} needs a depth column and curves to be a log. Its columns are "
            f"{', '.join(suspects[0].cells.columns[:12])}. Name it with --column depth=HEADER."
        )
    for table in strangers:
        reason = (
            "Not read: it is not a log, nor a collar, survey or interval table with well names."
        )
        findings.add("file", reason, "dropped", "warning", file=table.name)
    return logs, others


def _dtypes_in_frames(tables: Sequence[Table]) -> dict[str, Any]:
    frames = [table.cells for table in tables if not table.origin[0]]
    return {
        key(header): dtype
        for frame in frames
        for header, dtype in frame.select_dtypes("number").dtypes.items()
    }


def _stated(logs: Sequence[tuple[Table, Mapping[str, str]]], role: str) -> Any:
    """The unit that most rows have."""
    scales = [split_depth_unit(roles.get(role, ""))[1] for _, roles in logs]
    stated = pd.Series(
        [len(table.cells) for table, _ in logs], [scale and scale[0] for scale in scales]
    )
    return next(iter(stated.groupby(level=0).sum().nlargest(1).index), None)


def _with_one_spelling(parts: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """A column of labels is the same column in any letter case."""
    labels = [name for part in parts for name in part.select_dtypes("str")]
    first = {key(name): name for name in reversed(labels) if name not in ("file", "hole")}
    respelt = {name: first.get(key(name), name) for name in labels}
    return [p.rename(columns={a: b for a, b in respelt.items() if b not in p}) for p in parts]


def _labels(content: pd.DataFrame, curves: Collection[str]) -> pd.DataFrame:
    labels = content.select_dtypes(exclude="number").astype("str").dropna(axis=1, how="all")
    return labels.rename(columns={name: f"{name} (text)" for name in curves})


def _account(
    logs: Sequence[tuple[Table, Mapping[str, str]]], rows: pd.DataFrame, reader: RecordReader
) -> list[dict[str, object]]:
    used = rows["file"].value_counts()
    return [
        {
            "file": table.name,
            "kind": "log",
            "rows_read": len(table.cells),
            "rows_used": int(used.get(table.name, 0)),
            "rows_dropped": len(table.cells) - int(used.get(table.name, 0)),
            "roles": {r: header for r, header in roles.items() if r in (*READING, *PLACING)},
            "values": reader.columns.get(table.name, {}),
        }
        for table, roles in logs
    ]
