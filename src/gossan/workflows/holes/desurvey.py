"""gossan desurvey: every sample with its position."""

from pathlib import Path

import pandas as pd

from gossan.columns.assays import with_companions
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.views.holes.sections import drilling_sections
from gossan.workflows.holes.drilling_files import drilling_scene, write_scene_and_package
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.holes.settings import DesurveySettings
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for

PACKAGE = "samples.gpkg"


def run(settings: DesurveySettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)
    with step("Desurveying"):
        samples = holes.desurvey(settings.method)
        write_csv(samples, folder / "samples.csv")
    title, traces = title_for("Desurvey", settings.holes), holes.traces(settings.method)
    in_3d = _write_in_3d(samples, holes, traces.polylines(holes.ends), title, folder)
    return (
        Outcome(title)
        + describe_holes(holes, settings)
        + _describe_samples(samples, holes, settings.method, bool(in_3d.layers))
        + in_3d
        + Outcome(sections=drilling_sections(holes, traces))
        + describe_files(holes.assumptions["files"])
    )


def _write_in_3d(
    samples: pd.DataFrame, holes: Holes, traces: pd.DataFrame, title: str, folder: Path
) -> Outcome:
    shown = with_companions(samples, value_columns(samples))
    scene = drilling_scene(title, holes, traces, samples[[*INTERVAL, *shown]])
    return write_scene_and_package(scene, {"samples": samples}, folder / PACKAGE)


def _describe_samples(
    samples: pd.DataFrame, holes: Holes, method: str, has_package: bool
) -> Outcome:
    placed = int(samples["x"].notna().sum())
    how = "as their table gives them" if len(holes.points) else f"by {method}"
    packages = [PACKAGE] if has_package else []
    return Outcome(
        notes=[f"{placed:,} of {len(samples):,} samples placed {how}; see samples.csv."],
        layers=[Layer("Samples", "intervals", ["samples.csv", *packages])],
        metrics={"samples": len(samples), "samples_placed": placed},
    )
