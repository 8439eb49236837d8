"""What the service asks of uploaded files. This runs in an aide."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import shapely

from gossan.columns.assays import CENSORED
from gossan.columns.cells import labels
from gossan.columns.chemistry import analyte
from gossan.columns.curves import family_of, split_unit
from gossan.errors import GossanError
from gossan.findings import Findings
from gossan.io.maps.features import layer_files, read_features
from gossan.io.tables.reader import Table, read_tables
from gossan.io.tables.records import RecordReader
from gossan.io.tables.suffixes import LOGS
from gossan.service.api.answers import Finding, Preview, Understood
from gossan.service.api.problems import fault_of
from gossan.spatial.holes.database import category_columns, value_columns
from gossan.workflows import jobs
from gossan.workflows.holes.reading import open_holes
from gossan.workflows.maps.input_settings import GroundSettings
from gossan.workflows.maps.reading import open_survey
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.input_settings import WellReadingSettings
from gossan.workflows.wells.reading import open_wells

ROWS_SHOWN, TABLES_SHOWN, FINDINGS_SHOWN = 12, 12, 300

DEMO = {
    "Demo drilling": jobs.synth_deposit,
    "Demo wells": jobs.synth_roll_front,
    "Demo sediments": jobs.synth_sediments,
}


def preview(folder: Path) -> list[Preview]:
    return [
        Preview(
            file=table.name,
            count=len(table.cells),
            headers=list(table.cells),
            meanings=list(map(_meaning, table.cells)),
            rows=table.cells.head(ROWS_SHOWN).apply(labels).fillna("").to_numpy().tolist(),
        )
        for table in _tables(folder)[:TABLES_SHOWN]
    ]


def understood(path: Path, reading: dict[str, Any], home: Path) -> Understood:
    answer = Understood(kind=reading.get("kind"))
    given = {name: value for name, value in reading.items() if name not in ("kind", "file")}
    try:
        tables = _tables(path if path.is_dir() else path.parent)
        answer.roles = {t.name: t.roles(given.get("column")) for t in tables}
        answer.kind = answer.kind or _kind(tables)
        if answer.kind == "samples" and path.is_dir() and (file := _samples_among(tables)):
            answer.file, path = file, path / file
        answer.values, answer.labels, outcome = _read(path, answer.kind, given)
    except GossanError as error:
        answer.error = fault_of(error, home)
        return answer
    findings, rock = outcome.findings.to_frame(), outcome.summary.get("logged_rock")
    answer.notes, answer.files = outcome.notes, outcome.summary["inputs"]
    answer.roles |= {file["file"]: file["roles"] for file in answer.files}
    for table in tables:
        answer.roles[table.name] |= {"rock": str(rock)} if rock in table.cells else {}
    answer.counts = findings["severity"].value_counts().to_dict()
    answer.findings = listed(findings)
    return answer


def listed(findings: pd.DataFrame) -> list[Finding]:
    first = json.loads(findings.head(FINDINGS_SHOWN).to_json(orient="records"))
    return [Finding(**finding) for finding in first]


@lru_cache(1)
def _tables(folder: Path) -> list[Table]:
    """With the attributes of the GIS files that hold points."""
    tables = read_tables(folder, suffixes=LOGS)
    for layer in layer_files(folder):
        with suppress(GossanError):
            (placed,) = read_features(layer, 0, RecordReader(Findings()), {}, layer.name)
            tables += [placed.table] * bool((shapely.get_dimensions(placed.geometry) == 0).any())
    return tables


def _meaning(header: str) -> str:
    if assay := analyte(header):
        return ", ".join(filter(None, [assay.species, assay.unit]))
    return family_of(split_unit(header)[0]) or ""


def _kind(tables: Sequence[Table]) -> str:
    roles = [table.roles().keys() for table in tables]
    for table, own in zip(tables, roles, strict=True):
        curves = any(family_of(split_unit(header)[0]) for header in table.cells)
        if (
            "depth" in own
            and "from" not in own
            and (curves or table.name.casefold().endswith(".las"))
        ):
            return "wells"
    return "holes" if any("from" in own or "dip" in own for own in roles) else "samples"


def _samples_among(tables: Sequence[Table]) -> str | None:
    """The file of assays, where it lies beside faults and occurrences."""
    assayed = {t.origin[0] for t in tables if sum(bool(analyte(h)) for h in t.cells) > 2}
    return assayed.pop() if len(assayed) == 1 else None


def _read(path: Path, kind: str, given: dict[str, Any]) -> tuple[list[str], list[str], Outcome]:
    """The columns of numbers, those of labels, and the account of the reading."""
    if kind == "samples":
        own = {name: value for name, value in given.items() if name in GroundSettings.model_fields}
        survey, outcome = open_survey(path, GroundSettings.parse(own), "")
        return [name for name in survey.elements if analyte(name)] or survey.elements, [], outcome
    settings = WellReadingSettings.parse(given)
    if kind == "wells":
        wells, outcome = open_wells(path, settings, "", None)
        return wells.curves, [name for name in wells.columns if name not in wells.curves], outcome
    holes, outcome = open_holes(path, settings, "")
    tables = holes.tables.values()
    values, categories = (
        [n for t in tables for n in of(t) if not n.endswith(CENSORED)]
        for of in (value_columns, category_columns)
    )
    return values, categories, outcome


def make_demo(folder: Path) -> list[str]:
    for name, job in DEMO.items():
        job(
            out=folder / name,
            **{"well_count": 64, "length": 50} if job is jobs.synth_roll_front else {},
        )
    return list(DEMO)
