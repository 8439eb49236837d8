"""Where composites begin and end."""

from typing import Literal

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.spatial.holes.intervals import (
    TOLERANCE,
    Overlay,
    cut_at_every_edge,
    gaps_between,
    join_touching,
)
from gossan.spatial.runs import run_ends, runs_of

Mode = Literal["fixed", "equal"]

MOST_COMPOSITES, ALWAYS_ALLOWED, MOST_PER_SAMPLE = 20_000_000, 1_000_000, 20


def composite_intervals(
    samples: pd.DataFrame, length: float, mode: Mode, contacts: pd.DataFrame | None = None
) -> pd.DataFrame:
    """hole, from and to of composites over `samples`, none of which crosses one of `contacts`.

    Fixed composites have the given length but for the last of each run. Equal ones divide each
    run evenly into the whole number of lengths nearest to its own, so that nothing is left over.
    """
    if not 0 < length < np.inf:
        raise SettingsError(f"The composite length must be above zero, not {length}.")
    if mode not in ("fixed", "equal"):
        raise SettingsError(f"'{mode}' is not a compositing mode: use fixed or equal.")
    runs = _runs(samples, longest_gap=length if mode == "equal" else np.inf)
    if contacts is not None:
        runs = _cut(runs, contacts)
    top, bottom = runs["from"].to_numpy(), runs["to"].to_numpy()
    if mode == "fixed":
        counts = np.ceil((bottom - top - TOLERANCE) / length).clip(1)
        step = np.full(len(runs), float(length))
    else:
        counts = np.floor((bottom - top) / length + 0.5).clip(1)
        step = (bottom - top) / counts
    most = min(max(MOST_PER_SAMPLE * len(samples), ALWAYS_ALLOWED), MOST_COMPOSITES)
    if counts.sum() > most:
        raise SettingsError(
            f"A length of {length:g} would make {counts.sum():,.0f} composites, and the limit is "
            f"{most:,}. Use a greater --length."
        )
    run, place = runs_of(counts.astype(np.intp))
    tops = np.where(place == 0, top[run], np.round(top[run] + place * step[run], 9))
    bottoms = np.where(place + 1 == counts[run], bottom[run], np.roll(tops, -1))
    return pd.DataFrame({"hole": runs["hole"].array.take(run), "from": tops, "to": bottoms})


def _runs(samples: pd.DataFrame, longest_gap: float) -> pd.DataFrame:
    begins = gaps_between(samples) >= longest_gap
    runs = samples.loc[begins, ["hole", "from"]].reset_index(drop=True)
    return runs.assign(to=samples["to"].to_numpy()[run_ends(begins)])


def _cut(runs: pd.DataFrame, contacts: pd.DataFrame) -> pd.DataFrame:
    """Cut runs at every change of `contacts`' last column. Unlogged ground is a run of its own."""
    units = join_touching(contacts, contacts.columns[-1])
    spans = [runs, units.loc[units["hole"].isin(runs["hole"]), runs.columns]]
    pieces = cut_at_every_edge(spans)
    inside = Overlay.of(pieces, runs)
    return pieces.iloc[inside.target[inside.length > TOLERANCE]]
