"""The variables that rock types may be learnt from."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from gossan.columns.assays import from_frame
from gossan.columns.cells import Numbers
from gossan.models.chooser import (
    Selection,
    candidate_columns,
    is_constant,
    is_id_or_code,
    is_interval_length,
    restates_rock,
)

FEWEST_VALUES = 10


def usable_variables(
    samples: pd.DataFrame, named: Sequence[str] | None, logged: pd.Series
) -> tuple[dict[str, Numbers], dict[str, str]]:
    """The variables, and why each other column was left out. Sparse ones are kept."""
    selection = Selection.of(candidate_columns(samples), named)
    columns = {header: from_frame(samples, header) for header in selection.candidates}
    selection = selection.screened(
        {header: pd.Series(column.values, samples.index) for header, column in columns.items()},
        always=[
            _has_few_values,
            is_constant,
            partial(is_interval_length, samples=samples),
            partial(restates_rock, logged=logged),
        ],
        unless_named=[is_id_or_code],
    )
    selection.require_one("variable", columns)
    return {header: columns[header] for header in selection.kept}, selection.left_out


def _has_few_values(header: str, values: pd.Series) -> str | None:
    return f"has fewer than {FEWEST_VALUES} values" if values.count() < FEWEST_VALUES else None
