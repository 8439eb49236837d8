"""Grade shells: a log of which band of grade each stretch of core is in."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import conversion
from gossan.errors import InputError
from gossan.models.grades.intercepts import usual_dilution
from gossan.models.samples import in_hole_order
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import (
    Overlay,
    cut_at_every_edge,
    in_order_down_holes,
    uncovered,
)
from gossan.spatial.holes.unsampled import never_sampled


def band_names(variable: str, cutoffs: Sequence[float]) -> list[str]:
    """From the richest band to the waste."""
    high_first = [f"{cutoff:.10g}" for cutoff in sorted(set(cutoffs), reverse=True)]
    between = [f"{low} to {high}" for high, low in pairwise(high_first)]
    bands = [f"above {high_first[0]}", *between, f"below {high_first[-1]}"]
    return [f"{variable} {band}" for band in bands]


def shell_log(
    data: Holes | pd.DataFrame, variable: str, cutoffs: Sequence[float], names: Sequence[str]
) -> pd.DataFrame:
    """hole, from, to, code, where `names` are those of the bands.

    A shell takes in the intercepts that average its cut-off. As in kriging, core that was passed
    over is barren, and core that was lost or has no result tells nothing.
    """
    samples, barren = _samples_and_barren(data, variable)
    if samples.empty:
        raise InputError(f"No sample has a value for {variable}.")
    known = in_order_down_holes(pd.concat([samples[INTERVAL], barren]))
    spans = known.groupby("hole", as_index=False).agg({"from": "min", "to": "max"})
    unknown, dilution = uncovered(spans, known), usual_dilution(samples, "grade")
    intercepts = [
        find_intercepts(samples, "grade", cutoff, 0, dilution, unknown)
        for cutoff in sorted(set(cutoffs), reverse=True)
    ]
    pieces = uncovered(cut_at_every_edge([known, *intercepts]), unknown)
    band = np.full(len(pieces), len(intercepts))
    for number, table in reversed(list(enumerate(intercepts))):
        band[Overlay.of(pieces, table).longest() >= 0] = number
    return pieces.assign(code=pd.Index(names)[band])


def _samples_and_barren(
    data: Holes | pd.DataFrame, variable: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """hole, from, to and grade; and the core that was passed over in holes that have a grade."""
    if isinstance(data, Holes):
        header = find_variable(variable, data.variables)
        table = data.table_with(header)
        samples = table[INTERVAL].assign(grade=table[header] * (conversion(header, variable) or 1))
        samples = samples.dropna()
        barren = never_sampled(data)
        return samples, uncovered(barren[barren["hole"].isin(samples["hole"])], samples)
    ordered, grades = in_hole_order(data), data[find_variable(variable, value_columns(data))]
    samples = ordered.rows.assign(grade=grades.to_numpy(float)).iloc[ordered.order].dropna()
    return samples, samples[INTERVAL][:0]
