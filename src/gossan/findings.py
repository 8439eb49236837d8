"""What was dropped, changed or doubted, and where."""

from typing import Literal

import pandas as pd

Action = Literal["dropped", "changed", "kept"]
Severity = Literal["error", "warning", "note"]

COLUMNS = ["file", "row", "hole", "reason", "action", "severity", "check"]


class Findings:
    """A growing list of findings.

    An *error* is a fault in the data that someone should mend, a *warning* is a doubt, and a
    *note* records an ordinary assumption. Rows are numbered as a spreadsheet shows them.
    """

    def __init__(self) -> None:
        self._batches: list[pd.DataFrame] = []

    def add(
        self,
        check: str,
        reason: str | list[str] | pd.Series,
        action: Action,
        severity: Severity,
        rows: pd.DataFrame | None = None,
        file: str = "",
    ) -> None:
        """Record one finding for each of `rows`, or a single one about the whole of `file`.

        `rows` gives the place, through whichever it has of the columns file, row and hole.
        """
        if rows is None:
            rows = pd.DataFrame({"file": [file]})
        if len(rows):
            place = rows.reindex(columns=["file", "row", "hole"]).reset_index(drop=True)
            place["reason"] = reason if isinstance(reason, str) else list(reason)
            self._batches.append(place.assign(action=action, severity=severity, check=check))

    def extend(self, other: Findings) -> None:
        self._batches.extend(other._batches)

    def to_frame(self) -> pd.DataFrame:
        """One row per finding, errors first."""
        frame = pd.concat([pd.DataFrame(columns=COLUMNS), *self._batches], ignore_index=True)
        text = [name for name in COLUMNS if name != "row"]
        frame[text] = frame[text].astype(object).fillna("").astype("str")
        frame["row"] = frame["row"].astype("Int64")
        rank = frame["severity"].map({"error": 0, "warning": 1, "note": 2})
        return frame.iloc[rank.argsort(kind="stable")].reset_index(drop=True)

    def count(self, severity: Severity) -> int:
        return sum(len(batch) for batch in self._batches if batch["severity"].iat[0] == severity)

    def __len__(self) -> int:
        return sum(map(len, self._batches))

    def __repr__(self) -> str:
        errors, warnings, notes = self.count("error"), self.count("warning"), self.count("note")
        return f"<Findings: {errors} errors, {warnings} warnings, {notes} notes>"

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(max_rows=30, index=False))
