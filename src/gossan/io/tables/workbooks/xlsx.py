"""Formats and uncalculated formulas in .xlsx and .xlsm workbooks."""

import html
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gossan.io.tables.workbooks.marks import UNCALCULATED, Cell, Marks
from gossan.io.tables.workbooks.number_formats import changes_meaning

_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FORMULA_END = rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^>]*/>)\s*"
# A cell of the type `str` with no value holds a result: empty text.
_WITHOUT_RESULT = re.compile(
    rb'<(?:\w+:)?c\b(?![^>]*t="str")[^>]*>\s*(?:<(?:\w+:)?f\b[^>]*>[^<]*)?'
    + _FORMULA_END
    + rb"(?:</(?:\w+:)?c>|<(?:\w+:)?v(?:\s*/>|></))"
)
_WITH_RESULT = re.compile(_FORMULA_END + rb"<(?:\w+:)?v(?!>0<)")


def xlsx_marks(content: bytes) -> dict[str, Marks]:
    """By sheet. openpyxl is slow, so it is used only where the raw XML shows a need."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        has_formats = _has_formats(_member(archive, "xl/styles.xml").decode(errors="ignore"))
        has_formulas = lacks_results = has_results = False
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and _FORMULA.search(xml := archive.read(member)):
                has_formulas = True
                lacks_results = lacks_results or bool(_WITHOUT_RESULT.search(xml))
                has_results = has_results or bool(_WITH_RESULT.search(xml))
        # Some programs save 0 for every formula, and ask Excel to calculate it on opening.
        asks = re.search(rb'fullCalcOnLoad="(1|true)"', _member(archive, "xl/workbook.xml"))
        only_zeros = has_formulas and not lacks_results and bool(asks) and not has_results

    marks: dict[str, Marks] = defaultdict(Marks)
    calculated = set()
    if has_formats or lacks_results:
        for title, place, cell in _cells(content, data_only=True):
            if changes_meaning(cell.number_format or ""):
                marks[title].formats[place] = cell.number_format
            # A formula whose result is empty text has no value either, but has that type.
            if lacks_results and (cell.value is not None or cell.data_type in ("s", "str")):
                calculated.add((title, place))
    if lacks_results or only_zeros:
        for title, place, cell in _cells(content, data_only=False):
            if cell.data_type == "f" and (title, place) not in calculated:
                marks[title].faults[place] = UNCALCULATED
    return marks


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b""


def _has_formats(styles: str) -> bool:
    """Formats 9 and 10 are the built-in percentages."""
    codes = map(html.unescape, re.findall(r'formatCode="([^"]*)"', styles))
    return bool(re.search(r'xf [^>]*numFmtId="(9|10)"', styles)) or any(map(changes_meaning, codes))


def _cells(content: bytes, data_only: bool) -> Iterator[tuple[str, Cell, Any]]:
    import openpyxl
    from openpyxl.cell.read_only import EMPTY_CELL

    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()
            for cell in chain.from_iterable(sheet.iter_rows()):
                if cell is not EMPTY_CELL:
                    yield sheet.title, (cell.row - 1, cell.column - 1), cell
