"""The shapes of the API's longer responses, for its OpenAPI document."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from gossan.service.api.problems import Fault


class Finding(BaseModel):
    file: str | None
    row: int | None
    hole: str | None
    reason: str
    action: str
    severity: str
    check: str


class Preview(BaseModel):
    """`meanings` says what each header is taken for, where it names an assay or a curve."""

    file: str
    count: int
    headers: list[str]
    meanings: list[str]
    rows: list[list[str]]


class DatasetCheck(BaseModel):
    """How a dataset's files are read, and what is wrong with them.

    `roles` has each file's headers by role, even beside an `error`. `values` and `labels` are the
    columns that jobs can use. `findings` has the first few hundred, and `counts` their number by
    severity.
    """

    kind: str | None
    file: str | None = None
    error: Fault | None = None
    roles: dict[str, dict[str, str]] = {}
    notes: list[str] = []
    files: list[dict[str, Any]] = []
    values: list[str] = []
    labels: list[str] = []
    counts: dict[str, int] = {}
    findings: list[Finding] = []


class ModelVersion(BaseModel):
    model: str
    version: int
    kind: str
    aliases: list[str]
    registered: datetime
    metrics: dict[str, float | None]


class VersionDetails(ModelVersion):
    record: dict[str, Any]
    card: str


class Model(BaseModel):
    name: str
    versions: list[ModelVersion]


class ModelComparison(BaseModel):
    """`better` has, for each version after the first, the better of the two, or null."""

    differences: dict[str, dict[str, Any]]
    metrics: dict[str, dict[str, Any]]
    verdicts: list[str]
    better: list[str | None]


class Promotion(BaseModel):
    champion: str
    previous: str | None


class Predictions(BaseModel):
    """`rows` are those of predictions.csv. Findings number the first posted row 2, as in a file."""

    model: str
    rows: list[dict[str, Any]]
    notes: list[str]
    findings: list[Finding]
