"""Naming and dropping rows."""

import pandas as pd

from gossan.findings import Findings, Severity

PLACE = ["file", "row"]


def drop(
    rows: pd.DataFrame,
    faulty: pd.Series,
    check: str,
    reason: str,
    findings: Findings,
    severity: Severity = "error",
) -> pd.DataFrame:
    """`rows` without the faulty ones. `reason` may quote their columns, as in `{depth:g}`."""
    if not faulty.any():
        return rows
    findings.add(check, describe(rows[faulty], reason), "dropped", severity, rows[faulty])
    return rows[~faulty]


def describe(rows: pd.DataFrame, reason: str) -> list[str]:
    quoted = [name for name in rows if "{" + name in reason]
    return [reason.format_map(row) for row in rows[quoted].to_dict("records")] or [reason] * len(
        rows
    )


def name_rows(rows: pd.DataFrame, seen_from: pd.DataFrame) -> list[str]:
    """`row 12`, with its file where that is not the file of the matching row of `seen_from`."""
    return [
        f"row {row}" if file == home else f"row {row} of {file}"
        for file, row, home in zip(rows["file"], rows["row"], seen_from["file"], strict=True)
    ]
