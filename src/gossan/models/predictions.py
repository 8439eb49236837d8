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
    """`labelled` has hole, from, to and prediction, and `probabilities` its probabilities of
    `classes`."""
    sound = rows["to"] > rows["from"]
    placed = rows.assign(hole=rows["hole"].where(sound)).fillna({"from": 0, "to": 0})
    piece = Overlay.of(placed, labelled).longest()
    probabilities = np.vstack([probabilities, np.full(len(classes), np.nan)]).round(9)[piece]

    values = matched_columns(samples, ranges)
    blank = pd.DataFrame({name: np.isnan(column.values) for name, column in values.items()})
    sample = Overlay.of(placed, samples).longest()
    beyond = _named(ranges.outside(values)).take(sample, allow_fill=True)
    columns = {
        "prediction": labelled["prediction"].array.take(piece, allow_fill=True),
        "confidence": probabilities.max(axis=1),
        **{f"p_{name}": probabilities[:, index] for index, name in enumerate(classes)},
        "not_assayed": _named(blank).take(sample, allow_fill=True),
        "out_of_range": pd.notna(beyond),
        "out_of_range_in": beyond,
    }
    return pd.concat([rows, pd.DataFrame(columns)], axis=1)


def _named(flags: pd.DataFrame) -> pd.api.extensions.ExtensionArray:
    """For each row, the names of its true columns; blank where there are none."""
    names = pd.Series("", flags.index, dtype="str")
    for name in flags.columns[flags.any()]:
        names[flags[name]] += f"; {name}"
    return names.str[2:].replace("", None).array
