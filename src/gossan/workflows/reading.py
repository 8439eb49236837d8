"""The first step of every drill-hole job: read the holes, and say how they were understood."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gossan.io.holes import read_holes
from gossan.progress import step
from gossan.spatial.holes import Holes
from gossan.spatial.maps.survey import Survey
from gossan.spatial.wells import Wells
from gossan.views.report import Section, Table
from gossan.workflows.results import Outcome
from gossan.workflows.settings.holes import ReadingSettings


def open_holes(
    path: Path, settings: ReadingSettings, title: str, like: Mapping[str, Any] | None = None
) -> tuple[Holes, Outcome]:
    """The holes, and an outcome that already accounts for the reading of them."""
    holes = step("Reading")(read_holes)(
        path,
        columns=settings.column,
        dip=settings.dip,
        declination=settings.declination,
        crs=settings.crs,
        depth_unit=settings.depth_unit,
        coordinate_unit=settings.coordinate_unit,
        table=settings.table,
        decimal=settings.decimal,
        missing=settings.missing,
        like=like,
    )
    files, dip = holes.assumptions["files"], holes.assumptions["dip"]
    rows, counted = rows_note(files)
    notes = [f"{len(holes.ends):,} holes. {counted}"]
    by_table = holes.assumptions["dips"]
    tables_differ = len(set(by_table.values())) > 1
    if tables_differ:
        listed = ", and ".join(f"{way} in {name}" for name, way in by_table.items())
        notes.append(f"Dips were read as {listed}.")
    elif dip is not None and settings.dip is None:
        notes.append(f"Dips were read as {dip}.")
    placed = len(holes.collars) or len(holes.points)
    if not placed:
        notes.append("No coordinates were found, so the results are down-hole only.")
    if holes.crs not in (None, settings.crs):
        notes.append(f"Coordinates are in {holes.crs}.")
    if holes.depth_scale != 1:
        notes.append(f"Depths are in {holes.depth_unit}, and coordinates in {holes.length_unit}.")
    elif holes.depth_unit == "ft" and placed and not holes.assumptions["coordinate_unit_known"]:
        notes.append(
            "Coordinates were taken to be in feet, like the depths; see --coordinate-unit."
        )
    summary = {
        "holes": len(holes.ends),
        "rows": rows,
        "crs": holes.crs,
        "dip": dip,
        "depth_unit": holes.depth_unit,
        "length_unit": holes.length_unit,
        "logged_rock": holes.rock,
        "inputs": files,
    }
    chosen = {"dip": by_table if tables_differ else dip}
    outcome = Outcome(f"{title}: {path.resolve().name}", notes, summary=summary, chosen=chosen)
    outcome.hashes |= holes.assumptions["hashes"]
    outcome.findings.extend(holes.findings)
    return holes, outcome


def rows_note(files: Sequence[Mapping[str, Any]]) -> tuple[dict[str, int], str]:
    rows = {
        name: sum(file[f"rows_{name}"] for file in files) for name in ("read", "used", "dropped")
    }
    return rows, "{read:,} rows read: {used:,} used, {dropped:,} dropped.".format_map(rows)


def record_hash(path: Path, outcome: Outcome) -> None:
    with path.open("rb") as file:
        outcome.hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()


def files_section(data: Holes | Wells | Survey) -> Section:
    files = pd.DataFrame(data.assumptions["files"])
    files["roles"] = [
        ", ".join(f"{r} = {header}" for r, header in one.items()) for one in files["roles"]
    ]
    shown = files[["file", "kind", "rows_read", "rows_used", "rows_dropped", "roles"]]
    headers = ["File", "Read as", "Rows", "Used", "Dropped", "Columns"]
    return Section(
        "How the files were read",
        [
            Table(shown.set_axis(headers, axis=1)),
            "To settle a column, use --column [TABLE:]ROLE=HEADER.",
        ],
    )
