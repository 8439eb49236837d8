"""Which table is the collar, the survey or an interval table, going by its columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gossan.columns.cells import labels, numbers
from gossan.columns.chemistry import analyte
from gossan.columns.roles import candidates, find_roles, header_named, key, names_rock
from gossan.columns.vocabulary import spaced_words
from gossan.errors import InputError, SettingsError
from gossan.findings import COLUMNS as FINDINGS_COLUMNS
from gossan.findings import Findings
from gossan.io.tables.grids import grid_kind, on_one_grid
from gossan.io.tables.reader import Table

TableKind = Literal["collar", "survey", "intervals"]

NAMED = {
    "collar": re.compile(r"collar|header|location|boca|collet|усть", re.IGNORECASE),
    "survey": re.compile(r"surv|desvi|devia|gyro|инклин", re.IGNORECASE),
}
# These begin a word, so that `Default` names no fault and `Instructions` no structure.
_STRUCTURES = re.compile(
    r"(?:dh|tbl)?(?:struct|estruc|estrut|fault|fall?[ha]|faille|joints?$|fractur)"
)
_OF_PLANES = re.compile(r"(?:\A| )(?:struct|estruc|estrut|vein|alpha|beta|dip ?dir)")
_CONTROLS = re.compile(r"qa.?qc|standard|blank|crm|dispatch", re.IGNORECASE)


@dataclass(frozen=True)
class RecognisedTable:
    table: Table
    kind: TableKind
    roles: dict[str, str]
    corrected: frozenset[str] = frozenset()
    """The roles that the user settled."""

    @property
    def content(self) -> list[str]:
        """The headers that say what is down the hole, rather than where."""
        placing = {header for role, header in self.roles.items() if role != "rock"}
        return [header for header in self.table.cells if header not in placing]


def refuse_absent_columns(tables: Sequence[Table], chosen: Mapping[str, str]) -> None:
    """A correction that fits nothing would leave the fault that it was meant for."""
    for setting, header in chosen.items():
        name = setting.rpartition(":")[0]
        meant = [table for table in tables if not name or table.is_called(name)]
        if name and not meant:
            listed = ", ".join(table.name for table in tables)
            raise SettingsError(f"--column {setting}={header}: the tables are {listed}.")
        if header and not any(header_named(header, list(table.cells)) for table in meant):
            raise SettingsError(f"--column {setting}={header}: no table has a column '{header}'.")


def recognise(
    tables: Sequence[Table], chosen: Mapping[str, str], crs: str | None, findings: Findings
) -> list[RecognisedTable]:
    """The drill-hole tables among `tables`."""
    found, unrecognised = [], []
    for table in tables:
        corrections = _corrections_for(table, tables, chosen)
        roles = on_one_grid(table, _roles(table, corrections), corrections, crs)
        if kind := _kind(table, roles):
            if _structural(table) and not roles.keys() & {"x", "longitude"}:
                roles = {
                    r: h for r, h in roles.items() if r not in ("azimuth", "dip", "inclination")
                }
            found.append(
                RecognisedTable(table, kind, _roles_for(kind, roles), frozenset(corrections))
            )
        elif list(table.cells) != FINDINGS_COLUMNS:
            unrecognised.append((table, roles))
    for table, roles in unrecognised:
        assayed = any(source.kind == "intervals" for source in found)
        lacking = None if assayed and _unrelated(table, roles) else _lacking(table, roles)
        if lacking or not found:
            raise _missing(table, lacking or ("from and to" if "hole" in roles else "hole"))
        reason = "Not read: it is not a collar, survey or interval table."
        findings.add("file", reason, "dropped", "warning", file=table.name)
    if not found:
        raise InputError(
            "No table was found. Gossan reads CSV, Excel and Parquet files, and does not look in "
            "subfolders."
        )
    if not any(source.kind == "survey" for source in found):
        for source in found:
            # Going on would make inclined holes vertical.
            if source.kind == "collar" and "dip" in source.roles and "azimuth" not in source.roles:
                dips = numbers(source.table.cells[source.roles["dip"]], source.table.decimal).values
                if (np.abs(dips) < 90).any():
                    raise _missing(source.table, "azimuth")
    found = _with_matching_azimuths(_with_matching_ids(_one_source_each(found, findings)), crs)
    if any(source.kind == "collar" and "azimuth" in source.roles for source in found):
        for source in found:
            spans = source.kind == "survey" and "to" in source.table.roles(chosen)
            if spans and not NAMED["survey"].search(source.table.title):
                raise InputError(
                    f"{source.table.name} could hold the holes' directions, or those of "
                    "structures. Put 'survey' or 'structure' in its name."
                )
    return found


def _missing(table: Table, roles: str) -> InputError:
    more = ", …" if table.cells.shape[1] > 12 else ""
    return InputError(
        f"{table.name} has no column for {roles}. Its columns are "
        f"{', '.join(table.cells.columns[:12])}{more}. "
        f"Name the right one with --column {roles.split()[0]}=HEADER (for this table alone, "
        f"--column {table.title}:{roles.split()[0]}=HEADER), or move the file away."
    )


def _structural(table: Table) -> bool:
    """Whether its angles are those of planes in the core, and not of the hole."""
    title = spaced_words(table.title)
    in_title = any(map(_STRUCTURES.match, title)) or title[:1] in (["vein"], ["veins"])
    in_headers = _OF_PLANES.search(" ".join(spaced_words(" ".join(table.cells))))
    return bool(in_title or in_headers) and not NAMED["survey"].search(table.title)


def _corrections_for(
    table: Table, tables: Sequence[Table], chosen: Mapping[str, str]
) -> dict[str, str]:
    """A correction that names no table is not for one that it would spoil, if another has the same
    header: `depth=From` is meant for the survey, and not for the assays."""
    corrections = table.corrections_for(chosen)
    named = table.corrections_for({setting: h for setting, h in chosen.items() if ":" in setting})
    for role in corrections.keys() - named.keys() & {"from", "to", "depth", "end"}:
        if sum(bool(header_named(corrections[role], list(other.cells))) for other in tables) < 2:
            continue
        rest = {other: header for other, header in corrections.items() if other != role}
        before, after = _roles(table, rest), _roles(table, corrections)
        kind = _kind(table, before)
        loses_its_intervals = kind == "intervals" and len({"from", "to"} & after.keys()) < 2
        had_another_role = after.get(role) in before.values() and before.get(role) != after.get(
            role
        )
        if kind and had_another_role and (loses_its_intervals or kind != _kind(table, after)):
            corrections = rest
    return corrections


def _roles(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    roles = find_roles(list(table.cells), chosen)
    if "hole" not in chosen and "from" in roles and key(roles.get("hole", "")) in ("id", "name"):
        ids = table.cells[roles["hole"]]
        # An id that differs on every row is the row's, and not the hole's.
        if (
            len(ids) > 2
            and ids.is_unique
            and not table.cells[roles["from"]].duplicated().iloc[1:].all()
        ):
            del roles["hole"]
    return roles


def _unrelated(table: Table, roles: Mapping[str, str]) -> bool:
    """Whether a table with some of an interval table's columns is plainly something else."""
    if any(pattern.search(table.title) for pattern in NAMED.values()) or "azimuth" in roles:
        return False
    if "from" in roles:
        return not any(analyte(header) or names_rock(header) for header in table.cells)
    return "x" in roles or bool(_CONTROLS.search(" ".join([table.title, *table.cells])))


