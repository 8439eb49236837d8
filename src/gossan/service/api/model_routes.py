"""/api/models"""

import time
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gossan.registry.stores.location import Location
from gossan.service.api.answers import Compared, Model, Predicted, Promoted, VersionInFull
from gossan.service.api.context import Context, Shared
from gossan.service.api.reading import ReadingOptions

router = APIRouter(prefix="/api/models", tags=["models"])

MOST_ROWS = 50_000

Cell = str | float | bool | None


class Rivals(BaseModel, extra="forbid"):
    """Each is NAME/3 or NAME@alias, and is compared with the first."""

    models: Annotated[list[str], Field(min_length=2, max_length=10)]


class Rows(ReadingOptions):
    """A table as it was exported, with an object for each row, and settings of `predict`."""

    rows: Annotated[list[dict[str, Cell]], Field(min_length=1, max_length=MOST_ROWS)]
    alias: dict[str, str] = Field(default_factory=dict)


@router.get("")
async def list_models(shared: Shared) -> list[Model]:
    """Every model, with its versions."""
    return list(await _recalled(shared, "listing", None))


@router.post("/compare", response_model=Compared)
async def compare(rivals: Rivals, shared: Shared) -> Any:
    """What differs, the scores, and whether one is better."""
    return await shared.registrar.ask("comparison", shared.options.store, rivals.models)


@router.get("/{name}", response_model=Model)
async def show_model(name: str, shared: Shared) -> Any:
    return (await _recalled(shared, "listing", name))[0]


@router.get("/{name}/{version}", response_model=VersionInFull)
async def show_version(name: str, version: str, shared: Shared) -> Any:
    """`version` is a number or an alias, such as champion."""
    return await _recalled(shared, "shown", _meant(name, version))


@router.get("/{name}/{version}/export", response_class=Response)
async def export(
    name: str, version: str, shared: Shared, with_data: bool | None = None
) -> Response:
    """The version as one file. One that carries samples, logged rock or occurrences needs
    `with_data`."""
    asked = shared.options.store, _meant(name, version), with_data
    file_name, content = await shared.predictor.ask("exported", *asked)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name)}"}
    return Response(content, headers=headers, media_type="application/zip")


@router.post("/{name}/{version}/promote", response_model=Promoted)
async def promote(name: str, version: str, shared: Shared) -> Any:
    """Make it the champion."""
    answer = await shared.registrar.ask("promoted", shared.options.store, _meant(name, version))
    shared.registrar.forget()
    return answer


@router.post("/{name}/{version}/predict", response_model=Predicted)
async def predict(name: str, version: str, given: Rows, shared: Shared) -> Any:
    """A prediction for each row. The last few models stay loaded."""
    options = given.model_dump(exclude_unset=True, exclude={"rows"})
    asked = shared.options.store, _meant(name, version), given.rows, options
    return await shared.predictor.ask("predicted", *asked)


async def _recalled(shared: Context, function: str, model: str | None) -> Any:
    """The store is read again only when it may have changed: for a server, each second."""
    database = Location.of(shared.options.store).database
    changed = database.stat().st_mtime_ns if database and database.exists() else int(time.time())
    return await shared.registrar.recall(function, shared.options.store, model, when=changed)


def _meant(name: str, version: str) -> str:
    return f"{name}{'/' if version.isdecimal() else '@'}{version}"
