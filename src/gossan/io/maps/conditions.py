"""Which occurrences meet a condition."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.columns.cells import labels
from gossan.columns.expressions.conditions import parse_condition, short_form
from gossan.columns.expressions.operations import Value, as_value, has_words
from gossan.columns.roles import key
from gossan.errors import InputError, SettingsError


def meets(cells: pd.DataFrame, where: str | Mapping[str, str]) -> NDArray[np.bool_]:
    """In the short form a cell need only have one of the words, since it may list several."""
    if not isinstance(where, str):
        return _have_words(cells, {column: words.split(",") for column, words in where.items()})
    if wanted := short_form(where):
        return _have_words(cells, wanted)
    condition = parse_condition(where)
    columns = {name: _column(cells, name) for name in condition.names}
    is_kept: NDArray[np.bool_] = condition.evaluate(columns, len(cells)) == 1
    if not is_kept.any():
        raise InputError(f'No occurrence meets "{where}".')
    return is_kept


def _have_words(cells: pd.DataFrame, wanted: Mapping[str, list[str]]) -> NDArray[np.bool_]:
    is_kept = np.ones(len(cells), bool)
    for column, phrases in wanted.items():
        is_kept &= has_words(_column(cells, column), phrases) == 1
        if not is_kept.any():
            raise InputError(f"No occurrence has {','.join(phrases)} in its {column}.")
    return is_kept


def _column(cells: pd.DataFrame, name: str) -> Value:
    for header in cells:
        if key(header) == key(name):
            return as_value(labels(cells[header]))
    raise SettingsError(f"The occurrences have no '{name}'. Found: {', '.join(cells)}.")
