"""What a user gives a log classifier: wells or a frame, and labels by name or row by row."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.columns.cells import labels
from gossan.columns.roles import key
from gossan.errors import InputError
from gossan.models.labels import labels_of
from gossan.spatial.wells.database import Wells

UNNAMED_TARGET = "given label"


def as_wells(
    given: Wells | pd.DataFrame, target: str | None = None, depth_unit: str | None = None
) -> Wells:
    """A frame is read by `read_wells`. `depth_unit` is for depths whose header states none."""
    if isinstance(given, Wells):
        return given
    if not isinstance(given, pd.DataFrame):
        raise InputError("Give the wells as a frame, or as gossan.read_wells returns them.")
    from gossan.io.wells.reader import read_wells

    # The reader skips blank rows, but scikit-learn needs an answer for every row.
    filled = np.flatnonzero(given.notna().any(axis=1))
    table = given.iloc[filled].reset_index(drop=True)
    wells = read_wells(table, target=target, like={"depth_unit": depth_unit})
    listed = wells.listed.set_axis(filled).reindex(range(len(given)))
    return replace(wells, listed=listed.assign(row=listed["row"].fillna(-1).astype(int)))


def labels_by_row(given: Wells | pd.DataFrame, y: str | ArrayLike) -> pd.Series:
    """A label for each row of a frame, or for each row that the wells were read from."""
    if isinstance(given, pd.DataFrame):
        if isinstance(y, str) and y not in given:
            y = next((header for header in given if key(str(header)) == key(y)), y)
        return labels_of(given, y)
    column = _column_meant(given, y)
    if column is None:
        return labels_of(given.listed, y)
    return given.rows[column].reindex(given.listed["row"]).reset_index(drop=True)


def labelled_wells(given: Wells | pd.DataFrame, y: str | ArrayLike) -> tuple[Wells, str, pd.Series]:
    """The wells with their labels in a column, that column's name, and the labels as given."""
    if isinstance(given, Wells) and (column := _column_meant(given, y)):
        return given, column, _before_reading(given, column) if isinstance(y, str) else pd.Series(y)
    if isinstance(y, str):
        wells = as_wells(given, target=y)
        return wells, wells.column(y), labels_by_row(given, y)

    wells = as_wells(given)
    logged = labels_of(wells.listed, y)
    is_new_name = isinstance(logged.name, str) and key(logged.name) not in map(key, wells.rows)
    target = logged.name if is_new_name else UNNAMED_TARGET
    # Rows that repeat a depth were merged into one, which takes the first of their labels.
    column = labels(logged).groupby(wells.listed["row"].to_numpy()).first()
    return replace(wells, rows=wells.rows.assign(**{target: column})), target, logged


def _column_meant(wells: Wells, y: str | ArrayLike) -> str | None:
    """The column that `y` names or is. `wells.rows` are sorted, so its order is not the input's."""
    if isinstance(y, str):
        return wells.column(y)
    if isinstance(y, pd.Series) and y.name in wells.columns and y.equals(wells.rows[y.name]):
        return str(y.name)
    return None


def _before_reading(wells: Wells, column: str) -> pd.Series:
    """A column's labels as numbers if a frame held them so, and otherwise as text."""
    text = labels(wells.rows[column])
    if key(column) not in wells.given_dtypes:
        return text
    return pd.to_numeric(text, errors="coerce").dropna().astype(wells.given_dtypes[key(column)])
