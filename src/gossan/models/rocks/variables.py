"""The variables that rock types may be learnt from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.columns.assays import find_variable, from_frame
from gossan.columns.cells import Numbers
from gossan.columns.chemistry import analyte
from gossan.columns.roles import holds_labels
from gossan.errors import InputError
from gossan.models.variables import candidate_columns

FEWEST_VALUES = 10


def usable_variables(
    samples: pd.DataFrame, named: Sequence[str] | None, logged: pd.Series
) -> tuple[dict[str, Numbers], dict[str, str]]:
    """The variables, and why each other column was left out. Sparse ones are kept."""
    headers = candidate_columns(samples)
    wanted = list(dict.fromkeys(find_variable(name, headers) for name in named or ()))
    columns, left_out = {}, {}
    for header in wanted or headers:
        column = from_frame(samples, header)
        if reason := _unfit(header, pd.Series(column.values, samples.index), samples, logged):
            left_out[header] = reason
        elif not wanted and holds_labels(header):
            left_out[header] = "an id or a code"
        else:
            columns[header] = column
    if not columns:
        reasons = "; ".join(f"{header}: {why}" for header, why in list(left_out.items())[:6])
        raise InputError(f"No variable can be used. {reasons or 'There is no column of numbers'}.")
    return columns, left_out


def _unfit(header: str, values: pd.Series, samples: pd.DataFrame, logged: pd.Series) -> str | None:
    if values.count() < FEWEST_VALUES:
        return f"has fewer than {FEWEST_VALUES} values"
    if values.nunique() == 1:
        return "never varies"
    if analyte(header):
        return None
    length = (samples["to"] - samples["from"])[values.notna()]
    if np.ptp(length) > 1e-6 and values.corr(length) > 0.98:
        return "the interval's length, which tells where the geologist saw contacts"
    pairs = pd.DataFrame({"value": values, "rock": logged}).value_counts()
    matched = pairs.groupby("value").max().sum()
    if (
        len(pairs) < pairs.sum() / 10
        and matched > 0.99 * pairs.sum() > pairs.groupby("rock").sum().max()
    ):
        return "follows from the target, so it would give the answer away"
    return None
