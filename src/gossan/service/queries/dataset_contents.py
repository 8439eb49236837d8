"""What uploaded files hold, and how jobs would read them."""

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
from gossan.service.api.problems import fault_of
from gossan.service.api.responses import DatasetCheck, Finding, Preview
from gossan.spatial.holes.database import category_columns, value_columns
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.maps.input_settings import GroundSettings
from gossan.workflows.maps.reading import describe_survey, load_survey
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.input_settings import WellReadingSettings
from gossan.workflows.wells.reading import describe_wells, load_wells

ROWS_SHOWN = 12
TABLES_SHOWN = 12
FINDINGS_SHOWN = 300


def preview_tables(folder: Path) -> list[Preview]:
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


def check_dataset(path: Path, reading_options: dict[str, Any], home: Path) -> DatasetCheck:
    check = DatasetCheck(kind=reading_options.get("kind"))
    settings = {
        name: value for name, value in reading_options.items() if name not in ("kind", "file")
    }
    try:
        tables = _tables(path if path.is_dir() else path.parent)
        check.roles = {table.name: table.roles(settings.get("column")) for table in tables}
        check.kind = check.kind or _kind_of_data(tables)
        if check.kind == "samples" and path.is_dir() and (file := _file_of_samples(tables)):
            check.file, path = file, path / file
        check.values, check.labels, outcome = _read(path, check.kind, settings)
    except GossanError as error:
        check.error = fault_of(error, home)
        return check
    check.notes, check.files = list(outcome.notes), outcome.summary["inputs"]
    check.roles |= {file["file"]: file["roles"] for file in check.files}
    rock = outcome.summary.get("logged_rock")
    for table in tables:
        if rock in table.cells:
            check.roles[table.name]["rock"] = str(rock)
    findings = outcome.findings.to_frame()
    check.counts = findings["severity"].value_counts().to_dict()
    check.findings = first_findings(findings)
    return check


def first_findings(findings: pd.DataFrame) -> list[Finding]:
    records = json.loads(findings.head(FINDINGS_SHOWN).to_json(orient="records"))
    return [Finding(**record) for record in records]


@lru_cache(1)
def _tables(folder: Path) -> list[Table]:
    """The folder's tables, and the attributes of its GIS files that hold points."""
    tables = read_tables(folder, suffixes=LOGS)
    for layer in layer_files(folder):
        with suppress(GossanError):
            (placed,) = read_features(layer, 0, RecordReader(Findings()), {}, layer.name)
            has_points = (shapely.get_dimensions(placed.geometry) == 0).any()
            if has_points:
                tables.append(placed.table)
    return tables


def _meaning(header: str) -> str:
    if assay := analyte(header):
        return ", ".join(filter(None, [assay.species, assay.unit]))
    return family_of(split_unit(header)[0]) or ""


def _kind_of_data(tables: Sequence[Table]) -> str:
    if any(map(_is_well_log, tables)):
        return "wells"
    has_drilling = any(table.roles().keys() & {"from", "dip"} for table in tables)
    return "holes" if has_drilling else "samples"


def _is_well_log(table: Table) -> bool:
    roles = table.roles()
    is_at_depths = "depth" in roles and "from" not in roles
    has_curves = any(family_of(split_unit(header)[0]) for header in table.cells)
    return is_at_depths and (has_curves or table.name.casefold().endswith(".las"))


def _file_of_samples(tables: Sequence[Table]) -> str | None:
    """The file of assays, where it lies beside faults and occurrences."""
    files = {
        table.origin[0]
        for table in tables
        if sum(bool(analyte(header)) for header in table.cells) > 2
    }
    return files.pop() if len(files) == 1 else None


def _read(path: Path, kind: str, given: dict[str, Any]) -> tuple[list[str], list[str], Outcome]:
    """The columns of numbers, the columns of labels, and how the files were read."""
    if kind == "samples":
        known = {name: given[name] for name in given if name in GroundSettings.model_fields}
        survey = load_survey(path, GroundSettings.parse(known))
        return (
            list(filter(analyte, survey.elements)) or survey.elements,
            [],
            describe_survey(survey),
        )
    settings = WellReadingSettings.parse(given)
    if kind == "wells":
        wells = load_wells(path, settings)
        label_columns = [name for name in wells.columns if name not in wells.curves]
        return wells.curves, label_columns, describe_wells(wells, settings)
    holes = load_holes(path, settings)
    values = [name for table in holes.tables.values() for name in value_columns(table)]
    categories = [name for table in holes.tables.values() for name in category_columns(table)]
    return _not_flags(values), _not_flags(categories), describe_holes(holes, settings)


def _not_flags(columns: Sequence[str]) -> list[str]:
    return [name for name in columns if not name.endswith(CENSORED)]
