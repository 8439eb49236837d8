"""What a block model adds up to: grade-tonnage curves and swaths."""

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.rounding import round_up

SWATHS = 25


def round_cutoffs(grades: Floats, count: int = 14) -> Floats:
    """Round cut-offs from zero, or the lowest grade, to that of the richest one block in 500."""
    low, high = min(float(np.nanmin(grades)), 0), float(np.nanquantile(grades, 0.998))
    if not high > low:
        return np.array([low])
    step = round_up((high - low) / count)
    return np.asarray((np.arange(np.floor(low / step), high / step) * step).round(10))


def totals_above(grades: Floats, cutoffs: Floats, amounts: Floats) -> Floats:
    """For each cut-off, the sum of the `amounts` of the blocks at or above it."""
    is_known = ~np.isnan(grades)
    band = np.searchsorted(cutoffs, grades[is_known], "right")
    return np.asarray(np.bincount(band, amounts[is_known], len(cutoffs) + 1)[::-1].cumsum()[-2::-1])


def swath_edges(centres: Floats, side: float) -> Floats:
    """The edges of slices a whole number of blocks thick, along one axis."""
    low, high = centres.min() - side / 2, centres.max() + side / 2
    width = side * np.ceil((high - low) / side / SWATHS)
    return np.asarray(np.arange(low, high + width - side / 2, width))


def swath_means(
    places: Floats, values: Floats, edges: Floats, weights: Floats | None = None
) -> Floats:
    """The weighted mean of each slice; NaN for an empty one. `places` lie along one axis."""
    known = ~np.isnan(values)
    weights = np.ones(known.sum()) if weights is None else weights[known]
    weight_sums = np.histogram(places[known], edges, weights=weights)[0]
    value_sums = np.histogram(places[known], edges, weights=weights * values[known])[0]
    return np.asarray(value_sums / np.where(weight_sums > 0, weight_sums, np.nan))
