"""Results above a laboratory's range, and what an estimate of grade makes of them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.chemistry import PPM_PER_UNIT, concentration_unit
from gossan.errors import InputError
from gossan.spatial.estimation.tails import expected_above
from gossan.spatial.holes.database import Holes

Treatment = Literal["ask", "limit", "estimate"]

REAL_METAL = 0.02
"""The share of the metal, at their limits, past which the user must say how to treat them."""

_USUAL_LIMITS = (1_000, 10_000, 100_000)


@dataclass(frozen=True)
class AboveRange:
    """`share` is of the sampled metal, with each result at its limit. `estimate` is their mean
    grade, if it was estimated."""

    variable: str
    count: int
    limit: float
    share: float
    estimate: float | None = None


def with_above_range_settled(
    holes: Holes, variable: str, treatment: Treatment, top_cut: float | None
) -> tuple[Holes, AboveRange | None]:
    """The holes with a grade for each such result, and what was done; None if there is none."""
    name, table = next(item for item in holes.tables.items() if variable in item[1])
    grades = table[variable]
    is_above = _is_above_range(table, variable)
    if not is_above.any():
        return holes, None
    metal = grades * (table["to"] - table["from"])
    limits = grades[is_above]
    found = AboveRange(
        variable, len(limits), float(limits.median()), float(metal[is_above].sum() / metal.sum())
    )
    is_cut_anyway = top_cut is not None and top_cut <= limits.min()
    if treatment == "ask" and found.share > REAL_METAL and not is_cut_anyway:
        raise InputError(
            f"{found.count:,} result(s) of {variable} are above the laboratory's range "
            f"({found.limit:g}), and hold at least {found.share:.0%} of the metal. Add their "
            "re-assays; or use --above-range limit for a lower bound, or --above-range estimate to "
            "estimate them from the grades below."
        )
    if treatment != "estimate":
        return holes, found
    try:
        estimates = expected_above(grades[~is_above].dropna().to_numpy(), limits.to_numpy())
    except InputError as error:
        raise InputError(
            f"{variable} above range cannot be estimated, since {error}. Use --above-range limit."
        ) from None
    if unit := concentration_unit(variable):
        estimates = estimates.clip(max=1e6 / PPM_PER_UNIT[unit])
    table = table.drop(columns=variable + CENSORED, errors="ignore")
    table.loc[is_above, variable] = estimates
    settled = replace(holes, tables={**holes.tables, name: table})
    return settled, replace(found, estimate=float(estimates.mean()))


def _is_above_range(table: pd.DataFrame, variable: str) -> pd.Series:
    """Marked with `>`, or piled up at exactly 10,000 by a database that holds only numbers."""
    grades = table[variable]
    said = table.get(variable + CENSORED, pd.Series("", table.index, dtype="str"))
    is_above = said.str.startswith(">")
    if grades.max() in _USUAL_LIMITS:
        is_highest = grades == grades.max()
        near = grades[~is_highest & (grades > grades.max() / 2)].value_counts()
        if len(near) >= 5 and is_highest.sum() > max(4, 3 * np.max(near)):
            is_above |= is_highest
    return is_above
