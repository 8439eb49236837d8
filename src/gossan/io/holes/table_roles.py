"""Which interval table is the assay table, and which column is the logged rock."""

import re
from collections.abc import Mapping

import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.columns.chemistry import is_partial
from gossan.columns.roles import key, names_rock
from gossan.errors import SettingsError
from gossan.spatial.holes.checks.intervals import with_ground_of
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.database import category_columns, value_columns

MOST_ROCKS = 25
"""Of several rock columns, the default is the most detailed with no more codes than this."""


def assays_first(tables: Mapping[str, pd.DataFrame], wanted: str | None) -> dict[str, pd.DataFrame]:
    """The assay table is the one with the most assays, or else the most other numbers. One that is
    named for a field instrument, such as `pxrf.csv`, comes after the laboratory's.

    It gains blank rows for any ground that only other tables assayed, so that none is lost.
    """
    counts = {
        name: rows[value_columns(rows.drop(columns=PLACE))].count() for name, rows in tables.items()
    }
    assays = {
        name: [h for h in count.index if is_concentration(h)] for name, count in counts.items()
    }

    def richness(name: str) -> tuple[bool, bool, int, int, int]:
        named = wanted is not None and wanted.casefold() in name.casefold()
        is_laboratory = bool(assays[name]) and not is_partial(name)
        return (
            named,
            is_laboratory,
            counts[name][assays[name]].sum(),
            counts[name].sum(),
            len(tables[name]),
        )

    names = sorted(tables, key=richness, reverse=True)
    if wanted is not None and not (names and richness(names[0])[0]):
        raise SettingsError(f"--table {wanted} is none of these: {', '.join(tables)}.")
    ordered = {name: tables[name] for name in names}
    for name in names[1:]:
        if assays[name]:
            assayed = tables[name].dropna(subset=assays[name], how="all")
            ordered[names[0]] = with_ground_of(ordered[names[0]], assayed)
    return ordered


def rock_column(tables: Mapping[str, pd.DataFrame], wanted: str | None) -> str | None:
    def is_rock(table: str, header: str) -> bool:
        if wanted is not None:
            return header.casefold() == wanted.strip().casefold()
        return names_rock(header) or (
            key(header) in ("code", "unit") and names_rock(re.sub(r"\d", "", table))
        )

    codes = {
        header: rows[header].nunique()
        for table, rows in tables.items()
        for header in category_columns(rows.drop(columns=PLACE))
        if is_rock(table, header)
    }
    few = {name: count for name, count in codes.items() if 0 < count <= MOST_ROCKS}
    if few:
        return max(few, key=few.__getitem__)
    return min(filter(codes.get, codes), key=codes.__getitem__, default=None)
