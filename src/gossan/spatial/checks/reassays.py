"""One element in several columns: two units, two methods, or a re-assay of results above range."""

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED, from_frame, to_columns
from gossan.columns.cells import ABOVE, Numbers
from gossan.columns.chemistry import PPM_PER_UNIT, analyte, is_partial
from gossan.findings import Findings
from gossan.spatial.checks.rows import PLACE
from gossan.spatial.holes import value_columns

SAME_UNIT = 30
"""Where a header states no unit, two columns share one if their medians are within this factor."""


def reconcile(rows: pd.DataFrame, table: str, findings: Findings) -> pd.DataFrame:
    """Complete each species' fullest column from its others, which go if they then add nothing."""
    groups: dict[str, list[str]] = {}
    for header in value_columns(rows.drop(columns=PLACE)):
        if (found := analyte(header)) and not is_partial(header):
            groups.setdefault(found.species, []).append(header)
    for headers in groups.values():
        main, *others = sorted(headers, key=lambda header: -rows[header].count())
        for other in others:
            rows = _complete(rows, main, other, table, findings)
    return rows


def _complete(
    rows: pd.DataFrame, main: str, other: str, table: str, findings: Findings
) -> pd.DataFrame:
    ours, theirs = from_frame(rows, main), from_frame(rows, other)
    offered = ~np.isnan(theirs.values)
    wanted = offered & (np.isnan(ours.values) | (ours.state == ABOVE))
    if not wanted.any():
        return rows
    factor = _factor(other, theirs, main, ours)
    if factor is None:
        reason = (
            f"{other} has {wanted.sum():,} results that {main} lacks, but seems to be in another "
            "unit, so they are kept apart. State both units in the headers to join them."
        )
        findings.add("unit", reason, "kept", "error", file=table)
        return rows
    values = theirs.values * factor
    taken = wanted & ~(values < ours.values)
    joined = Numbers(
        np.where(taken, values, ours.values), np.where(taken, theirs.state, ours.state)
    )
    how = "in the same unit" if factor == 1 else f"times {factor:g}"
    reason = (
        f"{taken.sum():,} blank or above-range results of {main} were taken from {other}, {how}."
    )
    findings.add("unit", reason, "changed", "warning", file=table)
    spent = [other, other + CENSORED] if (taken == offered).all() else []
    rows = rows.drop(columns=[main + CENSORED, *spent], errors="ignore")
    return rows.assign(**to_columns(joined, main))


def _factor(other: str, theirs: Numbers, main: str, ours: Numbers) -> float | None:
    units = [found.unit for header in (other, main) if (found := analyte(header))]
    if units[0] and units[1]:
        return PPM_PER_UNIT[units[0]] / PPM_PER_UNIT[units[1]]
    # Re-assays of results above range are rich by nature, so they are set against those results.
    above = (ours.state == ABOVE) & ~np.isnan(theirs.values)
    like = above if above.any() else slice(None)
    medians = [
        pd.Series(column.values[like]).where(lambda v: v > 0).median() for column in (theirs, ours)
    ]
    return 1.0 if 1 / SAME_UNIT < medians[0] / medians[1] < SAME_UNIT else None
