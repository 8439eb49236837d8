"""Running a job into its result folder, with the four files that every result has."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from gossan import __version__
from gossan.errors import OutputError, SettingsError
from gossan.findings import Findings
from gossan.io.results.checksums import file_checksum, listing, write_summary
from gossan.io.results.csv_file import write_csv
from gossan.io.results.folder import Stage, final_path, staged
from gossan.io.results.replacement import EARLIER_RESULT
from gossan.progress import step
from gossan.views.report.page import findings_section, write_report
from gossan.workflows.outcome import Outcome, finding, joined, note
from gossan.workflows.settings import HASHES, HOME, Settings
from gossan.workflows.versions.reservations import collecting_reservations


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
    for path in (Path.cwd() / given for given in (target, *settings.input_paths)):
        if re.search("[\ud800-\udfff]", str(path)):
            raise SettingsError(f"{path} has a name that this locale cannot read. Rename it.")
    inputs = settings.input_paths + ([repeat.file] if repeat else [])
    with collecting_reservations() as versions, staged(target, inputs, versions.publish) as stage:
        outcome = run(settings, stage.folder)
        if repeat and repeat.hashes is not None:
            outcome = _describe_changes(repeat.hashes, outcome.hashes) + outcome
        outcome += _describe_what_is_kept(stage) + _describe_findings(outcome.findings)
        findings = _write_report(job, settings, outcome, stage.folder)
        stage.make_way_for_edits()
        summary = _write_summary(job, outcome, stage.folder)
    if stage.obstacle:
        registered = "".join(f" Its model is {version}." for version in versions.published)
        raise OutputError(f"{stage.obstacle}, so the result is in {stage.destination}.{registered}")
    if outcome.error is not None:
        raise outcome.error
    return Result(
        target,
        target / (outcome.page or "report.html"),
        summary,
        findings,
        outcome.failed,
        outcome.table,
    )


@step("Writing the report")
def _write_report(job: str, settings: Settings, outcome: Outcome, folder: Path) -> pd.DataFrame:
    """Write findings.csv, settings.toml and report.html. Returns the findings."""
    findings = outcome.findings.to_frame()
    write_csv(findings, folder / "findings.csv")
    recorded = _recorded(job, settings, outcome, final_path(folder))
    (folder / "settings.toml").write_text(recorded, encoding="utf-8")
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
        "layers": [layer.to_json() for layer in outcome.layers],
        "findings": _finding_counts(outcome.findings),
        "files": files,
    }
    write_summary(summary, {name: file_checksum(folder / name) for name in files}, folder)
    return summary


def _finding_counts(findings: Findings) -> dict[str, int]:
    return {f"{kind}s": findings.count(kind) for kind in ("error", "warning", "note")}


def _describe_findings(findings: Findings) -> Outcome:
    if not len(findings):
        return Outcome()
    listed = ", ".join(
        f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
        for plural, count in _finding_counts(findings).items()
    )
    return note(f"Findings: {listed}; see findings.csv.")


def _describe_what_is_kept(stage: Stage) -> Outcome:
    notes = []
    for name in sorted(stage.replacement.edited):
        line = f"Your {name} is left as it is."
        if name == "settings.toml" or (stage.folder / name).exists():
            line += f" What the job used, in full, is in {stage.name_beside(name)}."
        notes.append(line)
    if stage.replacement.keeps_earlier:
        notes.append(
            f"The earlier result may have been edited, so it is kept in {EARLIER_RESULT}/. "
            "Delete that when you no longer need it."
        )
    return note(*notes)


def _describe_changes(earlier: Mapping[str, str], now: Mapping[str, str]) -> Outcome:
    """How the input files differ from those that a repeated job's settings record."""
    changed = [name for name in sorted({*earlier, *now}) if earlier.get(name) != now.get(name)]
    parts = [Outcome(summary={"inputs_changed": changed})]
    for name in changed:
        how = "is new" if name not in earlier else "has changed" if name in now else "is gone"
        reason = f"The input {name} {how} since the settings were recorded."
        parts.append(note(reason) + finding("input", reason, severity="warning", file=name))
    if not changed:
        parts.append(note("The inputs are the same as when the settings were recorded."))
    return joined(parts)


def _recorded(job: str, settings: Settings, outcome: Outcome, home: Path) -> str:
    complete = settings.model_copy(update=outcome.chosen).with_inputs(final_path)
    fields = complete.model_dump(mode="json", exclude_none=True, exclude={"out"})
    # An empty list would stop the user from adding tables of that name.
    fields = {name: value for name, value in fields.items() if value != []}
    return tomli_w.dumps(
        {"job": job, HOME: str(home)}
        | fields
        | ({HASHES: outcome.hashes} if settings.inputs else {})
    )
