"""Which table is the collar, the survey or an interval table, going by its columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from gossan.columns.chemistry import analyte
from gossan.columns.roles import find_roles, key, names_rock
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.io.tables import Table

Kind = Literal["collar", "survey", "intervals"]

_NAMED = {
    "collar": re.compile(r"collar|header|location|boca|collet|усть", re.IGNORECASE),
    "survey": re.compile(r"surv|desvi|devia|инклин", re.IGNORECASE),
}
_STRUCTURES = re.compile(r"struct|estruc|estrut|vein|alpha|beta|dipdir", re.IGNORECASE)


@dataclass(frozen=True)
class Recognised:
    table: Table
    kind: Kind
    roles: dict[str, str]

    @property
    def content(self) -> list[str]:
        """The headers that say what is down the hole, rather than where."""
        placing = {header for role, header in self.roles.items() if role != "rock"}
        return [header for header in self.table.cells if header not in placing]


def recognise(
    tables: Sequence[Table], chosen: Mapping[str, str], findings: Findings
) -> list[Recognised]:
    """The drill-hole tables among `tables`."""
    headers = {header.casefold() for table in tables for header in table.cells}
    for role, header in chosen.items():
        if header.strip().casefold() not in headers:
            raise SettingsError(f"--column {role}={header}: no table has a column '{header}'.")
    found, strangers = [], []
    for table in tables:
        roles = find_roles(list(table.cells), chosen)
        if kind := _kind(table, roles):
            found.append(Recognised(table, kind, _roles_for(kind, roles)))
        elif "reason" not in table.cells:
            strangers.append((table, roles))
    for table, roles in strangers:
        lacking = _lacking(table, roles)
        if lacking or not found:
            raise InputError(
                f"{table.name} has no column for {lacking or 'hole'}. Its columns are "
                f"{', '.join(table.cells.columns[:12])}{', …' * (table.cells.shape[1] > 12)}. "
                f"Name the right one with --column {(lacking or 'hole').split()[0]}=HEADER."
            )
        reason = "Not read: it is not a collar, survey or interval table."
        findings.add("file", reason, "dropped", "warning", file=table.name)
    if not found:
        raise InputError("No table was found. Gossan reads CSV, Excel and Parquet files.")
    return _one_source_each(found, findings)


def _kind(table: Table, roles: Mapping[str, str]) -> Kind | None:
    if "hole" not in roles:
        return None
    placed = "x" in roles or "longitude" in roles
    aimed = "azimuth" in roles and ("dip" in roles or "inclination" in roles)
    structural = _STRUCTURES.search(" ".join([table.name, *map(key, table.cells)]))
    if "from" in roles:
        described = any(analyte(header) or names_rock(header) for header in table.cells)
        return "survey" if aimed and not described and not structural else "intervals"
    if placed and "z" in roles:
        # A survey export may carry coordinates too, but then it has many rows for each hole.
        many = table.cells[roles["hole"]].duplicated().mean() > 0.3
        if not ("depth" in roles and many):
            return "collar"
    return "survey" if aimed and "depth" in roles and not structural else None


def _roles_for(kind: Kind, roles: dict[str, str]) -> dict[str, str]:
    roles = dict(roles)
    if kind == "collar" and "depth" in roles:
        roles.setdefault("end", roles.pop("depth"))
    if kind == "survey":
        depth = roles.get("from") or roles["depth"]
        angles = ("hole", "azimuth", "dip", "inclination")
        roles = {role: roles[role] for role in angles if role in roles} | {"depth": depth}
    if "dip" in roles:
        roles.pop("inclination", None)
    return roles


def _lacking(table: Table, roles: Mapping[str, str]) -> str | None:
    """What an unrecognised table lacks, if it is plainly meant as a collar, survey or assay table.

    Going on without it would put holes in the wrong place, or leave out their assays.
    """
    aimed = "dip" in roles or "inclination" in roles
    if _STRUCTURES.search(" ".join([table.name, *map(key, table.cells)])):
        return None
    if _NAMED["survey"].search(table.name) and ("hole" in roles or "azimuth" in roles or aimed):
        needed = ["hole", "depth", "azimuth", *["dip"] * (not aimed)]
    elif _NAMED["collar"].search(table.name) and ("hole" in roles or "x" in roles):
        needed = ["hole", *["x", "y"] * ("longitude" not in roles), "z"]
    elif "from" in roles:
        needed = ["hole"]
    elif "hole" in roles and "depth" in roles and ("azimuth" in roles or aimed):
        needed = ["azimuth", *["dip"] * (not aimed)]
    else:
        return None
    return " and ".join(role for role in needed if role not in roles) or None


def _one_source_each(found: list[Recognised], findings: Findings) -> list[Recognised]:
    """Where some tables are named as collars or surveys, look-alikes are something else."""
    for kind, pattern in _NAMED.items():
        rivals = [one for one in found if one.kind == kind]
        named = [one for one in rivals if pattern.search(one.table.name)]
        layouts = {tuple(map(key, one.table.cells)) for one in named}
        for one in rivals:
            alike = tuple(map(key, one.table.cells)) in layouts
            if named and not alike and not pattern.search(one.table.name):
                reason = (
                    f"Not read: it looks like a {kind} table, but {named[0].table.name} is one."
                )
                findings.add("file", reason, "dropped", "warning", file=one.table.name)
                found = [other for other in found if other is not one]
    return found
