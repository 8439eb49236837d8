"""The first step of every drill-hole job: read the holes, and say how they were understood."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gossan.columns.assays import find_variable
from gossan.io.holes.reader import read_holes
from gossan.progress import step
from gossan.spatial.holes.database import Holes
from gossan.workflows.holes.settings import HoleFileSettings, ReadingSettings
from gossan.workflows.inputs import row_counts, rows_sentence
from gossan.workflows.outcome import Outcome


@step("Reading")
def load_holes(
    path: Path, settings: HoleFileSettings, like: Mapping[str, Any] | None = None
) -> Holes:
    """`like` has the settings of a model's fit, which apply wherever these say nothing."""
    return read_holes(path, like=like, **hole_options(settings))


def hole_options(settings: HoleFileSettings) -> dict[str, Any]:
    """The settings as keywords of `read_holes`. Not all settings select holes."""
    names = ReadingSettings.model_fields.keys() - {"out", "column"}
    return {"columns": settings.column, **settings.model_dump(include=names)}


def find_variables(names: Sequence[str], holes: Holes) -> list[str]:
    """The header of each element or header that the user named, once each."""
    return list(dict.fromkeys(find_variable(name, holes.variables) for name in names))


def describe_holes(holes: Holes, settings: HoleFileSettings) -> Outcome:
    """How the holes were understood."""
    files, dip = holes.assumptions["files"], holes.assumptions["dip"]
    noun = "points" if holes.assumptions.get("bare_points") else "holes"
    notes = [f"{len(holes.ends):,} {noun}. {rows_sentence(files)}"]
    by_table = holes.assumptions["dips"]
    tables_differ = len(set(by_table.values())) > 1
    if tables_differ:
        listed = ", and ".join(f"{convention} in {name}" for name, convention in by_table.items())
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
        "rows": row_counts(files),
        "crs": holes.crs,
        "dip": dip,
        "depth_unit": holes.depth_unit,
        "length_unit": holes.length_unit,
        "logged_rock": holes.rock,
        "inputs": files,
    }
    read = Outcome(
        notes=notes,
        findings=holes.findings,
        summary=summary,
        chosen={"dip": by_table if tables_differ else dip},
        hashes=holes.assumptions["hashes"],
    )
    return read + _describe_selection(holes, settings)


def _describe_selection(holes: Holes, settings: HoleFileSettings) -> Outcome:
    """What was calculated and left out. Formulas are recorded with the headers that they used."""
    findings = holes.findings.to_frame()
    notes = findings.loc[findings["check"].isin(["calculated", "selection"]), "reason"]
    given = hole_options(settings).get("calculate", {})
    formulas = {name: holes.calculated[name] for name in given if name in holes.calculated}
    return Outcome(notes=list(notes), chosen={"calculate": formulas} if formulas else {})
