"""The first step of every well-log job: read the wells, and say how they were understood."""

from pathlib import Path
from typing import Any

from gossan.io.wells.reader import read_wells
from gossan.progress import step
from gossan.spatial.wells.database import Wells
from gossan.workflows.inputs import row_counts, rows_sentence
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.input_settings import WellReadingSettings


def well_options(settings: WellReadingSettings) -> dict[str, Any]:
    """The settings as keywords of `read_wells`."""
    return {
        "labels": settings.labels,
        "collars": settings.collars,
        "columns": settings.column,
        "names": settings.names,
        "dip": settings.dip,
        "declination": settings.declination,
        "crs": settings.crs,
        "depth_unit": settings.depth_unit,
        "coordinate_unit": settings.coordinate_unit,
        "decimal": settings.decimal,
        "missing": settings.missing,
    }


@step("Reading")
def load_wells(path: Path, settings: WellReadingSettings, target: str | None = None) -> Wells:
    """`target` is the curve or column of labels."""
    return read_wells(path, target=target, **well_options(settings))


def describe_wells(wells: Wells, settings: WellReadingSettings) -> Outcome:
    """How the wells were understood."""
    files = wells.assumptions["files"]
    notes = [f"{len(wells.names):,} wells. {rows_sentence(files)}"]
    unplaced = len(wells.names) - wells.rows.dropna(subset="x")["hole"].nunique()
    if unplaced:
        notes.append(f"{unplaced:,} of them have no coordinates.")
    if wells.crs not in (None, settings.crs):
        notes.append(f"Coordinates are in {wells.crs}.")
    if wells.depth_unit is None:
        notes.append("Depths have no unit, and were taken as metres; see --depth-unit.")
    summary = {
        "wells": len(wells.names),
        "rows": row_counts(files),
        "crs": wells.crs,
        "depth_unit": wells.depth_unit,
        "length_unit": wells.length_unit,
        "units": dict(wells.units),
        "inputs": files,
    }
    return Outcome(
        notes=notes,
        findings=wells.findings,
        summary=summary,
        chosen={"coordinate_unit": wells.length_unit or wells.depth_unit or "m"},
        hashes=wells.assumptions["hashes"],
    )
