"""/api/jobs/ID: the result of a finished job."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from starlette.responses import FileResponse, StreamingResponse

from gossan.io.results.checksums import SUMMARY
from gossan.layers import Layer, layers_in
from gossan.service.api.context import Context, Shared
from gossan.service.api.datasets import Dataset
from gossan.service.api.downloads import downloadable
from gossan.service.api.problems import Problem
from gossan.service.api.strip_logs import STRIPS
from gossan.service.api.zip_response import zip_response

router = APIRouter(prefix="/api/jobs", tags=["results"])

NOT_DATA = ("findings.csv", "report.html", SUMMARY, "settings.toml", STRIPS)

# Reports and scenes carry their scripts inside, and may fetch nothing.
PAGE_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:; "
    "style-src 'unsafe-inline'; img-src 'self' data: blob:; font-src data:; frame-ancestors 'self'"
)


@router.get("/{id}/layers")
def list_layers(id: str, shared: Shared) -> list[Layer]:
    """What can be drawn, with the files and legend of each. A result of Gossan 0.1.0 lists none."""
    return layers_in(_summary(_result_folder(shared, id)))


@router.get("/{id}/files")
def list_files(id: str, shared: Shared) -> list[str]:
    return _file_names(_result_folder(shared, id))


@router.get("/{id}/files/{name:path}", response_class=FileResponse)
def download_result_file(id: str, name: str, shared: Shared) -> FileResponse:
    path = downloadable(_result_folder_with(shared, id, name), name)
    if path.suffix in (".html", ".png", ".json"):
        return FileResponse(path, headers={"Content-Security-Policy": PAGE_POLICY})
    return FileResponse(path, filename=path.name)


@router.get("/{id}/zip", response_class=StreamingResponse)
def download_result(id: str, shared: Shared) -> StreamingResponse:
    result = _result_folder(shared, id)
    files = {name: downloadable(result, name) for name in _file_names(result)}
    workflow = shared.records.get(id).workflow.replace(" ", "-")
    return zip_response(files, f"gossan-{workflow}")


@router.post("/{id}/dataset")
def keep_as_dataset(id: str, shared: Shared) -> Dataset:
    """Make a result's tables and maps a dataset, for other jobs to read."""
    return add_as_dataset(shared, _result_folder(shared, id), shared.records.get(id).workflow)


def add_as_dataset(shared: Context, result: Path, name: str) -> Dataset:
    files = [file for file in result.iterdir() if file.is_file() and file.name not in NOT_DATA]
    with ExitStack() as stack:
        streams = [(file.name, stack.enter_context(file.open("rb"))) for file in files]
        return shared.datasets.add(streams, name)


def result_file(shared: Context, id: str, name: str) -> Path:
    return _result_folder_with(shared, id, name) / name


def _result_folder(shared: Context, id: str) -> Path:
    job = shared.records.get(id)
    folder = shared.runner.result_folder(job)
    # A job that failed only in registering its model still has a result.
    if job.state not in ("done", "failed") or not (folder / SUMMARY).exists():
        raise Problem(409, f"The job has no result: it is {job.state}.")
    return folder


def _result_folder_with(shared: Context, id: str, name: str) -> Path:
    folder = _result_folder(shared, id)
    if name not in _file_names(folder):
        raise Problem(404, "The result has no such file.")
    return folder


def _summary(result: Path) -> dict[str, Any]:
    return dict(json.loads((result / SUMMARY).read_bytes()))


def _file_names(result: Path) -> list[str]:
    return sorted([SUMMARY, *_summary(result)["files"]])
