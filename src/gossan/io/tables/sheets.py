"""Files, folders and zips to sheets: grids of cells whose header has not been found yet."""

import csv
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError

from gossan.columns.roles import find_roles
from gossan.errors import InputError, NotFoundError
from gossan.io.tables.delimited import NotTextError, encoding_of, read_text
from gossan.io.tables.limits import check_shape, check_size
from gossan.io.tables.suffixes import LAS, PARQUET, SUFFIXES, WORKBOOKS
from gossan.io.tables.workbooks.reader import read_workbook
from gossan.progress import track

Suffixes = tuple[str, ...]

_BROKEN = (
    zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, CalamineError,
    pa.ArrowException, csv.Error, UnicodeError,
)  # fmt: skip

_POINT_CLOUD = b"LASF"

_ABOUT_THE_GROUND = re.compile(r"collar|surv|assay|lith|geol|log|sample|well|hole", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """Cells indexed by their row number. Only typed sources, such as Parquet, come `headed`."""

    name: str
    cells: pd.DataFrame
    headed: bool = False
    origin: tuple[str, str] = ("", "")
    """The name and SHA-256 of the file that it was read from."""

    fault: str = ""
    """Why it has no cells, if it was passed over."""

    spaced: bool = False
    """Whether only spaces part its cells, so that a blank one leaves no trace."""

    crs: str | None = None
    """That of its x and y, or else of its longitude and latitude, where the file states one."""

    doubts: tuple[str, ...] = ()
    """Where the file disagrees with itself, though not so that it could be misread."""


def table_files(path: Path, suffixes: Suffixes = SUFFIXES) -> list[Path]:
    """The files that reading `path` opens. Subfolders are not searched."""
    if not path.exists():
        raise NotFoundError(f"There is no file or folder at {path}.")
    if not path.is_dir():
        return [path]
    return sorted(
        file for file in path.iterdir() if file.is_file() and _is_table(file.name, suffixes)
    )


def read_sheets(path: Path, suffixes: Suffixes = SUFFIXES) -> list[Sheet]:
    """LAS files in a folder or zip are read too, as `_logs_beside` decides."""
    sheets = list(_from_files(path, suffixes))
    if path.is_dir() and suffixes == SUFFIXES and (logs := table_files(path, LAS)):
        names = [file.name for file in logs]
        sheets += _logs_beside(sheets, names, lambda: list(_from_files(path, LAS)))
    return sheets


def _logs_beside(
    sheets: Sequence[Sheet], names: Sequence[str], read: Callable[[], list[Sheet]]
) -> list[Sheet]:
    """Logs are a project's down-hole data if it has no intervals. Beside assays they are another
    survey, whose depth unit and well names must not pass for those of the assays."""
    for sheet in sheets:
        top = [sheet.cells.columns] if sheet.headed else sheet.cells.head(30).fillna("").to_numpy()
        if any("from" in find_roles(list(row)) for row in top):
            fault = f"LAS files are left out where there is a table of intervals ({sheet.name})."
            return [Sheet(name, pd.DataFrame(), fault=fault) for name in names]
    return read()


def _from_files(path: Path, suffixes: Suffixes) -> Iterator[Sheet]:
    for file in track("Reading files", table_files(path, suffixes)):
        check_size(file.name, file.stat().st_size)
        content = file.read_bytes()
        with ThreadPoolExecutor(1) as beside:
            digest = beside.submit(hashlib.sha256, content)
            sheets = (_among_others if path.is_dir() else _sheets)(file.name, content, suffixes)
        yield from (
            replace(sheet, origin=(file.name, digest.result().hexdigest())) for sheet in sheets
        )


def _among_others(name: str, content: bytes, suffixes: Suffixes) -> list[Sheet]:
    """Notes and programs' own files have some of the same endings as tables."""
    try:
        return _sheets(name, content, suffixes)
    except InputError as error:
        may_be_stray = name.casefold().endswith((".txt", ".dat", ".tab"))
        notes = len(content) < 20_000 and not _ABOUT_THE_GROUND.search(name)
        is_stray = may_be_stray and (notes or isinstance(error, NotTextError))
        if not (is_stray or content.startswith(_POINT_CLOUD)):
            raise
        return [Sheet(name, pd.DataFrame(), fault=str(error))]


def _is_table(name: str, suffixes: Suffixes) -> bool:
    return name.casefold().endswith(suffixes) and not name.startswith((".", "~$"))


def _sheets(name: str, content: bytes, suffixes: Suffixes) -> list[Sheet]:
    suffix = PurePosixPath(name).suffix.casefold()
    try:
        if suffix == ".zip":
            return _from_zip(name, content, suffixes)
        if suffix in LAS:
            return [_from_las(name, content)]
        if suffix in WORKBOOKS:
            return _from_workbook(name, content)
        if suffix in PARQUET:
            facts = pyarrow.parquet.read_metadata(io.BytesIO(content))
            check_shape(name, facts.num_rows, facts.num_columns)
            return [from_frame(name, pd.read_parquet(io.BytesIO(content)))]
        cells, delimiter = read_text(name, content)
        return [Sheet(name, cells, spaced=delimiter == " ")]
    except _BROKEN as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{name} cannot be read: {cause}") from error


def from_frame(name: str, frame: pd.DataFrame, first_row: int = 2) -> Sheet:
    """A typed table, numbered as its rows would be under a header."""
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
    return Sheet(name, frame.set_axis(pd.RangeIndex(len(frame)) + first_row), headed=True)


def _from_las(name: str, content: bytes) -> Sheet:
    from gossan.io.tables.las.file import read_las

    if content.startswith(_POINT_CLOUD):
        raise InputError(f"{name} is a LiDAR point cloud, and not a well log.")
    log = read_las(name, content.decode(encoding_of(name, content)).rstrip("\x1a"))
    return replace(from_frame(name, log.cells, first_row=1), crs=log.crs, doubts=log.doubts)


def _from_zip(name: str, content: bytes, suffixes: Suffixes) -> list[Sheet]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [
            m for m in archive.infolist() if _is_table(PurePosixPath(m.filename).name, suffixes)
        ]
        check_size(name, sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{name} is protected by a password. Unpack it first.")
        members.sort(key=lambda member: member.filename)
        sheets = [
            sheet for m in members for sheet in _among_others(m.filename, archive.read(m), suffixes)
        ]
        logs = [log for log in archive.namelist() if _is_table(PurePosixPath(log).name, LAS)]
    if suffixes == SUFFIXES and logs:
        sheets += _logs_beside(sheets, logs, lambda: _from_zip(name, content, LAS))
    return sheets


def _from_workbook(name: str, content: bytes) -> list[Sheet]:
    sheets = list(read_workbook(name, content))
    return [
        Sheet(
            f"{name} [{title}]" if len(sheets) > 1 else name,
            pd.DataFrame() if cells is None else cells,
            fault="the sheet is hidden." if cells is None else "",
        )
        for title, cells in sheets
    ]
