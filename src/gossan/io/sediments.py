"""Tables of surface samples to one column for each element."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.cells import labels
from gossan.columns.chemistry import Analyte, analyte, conversion, is_partial
from gossan.columns.roles import key, names_sample
from gossan.findings import Findings
from gossan.io.records import RecordReader
from gossan.io.tables import Table
from gossan.spatial.checks.rows import PLACE

SHARED_PREFIX = 4
"""A word that comes before this many elements, as in Top5_Cu, says nothing of any one of them."""


def read_assays(table: Table, reader: RecordReader) -> pd.DataFrame:
    """file, row, the sample's name if there is one, and every column of numbers."""
    table = _without_prefix(table)
    rows = pd.DataFrame({"file": table.name, "row": table.cells.index}, table.cells.index)
    own: dict[str, object] = {}
    if name := next(filter(names_sample, table.cells), None):
        own["sample"] = labels(table.cells[name])
    units = {m[1]: h for h in table.cells if (m := re.fullmatch(r"(.+?)units?", key(h)))}
    for header in table.cells:
        if names_sample(header) or header.endswith(CENSORED) or header in (*PLACE, *units.values()):
            continue
        values = pd.Series(reader.content(table, header, rows)[header], rows.index)
        if key(header) in units and analyte(header):
            unit = labels(table.cells[units[key(header)]]).str.strip()
            own |= {f"{header} {one}": values.where(unit == one) for one in unit.dropna().unique()}
        elif pd.api.types.is_numeric_dtype(values):
            own[header] = values
    # A `y` that is no coordinate is yttrium.
    return pd.concat([rows, pd.DataFrame(own).rename(columns={"x": "X", "y": "Y"})], axis=1)


def _without_prefix(table: Table) -> Table:
    parts = {h: re.split(r"[_ ]", h, maxsplit=1) for h in table.cells if not analyte(h)}
    parts = {header: part for header, part in parts.items() if len(part) > 1 and analyte(part[1])}
    prefixes = pd.Series([prefix for prefix, _ in parts.values()]).value_counts()
    names = {h: rest for h, (prefix, rest) in parts.items() if prefixes[prefix] >= SHARED_PREFIX}
    if len(set(names.values()) - set(table.cells)) < len(names):
        return table
    return Table(table.name, table.cells.rename(columns=names), table.origin)


def one_column_each(values: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Columns of one element in several units, or from several files, fill the fullest one's
    blanks.

    Zeros then stand as half of the element's lowest results.
    """
    values = values.dropna(axis=1, how="all")
    fullest = list(values.count().sort_values(ascending=False, kind="stable").index)
    columns: dict[str, pd.Series] = {}
    for header in fullest:
        host, factor = _host(header, list(columns))
        if host is None:
            columns[header] = values[header]
            continue
        taken = int((columns[host].isna() & values[header].notna()).sum())
        columns[host] = columns[host].fillna(factor * values[header])
        reason = (
            f"{header} (× {factor:.5g}) filled {taken:,} blanks of {host}, and is otherwise unused."
        )
        findings.add("unit", reason, "changed", "note")
    for header, column in columns.items():
        if analyte(header) and (zero := column == 0).any() and (column > 0).any():
            floor = column[column > 0].quantile(0.01, "lower") / 2
            columns[header] = column.mask(zero, floor)
            reason = f"{zero.sum():,} zero(s) of {header} were read as below detection: {floor:g}."
            findings.add("cell", reason, "changed", "note")
    return pd.DataFrame(
        {name: columns[name] for name in values if name in columns}, dtype=np.float64
    )


def _host(header: str, hosts: Sequence[str]) -> tuple[str | None, float]:
    ours: Analyte | None = analyte(header)
    for host in hosts:
        if key(host) == key(header) and analyte(host) == ours:
            return host, 1.0
        theirs = analyte(host)
        same = ours and theirs and ours.element == theirs.element
        irons = ours and theirs and {ours.species, theirs.species} == {"FeO", "Fe2O3"}
        if (
            same
            and not (irons or is_partial(header) or is_partial(host))
            and (factor := conversion(header, host))
        ):
            return host, factor
    return None, 1.0
