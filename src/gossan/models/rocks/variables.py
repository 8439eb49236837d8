"""The variables that rock types may be learnt from."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from gossan.columns.assays import from_frame
from gossan.columns.cells import Numbers
from gossan.columns.chemistry import analyte
from gossan.models.chooser import (
    RESTATES_TARGET,
    Selection,
    candidate_columns,
    is_constant,
    is_id_or_code,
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
            partial(_is_interval_length, samples=samples),
            partial(_restates_rock, logged=logged),
        ],
        unless_named=[is_id_or_code],
    )
    selection.require_one("variable", columns)
    return {header: columns[header] for header in selection.kept}, selection.left_out


def _has_few_values(header: str, values: pd.Series) -> str | None:
    return f"has fewer than {FEWEST_VALUES} values" if values.count() < FEWEST_VALUES else None


def _is_interval_length(header: str, values: pd.Series, samples: pd.DataFrame) -> str | None:
    if analyte(header):
        return None
    length = (samples["to"] - samples["from"])[values.notna()]
    if np.ptp(length) > 1e-6 and values.corr(length) > 0.98:
        return "the interval's length, which tells where the geologist saw contacts"
    return None


def _restates_rock(header: str, values: pd.Series, logged: pd.Series) -> str | None:
    if analyte(header):
        return None
    counts = pd.DataFrame({"value": values, "rock": logged}).value_counts()
    total = counts.sum()
    has_few_distinct_values = len(counts) < total / 10
    value_gives_rock = counts.groupby("value").max().sum() > 0.99 * total
    rock_varies = counts.groupby("rock").sum().max() < 0.99 * total
    return RESTATES_TARGET if has_few_distinct_values and value_gives_rock and rock_varies else None
