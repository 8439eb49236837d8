"""What the workbench's mosaic explorer and variogram editor ask of a finished job."""

import json
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from gossan.io.results.folder import write_whole
from gossan.service.api.context import Shared
from gossan.service.api.result_routes import result_file
from gossan.service.api.strip_logs import strip_logs_json
from gossan.service.queries import result_queries

router = APIRouter(prefix="/api", tags=["editors"])


class LogsRequest(BaseModel, extra="forbid"):
    """`classes` gives new names. Classes with the same new name are merged."""

    scale: Annotated[float, Field(ge=0, le=1)]
    classes: dict[str, Annotated[str, Field(min_length=1, max_length=200)]] = {}
    colours: dict[str, Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]] = {}


@router.get("/jobs/{id}/mosaic")
async def show_mosaic(id: str, shared: Shared) -> dict[str, Any]:
    """A pseudo-log job's finest domains, from which those of any scale follow."""
    path = result_file(shared, id, "mosaic.parquet")
    return await shared.result_process.run_cached(result_queries.mosaic, path)


@router.get("/jobs/{id}/strips", response_model=dict[str, Any])
def show_strip_logs(id: str, shared: Shared) -> Response:
    """A pseudo-log job's curves, mosaic and logged rock, packed for the workbench's strip log."""
    result = result_file(shared, id, "mosaic.parquet").parent
    return Response(strip_logs_json(result), media_type="application/json")


@router.post("/jobs/{id}/logs", response_class=Response)
async def cut_logs(id: str, request: LogsRequest, shared: Shared) -> Response:
    """Its logs at any scale, as CSV. Nothing is fitted again."""
    path = result_file(shared, id, "mosaic.parquet")
    table = await shared.result_process.run(
        result_queries.pseudologs, path, request.scale, request.classes, request.colours
    )
    headers = {"Content-Disposition": f'attachment; filename="pseudolog_{request.scale:g}.csv"'}
    return Response(table, 200, headers, "text/csv")


@router.post("/jobs/{id}/variogram")
async def draw_variogram(id: str, model: dict[str, Any], shared: Shared) -> list[Any]:
    """A plotly figure of a variogram job's points, with this entry of variograms.json over them."""
    path = result_file(shared, id, "experimental.csv")
    return await shared.result_process.run(result_queries.variogram, path, model)


@router.get("/jobs/{id}/edits", response_model=dict[str, Any])
def show_edits(id: str, shared: Shared) -> Response:
    """The class names or variograms as they were last left in the workbench."""
    path = shared.runner.job_folder(shared.records.get(id)) / "edits.json"
    return Response(path.read_bytes() if path.exists() else "{}", media_type="application/json")


@router.put("/jobs/{id}/edits", status_code=204)
def keep_edits(id: str, edits: dict[str, Any], shared: Shared) -> None:
    """They lie beside the result, which is never changed."""
    write_whole(
        result_file(shared, id, "summary.json").parents[1] / "edits.json",
        json.dumps(edits).encode(),
    )
