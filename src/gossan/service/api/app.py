"""The HTTP API and the workbench, as one application."""

import errno
import mimetypes
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from gossan import __version__
from gossan.errors import GossanError
from gossan.service.api import (
    dataset_routes,
    editor_routes,
    job_routes,
    model_routes,
    result_routes,
)
from gossan.service.api.context import Context, Shared
from gossan.service.api.guard import Guard, refusal
from gossan.service.api.problems import Fault, Problem, Refusal, fault_of, status_of
from gossan.service.options import MB
from gossan.service.queries import dataset_queries
from gossan.service.queue.records import JobRecord
from gossan.views.embedding import ASSETS, plotly_script

WORKBENCH = Path(__file__).parents[1] / "workbench"

PLAIN_REASONS = {
    "extra_forbidden": "there is no such setting",
    "string_pattern_mismatch": "it is not in the form that the OpenAPI document gives",
}

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# For the OpenAPI document. It is the guard that checks the token.
NEEDS_TOKEN = [Depends(HTTPBearer(auto_error=False))]


def make_app(context: Context, token: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        context.runner.start()
        yield
        context.close()

    # Windows may have been told otherwise, and browsers would then refuse the workbench.
    mimetypes.add_type("text/javascript", ".js")
    options = context.options
    app = FastAPI(
        title="Gossan", version=__version__, lifespan=lifespan, openapi_url="/api/openapi.json",
        docs_url=None, redoc_url=None, responses={"4XX": {"model": Refusal}},
        description="Every route but health needs `Authorization: Bearer TOKEN`.",
    )  # fmt: skip
    app.state.context = context
    app.get("/api/health", tags=["service"])(health)
    app.post("/api/demo", tags=["service"], dependencies=NEEDS_TOKEN)(open_demo)
    for routes in (dataset_routes, job_routes, result_routes, editor_routes, model_routes):
        app.include_router(routes.router, dependencies=NEEDS_TOKEN)
    app.get("/plotly.js", include_in_schema=False)(lambda: FileResponse(plotly_script()))
    app.get("/", include_in_schema=False)(lambda: FileResponse(WORKBENCH / "index.html"))
    app.mount("/assets", StaticFiles(directory=ASSETS))
    app.mount("/workbench", StaticFiles(directory=WORKBENCH))
    for kind in (Problem, GossanError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _error_response)
    hosts = [options.host, *options.allow_hosts]
    app.add_middleware(Guard, token=token, hosts=hosts, max_upload=int(options.max_upload * MB))
    return app


async def health() -> dict[str, str]:
    return {"status": "ok", "version": __version__}


async def open_demo(shared: Shared) -> list[JobRecord]:
    """Add made-up drilling, wells and sediments as datasets, and start a few jobs on them."""
    with tempfile.TemporaryDirectory(prefix=".", dir=shared.datasets.root) as work:
        folders = await shared.dataset_process.run(dataset_queries.make_demo, Path(work))
        return await run_in_threadpool(_start_demo_jobs, shared, folders)


def _start_demo_jobs(shared: Context, folders: tuple[Path, Path, Path]) -> list[JobRecord]:
    holes, _, survey = (
        result_routes.add_as_dataset(shared, folder, folder.name).id for folder in folders
    )
    jobs: dict[str, dict[str, Any]] = {
        "pseudolog": {"holes": holes, "name": "demo-mosaic"},
        "variogram": {"holes": holes, "variables": ["Ni"]},
        "prospect": {
            "samples": f"{survey}/samples.csv",
            "occurrences": f"{survey}/occurrences.csv",
            "faults": f"{survey}/faults.gpkg",
            "elements": ["Au", "Cu", "Sb", "Pb", "Zn"],
            "name": "demo-map",
        },
    }
    return [job_routes.submit(shared, name, settings) for name, settings in jobs.items()]


async def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, Problem):
        return refusal(error.status, error.fault)
    if isinstance(error, GossanError):
        options = request.app.state.context.options
        return refusal(status_of(error), fault_of(error, options.home, options.store))
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return refusal(507, Fault(message=f"The server cannot write: {error.strerror}."))
    if isinstance(error, HTTPException):
        answer = refusal(error.status_code, Fault(message=str(error.detail)))
        answer.headers.update(error.headers or {})
        return answer
    if not isinstance(error, RequestValidationError):
        return refusal(500, Fault(message="Something went wrong in the service. See its output."))
    first = error.errors()[0]
    field = next((part for part in first["loc"][1:] if isinstance(part, str)), None)
    reason = PLAIN_REASONS.get(first["type"]) or first["msg"].removeprefix("Value error, ")
    return refusal(
        422, Fault(message=f"{field}: {reason}." if field else f"{reason}.", field=field)
    )
