"""What is recorded of every fit."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

FORMAT = 1
"""Of a bundle. Raise it when an older Gossan would misread one, and keep reading the old ones."""


class Record(BaseModel, frozen=True):
    """`inputs` has each input file's SHA-256; `groups` are the holes that the model was fitted to,
    and `folds` those that were held out together. A copy that was exported `without_data` has none
    of the three."""

    format: int
    kind: str
    name: str
    fit_id: str = Field(pattern=r"^[\w-]{1,64}$")
    created: datetime
    settings: dict[str, Any]
    seed: int
    libraries: dict[str, str]
    inputs: dict[str, str]
    variables: list[dict[str, Any]]
    classes: list[str]
    groups: list[str]
    depth_unit: str | None
    metrics: dict[str, float]
    folds: list[list[str]]
    fold_metrics: list[dict[str, float]]
    without_data: bool = False
