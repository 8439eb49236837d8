"""Drill-hole exports to a checked `Holes`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

import pandas as pd

from gossan.columns.assays import CENSORED, is_concentration
from gossan.columns.chemistry import analyte
from gossan.columns.labels import usual_spellings
from gossan.columns.roles import ALIASES, METRES_PER_UNIT, length_unit, names_rock
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.io.interval_tables import distinct_columns, join_alike
from gossan.io.positions import find_positions
from gossan.io.recognition import Recognised, recognise
from gossan.io.records import RecordReader
from gossan.io.tables import Source, read_tables
from gossan.progress import track
from gossan.spatial.checks.collars import check_collars, check_orphans
from gossan.spatial.checks.intervals import check_intervals
from gossan.spatial.checks.rows import PLACE, drop
from gossan.spatial.checks.spellings import respell, unify_holes
from gossan.spatial.checks.surveys import Dip, check_surveys
from gossan.spatial.holes import INTERVAL, Holes, category_columns, value_columns
from gossan.spatial.traces import XYZ

Unit = Literal["m", "ft"]

MOST_ROCKS = 25
"""Of several rock columns, the default is the most detailed with no more codes than this."""

_TOTALS = r"\s*(?:(?:grand )?totals?|sum|average|mean|итого):?\s*"

# A table's own column must not pass for one that plays a role.
_RESERVED = {name: f"{name}.1" for name in (*PLACE, *ALIASES)}


def read_holes(
    source: Source,
    *,
    columns: Mapping[str, str] | None = None,
    dip: Dip | None = None,
    crs: str | None = None,
    depth_unit: Unit | None = None,
    coordinate_unit: Unit | None = None,
    table: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    missing: Collection[str] = (),
) -> Holes:
    """Read and check collar, survey and interval tables, which are recognised by their columns.

    Parameters
    ----------
    source
        A folder, zip, workbook or single table; or a frame, or a dict of frames.
    columns
        Headers for roles that are not recognised, such as ``{"hole": "Sondage_No"}``.
    dip
        Which way is down, when the signs of the dips do not show it.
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
    """
    findings, chosen = Findings(), dict(columns or {})
    reader = RecordReader(findings, decimal and ("," if decimal == "comma" else "."), missing)
    found = recognise(read_tables(source, chosen), chosen, findings)
    depth_unit = _stated_unit(found, ("from", "to", "depth", "end")) or depth_unit
    rows = [_rows(one, reader, depth_unit) for one in found]
    rows = _with_unified_holes(found, rows, findings)

    positions = find_positions(found, rows, dip, crs)
    stated = _stated_unit(found, ("x", "y")) or coordinate_unit or positions.unit
    depth_scale = (
        METRES_PER_UNIT[depth_unit] / METRES_PER_UNIT[stated] if depth_unit and stated else 1
    )
    collars = check_collars(positions.collars, findings)
    surveys = check_surveys(
        positions.surveys, collars, METRES_PER_UNIT[depth_unit or "m"], findings
    )

    intervals = {
        one.table.name: frame.drop(columns=list(ALIASES.keys() - INTERVAL), errors="ignore")
        for one, frame in zip(found, rows, strict=True)
        if one.kind == "intervals"
    }
    tables = _checked(intervals, collars.set_index("hole")["end"], findings)
    if len(positions.collars):
        check_orphans(collars, list(tables.values()), findings)

    tables = distinct_columns(_assays_first(tables, table))
    used = [collars, surveys, *tables.values()]
    return Holes(
        collars=collars[["hole", *XYZ, "end"]].sort_values("hole", ignore_index=True),
        surveys=surveys[["hole", "depth", "azimuth", "dip"]].reset_index(drop=True),
        points=positions.points,
        tables={name: frame.drop(columns=PLACE) for name, frame in tables.items()},
        findings=findings,
        listed=_listed(found, intervals, next(iter(tables), "")),
        rock=_rock_column(tables, chosen.get("rock")),
        crs=positions.crs,
        depth_unit=depth_unit or stated,
        length_unit=stated or depth_unit,
        depth_scale=depth_scale,
        assumptions={
            "dip": positions.dip,
            "files": _account(found, used, reader),
            "hashes": dict(one.table.origin for one in found if one.table.origin[0]),
        },
    )


def _stated_unit(found: Sequence[Recognised], roles: Sequence[str]) -> Unit | None:
    """The unit in the headers of these roles. Interval tables speak first."""
    units = [
        length_unit(one.roles[role])
        for one in sorted(found, key=lambda one: one.kind != "intervals")
        for role in roles
        if role in one.roles
    ]
    unit = next(filter(None, units), None)
    return None if unit is None else "ft" if unit == "ft" else "m"


def _rows(one: Recognised, reader: RecordReader, depth_unit: str | None) -> pd.DataFrame:
    """file, row, a column per role, and then the table's own columns."""
    roles = {role: header for role, header in one.roles.items() if role != "rock"}
    rows = reader.located(one.table, roles)
    for role in roles.keys() & {"from", "to", "depth", "end"}:
        unit = length_unit(roles[role])
        if unit and depth_unit and unit != depth_unit:
            rows[role] *= METRES_PER_UNIT[unit] / METRES_PER_UNIT[depth_unit]
    if one.kind == "intervals":
        own: dict[str, object] = {}
        for header in track(f"Reading {one.table.name}", one.content):
            if header.removesuffix(CENSORED) not in set(one.content) - {header}:
                own |= reader.content(one.table, header, rows, header == one.roles.get("rock"))
        rows = pd.concat([rows, pd.DataFrame(own, rows.index).rename(columns=_RESERVED)], axis=1)
    totals = (
        rows["hole"]
        .tail(5)
        .str.fullmatch(_TOTALS, case=False)
        .reindex(rows.index, fill_value=False)
    )
    rows = drop(rows, totals, "hole", "'{hole}' is a summary, not a hole.", reader.findings, "note")
    return drop(rows, rows["hole"].isna(), "hole", "The row has no hole id.", reader.findings)


