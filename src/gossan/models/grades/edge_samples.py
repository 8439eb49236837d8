"""Samples of a fixed length run across a contact, and so make a thin body thicker and poorer."""

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import TOLERANCE, Overlay, gaps_between
from gossan.spatial.runs import run_ends, run_starts

FEWEST_EDGES = 20

CLEARLY_POORER = 0.85
"""The grade of the edge samples, as a share of that within, below which they are mixtures."""

LEAST_ORE = 0.05


def without_waste_edges(
    log: pd.DataFrame, samples: pd.DataFrame, ore: str
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The log with each contact of `ore` moved in past the waste of its edge sample; and hole,
    from, to and the `factor` by which that raises each intercept's grade. No metal is changed.

    Samples that were cut at the contacts are as rich at the edge as within, and nothing is moved.
    `log` has a `domain`, and `samples` a `grade`.
    """
    overlay = Overlay.of(samples, log)
    rows = samples.assign(run=overlay.longest())
    rows = rows[(rows["run"] >= 0) & (log["domain"].to_numpy()[rows["run"]] == ore)]
    run, grade = rows["run"].to_numpy(), rows["grade"].to_numpy()
    length = (rows["to"] - rows["from"]).to_numpy()
    has_above = gaps_between(log) < TOLERANCE
    is_top = run_starts(run) & has_above[run]
    is_base = run_ends(run_starts(run)) & np.roll(has_above, -1)[run]
    is_edge = is_top | is_base
    if is_edge.sum() < FEWEST_EDGES or (~is_edge).sum() < FEWEST_EDGES:
        return log, None

    # An intercept's own inside says most of its grade, and all the others' says the rest.
    inside_count = np.bincount(run, ~is_edge, len(log))
    inside_sum = np.bincount(run, grade * ~is_edge, len(log))
    expected = ((inside_sum + grade[~is_edge].mean()) / (inside_count + 1))[run][is_edge]
    ratios = grade[is_edge] / expected
    ore_share = grade[is_edge].sum() / expected.sum()
    if ore_share > min(CLEARLY_POORER, 1 - 3 * ratios.std() / np.sqrt(len(ratios))):
        return log, None

    waste = np.zeros(len(run))
    waste[is_edge] = length[is_edge] * (1 - _scaled_to_average(ratios, ore_share))
    waste /= np.where(is_top & is_base, 2, 1)
    from_top, from_base = (np.bincount(run, waste * end, len(log)) for end in (is_top, is_base))
    top = log["from"] + from_top - np.roll(from_base, 1)
    base = log["to"] - from_base + np.roll(from_top, -1)
    factor = (log["to"] - log["from"]) / (base - top)
    concentration = log[INTERVAL].assign(factor=factor.where(log["domain"] == ore, 1.0))
    return log.assign(**{"from": top, "to": base}), concentration


def _scaled_to_average(ratios: Floats, mean: float) -> Floats:
    """Each edge sample's share of ore. None can be over 1, so the rest must make up the mean."""
    low, high = 0.0, 10.0
    for _ in range(30):
        scale = (low + high) / 2
        shares = (scale * ratios).clip(LEAST_ORE, 1)
        low, high = (scale, high) if shares.mean() < mean else (low, scale)
    return np.asarray(shares)
