"""The largest inputs that are read."""

from gossan.errors import InputError

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 20_000_000, 2000, 400_000_000
MOST_BYTES = 2_000_000_000
"""Of a file, and of what a zip or workbook unpacks to."""


def check_shape(name: str, rows: int, columns: int) -> None:
    check_count(name, rows, MOST_ROWS, "rows")
    check_count(name, columns, MOST_COLUMNS, "columns")
    check_count(name, rows * columns, MOST_CELLS, "cells")


def check_count(name: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"{name} has {count:,} {what}, and the limit is {most:,}.")


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds {size / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB."
        )
