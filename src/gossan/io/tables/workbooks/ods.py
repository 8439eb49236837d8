"""Formats, errors and uncalculated formulas in OpenDocument spreadsheets."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gossan.io.tables.limits import MOST_CELLS, MOST_COLUMNS, check_count
from gossan.io.tables.workbooks.marks import UNCALCULATED, Marks
from gossan.io.tables.workbooks.number_formats import changes_meaning

_OFFICE, _TABLE, _STYLE, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "style", "datastyle")
)
_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]?|Err:\d+")


class _Styles:
    """Number styles as the format codes that Excel would write."""

    def __init__(self) -> None:
        self._numbers: dict[str | None, Element] = {}
        self._cells: dict[str | None, Element] = {}
        self._codes: dict[str | None, str] = {}

    def note(self, element: Element) -> None:
        if element.tag == f"{_STYLE}style" and element.get(f"{_STYLE}family") == "table-cell":
            self._cells[element.get(f"{_STYLE}name")] = element
        elif element.tag.startswith(_NUMBER) and element.tag.endswith("-style"):
            self._numbers[element.get(f"{_STYLE}name")] = element

    def code(self, name: str | None) -> str:
        """Of a cell style, which may inherit it."""
        if name not in self._codes:
            self._codes[name] = ""
            if (style := self._cells.get(name)) is not None:
                number = style.get(f"{_STYLE}data-style-name")
                parent = style.get(f"{_STYLE}parent-style-name")
                self._codes[name] = self._whole_code(number) if number else self.code(parent)
        return self._codes[name]

    def _whole_code(self, name: str) -> str:
        if name not in self._numbers:
            return ""
        sections = []
        for case in self._numbers[name].iter(f"{_STYLE}map"):
            condition = case.get(f"{_STYLE}condition", "").removeprefix("value()")
            applied = self._section(case.get(f"{_STYLE}apply-style-name"))
            sections.append(f"[{condition.replace('!=', '<>')}]{applied}")
        return ";".join([*sections, self._section(name)])

    def _section(self, name: str | None) -> str:
        style = self._numbers.get(name, Element(""))
        parts = [
            f'"{part.text or ""}"' if part.tag == f"{_NUMBER}text" else "0"
            for part in style
            if part.tag.startswith(_NUMBER) and part.tag != f"{_NUMBER}fill-character"
        ]
        return "".join(parts) + ("%" if style.tag == f"{_NUMBER}percentage-style" else "")


def ods_marks(name: str, content: bytes) -> dict[str, Marks]:
    """By sheet."""
    marks: dict[str, Marks] = defaultdict(Marks)
    styles, title, row = _Styles(), "", 0
    column_styles: list[str | None] = []
    for event, element in _events(content):
        if event == "start":
            if element.tag == f"{_TABLE}table":
                title, row, column_styles = element.get(f"{_TABLE}name", ""), 0, []
        elif element.tag == f"{_TABLE}table-column":
            count = min(_repeats(element, "columns"), MOST_COLUMNS)
            column_styles += [element.get(f"{_TABLE}default-cell-style-name")] * count
        elif element.tag == f"{_TABLE}table-row":
            rows = range(row, row + _repeats(element, "rows"))
            _mark_row(name, element, rows, styles, column_styles, marks[title])
            row = rows.stop
            element.clear()
        else:
            styles.note(element)
    return marks


def _events(content: bytes) -> Iterator[tuple[str, Element]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in ("styles.xml", "content.xml"):
            if member in archive.namelist():
                with archive.open(member) as xml:
                    yield from ElementTree.iterparse(xml, ("start", "end"))


def _repeats(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}-repeated", 1))


def _mark_row(
    name: str,
    row: Element,
    rows: range,
    styles: _Styles,
    column_styles: list[str | None],
    marks: Marks,
) -> None:
    columns = range(0)
    for cell in row:
        columns = range(columns.stop, columns.stop + _repeats(cell, "columns"))
        kind, is_formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
        if not (kind or is_formula):
            continue
        check_count(name, rows.stop * columns.stop, MOST_CELLS, "cells")
        shown = "".join(cell.itertext()).strip()
        if is_formula and (_ERROR.fullmatch(shown) or not (kind or len(cell))):
            marks.faults |= dict.fromkeys(product(rows, columns), shown or UNCALCULATED)
        elif kind in ("float", "percentage", "currency"):
            style_name = cell.get(f"{_TABLE}style-name") or row.get(
                f"{_TABLE}default-cell-style-name"
            )
            for column in columns:
                inherited = column_styles[column] if column < len(column_styles) else None
                code = styles.code(style_name or inherited) or (
                    "0%" if kind == "percentage" else ""
                )
                if changes_meaning(code):
                    marks.formats |= {(at, column): code for at in rows}