def _kind(table: Table, roles: Mapping[str, str]) -> TableKind | None:
    if "hole" not in roles:
        return None
    angled = "dip" in roles or "inclination" in roles
    aimed = "azimuth" in roles and angled and not _structural(table)
    if "from" in roles and ("to" in roles or aimed):
        described = any(analyte(header) or names_rock(header) for header in table.cells)
        return "survey" if aimed and not described else "intervals"
    # Surveys and logs may carry coordinates too, but have many rows for each hole.
    readings = "depth" in roles and _has_many_depths(table, roles)
    if ("x" in roles or "longitude" in roles) and "z" in roles and not readings:
        return "collar"
    if aimed and "depth" in roles:
        return "survey"
    named = any(pattern.search(table.title) for pattern in NAMED.values())
    return "intervals" if readings and not (angled or named or _structural(table)) else None


def _has_many_depths(table: Table, roles: Mapping[str, str]) -> bool:
    distinct = table.cells[[roles["hole"], roles["depth"]]].drop_duplicates()
    return bool(distinct[roles["hole"]].duplicated().mean() > 0.3)


def _roles_for(kind: TableKind, roles: dict[str, str]) -> dict[str, str]:
    roles = dict(roles)
    if kind == "collar" and "depth" in roles:
        roles.setdefault("end", roles.pop("depth"))
    if kind == "survey":
        depth = roles.get("from") or roles["depth"]
        angles = ("hole", "azimuth", "dip", "inclination", "declination")
        roles = {role: roles[role] for role in angles if role in roles} | {"depth": depth}
    if "dip" in roles:
        roles.pop("inclination", None)
    return roles


