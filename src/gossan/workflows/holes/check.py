"""gossan check: read drill holes, and report what is wrong with them."""

from pathlib import Path

import pandas as pd

from gossan.findings import Findings
from gossan.views.holes.sections import drilling_sections
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for


def run(settings: CheckSettings, folder: Path) -> Outcome:
    # Reading makes every check.
    holes = load_holes(settings.holes, settings)
    return (
        Outcome(title_for("Drill-hole check", settings.holes))
        + describe_holes(holes, settings)
        + _describe_faults(holes.findings)
        + describe_files(holes.assumptions["files"])
        + Outcome(sections=drilling_sections(holes, holes.traces()))
    )


def _describe_faults(findings: Findings) -> Outcome:
    """A line for each kind of error and warning, with its first case. Errors fail the job."""
    faults = findings.to_frame().query("severity != 'note'")
    notes = []
    for (severity, check), of_kind in faults.groupby(["severity", "check"]):
        first = of_kind.iloc[0].fillna("")
        notes.append(f"{check}, {len(of_kind):,} {severity}(s). {_place(first)}: {first['reason']}")
    return Outcome(notes=notes or ["No errors or warnings."], failed=findings.count("error") > 0)


def _place(fault: pd.Series) -> str:
    row = f"row {fault['row']}" if fault["row"] else ""
    return ", ".join(part for part in (fault["file"], row, fault["hole"]) if part)
