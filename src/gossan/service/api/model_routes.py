"""/api/models"""

import time
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gossan.registry.stores.location import Location
from gossan.service.api.context import Context, Shared
from gossan.service.api.reading_options import ReadingOptions
from gossan.service.api.responses import (
    Model,
    ModelComparison,
    Predictions,
    Promotion,
    VersionDetails,
)
from gossan.service.queries import model_queries

router = APIRouter(prefix="/api/models", tags=["models"])

MAX_ROWS = 50_000

Cell = str | float | bool | None


class CompareRequest(BaseModel, extra="forbid"):
    """Each is NAME/3 or NAME@alias, and is compared with the first."""

    models: Annotated[list[str], Field(min_length=2, max_length=10)]


class RelabelRequest(BaseModel, extra="forbid"):
    """`names` is old to new, and merges a mosaic's classes that share one. A colour is #rrggbb."""

    names: dict[str, str] = Field(default_factory=dict)
    colours: dict[str, str] = Field(default_factory=dict)


class PredictRequest(ReadingOptions):
    """A table as it was exported, with an object for each row, and settings of `predict`."""

    rows: Annotated[list[dict[str, Cell]], Field(min_length=1, max_length=MAX_ROWS)]
    alias: dict[str, str] = Field(default_factory=dict)


@router.get("")
async def list_models(shared: Shared) -> list[Model]:
    """Every model, with its versions."""
    return await _models(shared, None)


@router.post("/compare")
async def compare(request: CompareRequest, shared: Shared) -> ModelComparison:
    """What differs, the scores, and whether one is better."""
    store = shared.options.store
    return await shared.registry_process.run(model_queries.compare, store, request.models)


@router.get("/{name}")
async def show_model(name: str, shared: Shared) -> Model:
    return (await _models(shared, name))[0]


@router.get("/{name}/{version}")
async def show_version(name: str, version: str, shared: Shared) -> VersionDetails:
    """`version` is a number or an alias, such as champion."""
    store, model = shared.options.store, _reference(name, version)
    return await shared.registry_process.run_cached(
        model_queries.show_version, store, model, as_of=_last_change(store)
    )


@router.get("/{name}/{version}/export", response_class=Response)
async def export(
    name: str, version: str, shared: Shared, with_data: bool | None = None
) -> Response:
    """The version as one file. One that carries samples, logged rock or occurrences needs
    `with_data`."""
    file_name, content = await shared.prediction_process.run(
        model_queries.export, shared.options.store, _reference(name, version), with_data
    )
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name)}"}
    return Response(content, headers=headers, media_type="application/zip")


@router.post("/{name}/{version}/promote")
async def promote(name: str, version: str, shared: Shared) -> Promotion:
    """Make it the champion."""
    store, model = shared.options.store, _reference(name, version)
    promotion = await shared.registry_process.run(model_queries.promote, store, model)
    shared.registry_process.clear_cache()
    return promotion


@router.post("/{name}/{version}/relabel")
async def relabel(
    name: str, version: str, request: RelabelRequest, shared: Shared
) -> VersionDetails:
    """Make the next version: this one, with other names and colours for its classes."""
    store, model = shared.options.store, _reference(name, version)
    relabelled = await shared.registry_process.run(
        model_queries.relabel, store, model, request.names, request.colours
    )
    shared.registry_process.clear_cache()
    return relabelled


@router.post("/{name}/{version}/predict")
async def predict(name: str, version: str, request: PredictRequest, shared: Shared) -> Predictions:
    """A prediction for each row. The last few models stay loaded."""
    store, model = shared.options.store, _reference(name, version)
    options = request.model_dump(exclude_unset=True, exclude={"rows"})
    return await shared.prediction_process.run(
        model_queries.predict, store, model, request.rows, options
    )


async def _models(shared: Context, name: str | None) -> list[Model]:
    store = shared.options.store
    return await shared.registry_process.run_cached(
        model_queries.list_models, store, name, as_of=_last_change(store)
    )


def _last_change(store: str | None) -> int:
    """When the store last changed. A server does not say, so it is read again each second."""
    database = Location.of(store).database
    return database.stat().st_mtime_ns if database and database.exists() else int(time.time())


def _reference(name: str, version: str) -> str:
    return f"{name}/{version}" if version.isdecimal() else f"{name}@{version}"
