"""The table that every classifier of drill holes gives: a row for each row of the assay table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.models.ranges import Ranges
from gossan.models.samples import matched_columns
from gossan.spatial.holes.intervals import Overlay


def prediction_table(
    rows: pd.DataFrame,
    labelled: pd.DataFrame,
    probabilities: Floats,
    classes: Sequence[str],
    samples: pd.DataFrame,
    ranges: Ranges,
) -> pd.DataFrame:
    """`rows` with the prediction of the interval that overlaps each the most.

    `labelled` has hole, from, to and prediction. `probabilities` has a row for each of its
    intervals and a column for each of `classes`.
    """
    has_length = rows["to"] > rows["from"]
    placed = rows.assign(hole=rows["hole"].where(has_length)).fillna({"from": 0, "to": 0})
    interval = Overlay.of(placed, labelled).longest()
    # A row that overlaps nothing has the interval -1, which picks this added row of blanks.
    probabilities = np.vstack([probabilities, np.full(len(classes), np.nan)]).round(9)[interval]

    values = matched_columns(samples, ranges)
    blank = pd.DataFrame({name: np.isnan(column.values) for name, column in values.items()})
    sample = Overlay.of(placed, samples).longest()
    out_of_range = _names_of_true_columns(ranges.outside(values)).take(sample, allow_fill=True)
    columns = {
        "prediction": labelled["prediction"].array.take(interval, allow_fill=True),
        "confidence": probabilities.max(axis=1),
        **{f"p_{name}": probabilities[:, index] for index, name in enumerate(classes)},
        "not_assayed": _names_of_true_columns(blank).take(sample, allow_fill=True),
        "out_of_range": pd.notna(out_of_range),
        "out_of_range_in": out_of_range,
    }
    return pd.concat([rows, pd.DataFrame(columns)], axis=1)


def _names_of_true_columns(flags: pd.DataFrame) -> pd.api.extensions.ExtensionArray:
    """For each row, the names of its true columns; blank where there are none."""
    names = pd.Series("", flags.index, dtype="str")
    for name in flags.columns[flags.any()]:
        names[flags[name]] += f"; {name}"
    return names.str[2:].replace("", None).array
