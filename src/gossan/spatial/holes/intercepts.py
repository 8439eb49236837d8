"""Significant intercepts: runs of samples that average a cut-off."""

import numpy as np
import pandas as pd

from gossan.spatial.holes.intervals import TOLERANCE, Overlay, gaps_between
from gossan.spatial.runs import run_ends


def find_intercepts(
    samples: pd.DataFrame,
    variable: str,
    cutoff: float,
    min_width: float,
    dilution: float,
    unknown: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """hole, from, to of each intercept. `samples` are sorted down each hole, without overlap.

    An intercept begins and ends in samples at or above the cut-off. It takes in each stretch of
    waste up to `dilution` long, provided that it still averages the cut-off. Ground with no assay
    is barren, but for the sorted `unknown` intervals, which are left out of the average.
    """
    unknown = samples[:0] if unknown is None else unknown
    metal = (
        (samples[variable].fillna(0) * (samples["to"] - samples["from"]))
        .groupby(samples["hole"])
        .cumsum()
    )
    above = metal.groupby(samples["hole"]).shift(fill_value=0)
    ore = samples[["hole", "from", "to"]].assign(above=above, below=metal)[
        samples[variable] >= cutoff
    ]
    # Depths with the unknown ground taken out, over which to average.
    skipped = Overlay.of(ore.assign(**{"from": 0.0}), unknown).mean(np.ones(len(unknown)))[1]
    ore = ore.assign(known_top=ore["from"] - skipped, known_bottom=ore["to"] - skipped)
    # Samples that touch are one run from the outset, so that a run is judged whole.
    begins = gaps_between(ore) > TOLERANCE
    ends = run_ends(begins)
    runs = zip(
        *(ore[n][begins] for n in ("hole", "from", "known_top", "above")),
        *(ore[n][ends] for n in ("to", "known_bottom", "below")),
        strict=True,
    )

    found: list[tuple[str, float, float, float, float]] = []
    for hole, top, known_top, metal_above, bottom, known_bottom, metal_below in runs:
        while found and found[-1][0] == hole and top - found[-1][2] <= dilution + TOLERANCE:
            _, upper, _, known_upper, metal_upper = found[-1]
            if metal_below - metal_upper < cutoff * (known_bottom - known_upper) * (1 - 1e-9):
                break
            top, known_top, metal_above = upper, known_upper, metal_upper
            found.pop()
        found.append((hole, top, bottom, known_top, metal_above))
    table = pd.DataFrame([run[:3] for run in found], columns=["hole", "from", "to"])
    table = table.astype({"hole": "str", "from": float, "to": float})
    return table[table["to"] - table["from"] >= min_width - TOLERANCE].reset_index(drop=True)
