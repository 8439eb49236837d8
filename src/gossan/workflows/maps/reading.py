"""The first step of every map: read the survey, and say how it was understood."""

from pathlib import Path

from gossan.io.maps.reader import read_survey
from gossan.progress import step
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.survey import Survey
from gossan.workflows.holes.reading import rows_note
from gossan.workflows.maps.input_settings import GroundSettings
from gossan.workflows.outcome import Outcome


def open_survey(path: Path, settings: GroundSettings, title: str) -> tuple[Survey, Outcome]:
    """The survey, and an outcome that already accounts for the reading of it."""
    shared = {"faults", "occurrences", "where", "area", "layers", "crs", "decimal", "missing"}
    survey = step("Reading")(read_survey)(
        path, columns=settings.column, **settings.model_dump(include=shared)
    )
    files = survey.assumptions["files"]
    rows, counted = rows_note([file for file in files if file["kind"] == "samples"])
    summary = {
        "samples": len(survey.samples),
        "sites": len(survey.sites),
        "rows": rows,
        "crs": survey.crs,
        "inputs": files,
    }
    notes = [f"{summary['samples']:,} samples at {summary['sites']:,} sites. {counted}"]
    outcome = Outcome(f"{title}: {path.resolve().name}", notes, summary=summary)
    if survey.crs is None:
        outcome.warn(
            "crs",
            "The coordinates have no CRS, and were taken as metres. For GIS, state it with --crs.",
        )
    else:
        named = survey.crs if len(survey.crs) < 40 else "a projection of its own; see summary.json"
        notes.append(f"The map is in {named}.")
    doubts = survey.findings.to_frame().query(
        "severity == 'warning' and check in ('unit', 'limit')"
    )
    notes += list(doubts["reason"].head(5))
    outcome.hashes |= survey.assumptions["hashes"]
    outcome.findings.extend(survey.findings)
    return survey, outcome


def note_ground(ground: SurveyMask, survey: Survey, outcome: Outcome) -> None:
    cell, cells = ground.lattice.cell, int(ground.mask.sum())
    area = cells * (cell / survey.metre / 1e3) ** 2
    unit = "m" if survey.metre == 1 else "ft"
    outcome.notes.append(
        f"Samples are about {ground.spacing:,.0f} {unit} apart. {cells:,} cells of {cell:g} {unit} "
        f"({area:,.{0 if area > 100 else 2}f} km²) lie within {ground.reach:g} {unit} of one, and "
        "are mapped."
    )
    outcome.chosen |= {"cell": cell, "reach": ground.reach}
    outcome.metrics |= {"cells": cells, "area_km2": area}
    outcome.summary |= {"spacing": ground.spacing, "cell": cell}
