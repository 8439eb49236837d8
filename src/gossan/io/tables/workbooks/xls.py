"""Formats in .xls workbooks."""

import io
from collections import defaultdict

import xlrd

from gossan.io.tables.workbooks.marks import Marks
from gossan.io.tables.workbooks.number_formats import changes_meaning


def xls_marks(content: bytes) -> dict[str, Marks]:
    """By sheet."""
    marks: dict[str, Marks] = defaultdict(Marks)
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True,
        ignore_workbook_corruption=True, logfile=io.StringIO(),
    )  # fmt: skip
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    telling = {style: code for style, code in enumerate(codes) if changes_meaning(code)}
    for sheet in book.sheets() if telling else ():
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.xf_index in telling:
                    marks[sheet.name].formats[row, column] = telling[cell.xf_index]
    return marks
