"""A penalty matrix from a file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.cells import labels, numbers
from gossan.errors import InputError
from gossan.io.tables.sheets import read_sheets


def read_costs(path: Path, classes: Sequence[str] | None = None) -> pd.DataFrame:
    """A table with the classes in its first row and column; or, given the `classes` in order, a
    bare table or a NumPy file."""
    if path.suffix == ".npy" and path.is_file():
        try:
            cells = pd.DataFrame(np.load(path, allow_pickle=False))
        except (ValueError, EOFError) as error:
            raise InputError(f"{path.name} is not a matrix of numbers: {error}") from None
    else:
        sheets = [sheet.cells for sheet in read_sheets(path)] or [pd.DataFrame()]
        cells = sheets[0].dropna(how="all").dropna(axis=1, how="all")
    if cells.size > 1:
        rows, columns = (
            list(labels(edge).str.strip()) for edge in (cells.iloc[1:, 0], cells.iloc[0, 1:])
        )
        if (
            set(rows) == set(columns)
            and len(set(rows)) == len(rows)
            and (not classes or len(classes) == len(rows))
        ):
            named = path.suffix != ".npy" and numbers(cells.iloc[0, :1]).values[0] != 0
            if named:
                return _numeric(cells.iloc[1:, 1:], rows, columns)
    if not classes:
        raise InputError(
            f"{path.name} must have the same classes along its first row and down its first "
            "column. If it holds only numbers, give their order with --cost-classes."
        )
    if cells.shape != (len(classes),) * 2:
        raise InputError(
            f"{path.name} is {cells.shape[0]} by {cells.shape[1]}, but --cost-classes names "
            f"{len(classes)}."
        )
    return _numeric(cells, classes, classes)


def _numeric(cells: pd.DataFrame, rows: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    values = numbers(pd.Series(cells.to_numpy().ravel())).exact
    return pd.DataFrame(values.reshape(cells.shape), list(rows), list(columns))
