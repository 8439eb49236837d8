"""A workbook's sheets as grids of text that read as the sheet shows them."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from gossan.columns.cells import as_text
from gossan.errors import InputError
from gossan.io.tables.delimited import grid
from gossan.io.tables.limits import MOST_CELLS, check_count, check_shape, check_size
from gossan.io.tables.workbooks.marks import UNCALCULATED, Marks
from gossan.io.tables.workbooks.number_formats import as_shown
from gossan.io.tables.workbooks.ods import ods_marks
from gossan.io.tables.workbooks.xls import xls_marks
from gossan.io.tables.workbooks.xlsb import xlsb_marks
from gossan.io.tables.workbooks.xlsx import xlsx_marks

_WITH_COMMA = re.compile(r"\s*[-<>]?\s*[\d.]*\d,\d+\s*")


def read_workbook(name: str, content: bytes) -> Iterator[tuple[str, pd.DataFrame | None]]:
    """Each sheet's title and cells; None for a hidden one."""
    members = _checked_members(name, content)
    marks = _marks(name, content, members)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            yield about.name, None
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        check_shape(name, *(last + 1 for last in sheet.end or (0, 0)))
        stored = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        sheet_marks = marks.get(about.name, Marks())
        shown = _shown(name, stored, sheet_marks)
        _refuse_uncalculated(f"{name} [{about.name}]", shown, sheet_marks)
        yield about.name, grid(name, list(zip(*shown, strict=True))).rename(lambda row: row + 1)


def _checked_members(name: str, content: bytes) -> list[str]:
    """What it holds, if it is a zip. One stray cell makes a sheet of billions, which would be
    allocated, so its size is checked first."""
    if not content.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(name, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if member.startswith("xl/worksheets/sheet"):
                with archive.open(member) as sheet:
                    used = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4000))
                if used:
                    columns = sum(26**n * (letter - 64) for n, letter in enumerate(used[1][::-1]))
                    check_count(name, int(used[2]) * columns, MOST_CELLS, "cells")
        return archive.namelist()


def _marks(name: str, content: bytes, members: Sequence[str]) -> dict[str, Marks]:
    """The kind of workbook is told from its content, since its name may have another's ending."""
    try:
        if "content.xml" in members:
            return ods_marks(name, content)
        if "xl/workbook.bin" in members:
            return xlsb_marks(content)
        return xlsx_marks(content) if members else xls_marks(content)
    except InputError:
        raise
    except Exception as error:  # The libraries raise builtins of every kind for a broken file.
        raise InputError(f"{name} cannot be read as a workbook: {str(error)[:200]}") from error


def _shown(name: str, stored: Sequence[Sequence[Any]], marks: Marks) -> list[list[str]]:
    """The text of each column."""
    columns = [list(column) for column in zip(*stored, strict=True)]
    if marks.faults:
        # A cell with no value may lie beyond the last that has one.
        height = max(len(stored), *(row + 1 for row, _ in marks.faults))
        width = max(len(columns), *(column + 1 for _, column in marks.faults))
        check_shape(name, height, width)
        columns += [[] for _ in range(width - len(columns))]
        columns = [column + [""] * (height - len(column)) for column in columns]
    for (row, column), fault in marks.faults.items():
        columns[column][row] = fault
    text = [
        [cell.value if type(cell) is CellError else as_text(cell) for cell in column]
        for column in columns
    ]
    for (row, column), code in marks.formats.items():
        number = columns[column][row] if column < len(columns) and row < len(stored) else None
        if isinstance(number, int | float) and not isinstance(number, bool):
            text[column][row] = as_shown(number, code)

    commas = [any(isinstance(c, str) and _WITH_COMMA.fullmatch(c) for c in one) for one in columns]
    if not any(commas):
        return text
    return [_with_plain_points(*one) for one in zip(columns, text, commas, strict=True)]


def _with_plain_points(column: Sequence[Any], text: Sequence[str], has_commas: bool) -> list[str]:
    """Where text in this column or another has decimal commas, a true number's point must not pass
    for a thousands separator, nor say which mark that text uses. As 2.651e0, it does neither."""
    doubtful = re.compile(r"[-<>]?\d+\.\d+" if has_commas else r"[-<>]?[1-9]\d{0,2}\.\d{3}")
    return [
        f"{shown}e0" if isinstance(cell, float) and doubtful.fullmatch(shown) else shown
        for cell, shown in zip(column, text, strict=True)
    ]


def _refuse_uncalculated(name: str, columns: Sequence[Sequence[str]], marks: Marks) -> None:
    """A few such cells are each left blank with a finding, but most of a column is too much."""
    counts = Counter(column for (_, column), fault in marks.faults.items() if fault == UNCALCULATED)
    for at, count in counts.items():
        column = columns[at]
        above = [cell for cell in column[: column.index(UNCALCULATED)] if cell]
        if above and count >= sum(map(bool, column)) / 2:
            raise InputError(
                f"{name}: the column '{above[0]}' holds formulas whose results were not saved. "
                "Open the workbook in Excel or LibreOffice, recalculate it, and save it again."
            )
