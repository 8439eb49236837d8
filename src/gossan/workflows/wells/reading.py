"""The first step of every well-log job: read the wells, and say how they were understood."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gossan.io.wells.reader import read_wells
from gossan.progress import step
from gossan.spatial.wells.database import Wells
from gossan.workflows.holes.reading import rows_note
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.input_settings import WellReadingSettings


def open_wells(
    path: Path,
    settings: WellReadingSettings,
    title: str,
    target: str | None,
    like: Mapping[str, Any] | None = None,
) -> tuple[Wells, Outcome]:
    """The wells, and an outcome that already accounts for the reading of them."""
    shared = "labels", "collars", "names", "dip", "crs", "depth_unit", "coordinate_unit", "decimal"
    wells = step("Reading")(read_wells)(
        path,
        target=target,
        columns=settings.column,
        missing=settings.missing,
        declination=settings.declination,
        like=like,
        **{name: getattr(settings, name) for name in shared},
    )
    rows, counted = rows_note(wells.assumptions["files"])
    notes = [f"{len(wells.names):,} wells. {counted}"]
    unplaced = len(wells.names) - wells.rows.dropna(subset="x")["hole"].nunique()
    if unplaced:
        notes.append(f"{unplaced:,} of them have no coordinates.")
    if wells.crs not in (None, settings.crs):
        notes.append(f"Coordinates are in {wells.crs}.")
    if wells.depth_unit is None:
        notes.append("Depths have no unit, and were taken as metres; see --depth-unit.")
    summary = {
        "wells": len(wells.names),
        "rows": rows,
        "crs": wells.crs,
        "depth_unit": wells.depth_unit,
        "length_unit": wells.length_unit,
        "units": dict(wells.units),
        "inputs": wells.assumptions["files"],
    }
    outcome = Outcome(f"{title}: {path.resolve().name}", notes, summary=summary)
    outcome.chosen["coordinate_unit"] = wells.length_unit or wells.depth_unit or "m"
    outcome.hashes |= wells.assumptions["hashes"]
    outcome.findings.extend(wells.findings)
    return wells, outcome
