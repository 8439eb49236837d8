"""Finding a sheet's header among its titles, units and repeats, and checking the rows against
it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.columns.chemistry import analyte, concentration_unit
from gossan.columns.curves import family_of, unit_named
from gossan.columns.depth_units import depth_scale
from gossan.columns.roles import find_roles, is_unit, key, length_unit
from gossan.errors import InputError
from gossan.io.tables.sheets import Sheet

SEARCHED = 200
"""The header is among this many rows."""

_NUMBER = r"[-+<>]? ?[\d.,]*\d(?:e0|%)?"


def find_header(sheet: Sheet, chosen: Mapping[str, str] | None) -> tuple[list[str], pd.DataFrame]:
    """The headers, and the rows under them. The header's row has the most names that mean
    something."""

    def meaning(row: Sequence[str]) -> int:
        names = [cell for cell in row if cell and not is_number(cell)]
        return len(find_roles(names, chosen)) + sum(analyte(name) is not None for name in names)

    head = []
    for _, row in sheet.cells.head(SEARCHED).iterrows():
        head.append(text_of(row))
        if len(head) > 7 and all(sum(map(is_number, row)) > 1 for row in head[-7:]):
            break
    # Logged codes such as Si, K and Mo read as elements, but their rows hold depths too.
    data = [sum(map(is_number, row)) > 1 and len(find_roles(row, chosen)) < 2 for row in head]
    worth = [0 if is_data else meaning(row) for row, is_data in zip(head, data, strict=True)]
    place = max(range(len(head)), key=lambda at: (worth[at], any(head[at])))
    headers, first = head[place], place + 1
    if place and sum(map(bool, head[place - 1])) > 0:
        headers = _with_row_above(head[place - 1], headers)
    placing = [
        headers.index(name) for role, name in find_roles(headers, chosen).items() if role != "hole"
    ]
    for at, row in enumerate(head[first : first + 5], first):
        if any(is_number(row[column]) for column in placing or range(len(row))):
            break
        # Rows of methods or limits may come before that of units.
        named = any(map(is_unit, row)) or any(map(unit_named, row)) or meaning(row) > 1
        if named and not any(map(is_number, row)):
            headers, first = with_row_below(headers, row), at + 1
        elif not placing:
            break
    body = _without_repeats(sheet, head[place:first], sheet.cells.iloc[first:])
    return headers, body


def with_row_below(headers: Sequence[str], below: Sequence[str]) -> list[str]:
    """Units, or the real names under a group's title."""
    return [
        _under(header, second, headers[max(column - 1, 0)])
        for column, (header, second) in enumerate(zip(headers, below, strict=True))
    ]


def text_of(row: pd.Series) -> list[str]:
    return [" ".join(cell.replace("\ufeff", "").split()) for cell in row.fillna("")]


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell))


def _with_row_above(above: Sequence[str], headers: Sequence[str]) -> list[str]:
    """It may be a title, so only units and the names of elements over units are taken from it."""
    joined = with_row_below(above, headers)
    return [
        both
        if (is_unit(header) and analyte(over)) or key(header) in ("from", "to")
        else _under(header, over, "") if is_unit(over) else header
        for header, over, both in zip(headers, above, joined, strict=True)
    ]  # fmt: skip


def _under(header: str, second: str, left: str) -> str:
    scale = None if is_unit(second) else depth_scale(second.strip("()[]"))
    if scale and "depth" in find_roles([header]) and not length_unit(header):
        working_unit, factor = scale
        return f"{header}_{working_unit}" if factor == 1 else f"{header} ({second.strip('()[]')})"
    if is_unit(second):
        unit = concentration_unit(second) or length_unit(second)
        stated = concentration_unit(header) or length_unit(header)
        return f"{header}_{unit.replace('%', 'pct')}" if header and unit and not stated else header
    if header and (unit := unit_named(second)) and family_of(header):
        return f"{header} [{unit}]"
    untitled = not header or header.startswith("Unnamed")
    if key(second) in ("from", "to"):
        unit = None if length_unit(second) else length_unit(left if untitled else header)
        return f"{second}_{unit}" if unit else second
    return second if second and untitled else header


def _without_repeats(sheet: Sheet, top: Sequence[list[str]], body: pd.DataFrame) -> pd.DataFrame:
    """Joined exports repeat their header. One that differs would put values under the wrong
    name."""
    column = next((at for at, cell in enumerate(top[0]) if cell), 0)
    first = top[0][column]
    echoes = body.iloc[:, column].isin([first, f"\ufeff{first}", first.upper(), first.lower()])
    places = np.flatnonzero(echoes)
    repeats = []
    for offset, known in enumerate(top):
        places = places[places + offset < len(body)]
        if not len(places):
            break
        rows = body.iloc[places + offset].fillna("")
        if offset == 0 or not any(map(is_number, known)):
            # A row with numbers is data: a hole that is named like the header, or the first row
            # under a repeat that lacks its units.
            is_data = np.any(
                [cells.str.strip().str.fullmatch(_NUMBER) for _, cells in rows.items()], 0
            )
            places, rows = places[~is_data], rows[~is_data]
        for number, row in rows.drop_duplicates().iterrows():
            if [cell.casefold() for cell in text_of(row)] != [cell.casefold() for cell in known]:
                raise InputError(
                    f"{sheet.name}, row {number}: a second header differs from the first, so the "
                    "rows under it may hold other things. Save them as a file of their own."
                )
        repeats += list(rows.index)
    return body.drop(repeats) if repeats else body


def refuse_shifted(sheet: Sheet, headers: Sequence[str], body: pd.DataFrame) -> None:
    """Rows whose cells may not be under their own headers."""
    width = max(column for column, header in enumerate(headers) if header) + 1
    if (spilt := body.iloc[:, width:].notna().any(axis=1)).any():
        raise InputError(
            f"{sheet.name}, row {spilt.idxmax()}: there are cells beyond the last header, so the "
            "values may be in the wrong columns. Look for a stray separator, or name the last "
            "column."
        )
    if sheet.spaced and (short := body.iloc[:, 1].notna() & body.iloc[:, width - 1].isna()).any():
        raise InputError(
            f"{sheet.name}, row {short.idxmax()}: there are fewer values than the header has "
            "words, and spaces do not show which is missing. Save it with commas or tabs."
        )
    names = [key(header) for header in headers]
    if names.count("from") > 1 and names.count("to") > 1:
        raise InputError(f"{sheet.name} has two tables side by side. Give each a sheet or a file.")
