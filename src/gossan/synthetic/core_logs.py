"""Exact logs of made-up holes, and samples that respect their contacts."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.holes.traces import Traces
from gossan.spatial.runs import run_ends, run_starts, runs_of

SCAN = 25
"""The step, in centimetres, at which holes are searched for contacts.

A hole that enters a unit and leaves it on the same side within one step may not log it.
"""


def log_units(
    collar: pd.DataFrame, traces: Traces, unit_numbers: Callable[[Floats], Indices]
) -> pd.DataFrame:
    """hole, from, to and `unit` down to each collar's `end`, with contacts to the centimetre."""
    names = collar["hole"].array
    lengths = np.round(collar["end"].to_numpy() * 100).astype(np.intp)

    def unit_in(hole: Indices, centimetre: Indices) -> Indices:
        return unit_numbers(traces.locate(pd.Series(names.take(hole)), (centimetre + 0.5) / 100))

    hole, step = runs_of(lengths // SCAN + 2)
    depth = np.minimum(step * SCAN, lengths[hole] - 1)
    unit = unit_in(hole, depth)
    while True:
        starts = run_starts(hole, unit)
        hole, depth, unit = (values[starts | run_ends(starts)] for values in (hole, depth, unit))
        # Halve each gap in which the unit changes, until it is one centimetre.
        gap = np.flatnonzero((np.diff(unit) != 0) & (np.diff(depth) > 1))
        if not len(gap):
            break
        halfway = (depth[gap] + depth[gap + 1]) // 2
        unit = np.insert(unit, gap + 1, unit_in(hole[gap], halfway))
        hole, depth = np.insert(hole, gap + 1, hole[gap]), np.insert(depth, gap + 1, halfway)

    starts = run_starts(hole, unit)
    edges = {"from": depth[starts] / 100, "to": (depth[run_ends(starts)] + 1) / 100}
    return pd.DataFrame({"hole": names.take(hole[starts]), **edges, "unit": unit[starts]})


def cut_samples(log: pd.DataFrame, length: Floats) -> pd.DataFrame:
    """hole, from, to: each logged interval in equal samples of about its `length`."""
    top, thickness = log["from"].to_numpy(), (log["to"] - log["from"]).to_numpy()
    counts = np.round(thickness / length).clip(1).astype(np.intp)
    row, place = runs_of(counts)
    edges = {
        name: (top[row] + thickness[row] * (place + offset) / counts[row]).round(2)
        for offset, name in enumerate(("from", "to"))
    }
    return pd.DataFrame({"hole": log["hole"].array.take(row), **edges})
