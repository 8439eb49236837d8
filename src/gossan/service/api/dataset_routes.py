"""/api/datasets"""

import json
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from starlette.responses import FileResponse, Response, StreamingResponse

from gossan.service.api.context import Context, Shared
from gossan.service.api.datasets import Dataset
from gossan.service.api.problems import Problem
from gossan.service.api.reading_options import DatasetChanges
from gossan.service.api.responses import DatasetCheck, Preview
from gossan.service.api.zip_response import zip_response
from gossan.service.queries import dataset_queries
from gossan.service.queue.records import UNFINISHED

router = APIRouter(prefix="/api/datasets", tags=["datasets"])


@router.post("")
def upload(
    files: list[UploadFile], shared: Shared, name: Annotated[str | None, Form()] = None
) -> Dataset:
    """Store files, or the files in a zip. The same files always get the same id."""
    return shared.datasets.add([(file.filename or "", file.file) for file in files], name)


@router.get("")
def list_datasets(shared: Shared) -> list[Dataset]:
    return shared.datasets.all()


@router.get("/{id}")
def show_dataset(id: str, shared: Shared) -> Dataset:
    return shared.datasets.get(id)


@router.patch("/{id}")
def change_dataset(id: str, changes: DatasetChanges, shared: Shared) -> Dataset:
    """Rename it, or replace the way that jobs read it unless they are told otherwise."""
    options = changes.reading.model_dump(exclude_defaults=True) if changes.reading else None
    with shared.runner.lock:
        if changes.name:
            _refuse_if_needed(id, shared)
        return shared.datasets.change(id, changes.name, options)


@router.get("/{id}/preview")
async def preview(id: str, shared: Shared) -> list[Preview]:
    """The headers and first rows of each table."""
    folder = shared.datasets.folder(shared.datasets.get(id))
    return await shared.dataset_process.run_cached(dataset_queries.preview, folder)


@router.get("/{id}/findings")
async def findings(id: str, shared: Shared, file: str | None = None) -> DatasetCheck:
    """How the files, or one of them, are read and what is wrong with them; or else `error`."""
    options = shared.datasets.get(id).reading
    file = file or options.get("file")
    path = shared.datasets.path(f"{id}/{file}" if file else id)
    return await shared.dataset_process.run_cached(
        dataset_queries.check, path, options, shared.options.home
    )


@router.get("/{id}/files/{name}", response_class=FileResponse)
def download_file(id: str, name: str, shared: Shared) -> FileResponse:
    path = shared.datasets.path(f"{shared.datasets.get(id).id}/{name}")
    return FileResponse(path, media_type="application/octet-stream", filename=name)


@router.get("/{id}/zip", response_class=StreamingResponse)
def download_dataset(id: str, shared: Shared) -> StreamingResponse:
    dataset = shared.datasets.get(id)
    folder = shared.datasets.folder(dataset)
    return zip_response({file.name: folder / file.name for file in dataset.files}, dataset.id)


@router.delete("/{id}", status_code=204)
def delete_dataset(id: str, shared: Shared) -> Response:
    """Unless a job that has not finished needs it."""
    with shared.runner.lock:
        _refuse_if_needed(id, shared)
        shared.datasets.delete(id)
    return Response(status_code=204)


def _refuse_if_needed(id: str, shared: Context) -> None:
    dataset_id = shared.datasets.get(id).id
    if any(dataset_id in json.dumps(job.settings) for job in shared.records.newest(UNFINISHED)):
        raise Problem(409, "A job that has not finished needs this dataset.")
