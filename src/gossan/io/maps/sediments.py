"""Tables of surface samples to one column for each element."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.cells import ABOVE, BELOW, labels
from gossan.columns.chemistry import analyte, conversion, is_partial
from gossan.columns.roles import key, names_sample
from gossan.findings import Findings
from gossan.io.tables.reader import Table
from gossan.io.tables.records import RecordReader
from gossan.spatial.holes.checks.rows import PLACE

SHARED_PREFIX = 4
"""A word that comes before this many elements, as in Top5_Cu, says nothing of any one of them."""


def read_assays(table: Table, reader: RecordReader) -> pd.DataFrame:
    """file, row, the sample's name if there is one, and every column of numbers with its
    censoring."""
    table = _without_prefix(table)
    rows = pd.DataFrame({"file": table.name, "row": table.cells.index}, table.cells.index)
    columns: dict[str, object] = {}
    if name := next(filter(names_sample, table.cells), None):
        columns["sample"] = labels(table.cells[name])
    for header in table.cells:
        if names_sample(header) or header.endswith(CENSORED) or header in PLACE:
            continue
        content = pd.DataFrame(reader.content(table, header, rows), rows.index)
        if not pd.api.types.is_numeric_dtype(content[header]):
            continue
        state = (
            content.get(header + CENSORED, pd.Series("", rows.index))
            .str[:1]
            .map({"<": BELOW, ">": ABOVE})
        )
        # A `y` that is no coordinate is yttrium.
        name = header.upper() if header in ("x", "y") else header
        columns[name], columns[name + CENSORED] = content[header], state.astype(float)
    return pd.concat([rows, pd.DataFrame(columns)], axis=1)


def _without_prefix(table: Table) -> Table:
    parts = {
        header: re.split(r"[_ ]", header, maxsplit=1)
        for header in table.cells
        if not analyte(header)
    }
    parts = {header: part for header, part in parts.items() if len(part) > 1 and analyte(part[1])}
    prefixes = pd.Series([prefix for prefix, _ in parts.values()]).value_counts()
    names = {
        header: rest
        for header, (prefix, rest) in parts.items()
        if prefixes[prefix] >= SHARED_PREFIX
    }
    if len(set(names.values()) - set(table.cells)) < len(names):
        return table
    return Table(table.name, table.cells.rename(columns=names), table.origin)


def one_column_each(table: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """From the columns that `read_assays` gives. Those of one element, in several units or from
    several files, are joined: a result that was measured comes before one that is only bounded."""
    values = table.loc[:, ~table.columns.str.endswith(CENSORED)].dropna(axis=1, how="all")
    states = {name: table[name + CENSORED].where(values[name].notna()) for name in values}
    # A zero says only that nothing was detected, so any other result for the sample comes first.
    zeros = {name: (values[name] == 0) & (analyte(name) is not None) for name in values}
    states = {name: states[name].mask(zeros[name], BELOW) for name in values}
    columns: dict[str, pd.Series] = {}
    for header in sorted(values, key=lambda name: states[name].count() - values[name].count()):
        host, factor = _column_to_join(values[header], columns, findings)
        if host is None:
            columns[header] = values[header]
            continue
        measured = values[header].notna() & states[header].isna()
        better = (columns[host].isna() & values[header].notna()) | (states[host].notna() & measured)
        better |= (columns[host] == 0) & states[host].notna() & (values[header] > 0)
        columns[host] = columns[host].mask(better, factor * values[header])
        states[host] = states[host].mask(better, states[header])
        reason = (
            f"{header} (× {factor:.5g}) gave {better.sum():,} values of {host}, and is otherwise "
            "unused."
        )
        findings.add("unit", reason, "changed", "note")
    return pd.DataFrame(
        {
            name: _fill_below_detection(columns[name], states[name] == BELOW, findings)
            for name in values
            if name in columns
        },
        dtype=np.float64,
    )


def _fill_below_detection(column: pd.Series, below: pd.Series, findings: Findings) -> pd.Series:
    """Half of a high detection limit would be an anomaly. Where other samples show what lies under
    that limit, their median stands instead. A zero is half of the lowest result."""
    name, given = str(column.name), column
    for half in np.unique(column[below & (column > 0)])[:50]:
        at_limit = below & (given == half)
        under = column[(column > 0) & (column < 2 * half) & ~at_limit]
        if len(under) >= 10 and under.median() < half / 2:
            column = column.mask(at_limit, under.median())
            reason = (
                f"{at_limit.sum():,} results of {name} are below a limit of {2 * half:g}, which is "
                f"too high to show anything. They stand as background: {under.median():g}."
            )
            findings.add("limit", reason, "changed", "warning")
    zero = column == 0
    if analyte(name) and zero.any() and (column > 0).any():
        floor = column[column > 0].min() / 2
        column = column.mask(zero, floor)
        reason = f"{zero.sum():,} zero(s) of {name} were read as below detection: {floor:g}."
        findings.add("cell", reason, "changed", "note")
    logs = np.sort(np.log10(column[column > 0]))
    if len(logs) > 20 and np.diff(logs[len(logs) // 20 : -len(logs) // 20]).max() > 2:
        reason = f"{name} falls into two groups over a hundred times apart. Are they in one unit?"
        findings.add("unit", reason, "kept", "warning")
    return column


def _column_to_join(
    column: pd.Series, hosts: Mapping[str, pd.Series], findings: Findings
) -> tuple[str | None, float]:
    """The earlier column of the same element, and the factor to its unit."""
    header = str(column.name)
    assay = analyte(header)
    for host, values in hosts.items():
        host_assay = analyte(host)
        if key(host) == key(header) and host_assay == assay:
            return host, 1.0
        if not (assay and host_assay and assay.element == host_assay.element):
            continue
        are_two_iron_oxides = {assay.species, host_assay.species} == {"FeO", "Fe2O3"}
        if are_two_iron_oxides or is_partial(header) or is_partial(host):
            continue
        if factor := conversion(header, host):
            return host, factor
        mostly_other_samples = (column.notna() & values.notna()).sum() < column.count() / 2
        if mostly_other_samples:
            alike = values.median() / 3 < column.median() < 3 * values.median()
            outcome = "are of a size, and were joined" if alike else "differ, and were kept apart"
            reason = f"{header} and {host} do not both state a unit. Their values {outcome}."
            findings.add("unit", reason, "changed" if alike else "kept", "warning")
            if alike:
                return host, 1.0
    return None, 1.0
