"""Running a job into its result folder, with the four files that every result has."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from gossan import __version__
from gossan.errors import GossanError, OutputError, SettingsError
from gossan.findings import Findings
from gossan.io.folder import Stage, final_path, staged
from gossan.io.manifest import file_checksum, listing, write_summary
from gossan.io.replacement import EARLIER_RESULT
from gossan.io.spreadsheet import write_csv
from gossan.progress import step
from gossan.views.report import Section, findings_section, write_report
from gossan.workflows.reservations import collecting_reservations
from gossan.workflows.settings.base import HASHES, HOME, Settings


@dataclass
class Outcome:
    """What a job hands back once it has written its own files.

    `notes` are the few lines that its user must see. `chosen` holds the settings that the job
    picked from the data. `hashes` has the SHA-256 of each file that it read. `table` is for the
    terminal alone. `failed` makes the command exit with status 1, and `error` is raised once the
    folder is in place.
    """

    title: str
    notes: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    summary: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)
    chosen: dict[str, Any] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)
    table: str = ""
    page: str = "report.html"
    failed: bool = False
    error: GossanError | None = None

    def warn(self, check: str, reason: str) -> None:
        """A finding that is a note too."""
        self.notes.append(reason)
        self.findings.add(check, reason, "kept", "warning")

    @property
    def maker(self) -> str:
        """The model behind the result, for the scenes and layers that name it."""
        return f"Model {self.summary.get('model') or 'of fit ' + self.summary['fit']}"


@dataclass(frozen=True, repr=False)
class Result:
    """A finished result folder. `page` is the one to open first."""

    folder: Path
    page: Path
    summary: dict[str, Any]
    findings: pd.DataFrame
    failed: bool
    table: str

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return "\n".join([self.table, "", *self.summary["notes"], f"Open {self.page}"]).lstrip("\n")


@dataclass(frozen=True)
class Repeat:
    """The settings `file` that a job is run from, with the input `hashes` that it records."""

    file: Path
    hashes: Mapping[str, str] | None


def produce(
    job: str, settings: Settings, run: Callable[[Any, Path], Outcome], repeat: Repeat | None = None
) -> Result:
    """Run a job. Its result folder and its model's version both appear, or neither does."""
    target = settings.out or Path(f"gossan-{job.replace(' ', '-')}")
    for path in (Path.cwd() / one for one in (target, *settings.input_paths)):
        if re.search("[\ud800-\udfff]", str(path)):
            raise SettingsError(f"{path} has a name that this locale cannot read. Rename it.")
    inputs = settings.input_paths + ([repeat.file] if repeat else [])
    with collecting_reservations() as versions, staged(target, inputs, versions.publish) as stage:
        outcome = run(settings, stage.folder)
        if repeat and repeat.hashes is not None:
            _note_changes(repeat.hashes, outcome)
        _note_what_is_kept(stage, outcome)
        findings = _write_report(job, settings, outcome, stage.folder)
        stage.make_way_for_edits()
        summary = _write_summary(job, outcome, stage.folder)
    if stage.obstacle:
        registered = "".join(f" Its model is {version}." for version in versions.published)
        raise OutputError(f"{stage.obstacle}, so the result is in {stage.destination}.{registered}")
    if outcome.error is not None:
        raise outcome.error
    return Result(target, target / outcome.page, summary, findings, outcome.failed, outcome.table)


@step("Writing the report")
def _write_report(job: str, settings: Settings, outcome: Outcome, folder: Path) -> pd.DataFrame:
    """Write findings.csv, settings.toml and report.html. Returns the findings."""
    findings = outcome.findings.to_frame()
    write_csv(findings, folder / "findings.csv")
    recorded = _recorded(job, settings, outcome, final_path(folder))
    (folder / "settings.toml").write_text(recorded, encoding="utf-8")
    if len(findings):
        listed = ", ".join(
            f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
            for plural, count in _finding_counts(outcome).items()
        )
        outcome.notes.append(f"Findings: {listed}; see findings.csv.")
    sections = [*outcome.sections, findings_section(findings)]
    write_report(outcome.title, outcome.notes, sections, recorded, folder / "report.html")
    return findings


def _write_summary(job: str, outcome: Outcome, folder: Path) -> dict[str, Any]:
    files = listing(folder)
    summary = {
        "gossan": __version__,
        "job": job,
        "notes": outcome.notes,
        **outcome.summary,
        HASHES: outcome.hashes,
        "metrics": outcome.metrics,
        "findings": _finding_counts(outcome),
        "files": files,
    }
    write_summary(summary, {name: file_checksum(folder / name) for name in files}, folder)
    return summary


def _finding_counts(outcome: Outcome) -> dict[str, int]:
    return {f"{kind}s": outcome.findings.count(kind) for kind in ("error", "warning", "note")}


def _note_what_is_kept(stage: Stage, outcome: Outcome) -> None:
    for name in sorted(stage.replacement.edited):
        note = f"Your {name} is left as it is."
        if name == "settings.toml" or (stage.folder / name).exists():
            note += f" What the job used, in full, is in {stage.name_beside(name)}."
        outcome.notes.append(note)
    if stage.replacement.keeps_earlier:
        outcome.notes.append(
            f"The earlier result may have been edited, so it is kept in {EARLIER_RESULT}/. "
            "Delete that when you no longer need it."
        )


def _note_changes(earlier: Mapping[str, str], outcome: Outcome) -> None:
    now = outcome.hashes
    changed = {
        name: "is new" if name not in earlier else "has changed" if name in now else "is gone"
        for name in sorted({*earlier, *now})
        if earlier.get(name) != now.get(name)
    }
    for name, how in changed.items():
        reason = f"The input {name} {how} since the settings were recorded."
        outcome.findings.add("input", reason, "kept", "warning", file=name)
        outcome.notes.insert(0, reason)
    if not changed:
        outcome.notes.insert(0, "The inputs are the same as when the settings were recorded.")
    outcome.summary["inputs_changed"] = list(changed)


def _recorded(job: str, settings: Settings, outcome: Outcome, home: Path) -> str:
    complete = settings.model_copy(update=outcome.chosen).with_inputs(final_path)
    fields = complete.model_dump(mode="json", exclude_none=True, exclude={"out"})
    return tomli_w.dumps(
        {"job": job, HOME: str(home)}
        | fields
        | ({HASHES: outcome.hashes} if settings.inputs else {})
    )
