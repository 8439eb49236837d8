"""gossan desurvey: every sample with its position."""

from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.spatial.holes.database import Holes
from gossan.views.holes.sections import drilling_sections
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.holes.settings import DesurveySettings
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for


def run(settings: DesurveySettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)
    with step("Desurveying"):
        samples = holes.desurvey(settings.method)
        write_csv(samples, folder / "samples.csv")
    return (
        Outcome(title_for("Desurvey", settings.holes))
        + describe_holes(holes, settings)
        + _describe_samples(samples, holes, settings.method)
        + Outcome(sections=drilling_sections(holes, holes.traces(settings.method)))
        + describe_files(holes.assumptions["files"])
    )


def _describe_samples(samples: pd.DataFrame, holes: Holes, method: str) -> Outcome:
    placed = int(samples["x"].notna().sum())
    how = "as their table gives them" if len(holes.points) else f"by {method}"
    return Outcome(
        notes=[f"{placed:,} of {len(samples):,} samples placed {how}; see samples.csv."],
        layers=[Layer("Samples", "intervals", ["samples.csv"])],
        metrics={"samples": len(samples), "samples_placed": placed},
    )