def _with_unified_holes(
    found: Sequence[Recognised], rows: Sequence[pd.DataFrame], findings: Findings
) -> list[pd.DataFrame]:
    collars = [frame for one, frame in zip(found, rows, strict=True) if one.kind == "collar"]
    sites = pd.concat([rows[0][:0], *collars]).reindex(columns=[*PLACE, "hole", *XYZ])
    return unify_holes(sites, rows, findings)


def _checked(
    intervals: Mapping[str, pd.DataFrame], ends: pd.Series, findings: Findings
) -> dict[str, pd.DataFrame]:
    tables = {}
    for name, rows in join_alike(intervals).items():
        for column in category_columns(rows.drop(columns=PLACE)):
            rows = respell(rows, column, usual_spellings(rows[column]), findings)
        rows = check_intervals(rows, ends, findings)
        if len(rows):
            tables[name] = rows
    if intervals and not tables:
        faults = findings.to_frame().query("action == 'dropped'")["reason"]
        raise InputError(
            f"No interval can be used. {next(iter(faults), 'The tables have no rows.')}"
        )
    return tables


def _assays_first(
    tables: Mapping[str, pd.DataFrame], wanted: str | None
) -> dict[str, pd.DataFrame]:
    """The assay table is the one with the most assays, or else the most other numbers."""

    def richness(name: str) -> tuple[bool, int, int, int]:
        counts = tables[name][value_columns(tables[name].drop(columns=PLACE))].count()
        assayed = sum(count for header, count in counts.items() if is_concentration(header))
        named = wanted is not None and wanted.casefold() in name.casefold()
        return named, assayed, counts.sum(), len(tables[name])

    names = sorted(tables, key=richness, reverse=True)
    if wanted is not None and not (names and richness(names[0])[0]):
        raise SettingsError(f"--table {wanted} is none of these: {', '.join(tables)}.")
    return {name: tables[name] for name in names}


def _listed(
    found: Sequence[Recognised], intervals: Mapping[str, pd.DataFrame], assays: str
) -> pd.DataFrame:
    parts = [
        intervals[one.table.name][INTERVAL].reindex(one.table.cells.index)
        for one in found
        if one.kind == "intervals" and f" + {one.table.name} + " in f" + {assays} + "
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=INTERVAL)


def _rock_column(tables: Mapping[str, pd.DataFrame], wanted: str | None) -> str | None:
    codes = {
        name: rows[name].nunique()
        for rows in tables.values()
        for name in category_columns(rows.drop(columns=PLACE))
        if (name.casefold() == wanted.strip().casefold() if wanted else names_rock(name))
    }
    few = {name: count for name, count in codes.items() if 0 < count <= MOST_ROCKS}
    if few:
        return max(few, key=few.__getitem__)
    return min(filter(codes.get, codes), key=codes.__getitem__, default=None)


def _account(
    found: Sequence[Recognised], used: Sequence[pd.DataFrame], reader: RecordReader
) -> list[dict[str, object]]:
    """For each file: what it was taken for, and how many of its rows were used."""
    places = pd.concat([rows[PLACE] for rows in used])
    kept = places.groupby("file")["row"].nunique()
    return [
        {
            "file": one.table.name,
            "kind": one.kind,
            "rows_read": len(one.table.cells),
            "rows_used": int(kept.get(one.table.name, 0)),
            "rows_dropped": len(one.table.cells) - int(kept.get(one.table.name, 0)),
            "roles": one.roles,
            "values": {
                header: ({"analyte": a.species, "unit": a.unit} if (a := analyte(header)) else {})
                | facts
                for header, facts in reader.columns.get(one.table.name, {}).items()
            },
        }
        for one in found
    ]
