"""Files, folders and zips to sheets: grids of cells whose header has not been found yet."""

import csv
import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path, PurePosixPath

import chardet
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError, CalamineWorkbook

from gossan.columns.cells import as_text
from gossan.errors import InputError, NotFoundError
from gossan.progress import track

TEXT = (".csv", ".tsv", ".txt", ".dat", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
SUFFIXES = (*TEXT, *WORKBOOKS, *PARQUET)
LOGS = (*SUFFIXES, ".las")

Suffixes = tuple[str, ...]

# Tables hold too few words to tell all of the world's encodings apart.
ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp866", "koi8-r",
)  # fmt: skip

MAX_UNPACKED_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Sheet:
    """Cells indexed by their row number. Only typed sources, such as Parquet, come `headed`."""

    name: str
    cells: pd.DataFrame
    headed: bool = False
    origin: tuple[str, str] = ("", "")
    """The name and SHA-256 of the file that it was read from."""


def table_files(path: Path, suffixes: Suffixes = SUFFIXES) -> list[Path]:
    """The files that reading `path` opens. Subfolders are not searched."""
    if not path.exists():
        raise NotFoundError(f"There is no file or folder at {path}.")
    if not path.is_dir():
        return [path]
    return sorted(
        file for file in path.iterdir() if file.is_file() and _is_table(file.name, suffixes)
    )


def read_sheets(path: Path, suffixes: Suffixes = SUFFIXES) -> Iterator[Sheet]:
    for file in track("Reading files", table_files(path, suffixes)):
        content = file.read_bytes()
        origin = file.name, hashlib.sha256(content).hexdigest()
        yield from (
            replace(sheet, origin=origin) for sheet in _sheets(file.name, content, suffixes)
        )


def _is_table(name: str, suffixes: Suffixes) -> bool:
    return name.casefold().endswith(suffixes) and not name.startswith((".", "~$"))


def _sheets(name: str, content: bytes, suffixes: Suffixes) -> list[Sheet]:
    suffix = PurePosixPath(name).suffix.casefold()
    try:
        if suffix == ".zip":
            return _from_zip(name, content, suffixes)
        if suffix == ".las":
            from gossan.io.las import read_las

            return [from_frame(name, read_las(name, _decoded(name, content)), first_row=1)]
        if suffix in WORKBOOKS:
            return _from_workbook(name, content)
        if suffix in PARQUET:
            return [from_frame(name, pd.read_parquet(io.BytesIO(content)))]
        return [Sheet(name, _from_text(name, content))]
    except (zipfile.BadZipFile, CalamineError, pa.ArrowException, csv.Error, UnicodeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{name} cannot be read: {cause}") from error


def from_frame(name: str, frame: pd.DataFrame, first_row: int = 2) -> Sheet:
    """A typed table, numbered as its rows would be under a header."""
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
    return Sheet(name, frame.set_axis(pd.RangeIndex(len(frame)) + first_row), headed=True)


def _from_zip(name: str, content: bytes, suffixes: Suffixes) -> list[Sheet]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [
            m for m in archive.infolist() if _is_table(PurePosixPath(m.filename).name, suffixes)
        ]
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES / 1e9:g} GB.")
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{name} is protected by a password. Unpack it first.")
        members.sort(key=lambda member: member.filename)
        return [sheet for m in members for sheet in _sheets(m.filename, archive.read(m), suffixes)]


def _from_workbook(name: str, content: bytes) -> list[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = []
    for title in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False)
        cells = _grid([list(map(as_text, row)) for row in rows]).rename(lambda row: row + 1)
        sheets.append(Sheet(f"{name} [{title}]" if len(workbook.sheet_names) > 1 else name, cells))
    return sheets


def _decoded(name: str, content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if encoding["encoding"] is None:
        raise InputError(f"{name} is not text, a workbook or Parquet.")
    return content.decode(encoding["encoding"]).rstrip("\x1a")


def _from_text(name: str, content: bytes) -> pd.DataFrame:
    text = _decoded(name, content)
    if not text.strip():
        return pd.DataFrame()
    delimiter, width = _dialect(text[:200_000])
    if delimiter == " ":
        rows = csv.reader(
            (line.strip() for line in text.splitlines()), delimiter=" ", skipinitialspace=True
        )
        cells = _grid(list(rows))
    else:
        cells = _split(text, delimiter, width)
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    if '"' in text:
        _refuse_stray_quotes(name, cells, delimiter, width)
    return cells


def _refuse_stray_quotes(name: str, cells: pd.DataFrame, delimiter: str, width: int) -> None:
    """An inch or ditto mark at the start of a cell opens a quotation, which swallows whole rows."""
    field = f"[^{re.escape(delimiter)}\\n]*"
    record = f"\\n(?:{field}{re.escape(delimiter)}){{{max(width - 2, 2)},}}"
    for _, column in cells.items():
        swallowed = column[column.str.contains("\n", regex=False)].str.contains(record)
        if swallowed.any():
            raise InputError(
                f"{name}, row {swallowed.idxmax()}: a quotation mark opens a cell that runs on "
                "through the rows below. Close it or remove it."
            )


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
    return best if best and scores[best] >= len(lines) / 2 else (" ", 0)


def _split(text: str, delimiter: str, width: int) -> pd.DataFrame:
    ragged: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = next(csv.reader([row.text], delimiter=delimiter))
        return "skip"

    names = [str(column) for column in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text.encode() + b"\n"),
        # Rows are numbered only when they are read in order.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()), null_values=[""],
            strings_can_be_null=True,
        ),
    )  # fmt: skip
    cells = table.to_pandas().set_axis(range(width), axis=1)
    if ragged:
        cells.index = pd.RangeIndex(len(cells) + len(ragged)).difference(list(ragged))
        cells = pd.concat([cells, _grid(list(ragged.values())).set_axis(list(ragged))]).sort_index()
    return cells


def _grid(rows: list[list[str]]) -> pd.DataFrame:
    columns = dict(enumerate(zip_longest(*rows, fillvalue="")))
    return pd.DataFrame(columns, index=range(len(rows)), dtype="str").replace("", None)
