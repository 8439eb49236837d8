"""The collar table's own columns, such as deposit, hole type and year."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.recognition import RecognisedTable
from gossan.io.tables.records import RecordReader


def collar_columns(
    found: Sequence[RecognisedTable], rows: Sequence[pd.DataFrame], reader: RecordReader
) -> pd.DataFrame:
    """A row for each hole, by name. Few of these columns are ever used, so their faults are not
    findings, and do not stop the reading."""
    quiet = replace(reader, findings=Findings(), columns={}, no_result={})
    parts = []
    for source, collars in zip(found, rows, strict=True):
        if source.kind == "collar":
            columns = {header: _column(source, header, quiet) for header in source.table.cells}
            table = pd.DataFrame(columns, source.table.cells.index).reindex(collars.index)
            if header := source.roles.get("hole"):
                table[header] = collars["hole"]
            parts.append(table.set_axis(collars["hole"].to_numpy()))
    return pd.concat(parts).groupby(level=0).first() if parts else pd.DataFrame()


def _column(source: RecognisedTable, header: str, reader: RecordReader) -> pd.Series:
    """Numbers if every cell is one, and otherwise text."""
    text = reader.text(source.table, header)
    try:
        values = pd.Series(reader.numbers(source.table, header, reader.missing).exact, text.index)
    except InputError:
        return text
    is_filled = text.notna() & ~text.isin(reader.missing)
    return values if values.count() and values[is_filled].notna().all() else text
