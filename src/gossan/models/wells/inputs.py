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
    if isinstance(y, str):
        return _in_order_read(given, given.rows[given.column(y)])
    if _follows_sorted_rows(given, y):
        return _in_order_read(given, labels_of(given.rows, y))
    return labels_of(given.listed, y)


def labelled_wells(given: Wells | pd.DataFrame, y: str | ArrayLike) -> tuple[Wells, str, pd.Series]:
    """The wells with their labels in a column, that column's name, and the labels as given."""
    if isinstance(y, str) and isinstance(given, Wells):
        return given, given.column(y), _before_reading(given, given.column(y))
    if isinstance(y, str):
        wells = as_wells(given, target=y)
        return wells, wells.column(y), labels_by_row(given, y)

    wells, logged = as_wells(given), labels_by_row(given, y)
    is_new_name = isinstance(logged.name, str) and key(logged.name) not in map(key, wells.rows)
    # Labels that were made from a column take its place, so that it is not learnt from.
    target = logged.name if is_new_name or logged.name in wells.columns else UNNAMED_TARGET
    # Rows that repeat a depth were merged into one, which takes the first of their labels.
    column = labels(logged).groupby(wells.listed["row"].to_numpy()).first()
    return replace(wells, rows=wells.rows.assign(**{target: column})), target, logged


def _in_order_read(wells: Wells, column: pd.Series) -> pd.Series:
    return column.reset_index(drop=True).reindex(wells.listed["row"]).reset_index(drop=True)


def _follows_sorted_rows(wells: Wells, y: ArrayLike) -> bool:
    """Whether labels are in the order of `wells.rows`, and not in that of the input.

    Where the two differ, only labels that were made from a column of the wells can show which.
    """
    if np.array_equal(wells.listed["row"], np.arange(len(wells.rows))):
        return False
    if isinstance(y, pd.Series) and y.name in wells.columns:
        column = wells.rows[y.name]
        for is_sorted, source in ((True, column), (False, _in_order_read(wells, column))):
            if len(source) == len(y) and (y.groupby(source.to_numpy()).nunique() <= 1).all():
                return is_sorted
    raise InputError(
        "The wells' rows were put in order as they were read, so these labels could follow either "
        "order. Give the name of their column, or give the frame in place of the wells."
    )


def _before_reading(wells: Wells, column: str) -> pd.Series:
    """A column's labels as numbers if a frame held them so, and otherwise as text."""
    text = labels(wells.rows[column])
    if key(column) not in wells.given_dtypes:
        return text
    return pd.to_numeric(text, errors="coerce").dropna().astype(wells.given_dtypes[key(column)])
