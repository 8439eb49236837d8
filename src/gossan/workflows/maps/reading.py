"""The first step of every map: read the survey, and say how it was understood."""

from pathlib import Path
from typing import Any

from gossan.io.maps.reader import read_survey
from gossan.progress import step
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.survey import Survey
from gossan.workflows.holes.settings import TableSettings
from gossan.workflows.inputs import row_counts, rows_sentence
from gossan.workflows.maps.input_settings import GroundSettings
from gossan.workflows.outcome import Outcome, note, warning

LONGEST_CRS_SHOWN = 39
"""A longer CRS is a definition and not a name."""

DOUBTS_SHOWN = 5


def survey_options(settings: TableSettings) -> dict[str, Any]:
    """The settings as keywords of `read_survey`. Not every job has all of them."""
    names = {"faults", "occurrences", "where", "area", "layers", "crs", "decimal", "missing"}
    return {"columns": settings.column, **settings.model_dump(include=names)}


@step("Reading")
def load_survey(path: Path, settings: GroundSettings) -> Survey:
    return read_survey(path, **survey_options(settings))


def describe_survey(survey: Survey) -> Outcome:
    """How the survey was understood."""
    files = survey.assumptions["files"]
    sample_files = [file for file in files if file["kind"] == "samples"]
    samples, sites = len(survey.samples), len(survey.sites)
    counts = Outcome(
        notes=[f"{samples:,} samples at {sites:,} sites. {rows_sentence(sample_files)}"],
        summary={
            "samples": samples,
            "sites": sites,
            "rows": row_counts(sample_files),
            "crs": survey.crs,
            "inputs": files,
        },
        hashes=survey.assumptions["hashes"],
    )
    doubts = survey.findings.to_frame().query(
        "severity == 'warning' and check in ('unit', 'limit')"
    )
    found = Outcome(notes=list(doubts["reason"].head(DOUBTS_SHOWN)), findings=survey.findings)
    return counts + _describe_crs(survey.crs) + found


def _describe_crs(crs: str | None) -> Outcome:
    if crs is None:
        return warning(
            "crs",
            "The coordinates have no CRS, and were taken as metres. For GIS, state it with --crs.",
        )
    if len(crs) > LONGEST_CRS_SHOWN:
        return note("The map is in a projection of its own; see summary.json.")
    return note(f"The map is in {crs}.")


def describe_mapped_area(mask: SurveyMask, survey: Survey) -> Outcome:
    cell, cells = mask.lattice.cell, int(mask.mask.sum())
    area_km2 = cells * (cell / survey.metre / 1e3) ** 2
    decimals = 0 if area_km2 > 100 else 2
    unit = "m" if survey.metre == 1 else "ft"
    text = (
        f"Samples are about {mask.spacing:,.0f} {unit} apart. {cells:,} cells of {cell:g} {unit} "
        f"({area_km2:,.{decimals}f} km²) lie within {mask.reach:g} {unit} of one, and are mapped."
    )
    return Outcome(
        notes=[text],
        chosen={"cell": cell, "reach": mask.reach},
        metrics={"cells": cells, "area_km2": area_km2},
        summary={"spacing": mask.spacing, "cell": cell},
    )
