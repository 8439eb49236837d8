"""gossan desurvey: every sample with its position."""

from pathlib import Path

from gossan.io.results.csv_file import write_csv
from gossan.progress import step
from gossan.views.holes.sections import drilling_sections
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.holes.settings import DesurveySettings
from gossan.workflows.outcome import Outcome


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
