"""What a job has to say: the value that its describing steps return."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from gossan.errors import GossanError
from gossan.findings import Action, Findings, Severity
from gossan.layers import Layer
from gossan.views.report.page import Section


@dataclass(frozen=True)
class Outcome:
    """Some or all of the description of a result. Parts are joined with `+`, in reading order.

    Attributes
    ----------
    notes
        The few lines that the user must see.
    sections
        Of report.html.
    layers
        What the result holds, with the files of each.
    summary, metrics
        For summary.json.
    chosen
        The settings that the job picked from the data, for settings.toml.
    hashes
        The SHA-256 of each file that the job read.
    table
        For the terminal alone.
    page
        The file to open first, if that is not the report.
    failed
        Makes the command exit with status 1.
    error
        Raised once the result folder is in place.
    """

    title: str = ""
    notes: Sequence[str] = ()
    sections: Sequence[Section] = ()
    layers: Sequence[Layer] = ()
    findings: Findings = field(default_factory=Findings)
    summary: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, Any] = field(default_factory=dict)
    chosen: Mapping[str, Any] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    table: str = ""
    page: str = ""
    failed: bool = False
    error: GossanError | None = None

    def __add__(self, other: Outcome) -> Outcome:
        findings = Findings()
        findings.extend(self.findings)
        findings.extend(other.findings)
        return Outcome(
            title=self.title or other.title,
            notes=[*self.notes, *other.notes],
            sections=[*self.sections, *other.sections],
            layers=[*self.layers, *other.layers],
            findings=findings,
            summary={**self.summary, **other.summary},
            metrics=_merged(self.metrics, other.metrics),
            chosen={**self.chosen, **other.chosen},
            hashes={**self.hashes, **other.hashes},
            table=other.table or self.table,
            page=other.page or self.page,
            failed=self.failed or other.failed,
            error=self.error or other.error,
        )


def joined(parts: Iterable[Outcome]) -> Outcome:
    return sum(parts, Outcome())


def title_for(job: str, data: Path) -> str:
    """As in "Block model: drilling"."""
    return f"{job}: {data.resolve().name}"


def note(*lines: str) -> Outcome:
    return Outcome(notes=lines)


def finding(
    check: str,
    reason: str | list[str],
    action: Action = "kept",
    severity: Severity = "note",
    rows: pd.DataFrame | None = None,
    file: str = "",
) -> Outcome:
    """A row of findings.csv, or one for each of `rows`."""
    findings = Findings()
    findings.add(check, reason, action, severity, rows, file)
    return Outcome(findings=findings)


def warning(check: str, reason: str) -> Outcome:
    """A finding that is a note too."""
    return note(reason) + finding(check, reason, "kept", "warning")


def _merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """Several parts may each have some of one variable's metrics."""
    merged = dict(first)
    for name, value in second.items():
        both_are_tables = isinstance(merged.get(name), dict) and isinstance(value, dict)
        merged[name] = merged[name] | value if both_are_tables else value
    return merged
