"""Running a job into its result folder, with the four files that every result has."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from gossan import __version__
from gossan.findings import Findings
from gossan.io.folder import SUMMARY, listing, staged
from gossan.io.spreadsheet import write_csv
from gossan.progress import step
from gossan.views.report import Section, findings_section, write_report
from gossan.workflows.settings.base import Settings


@dataclass
class Outcome:
    """What a job hands back once it has written its own files.

    `notes` are the few lines that its user must see. `chosen` holds the settings that the job
    picked from the data. `failed` makes the command exit with status 1.
    """

    title: str
    notes: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    summary: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)
    chosen: dict[str, Any] = field(default_factory=dict)
    page: str = "report.html"
    failed: bool = False


@dataclass(frozen=True, repr=False)
class Result:
    """A finished result folder. `page` is the one to open first."""

    folder: Path
    page: Path
    summary: dict[str, Any]
    findings: pd.DataFrame
    failed: bool

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return "\n".join([*self.summary["notes"], f"Open {self.page}"])


def produce(job: str, settings: Settings, run: Callable[[Any, Path], Outcome]) -> Result:
    target = settings.out or Path(f"gossan-{job.replace(' ', '-')}")
    with staged(target, settings.inputs.values()) as folder:
        outcome = run(settings, folder)
        with step("Writing the report"):
            findings = outcome.findings.to_frame()
            write_csv(findings, folder / "findings.csv")
            recorded = _recorded(job, settings, outcome.chosen)
            (folder / "settings.toml").write_text(recorded, encoding="utf-8")
            counts = {
                f"{kind}s": outcome.findings.count(kind) for kind in ("error", "warning", "note")
            }
            if len(findings):
                listed = ", ".join(
                    f"{n:,} {kind[: -1 if n == 1 else None]}" for kind, n in counts.items()
                )
                outcome.notes.append(f"Findings: {listed}; see findings.csv.")
            sections = [*outcome.sections, findings_section(findings)]
            write_report(outcome.title, outcome.notes, sections, recorded, folder / "report.html")
        summary = {
            "gossan": __version__,
            "job": job,
            "notes": outcome.notes,
            **outcome.summary,
            "metrics": outcome.metrics,
            "findings": counts,
            "files": listing(folder),
        }
        text = json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False)
        (folder / SUMMARY).write_text(text + "\n", encoding="utf-8")
    return Result(target, target / outcome.page, summary, findings, outcome.failed)


def _recorded(job: str, settings: Settings, chosen: dict[str, Any]) -> str:
    inputs = {name: path.resolve() for name, path in settings.inputs.items()}
    complete = settings.model_copy(update=chosen | inputs)
    return tomli_w.dumps(
        {"job": job} | complete.model_dump(mode="json", exclude_none=True, exclude={"out"})
    )