def _lacking(table: Table, roles: Mapping[str, str]) -> str | None:
    """What an unrecognised table lacks, if it is plainly meant as a collar, survey or assay table.

    Going on without it would put holes in the wrong place, or leave out their assays.
    """
    aimed = "dip" in roles or "inclination" in roles
    angles = ["azimuth"] if aimed else ["azimuth", "dip"]
    if _structural(table):
        return None
    if NAMED["survey"].search(table.title) and ("hole" in roles or "azimuth" in roles or aimed):
        needed = ["hole", "depth", *angles]
    elif NAMED["collar"].search(table.title) and ("hole" in roles or "x" in roles):
        needed = ["hole", "z"] if "longitude" in roles else ["hole", "x", "y", "z"]
    elif "from" in roles:
        needed = ["hole", "to"]
    elif "hole" in roles and any(analyte(h) for h in table.cells if h not in roles.values()):
        needed = ["from", "to"]
    elif "hole" in roles and "depth" in roles and ("azimuth" in roles or aimed):
        needed = angles
    else:
        return None
    return " and ".join(role for role in needed if role not in roles) or None


def _one_source_each(found: list[RecognisedTable], findings: Findings) -> list[RecognisedTable]:
    """Where some tables are named as collars or surveys, look-alikes are something else."""
    for kind, pattern in NAMED.items():
        rivals = [source for source in found if source.kind == kind]
        named = [source for source in rivals if pattern.search(source.table.title)]
        layouts = {tuple(map(key, source.table.cells)) for source in named}
        for source in rivals:
            alike = tuple(map(key, source.table.cells)) in layouts
            if named and not alike and not pattern.search(source.table.title):
                reason = (
                    f"Not read: it looks like a {kind} table, but {named[0].table.name} is one."
                )
                findings.add("file", reason, "dropped", "warning", file=source.table.name)
                found = [other for other in found if other is not source]
    return found


def _with_matching_ids(found: list[RecognisedTable]) -> list[RecognisedTable]:
    """Of a table's several ids, such as a name and a number, the one that the other tables use."""
    found = list(found)

    def ids(source: RecognisedTable, header: str) -> set[str]:
        return set(labels(source.table.cells[header]).dropna().unique())

    for place, source in enumerate(found):
        options = [header.text for header in candidates(list(source.table.cells), "hole")]
        if len(options) < 2 or len(found) < 2 or "hole" in source.corrected:
            continue
        others = set().union(
            *(ids(other, other.roles["hole"]) for other in found if other is not source)
        )
        if not ids(source, source.roles["hole"]) & others:
            matching = [
                h for h in options if 2 * len(ids(source, h) & others) > len(ids(source, h))
            ]
            if matching:
                found[place] = replace(source, roles=source.roles | {"hole": matching[0]})
    return found


def _with_matching_azimuths(found: list[RecognisedTable], crs: str | None) -> list[RecognisedTable]:
    """Of a table's several azimuths, the one on the grid of the coordinates."""
    kinds = {grid_kind(source.table, source.roles, crs) for source in found if "x" in source.roles}
    if not kinds or "national" in kinds:
        return found
    matched = []
    for source in found:
        options = candidates(list(source.table.cells), "azimuth")
        local = [header.text for header in options if header.grid.kind == "local"]
        fitting = local + [header.text for header in options if header.grid.kind != "national"]
        has_choice = "azimuth" in source.roles.keys() - source.corrected and (
            local or "local" in kinds
        )
        if has_choice and fitting:
            source = replace(source, roles=source.roles | {"azimuth": fitting[0]})
        matched.append(source)
    return matched
