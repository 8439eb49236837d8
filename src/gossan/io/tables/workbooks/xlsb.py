"""Formats and errors in .xlsb workbooks, from the records that [MS-XLSB] specifies. The libraries
that read this format do not give them."""

import io
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree

from gossan.io.tables.workbooks.marks import Marks
from gossan.io.tables.workbooks.number_formats import changes_meaning

# The types of record.
_ROW, _FORMULA_ERROR, _FORMAT, _STYLE, _SHEET, _BEGIN_CELL_STYLES = 0, 11, 44, 47, 156, 617
_NUMBERS = (2, 5, 9)

_BUILT_IN = {9: "0%", 10: "0.00%"}
_ERRORS = {
    0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A",
}  # fmt: skip


def xlsb_marks(content: bytes) -> dict[str, Marks]:
    """By sheet."""
    marks: dict[str, Marks] = defaultdict(Marks)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        has_styles = "xl/styles.bin" in archive.namelist()
        formats = _telling_formats(archive.read("xl/styles.bin")) if has_styles else {}
        for title, member in _sheets(archive):
            row = 0
            for kind, record in _records(archive.read(member)):
                if kind == _ROW:
                    (row,) = struct.unpack_from("<I", record)
                elif kind in _NUMBERS and formats:
                    column, style = struct.unpack_from("<II", record)
                    if code := formats.get(style & 0xFFFFFF):
                        marks[title].formats[row, column] = code
                elif kind == _FORMULA_ERROR:
                    column, _, error = struct.unpack_from("<IIB", record)
                    marks[title].faults[row, column] = _ERRORS.get(error, "#ERROR!")
    return marks


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each one's title, and the member that holds it."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.bin.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for kind, record in _records(archive.read("xl/workbook.bin")):
        if kind == _SHEET:
            link, end = _string(record, 8)
            if target := targets.get(link):
                yield _string(record, end)[0], "xl/" + target.removeprefix("/xl/")


def _telling_formats(styles: bytes) -> dict[int, str]:
    """By the number of the cell style."""
    codes = dict(_BUILT_IN)
    numbers: list[int] = []
    for kind, record in _records(styles):
        if kind == _FORMAT:
            codes[struct.unpack_from("<H", record)[0]] = _string(record, 2)[0]
        elif kind == _BEGIN_CELL_STYLES:
            # Those before it are the named styles that these inherit from.
            numbers = []
        elif kind == _STYLE:
            numbers.append(struct.unpack_from("<H", record, 2)[0])
    used = {style: codes.get(number, "") for style, number in enumerate(numbers)}
    return {style: code for style, code in used.items() if changes_meaning(code)}


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(part):
        kind, at = _integer(part, at)
        size, at = _integer(part, at)
        yield kind, part[at : at + size]
        at += size


def _integer(part: bytes, at: int) -> tuple[int, int]:
    """Seven bits to a byte, with the eighth set where another follows; and where it ends."""
    value = 0
    for shift in (0, 7, 14, 21):
        byte = part[at]
        value |= (byte & 0x7F) << shift
        at += 1
        if byte < 0x80:
            break
    return value, at


def _string(record: bytes, at: int) -> tuple[str, int]:
    """The text, and where it ends."""
    (length,) = struct.unpack_from("<i", record, at)
    end = at + 4 + 2 * max(length, 0)
    return record[at + 4 : end].decode("utf-16-le"), end
