"""One element in several columns: two units, two methods, or a re-assay of results above range."""

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED, from_frame, to_columns
from gossan.columns.cells import ABOVE, Numbers
from gossan.columns.chemistry import analyte, conversion, is_partial
from gossan.findings import Findings
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.database import value_columns

SAME_UNIT = 30
"""Where a header states no unit, two columns share one if their medians are within this factor."""


def reconcile(rows: pd.DataFrame, table: str, findings: Findings) -> pd.DataFrame:
    """Complete each element's fullest column from its others, which go if they then add nothing."""
    groups: dict[str, list[str]] = {}
    for header in value_columns(rows.drop(columns=PLACE)):
        if (found := analyte(header)) and not is_partial(header):
            groups.setdefault(found.element, []).append(header)
    for headers in groups.values():
        main, *others = sorted(headers, key=lambda header: -rows[header].count())
        for other in others:
            rows = _complete(rows, main, other, table, findings)
    return rows


def _complete(
    rows: pd.DataFrame, main: str, other: str, table: str, findings: Findings
) -> pd.DataFrame:
    first, second = from_frame(rows, main), from_frame(rows, other)
    offered = ~np.isnan(second.values)
    wanted = offered & (np.isnan(first.values) | (first.state == ABOVE))
    # Two forms of an element in one sample, such as FeO and Fe2O3, are different things.
    forms = {found.species for header in (main, other) if (found := analyte(header))}
    if not wanted.any() or (len(forms) > 1 and (offered & ~wanted).any()):
        return rows
    factor = conversion(other, main) or (1.0 if len(forms) == 1 and _alike(second, first) else None)
    both = (first.exact > 0) & (second.exact > 0)
    if (
        factor
        and both.sum() >= 5
        and not 0.5 < np.median(factor * second.values[both] / first.values[both]) < 2
    ):
        reason = f"{other} disagrees with {main} where both have results, so they are kept apart."
        findings.add("unit", reason, "kept", "warning", file=table)
        return rows
    if factor is None:
        reason = (
            f"{other} has {wanted.sum():,} results that {main} lacks, but may be in another "
            "unit, so they are kept apart. State both units in the headers to join them."
        )
        findings.add("unit", reason, "kept", "error", file=table)
        return rows
    values = second.values * factor
    taken = wanted & ~(values < first.values)
    joined = Numbers(
        np.where(taken, values, first.values), np.where(taken, second.state, first.state)
    )
    how = "in the same unit" if factor == 1 else f"times {factor:g}"
    reason = (
        f"{taken.sum():,} blank or above-range results of {main} were taken from {other}, {how}."
    )
    findings.add("unit", reason, "changed", "warning", file=table)
    spent = [other, other + CENSORED] if (taken == offered).all() else []
    rows = rows.drop(columns=[main + CENSORED, *spent], errors="ignore")
    return rows.assign(**to_columns(joined, main))


def _alike(second: Numbers, first: Numbers) -> bool:
    # Re-assays of results above range are rich by nature, so they are set against those results.
    above = (first.state == ABOVE) & ~np.isnan(second.values)
    like = above if above.any() else slice(None)
    medians = [
        pd.Series(column.values[like]).where(lambda v: v > 0).median() for column in (second, first)
    ]
    return bool(1 / SAME_UNIT < medians[0] / medians[1] < SAME_UNIT)
