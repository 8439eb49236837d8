"""Results above a laboratory's range, and what an estimate of grade makes of them."""

from collections.abc import Mapping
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

MATERIAL_SHARE = 0.02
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


def settle_above_range(
    holes: Holes, variables: list[str], treatment: Treatment, top_cuts: Mapping[str, float | None]
) -> tuple[Holes, list[AboveRange]]:
    """The holes with a grade for each such result, and what was done for each variable with any."""
    accounts = []
    for variable in variables:
        holes, account = _settle_variable(holes, variable, treatment, top_cuts.get(variable))
        if account:
            accounts.append(account)
    return holes, accounts


def _settle_variable(
    holes: Holes, variable: str, treatment: Treatment, top_cut: float | None
) -> tuple[Holes, AboveRange | None]:
    table_name = next(name for name, table in holes.tables.items() if variable in table)
    table = holes.tables[table_name]
    grades = table[variable]
    is_above = _is_above_range(table, variable)
    if not is_above.any():
        return holes, None
    metal = grades * (table["to"] - table["from"])
    limits = grades[is_above]
    account = AboveRange(
        variable, len(limits), float(limits.median()), float(metal[is_above].sum() / metal.sum())
    )
    is_cut_anyway = top_cut is not None and top_cut <= limits.min()
    if treatment == "ask" and account.share > MATERIAL_SHARE and not is_cut_anyway:
        raise InputError(
            f"{account.count:,} result(s) of {variable} are above the laboratory's range "
            f"({account.limit:g}), and hold at least {account.share:.0%} of the metal. Add their "
            "re-assays; or use --above-range limit for a lower bound, or --above-range estimate to "
            "estimate them from the grades below."
        )
    if treatment != "estimate":
        return holes, account
    try:
        estimates = expected_above(grades[~is_above].dropna().to_numpy(), limits.to_numpy())
    except InputError as error:
        raise InputError(
            f"{variable} above range cannot be estimated, since {error}. Use --above-range limit."
        ) from None
    if unit := concentration_unit(variable):
        # No grade is over 100%.
        estimates = estimates.clip(max=1e6 / PPM_PER_UNIT[unit])
    table = table.drop(columns=variable + CENSORED, errors="ignore")
    table.loc[is_above, variable] = estimates
    settled = replace(holes, tables={**holes.tables, table_name: table})
    return settled, replace(account, estimate=float(estimates.mean()))


def _is_above_range(table: pd.DataFrame, variable: str) -> pd.Series:
    """Marked with `>`, or piled up at exactly 10,000 by a database that holds only numbers."""
    grades = table[variable]
    as_written = table.get(variable + CENSORED, pd.Series("", table.index, dtype="str"))
    is_above = as_written.str.startswith(">")
    if grades.max() in _USUAL_LIMITS:
        is_highest = grades == grades.max()
        counts_below = grades[~is_highest & (grades > grades.max() / 2)].value_counts()
        is_piled_up = len(counts_below) >= 5 and is_highest.sum() > max(4, 3 * np.max(counts_below))
        if is_piled_up:
            is_above |= is_highest
    return is_above
