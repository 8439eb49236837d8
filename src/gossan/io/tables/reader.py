"""The one table reader: sheets to tables with a single header and a row of cells per record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gossan.columns.cells import DecimalMark, decimal_mark, labels
from gossan.columns.roles import find_roles
from gossan.findings import Findings
from gossan.io.results.csv_file import unguard
from gossan.io.tables import statutory
from gossan.io.tables.headers import find_header, is_number, refuse_shifted, text_of, with_row_below
from gossan.io.tables.long_format import with_a_column_per_element
from gossan.io.tables.qualifiers import with_qualifiers_applied
from gossan.io.tables.sheets import Sheet, Suffixes, from_frame, read_sheets
from gossan.io.tables.suffixes import SUFFIXES

type Source = str | PathLike[str] | pd.DataFrame | Mapping[str, pd.DataFrame]

NO_ROWS = "It has no rows."

_TOTALS = (
    r"\s*(?:(?:grand |sub)?totals?|sum|average|mean|promedio|moyenne|somme"
    r"|итого|всего|среднее):?\s*"
)


@dataclass(frozen=True)
class Table:
    """Cells under their headers, indexed by the row numbers that a spreadsheet would show.

    Where the file had a row for each element, `merged` has how many of them each row stands for.
    """

    name: str
    cells: pd.DataFrame
    origin: tuple[str, str]
    crs: str | None = None
    merged: pd.Series | None = None

    @property
    def title(self) -> str:
        """Its sheet's name, or else its file's."""
        return self.name.rpartition("[" if self.name.endswith("]") else "/")[2].rstrip("]")

    @cached_property
    def decimal(self) -> DecimalMark | None:
        some = self.cells.head(300).select_dtypes("str")
        return decimal_mark(set(some.to_numpy(object, na_value="").flat))

    def is_called(self, name: str) -> bool:
        """By its whole name, or by its file's or its sheet's, with or without the suffix."""
        names = self.name, self.title, PurePosixPath(self.title).stem
        return name.strip().casefold() in (known.casefold() for known in names)

    def corrections_for(self, chosen: Mapping[str, str] | None) -> dict[str, str]:
        """The user's headers by role, where one for `TABLE:ROLE` comes before one for `ROLE`."""
        headers = {}
        for setting in sorted(chosen or {}, key=lambda setting: ":" in setting):
            name, _, role = setting.rpartition(":")
            if not name or self.is_called(name):
                headers[role] = (chosen or {})[setting]
        return headers

    def roles(self, chosen: Mapping[str, str] | None = None) -> dict[str, str]:
        """The header that plays each role."""
        return find_roles(list(self.cells), self.corrections_for(chosen))

    def rows_in_file(self, rows: Sequence[int] | np.ndarray | None = None) -> int:
        """How many of the file's rows went into these rows, or into all."""
        if self.merged is None:
            return len(self.cells if rows is None else rows)
        return int((self.merged if rows is None else self.merged.loc[rows]).sum())


def read_tables(
    source: Source,
    chosen: Mapping[str, str] | None = None,
    suffixes: Suffixes = SUFFIXES,
    findings: Findings | None = None,
) -> list[Table]:
    """Every table in a file, folder, zip or frames. `chosen` headers help to find its header, and
    `findings` hear of what is left out."""
    findings = Findings() if findings is None else findings
    if isinstance(source, pd.DataFrame):
        source = {"samples": source}
    if isinstance(source, Mapping):
        sheets = [from_frame(name, frame) for name, frame in source.items()]
    else:
        sheets = list(read_sheets(Path(source), suffixes))
    for sheet in sheets:
        if sheet.cells.empty:
            reason = f"Not read: {sheet.fault}" if sheet.fault else NO_ROWS
            findings.add("file", reason, "dropped", "warning", file=sheet.name)
    return [_table(sheet, chosen, findings) for sheet in sheets if not sheet.cells.empty]


def _table(sheet: Sheet, chosen: Mapping[str, str] | None, findings: Findings) -> Table:
    chosen = Table(sheet.name, sheet.cells, sheet.origin).corrections_for(chosen)
    crs, plain = sheet.crs, False
    for doubt in sheet.doubts:
        findings.add("file", doubt, "kept", "warning", file=sheet.name)
    if sheet.headed:
        headers, body = list(sheet.cells.columns), sheet.cells
    elif statutory.is_statutory(sheet.cells):
        headers = text_of(statutory.lines(sheet.cells, "H1000").iloc[0])
        for _, units in statutory.lines(sheet.cells, "H1001").iterrows():
            headers = with_row_below(headers, text_of(units))
        body, crs = statutory.data(sheet.cells), statutory.stated_crs(sheet.cells, headers)
    else:
        (headers, body), plain = find_header(sheet, chosen), True
    if totals := _totals(body):
        places = pd.DataFrame({"file": sheet.name, "row": totals})
        findings.add("row", "The row is a summary, and not data.", "dropped", "note", places)
        body = body.drop(totals)
    if plain and len(find_roles(headers, chosen)) > 1:
        refuse_shifted(sheet, headers, body)
    body = body.set_axis(_distinct(unguard(pd.Series(headers, dtype="str")).tolist()), axis=1)
    counts = [column.count() for _, column in body.items()]
    body = body.loc[:, [bool(header or n) for header, n in zip(headers, counts, strict=True)]]
    if len(body) not in counts:
        body = body.dropna(how="all")
    return tidied(Table(sheet.name, body, sheet.origin, crs), chosen, findings)


def tidied(table: Table, chosen: Mapping[str, str], findings: Findings) -> Table:
    """With a column for each element, and none that only qualifies another."""
    cells, merged = with_a_column_per_element(table.name, table.cells, chosen)
    if merged is not None:
        reason = (
            f"It has a row for each element. Its {len(table.cells):,} rows are {len(cells):,} "
            "samples, each numbered here as its first row."
        )
        findings.add("layout", reason, "changed", "note", file=table.name)
    cells = with_qualifiers_applied(table.name, cells, chosen, table.decimal)
    return replace(table, cells=cells, merged=merged)


def _totals(body: pd.DataFrame) -> list[int]:
    """The rows of a spreadsheet's sums and means: their only word says so."""
    found = []
    for _, column in body.iloc[:, :3].select_dtypes("str").items():
        # Arrow's own search, since pandas would try this pattern in Python, a cell at a time.
        matches = pc.match_substring_regex(pa.array(column), f"^{_TOTALS}$", ignore_case=True)
        if pc.any(matches).as_py():
            is_total = pd.Series(np.asarray(matches.fill_null(False)), column.index)
            # A run of one such word is a hole's name.
            is_total &= (column != column.shift()) & (column != column.shift(-1))
            cells = body[is_total].apply(labels).fillna("").map(str.strip)
            words = (cells != "") & ~cells.map(is_number)
            found += cells.index[words.sum(axis=1) == 1].tolist()
    return sorted(found)


def _distinct(headers: Sequence[str]) -> list[str]:
    names: list[str] = []
    for column, header in enumerate(headers, 1):
        name, copy = header or f"Unnamed {column}", 0
        while name in names:
            copy += 1
            name = f"{header}.{copy}"
        names.append(name)
    return names
