"""A table's cells to typed columns, with a finding for each cell that could not be read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.columns import assays
from gossan.columns.cells import (
    ABOVE,
    BELOW,
    MISSING_CODES,
    NO_RESULT,
    UNREADABLE,
    VAST,
    DecimalMark,
    Numbers,
    labels,
    numbers,
)
from gossan.columns.chemistry import analyte
from gossan.columns.roles import holds_labels, spare_coordinates
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.results.csv_file import unguard
from gossan.io.tables.reader import Table

SPREADSHEET_ERRORS = (
    "#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#UNCALCULATED",
)  # fmt: skip


def mark_named(name: str | None) -> DecimalMark | None:
    return None if not name else "," if name == "comma" else "."


@dataclass
class RecordReader:
    """Reads columns. By table and header, `columns` has what it made of each, and `no_result` the
    rows whose cell said that there is none, or could not be used."""

    findings: Findings
    decimal: DecimalMark | None = None
    missing: Collection[str] = ()
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    no_result: dict[str, dict[str, pd.Index]] = field(default_factory=dict)

    def located(self, table: Table, roles: Mapping[str, str]) -> pd.DataFrame:
        """file, row, and a column for each of `roles`."""
        rows = pd.DataFrame({"file": table.name, "row": table.cells.index}, table.cells.index)
        for role, header in roles.items():
            if role == "hole":
                rows[role] = self.text(table, header, blanks=("",))
                continue
            # A code such as 999 is also an ordinary depth.
            impossible = [code for code in self.missing if not code[:1].isdigit()]
            values = self.numbers(table, header, impossible).exact
            # An elevation or a local easting of -999 may be real; an angle of -99 is not.
            codes = (
                MISSING_CODES
                if role in ("azimuth", "dip", "inclination", "declination", "end")
                else ()
            )
            rows[role] = np.where(np.isin(values, codes), np.nan, values)
        return rows

    def text(self, table: Table, header: str, blanks: Collection[str] = ("", "-")) -> pd.Series:
        cells = unguard(labels(table.cells[header]))
        blank = cells.str.strip().isin([*blanks, *SPREADSHEET_ERRORS])
        if (is_error := blank & cells.str.startswith("#")).any():
            reason = (
                "'"
                + cells[is_error]
                + f"' in {header} is a spreadsheet's error, and was left blank."
            )
            place = pd.DataFrame({"file": table.name, "row": cells.index[is_error]})
            self.findings.add("cell", reason, "changed", "warning", place)
        return cells.mask(blank) if blank.any() else cells

    def contents(
        self, table: Table, headers: Sequence[str], place: pd.DataFrame, label: str | None = None
    ) -> pd.DataFrame:
        """The frame columns for these headers, of which `label` is known to hold labels."""

        coordinates = spare_coordinates(list(table.cells))

        def read(header: str) -> tuple[dict[str, Any], RecordReader]:
            column_reader = replace(self, findings=Findings(), columns={}, no_result={})
            if header in coordinates and analyte(header):
                return {header: self.numbers(table, header, ()).exact}, column_reader
            return column_reader.content(table, header, place, header == label), column_reader

        columns: dict[str, Any] = {}
        for column, column_reader in parallel.map_threads(f"Reading {table.name}", read, headers):
            columns |= column
            self.findings.extend(column_reader.findings)
            self.columns.setdefault(table.name, {}).update(
                column_reader.columns.get(table.name, {})
            )
            self.no_result.setdefault(table.name, {}).update(
                column_reader.no_result.get(table.name, {})
            )
        return pd.DataFrame(columns, place.index, copy=False)

    def content(
        self, table: Table, header: str, place: pd.DataFrame, is_label: bool = False
    ) -> dict[str, Any]:
        """The frame columns for one header, be it measurements or labels."""
        cells = table.cells[header]
        concentration = assays.is_concentration(header)
        if is_label or (holds_labels(header) and not concentration):
            return {header: self.text(table, header)}
        raw = self.numbers(table, header, self.missing)
        unreadable = raw.state == UNREADABLE
        # Words such as `NS` say nothing of a column's kind, so only numbers count for it.
        readable = np.count_nonzero(~np.isnan(raw.values))
        if not concentration and not readable:
            return {header: self.text(table, header)}
        if np.count_nonzero(unreadable) > readable * (9 if concentration else 0.25):
            if concentration:
                example = cells[unreadable].iat[0]
                reason = f"{header} holds text such as '{example}', so it was read as labels."
                self.findings.add("cell", reason, "kept", "warning", file=table.name)
            return {header: self.text(table, header)}

        if unreadable.any():
            odd = (
                "'"
                + labels(cells[unreadable])
                + f"' in {header} is not a number, and was left blank."
            )
            self.findings.add("cell", odd, "changed", "warning", place[unreadable])
        companion = table.cells.get(header + assays.CENSORED)
        column = assays.with_companion(assays.interpret(raw, header), companion)
        column = self._without_impossible(table, header, raw, column, place)
        self._note(table, header, raw, column)
        if (lacking := np.isin(column.state, (UNREADABLE, NO_RESULT, VAST))).any():
            self.no_result.setdefault(table.name, {})[header] = cells.index[lacking]
        return assays.to_columns(column, header)

    def numbers(self, table: Table, header: str, missing: Collection[str]) -> Numbers:
        try:
            return numbers(table.cells[header], self.decimal or table.decimal, missing)
        except InputError as error:
            raise InputError(f"{table.name}: {error}") from None

    def _without_impossible(
        self, table: Table, header: str, raw: Numbers, column: Numbers, place: pd.DataFrame
    ) -> Numbers:
        if (stray := assays.stray_negatives(raw, header)).any():
            fates = np.where(column.state[stray] == BELOW, "read as below detection", "left blank")
            reasons = [
                f"{value:g} in {header} is negative, but is no detection limit. It was {fate}."
                for value, fate in zip(raw.values[stray], fates, strict=True)
            ]
            self.findings.add("cell", reasons, "changed", "warning", place[stray])
        wrong = assays.impossible(column, header)
        if not wrong.any():
            return column
        measured = np.count_nonzero(column.exact > 0)
        if analyte(header) and wrong.sum() > max(measured / 10, 2):
            raise InputError(
                f"{table.name}: {wrong.sum():,} results of {header}, such as "
                f"{column.values[wrong][0]:g}, are more than the whole sample. Is the unit in its "
                "header right?"
            )
        reasons = [
            f"{v:g} in {header} is impossible, and was left blank." for v in raw.values[wrong]
        ]
        self.findings.add("cell", reasons, "changed", "error", place[wrong])
        state = np.where(wrong, np.int8(NO_RESULT), column.state)
        return Numbers(np.where(wrong, np.nan, column.values), state)

    def _note(self, table: Table, header: str, raw: Numbers, column: Numbers) -> None:
        found = analyte(header)
        facts: dict[str, Any] = {"analyte": found.species, "unit": found.unit} if found else {}
        for name, marked, values, reason in (
            ("below_detection", column.state == BELOW, column.values,
             "are below detection (limits {}), and stand as half the limit"),
            ("above_range", column.state == ABOVE, column.values,
             "are above range (limits {}), and stand as the limit"),
            ("missing_codes", assays.missing_codes(raw, header), raw.values,
             "are the missing code {}, and were left blank"),
        ):  # fmt: skip
            if (counted := values[np.flatnonzero(marked)]).size:
                distinct = sorted(pd.unique(counted[~np.isnan(counted)]).tolist())
                facts[name] = {"count": counted.size, "values": distinct[:8]}
                listed = ", ".join(f"{value:g}" for value in distinct[:8])
                message = f"{counted.size:,} value(s) of {header} {reason.format(listed)}."
                self.findings.add("cell", message, "changed", "note", file=table.name)
        for name, state, reason in (
            ("no_result", NO_RESULT, "were sampled but have no result, and are of unknown grade"),
            ("vast", VAST, "are a code for missing such as 1e30, and were left blank"),
        ):
            if count := int(np.count_nonzero(raw.state == state)):
                facts[name] = {"count": count}
                message = f"{count:,} value(s) of {header} {reason}."
                self.findings.add("cell", message, "changed", "note", file=table.name)
        self.columns.setdefault(table.name, {})[header] = facts
