"""Text to a grid of cells, whatever its encoding and separator."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, zip_longest

import chardet
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gossan.errors import InputError
from gossan.io.tables.limits import check_shape

# Tables hold too few words to tell all of the world's encodings apart.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp866",
    "koi8-r",
)  # fmt: skip

_NUMBER = r"[<>-]?[\d.]+"

HEAD = 400_000
"""The bytes that the layout is judged by."""


class NotTextError(InputError):
    """A file that is named like a table holds something else."""


def encoding_of(name: str, content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise NotTextError(f"{name} is not text, a workbook or Parquet.")
    return found["encoding"]


def read_text(name: str, content: bytes) -> tuple[pd.DataFrame, str]:
    """Cells indexed by their row number, and their delimiter."""
    encoding = encoding_of(name, content)
    text = content if encoding in ("ascii", "utf-8") else content.decode(encoding).encode()
    text = text.rstrip(b"\x1a")
    head = text[:HEAD].decode(errors="ignore")
    if not head.strip():
        return pd.DataFrame(), ""
    names = _geo_eas_names(head.splitlines())
    delimiter, width = (" ", 0) if names else _dialect(head)
    check_shape(name, _count_lines(text), max(width, len(names)))
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in text.decode().splitlines())
        rows = list(csv.reader(lines, delimiter=" ", skipinitialspace=True))
        if names:
            rows[: len(names) + 2] = [*[list[str]()] * (len(names) + 1), names]
        cells = grid(name, rows)
    else:
        cells = _split(name, text, delimiter, width)
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    if b'"' in text:
        _refuse_stray_quotes(name, cells, delimiter, width)
    return cells, delimiter


def grid(name: str, rows: Sequence[Sequence[str]]) -> pd.DataFrame:
    check_shape(name, len(rows), max(map(len, rows), default=0))
    columns = dict(enumerate(zip_longest(*rows, fillvalue="")))
    return pd.DataFrame(columns, index=range(len(rows)), dtype="str").replace("", None)


def _count_lines(text: bytes) -> int:
    return text.count(b"\n" if b"\n" in text else b"\r")


def _geo_eas_names(lines: Sequence[str]) -> list[str]:
    """GSLIB's format has a title, the number of columns, and then a line to name each."""
    stated = re.fullmatch(r"\s*(\d{1,4})(?:\s+[-+\d.eE]+)*\s*", "".join(lines[1:2]))
    count = int(stated[1]) if stated else 0
    names = [line.strip() for line in lines[2 : 2 + count]]
    first = next((line.split() for line in lines[2 + count :] if line.strip()), [])
    worded = all(re.match(r"[^\W\d]", name) for name in names)
    return names if count > 1 and worded and len(first) == count else []


def _dialect(head: str) -> tuple[str, int]:
    """The delimiter that splits the most lines alike, and the number of cells that it gives."""
    lines = [line for line in islice(head.splitlines(), 400) if line.strip()]
    scores = {}
    for delimiter in "\t;|,":
        widths = Counter(map(len, csv.reader(lines, delimiter=delimiter)))
        split = {width: count for width, count in widths.items() if width > 1}
        if split:
            width = max(split, key=lambda width: (split[width], width))
            # Decimal commas split the rows but not the header, so ties go to the other marks.
            scores[delimiter, width] = sum(split.values()) + split[width]
    best = max(scores, key=scores.__getitem__, default=None)
    if best and best[0] == "," and _spaced_with_decimal_commas(lines):
        return " ", 0
    return best if best and scores[best] >= len(lines) / 2 else (" ", 0)


def _spaced_with_decimal_commas(lines: Sequence[str]) -> bool:
    """Every comma lies between digits, and a line with none has as many words as the rest."""
    width = Counter(len(line.split()) for line in lines).most_common(1)[0][0]
    headed = any("," not in line and len(line.split()) == width for line in lines)
    return width > 2 and headed and not re.search(r"\D,|,\D", " ".join(lines[-20:]))


def _split(name: str, text: bytes, delimiter: str, width: int) -> pd.DataFrame:
    ragged: dict[int, list[str]] = {}
    names = [str(column) for column in range(width)]

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = next(csv.reader([row.text], delimiter=delimiter))
        return "skip"

    def read(in_order: bool) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text if text.endswith(b"\n") else text + b"\n"),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=not in_order, block_size=1 << 22
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=b'"' in text, ignore_empty_lines=False,
                invalid_row_handler=set_aside if in_order else None,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), null_values=[""],
                strings_can_be_null=True,
            ),
        )  # fmt: skip

    try:
        table = read(in_order=False)
    except pa.ArrowInvalid:
        # Rows of another length have numbers only when they are read in order.
        table = read(in_order=True)
    cells = table.to_pandas().set_axis(range(width), axis=1)
    if ragged:
        check_shape(name, len(cells) + len(ragged), max(map(len, ragged.values())))
        if not cells[width - 1].str.fullmatch(_NUMBER).any():
            # A number was pushed into a column of words, and a blank cell past the end.
            for row in ragged.values():
                if len(row) > width and re.fullmatch(_NUMBER, row[width - 1]):
                    row[-1] = row[-1] or " "
        cells.index = pd.RangeIndex(len(cells) + len(ragged)).difference(list(ragged))
        others = grid(name, list(ragged.values())).set_axis(list(ragged))
        cells = pd.concat([cells, others]).sort_index()
    return cells


def _refuse_stray_quotes(name: str, cells: pd.DataFrame, delimiter: str, width: int) -> None:
    """An inch or ditto mark at the start of a cell opens a quotation, which swallows whole rows."""
    field = f"[^{re.escape(delimiter)}\\n]*"
    record = f"\\n(?:{field}{re.escape(delimiter)}){{{min(max(width - 2, 2), 999)},}}"
    for _, column in cells.items():
        long = pc.greater(pc.binary_length(pa.array(column)), width - 2).fill_null(False)
        swallowed = column[long.to_numpy(zero_copy_only=False)].str.contains(record)
        if swallowed.any():
            raise InputError(
                f"{name}, row {swallowed.idxmax()}: a quotation mark opens a cell that runs on "
                "through the rows below. Close it or remove it."
            )
