"""gossan desurvey: every sample with its position."""

from pathlib import Path

from gossan.io.spreadsheet import write_csv
from gossan.progress import step
from gossan.views.drilling import drilling_sections
from gossan.workflows.reading import files_section, open_holes
from gossan.workflows.results import Outcome
from gossan.workflows.settings.holes import DesurveySettings


def run(settings: DesurveySettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Desurvey")
    with step("Desurveying"):
        samples = holes.desurvey(settings.method)
        write_csv(samples, folder / "samples.csv")
    placed = int(samples["x"].notna().sum())
    how = "as their table gives them" if len(holes.points) else f"by {settings.method}"
    outcome.notes.append(f"{placed:,} of {len(samples):,} samples placed {how}; see samples.csv.")
    outcome.metrics = {"samples": len(samples), "samples_placed": placed}
    outcome.sections = [
        *drilling_sections(holes, holes.traces(settings.method)),
        files_section(holes),
    ]
    return outcome
