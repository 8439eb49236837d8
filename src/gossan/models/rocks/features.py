"""What a classifier sees of a sample's own hole. No label comes in here, and no interval's length.

A feature table's columns are (family, variable, name). A ratio's variable is its numerator.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.models.rocks.proxies import FORMS

type Features = pd.DataFrame

MEASURED, RATIOS, CONTEXT = "Measured", "Log-ratios", "Down-hole context"
LEFT_OUT, FILTERED = "Kriged, left out", "Kriged, filtered"
POSITION, NEARBY_ROCK, NEARBY_ASSAYS = "Position", "Rock in nearby holes", "Assays in nearby holes"

RATIO_PARTS = 7
"""Every pair of this many of the most abundant variables makes a ratio."""

SHORT, MIDDLE, LONG = 5, 9, 21
"""Windows, in samples."""


def table_of(columns: Mapping[tuple[str, str, str], object]) -> Features:
    return pd.DataFrame({key: np.asarray(values, np.float32) for key, values in columns.items()})


def log_floors(values: pd.DataFrame) -> dict[str, float]:
    """The value that replaces zero in each variable whose logarithm is taken, the most abundant
    first.
    """
    parts = [name for name in values if is_concentration(name) and values[name].max() > 0]
    positive = values[parts].where(values[parts] > 0)
    order = (positive.median() * positive.count()).sort_values(ascending=False, kind="stable").index
    return {name: float(positive[name].min() / 2) for name in order}


def scaled(values: pd.DataFrame, floors: Mapping[str, float]) -> pd.DataFrame:
    return values.assign(**{n: np.log(values[n].clip(lower=low)) for n, low in floors.items()})


def down_hole(
    samples: pd.DataFrame, variables: Sequence[str], floors: Mapping[str, float]
) -> Features:
    """Values, their ratios, and what lies above and below. `samples` are in order down each
    hole."""
    logs = scaled(samples[list(variables)], floors)
    holes = logs.groupby(pd.factorize(samples["hole"])[0])
    short, long = (holes.rolling(n, 1, center=True).mean().droplevel(0) for n in (SHORT, LONG))
    context = {
        "above": holes.shift(1),
        "below": holes.shift(-1),
        f"mean of {SHORT}": short,
        f"mean of {LONG}": long,
        "spread": holes.rolling(MIDDLE, 2, center=True).std().droplevel(0),
        "anomaly": logs - long,
    }
    columns = {(MEASURED, name, name): samples[name] for name in variables}
    for numerator, denominator in combinations(list(floors)[:RATIO_PARTS], 2):
        columns[RATIOS, numerator, f"{numerator}/{denominator}"] = (
            logs[numerator] - logs[denominator]
        )
    for title, table in context.items():
        columns |= {(CONTEXT, name, f"{name}, {title}"): table[name] for name in variables}
    columns[POSITION, "", "depth"] = samples["depth"]
    return table_of(columns)


def kriged(proxies: pd.DataFrame, variables: Sequence[str]) -> Features:
    """The two kriged forms, from what `KrigedProxies` gives."""
    families = zip((LEFT_OUT, FILTERED), FORMS[1:], strict=True)
    return table_of(
        {
            (family, name, f"{name}, {form}"): proxies[f"{name}, {form}"]
            for family, form in families
            for name in variables
        }
    )
