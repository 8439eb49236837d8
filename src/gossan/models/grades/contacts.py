"""Grades on either side of the contacts between domains, to show whether each is sharp."""

import numpy as np
import pandas as pd

from gossan.spatial.holes.intervals import TOLERANCE, gaps_between
from gossan.spatial.runs import run_bounds, run_numbers, run_starts

MOST_PAIRS, FEWEST_CONTACTS = 4, 3

STEPS = 8
"""Composites on each side."""


def contact_profiles(
    composites: pd.DataFrame, variable: str
) -> dict[tuple[str, str], pd.DataFrame]:
    """For the pairs of domains that meet most often: the mean `distance` down the hole from their
    contacts, which is negative in the first, and the mean `grade` and the `count` there."""
    rows = composites.dropna(subset=variable)
    domain, names = pd.factorize(rows["domain"].astype("str"), sort=True)
    touches = gaps_between(rows) < TOLERANCE
    starts = run_starts(domain) | ~touches
    run, (first, stop) = run_numbers(starts), run_bounds(starts)
    top, base, place = rows["from"].to_numpy(), rows["to"].to_numpy(), np.arange(len(rows))
    middle, last = (top + base) / 2, stop - 1

    above = np.where(touches, np.roll(domain, 1), -1)[first][run]
    below = np.where(np.roll(touches, -1), np.roll(domain, -1), -1)[last][run]
    to_top, to_base = middle - top[first][run], base[last][run] - middle
    # Each composite counts towards the nearer of its run's contacts.
    is_nearer_top = (above >= 0) & ((to_top <= to_base) | (below < 0))
    other = np.where(is_nearer_top, above, below)
    side = np.where(domain < other, -1, 1)
    table = pd.DataFrame(
        {
            "first": np.minimum(domain, other),
            "second": np.maximum(domain, other),
            "step": side * (1 + np.where(is_nearer_top, place - first[run], last[run] - place)),
            "distance": side * np.where(is_nearer_top, to_top, to_base),
            "grade": rows[variable].to_numpy(),
        }
    )
    table = table[(other >= 0) & (table["step"].abs() <= STEPS)]
    meetings = table[table["step"].abs() == 1].groupby(["first", "second"]).size()
    pairs = meetings[meetings >= 2 * FEWEST_CONTACTS].nlargest(MOST_PAIRS).index
    by_pair = table.groupby(["first", "second"])
    return {
        (names[pair[0]], names[pair[1]]): by_pair.get_group(pair)
        .groupby("step")
        .agg(distance=("distance", "mean"), grade=("grade", "mean"), count=("grade", "size"))
        for pair in pairs
    }
