"""gossan check: read drill holes, and report what is wrong with them."""

from pathlib import Path

from gossan.views.holes.sections import drilling_sections
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.outcome import Outcome


def run(settings: CheckSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Drill-hole check")
    outcome.sections = [files_section(holes), *drilling_sections(holes, holes.traces())]
    outcome.failed = holes.findings.count("error") > 0
    faults = holes.findings.to_frame().query("severity != 'note'")
    for (severity, check), found in faults.groupby(["severity", "check"]):
        first = found.iloc[0].fillna("")
        place = ", ".join(filter(None, [first.file, first.row and f"row {first.row}", first.hole]))
        outcome.notes.append(f"{check}, {len(found):,} {severity}(s). {place}: {first.reason}")
    if faults.empty:
        outcome.notes.append("No errors or warnings.")
    return outcome
