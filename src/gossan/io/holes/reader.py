"""Drill-hole exports to a checked `Holes`."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.labels import usual_spellings
from gossan.columns.roles import METRES_PER_UNIT, PLACING_ROLES, header_named
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.collar_columns import collar_columns
from gossan.io.holes.directions import DipSetting, settled_directions
from gossan.io.holes.interval_tables import distinct_columns, join_alike
from gossan.io.holes.no_result import without_result
from gossan.io.holes.positions import find_positions, refuse_emptied
from gossan.io.holes.recognition import RecognisedTable, recognise, refuse_absent_columns
from gossan.io.holes.rows import DEPTHS, Unit, read_rows, stated_unit
from gossan.io.holes.table_roles import assays_first, rock_column
from gossan.io.tables.controls import marked_as_composites
from gossan.io.tables.reader import Source, Table, read_tables
from gossan.io.tables.records import RecordReader, mark_named
from gossan.spatial.holes.calculating import with_calculated_like
from gossan.spatial.holes.checks.collars import check_collars, check_orphans
from gossan.spatial.holes.checks.dips import CollarHeights
from gossan.spatial.holes.checks.intervals import check_intervals, refuse_upside_down
from gossan.spatial.holes.checks.links import refuse_rivals, refuse_unlinked
from gossan.spatial.holes.checks.reassays import reconcile
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.checks.spellings import respell, unify_holes
from gossan.spatial.holes.checks.strays import (
    hole_lengths,
    without_stray_depths,
    without_stray_heights,
)
from gossan.spatial.holes.checks.supports import raw_assays_first, split_by_support
from gossan.spatial.holes.checks.surveys import check_surveys
from gossan.spatial.holes.database import INTERVAL, Holes, category_columns
from gossan.spatial.holes.selecting import meeting, without_holes

LONGEST_CODE = 40
"""Labels that are longer than this on average are remarks, whose spelling is left alone."""

_NOT_CONTENT = [role for role in (*PLACING_ROLES, "north") if role not in INTERVAL]


def read_holes(
    source: Source | list[Table],
    *,
    columns: Mapping[str, str] | None = None,
    dip: DipSetting = None,
    declination: float | None = None,
    crs: str | None = None,
    depth_unit: Unit | None = None,
    coordinate_unit: Unit | None = None,
    table: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    missing: Collection[str] = (),
    where: str | None = None,
    exclude_holes: Collection[str] = (),
    calculate: Mapping[str, str] | None = None,
    located: bool = True,
    like: Mapping[str, Any] | None = None,
) -> Holes:
    """Read and check collar, survey and interval tables, which are recognised by their columns.

    Parameters
    ----------
    source
        A folder, zip, workbook or single table; or a frame, or a dict of frames.
    columns
        Headers for roles that are not recognised, such as ``{"hole": "Ref"}``. A role may be
        for one table: ``{"survey.csv:depth": "To"}``.
    dip
        Which way is down, when the signs of the dips do not show it; or a dict of that by table.
    declination
        Degrees from true north east to magnetic north, for magnetic azimuths.
    crs
        The CRS of the coordinates, such as "EPSG:32640".
    depth_unit, coordinate_unit
        For files whose headers do not say. Lengths stay in the data's unit either way.
    table
        Part of the name of the interval table to treat as the assay table.
    decimal
        The decimal mark, for numbers such as ``1,234`` in a file that does not show it.
    missing
        More words or numbers that mean no result.
    where
        A condition that the core must meet, such as ``"deposit == 'North' and z > 200"``.
    exclude_holes
        Holes to leave out. In a name, ``*`` stands for anything.
    calculate
        Columns to add, such as ``{"ZnEq": "Zn + 0.8 * Pb"}``. `where` may use them.
    located
        False ignores coordinates and surveys, for work that is down-hole only.
    like
        The settings of an earlier job, whose columns, missing codes, depth unit and calculated
        columns apply here too wherever nothing else is said.

    Returns
    -------
    Holes
        The checked tables, with the findings of the checks.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> collar = pd.DataFrame({"Hole_ID": ["A"], "X": 0, "Y": 0, "RL": 100, "Azi": 90, "Dip": -60})
    >>> assay = pd.DataFrame({"Hole_ID": ["A"], "From": 49, "To": 51, "Cu_pct": "<0.02"})
    >>> holes = gossan.read_holes({"collar": collar, "assay": assay})
    >>> holes.desurvey()[["x", "z", "Cu_pct"]].round(2)
          x     z  Cu_pct
    0  25.0  56.7    0.01
    """
    findings, chosen, like = Findings(), dict(columns or {}), like or {}
    missing = [*map(str, missing), *like.get("missing", ())]
    reader = RecordReader(findings, mark_named(decimal), missing)
    read = (
        source
        if isinstance(source, list)
        else read_tables(source, like.get("column", {}) | chosen, findings=findings)
    )
    refuse_absent_columns(read, chosen)
    headers = [header for part in read for header in part.cells]
    chosen = {
        role: header
        for role, header in like.get("column", {}).items()
        if not header or header_named(header, headers)
    } | chosen
    found = recognise(read, chosen, crs, findings)
    depth_unit = (
        stated_unit([part for part in found if part.kind == "intervals"], DEPTHS)
        or depth_unit
        or stated_unit(found, DEPTHS)
        or like.get("depth_unit")
    )
    rows = [read_rows(part, reader, depth_unit) for part in found]
    rows = _with_unified_holes(found, rows, findings)

    for kind, keys in (("collar", ["hole"]), ("survey", ["hole", "depth"])):
        refuse_rivals(
            [own for part, own in zip(found, rows, strict=True) if part.kind == kind], keys
        )
    positions = find_positions(
        found if located else [],
        rows,
        crs,
        depth_unit,
        coordinate_unit,
        like.get("coordinate_unit"),
        findings,
    )
    if located:
        refuse_emptied(found, positions, findings)
        refuse_unlinked(positions.collars, rows)
    depth_unit_used, length_unit = depth_unit or positions.unit, positions.unit or depth_unit
    depth_metres, length_metres = (
        METRES_PER_UNIT[u or "m"] for u in (depth_unit_used, length_unit)
    )
    depth_scale = depth_metres / length_metres

    intervals = {
        part.table.name: frame.drop(columns=_NOT_CONTENT, errors="ignore")
        for part, frame in zip(found, rows, strict=True)
        if part.kind == "intervals"
    }
    collars = check_collars(positions.collars, findings)
    plausible, collars = without_stray_depths(
        split_by_support(intervals), collars, positions.surveys, depth_metres, findings
    )
    tables = _checked(plausible, collars.set_index("hole")["end"], table, findings)
    lengths = hole_lengths(collars, list(tables.values())) * depth_scale
    collars = without_stray_heights(collars, lengths, length_metres, findings)
    if len(positions.collars):
        check_orphans(collars, list(tables.values()), findings)

    ground = CollarHeights(
        collars[["hole", *XYZ]].assign(length=lengths).set_index("hole"), length_metres
    )
    collars, surveys, dips = settled_directions(
        found, positions, collars, ground, dip, declination, findings
    )
    surveys = check_surveys(surveys, collars, depth_metres, findings)

    no_result = without_result(intervals, list(tables.values()), reader.no_result)
    tables = distinct_columns(assays_first(tables, table))
    used = [collars, surveys, *tables.values()]
    holes = Holes(
        collars=collars[["hole", *XYZ, "end"]].sort_values("hole", ignore_index=True),
        surveys=surveys[["hole", "depth", "azimuth", "dip"]].reset_index(drop=True),
        points=positions.points,
        tables={name: frame.drop(columns=PLACE) for name, frame in tables.items()},
        findings=findings,
        listed=_listed(found, intervals, next(iter(tables), "")),
        no_result=no_result,
        collar_columns=collar_columns(found, rows, reader),
        support=tuple(tables)[:1] if table else None,
        rock=rock_column(tables, _chosen_rock(chosen)),
        crs=positions.crs,
        depth_unit=depth_unit_used,
        length_unit=length_unit,
        depth_scale=depth_scale,
        assumptions={
            "dip": next(iter(dips.values()), None),
            "dips": dips,
            "coordinate_unit_known": positions.unit is not None,
            "files": _account(found, used, reader),
            "hashes": dict(part.table.origin for part in found if part.table.origin[0]),
        },
    )
    excluded = [exclude_holes] if isinstance(exclude_holes, str) else exclude_holes
    holes = with_calculated_like(without_holes(holes, excluded), like, calculate)
    return meeting(holes, where) if where else holes


def _chosen_rock(chosen: Mapping[str, str]) -> str | None:
    for_a_table = (header for role, header in chosen.items() if role.endswith(":rock"))
    return chosen.get("rock", next(for_a_table, None))


def _with_unified_holes(
    found: Sequence[RecognisedTable], rows: Sequence[pd.DataFrame], findings: Findings
) -> list[pd.DataFrame]:
    collars = [frame for source, frame in zip(found, rows, strict=True) if source.kind == "collar"]
    sites = pd.concat([rows[0][:0], *collars]).reindex(columns=[*PLACE, "hole", *XYZ])
    return unify_holes(sites, rows, findings)


def _checked(
    intervals: Mapping[str, pd.DataFrame], ends: pd.Series, wanted: str | None, findings: Findings
) -> dict[str, pd.DataFrame]:
    tables = {}
    for rows in intervals.values():
        refuse_upside_down(rows)
    raw = raw_assays_first(intervals, marked_as_composites, wanted, findings)
    for name, rows in join_alike(raw).items():
        for column in category_columns(rows.drop(columns=PLACE)):
            if rows[column].str.len().mean() <= LONGEST_CODE:
                rows = respell(rows, column, usual_spellings(rows[column]), findings)
        rows = check_intervals(rows, ends, findings)
        if len(rows):
            tables[name] = reconcile(rows, name, findings)
    if intervals and not tables:
        faults = findings.to_frame().query("action == 'dropped'")["reason"]
        raise InputError(
            f"No interval can be used. {next(iter(faults), 'The tables have no rows.')}"
        )
    return tables


def _listed(
    found: Sequence[RecognisedTable], intervals: Mapping[str, pd.DataFrame], assays: str
) -> pd.DataFrame:
    parts = [
        intervals[source.table.name][INTERVAL].reindex(source.table.cells.index)
        for source in found
        if source.kind == "intervals"
        and re.search(rf"(?:^| \+ ){re.escape(source.table.name)}(?:$| \+ |: )", assays)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=INTERVAL)


def _account(
    found: Sequence[RecognisedTable], used: Sequence[pd.DataFrame], reader: RecordReader
) -> list[dict[str, object]]:
    """For each file: what it was taken for, and how many of its rows were used."""
    places = pd.concat([rows[PLACE] for rows in used]).groupby("file")["row"]
    kept = {file: np.flatnonzero(np.bincount(rows.to_numpy(np.intp))) for file, rows in places}
    account: list[dict[str, object]] = []
    for source in found:
        read, used_here = (
            source.table.rows_in_file(),
            source.table.rows_in_file(kept.get(source.table.name, [])),
        )
        account.append(
            {
                "file": source.table.name,
                "kind": source.kind,
                "rows_read": read,
                "rows_used": used_here,
                "rows_dropped": read - used_here,
                "roles": source.roles,
                "values": reader.columns.get(source.table.name, {}),
            }
        )
    return account
