"""`fixtures/shown.xls` and `shown.ods` are the workbook of `save_xlsx`, as LibreOffice saves it."""

import shutil
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan.io.tables.reader import read_tables
from gossan.io.tables.workbooks.number_formats import as_shown

HEADERS = ["hole", "from", "to", "Cu"]
BROKEN = "=1/0"
# The value, its format, and how it reads.
CELLS = [
    (0.012, "0.0%", "1.2%"),
    (0.5, "0%", "50%"),
    (1.25, '0.0"%"', "1.25"),
    (0.005, '"<"0.00', "<0.005"),
    (10, "\\>0", ">10"),
    (-0.02, '0.00;"<"0.00', "<0.02"),
    (0.3, '0.00;"<"0.00', "0.3"),
    (0.007, '[<0.01]"<0.01";0.00', "<0.01"),
    (0, '0.00;-0.00;"BDL"', "BDL"),
    (BROKEN, "General", "#DIV/0!"),
]


def save_xlsx(path, cells=CELLS):
    book = openpyxl.Workbook()
    book.active.append(HEADERS)
    for row, (value, code, _) in enumerate(cells):
        book.active.append(["A", row, row + 1, value])
        book.active.cell(row + 2, 4).number_format = code
    book.save(path)
    return path


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new))
    return path


def record(kind, *parts):
    head = bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128])
    return head + bytes([sum(map(len, parts))]) + b"".join(parts)


def integers(*values):
    return struct.pack(f"<{len(values)}I", *values)


def wide(text):
    return integers(len(text)) + text.encode("utf-16-le")


def save_xlsb(path):
    """No library writes formats to one, so these are the records of [MS-XLSB]."""
    codes = ["General", *(code for _, code, _ in CELLS)]
    styles = record(278) + record(615, integers(len(codes)))
    styles += b"".join(record(44, bytes([170 + n, 0]), wide(c)) for n, c in enumerate(codes))
    styles += record(616) + record(626, integers(1)) + record(47, b"\xff\xff", bytes(14))
    styles += record(627) + record(617, integers(len(codes)))
    for n in range(len(codes)):
        styles += record(47, bytes([0, 0, 170 + n]), bytes(11), b"\x01\x00")
    sheet = record(129) + record(148, integers(0, len(CELLS), 0, 3)) + record(145)
    rows = [HEADERS, *(["A", n, n + 1, cell[0]] for n, cell in enumerate(CELLS))]
    for row, values in enumerate(rows):
        sheet += record(0, integers(row, 0, 300), bytes(5))
        for column, value in enumerate(values):
            cell = integers(column, row if column == 3 else 0)
            if value == BROKEN:
                sheet += record(11, cell, b"\x07\0\0", integers(2), b"\x1c\x07", integers(0))
            elif isinstance(value, str):
                sheet += record(6, cell, wide(value))
            else:
                sheet += record(5, cell, struct.pack("<d", value))
    book = record(131) + record(143) + record(156, integers(0, 1), wide("rId1"), wide("Assays"))
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(**targets):
        listed = "".join(
            f'<Relationship Id="rId{n}" Type="{office}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets.items(), 1)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{listed}</Relationships>'

    members = {
        "_rels/.rels": links(officeDocument="xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": links(worksheet="worksheets/sheet1.bin", styles="styles.bin"),
        "xl/workbook.bin": book + record(144) + record(132),
        "xl/styles.bin": styles + record(618) + record(279),
        "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "xls", "ods"])
def test_a_workbook_reads_as_it_is_shown(tmp_path, kind):
    path = Path(__file__).parent / "fixtures" / f"shown.{kind}"
    if kind == "xlsx":
        path = save_xlsx(tmp_path / "a.xlsx", [*CELLS[:-1], ("#DIV/0!", "General", "")])
    elif kind == "xlsb":
        path = save_xlsb(tmp_path / "a.xlsb")
    assert read_tables(path)[0].cells["Cu"].tolist() == [shown for _, _, shown in CELLS]


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (0, '_-* #,##0.00_-;\\-* #,##0.00_-;_-* "-"??_-;_-@_-', "0"),
        (-5, "0;[Red](0)", "-5"),
        (-0.012, "0.0%;[Red]-0.0%", "-1.2%"),
        (0.0001, '"< "0.00%', "<0.01%"),
        (2, "<General", "<2"),
        (12, '[>=10]">"0;[<1]"<"0.0;0.0', ">12"),
        (5, '[>=10]">"0;[<1]"<"0.0;0.0', "5"),
        (1.5, '0.0" g/t; dry"', "1.5"),
    ],
)
def test_only_a_formats_meaning_is_kept(number, code, shown):
    assert as_shown(number, code) == shown


def test_errors_and_formulas_with_no_result_are_findings(tmp_path):
    cells = [(value, "General", "") for value in (1, "#REF!", 3, 4, 5, "=D2*2")]
    holes = gossan.read_holes(save_xlsx(tmp_path / "a.xlsx", cells))
    assert_allclose(next(iter(holes.tables.values()))["Cu"], [1, np.nan, 3, 4, 5, np.nan])
    assert holes.findings.to_frame().query("check == 'cell'")["row"].dropna().tolist() == [3, 7]


@pytest.mark.parametrize("result", [b"<v />", b"", b"<v>0</v>"])
def test_a_column_of_formulas_with_no_results_is_refused(tmp_path, result):
    path = save_xlsx(tmp_path / "a.xlsx", [("=B2*2", "General", "")] * 3)
    with zipfile.ZipFile(path) as archive:
        empty = archive.read("xl/worksheets/sheet1.xml").split(b"</f>")[1].split(b"</c>")[0]
    with pytest.raises(gossan.InputError, match="'Cu' holds formulas whose results were not saved"):
        gossan.read_holes(rewritten(path, b"</f>" + empty, b"</f>" + result))


def test_an_opendocument_formula_with_no_result_is_marked(tmp_path):
    path = shutil.copy(Path(__file__).parent / "fixtures/shown.ods", tmp_path / "a.ods")
    end = b"</table:table>"
    row = b'<table:table-row><table:table-cell table:formula="of:=1+1"/></table:table-row>'
    assert read_tables(rewritten(path, end, row + end))[0].cells["hole"].iat[-1] == "#UNCALCULATED"


def test_a_formula_that_gives_empty_text_is_a_blank(tmp_path):
    path = save_xlsx(tmp_path / "a.xlsx", [('=""', "General", ""), (2, "General", "")])
    cells = read_tables(rewritten(path, b'r="D2"', b'r="D2" t="str"'))[0].cells
    assert cells["Cu"].fillna("").tolist() == ["", "2"]


def test_repeated_headers_are_sought_to_the_end(tmp_path):
    exports = "hole,from,to,Cu\n,m,m,ppm\nA,0,1,5\n" * 10_500
    (path := tmp_path / "a.csv").write_text(exports)
    assert read_tables(path)[0].cells["hole"].tolist() == ["A"] * 10_500
    path.write_text(exports + "hole,from,to,Cu\n,m,m,%\nA,0,1,5\n")
    with pytest.raises(gossan.InputError, match="row 31502: a second header differs"):
        read_tables(path)
