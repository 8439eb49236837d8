"""The readings of a LAS file, as a column for each curve. A row that does not fit is refused,
since one value too few or too many would put the rest under the wrong curves."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.columns.cells import NO_NUMBER_IN_C
from gossan.errors import InputError
from gossan.io.tables.las.header import Header, Section
from gossan.io.tables.limits import check_shape

_DELIMITERS = {"COMMA": ",", "TAB": "\t", "SEMICOLON": ";"}

_FIELD = re.compile(r"\"([^\"]*)\"|'([^']*)'(?!\S)|(\S+)")
_DATE = re.compile(r"\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])(?:\d\d?|[A-Za-z]{3})\2(?:\d\d){1,2}")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")
_RUN_TOGETHER = re.compile(r"-?[\d.]+(?:-[\d.]+)+|-?\d*\.\d+\.\d*")

Line = tuple[int, str]
"""A line's number in the file, and its text."""


@dataclass(frozen=True)
class Readings:
    columns: list[pd.Series]

    rows_are_plain: bool = True
    """False where rows are wrapped over lines that do not show where each row begins."""

    may_be_cut: bool = False
    """Whether the file ends inside what could have been a longer value."""


def read_readings(
    name: str, section: Section, header: Header, counts: Sequence[int]
) -> Readings | None:
    """`counts` are the numbers of columns that the file gives names for, the curves' first."""
    text = re.sub(NO_NUMBER_IN_C, "NaN", section.text) if ".#" in section.text else section.text
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), section.first_line)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    if not lines:
        return None
    check_shape(name, len(lines), 1)
    delimiter = _delimiter(lines, header.setting("DLM"), counts[0])
    first = _fitted(_split(lines[0][1], delimiter), counts[0])
    may_be_cut = text.endswith(lines[-1][1].strip()) and _last_value_is_short(lines, delimiter)

    wrap = header.setting("WRAP")
    wrapped = wrap.startswith("Y") or (not wrap and len(first) == 1)
    if wrapped and len(first) < counts[0]:
        rows, rows_are_plain = _unwrapped(name, lines, delimiter, counts[0])
        return Readings(_columns(rows), rows_are_plain, may_be_cut)

    count = len(first) if len(first) in counts else counts[0]
    check_shape(name, len(lines), count)
    # Most files hold only numbers, which numpy reads many times faster.
    with suppress(ValueError):
        block = np.loadtxt([line for _, line in lines], delimiter=delimiter, comments=None, ndmin=2)
        if block.shape[1] == count:
            return Readings([pd.Series(column) for column in block.T], may_be_cut=may_be_cut)
    rows = []
    for number, line in lines:
        rows.append(_fitted(_split(line, delimiter), count))
        if len(rows[-1]) != count:
            raise _uneven(name, number, len(rows[-1]), count)
    return Readings(_columns(rows), may_be_cut=may_be_cut)


def _uneven(name: str, line: int, found: int, count: int) -> InputError:
    return InputError(
        f"{name}, line {line}: a row has more or fewer readings ({found}) than there are curves "
        f"({count}), so they cannot be matched. List one curve in ~C for each column, write the "
        "null for a missing reading, and put text with spaces in quotes."
    )


def _delimiter(lines: Sequence[Line], stated: str, count: int) -> str | None:
    """None for spaces. Files before version 3 have no way to state another, but some use one."""
    some = [line for _, line in lines[:20]]
    for word, mark in _DELIMITERS.items():
        if word == stated and any(mark in line.strip() for line in some):
            return mark
    for mark in _DELIMITERS.values():
        fits = count > 1 and all(line.count(mark) == count - 1 for line in some)
        # Where spaces part two numbers, a comma is a decimal mark and a tab is only more space.
        if fits and not any(re.search(r"\d +[-\d]|^\s*\t", line) for line in some):
            return mark if mark != "," or "\t" not in some[0] else None
    return None


def _split(line: str, delimiter: str | None) -> list[str]:
    if delimiter:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return [field.strip() for field in fields]
    if '"' in line or "'" in line:
        return ["".join(groups) for groups in _FIELD.findall(line)]
    return line.split()


def _fitted(fields: list[str], count: int) -> list[str]:
    """The fields of one row, mended only if there are not `count` of them."""
    if len(fields) < count:
        return _with_numbers_parted(fields)
    if len(fields) > count:
        return fields[:count] if not any(fields[count:]) else _with_times_joined(fields)
    return fields


def _with_numbers_parted(fields: list[str]) -> list[str]:
    """A number that fills its fixed width touches the one before. A minus sign shows where it
    begins; without one, both stay unreadable."""
    parted = []
    for field in fields:
        if not _RUN_TOGETHER.fullmatch(field) or _DATE.fullmatch(field):
            parted.append(field)
            continue
        for number in re.findall(r"-?[\d.]+", field):
            parted += [number] * max(number.count("."), 1)
    return parted


def _with_times_joined(fields: list[str]) -> list[str]:
    joined = fields[:1]
    for field in fields[1:]:
        is_time_of_day = _TIME.fullmatch(field) and _DATE.fullmatch(joined[-1])
        if is_time_of_day or (field.upper() in ("AM", "PM") and ":" in joined[-1]):
            joined[-1] += f" {field}"
        else:
            joined.append(field)
    return joined


def _unwrapped(
    name: str, lines: Sequence[Line], delimiter: str | None, count: int
) -> tuple[list[list[str]], bool]:
    """Rows that each end with a line, and whether their shape shows where each begins."""
    rows, shapes = [], set()
    row: list[str] = []
    shape: list[int] = []
    for number, line in lines:
        fields = _with_numbers_parted(_split(line.rstrip().removesuffix(","), delimiter))
        row += fields
        shape.append(len(fields))
        if len(row) < count:
            continue
        row = _fitted(row, count)
        if len(row) > count:
            raise _uneven(name, number, len(row), count)
        if len(row) == count:
            rows.append(row)
            shapes.add(tuple(shape))
            row, shape = [], []
    if row or not rows:
        raise _uneven(name, lines[-1][0], len(row), count)
    (first, *others), *other_shapes = shapes
    return rows, not other_shapes and first not in others


def _last_value_is_short(lines: Sequence[Line], delimiter: str | None) -> bool:
    *earlier, last = (_split(line, delimiter)[-1] for _, line in lines[-10:])
    return bool(earlier) and len(last) < max(map(len, earlier))


def _columns(rows: Sequence[Sequence[str]]) -> list[pd.Series]:
    """A column that holds anything but numbers stays text."""
    columns = []
    for cells in zip(*rows, strict=True):
        text = pd.Series(cells, dtype="str").replace("", None)
        text = text.str.replace(r"^([-+]?\d+),(\d+(?:[eE][-+]?\d+)?)$", r"\1.\2", regex=True)
        try:
            columns.append(text.astype(float))
        except ValueError:
            columns.append(text)
    return columns
