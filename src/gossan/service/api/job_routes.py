"""/api/workflows and /api/jobs"""

import json
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse

from gossan.service.api.context import Context, Shared, zip_of
from gossan.service.api.datasets import Dataset
from gossan.service.api.downloads import downloadable
from gossan.service.api.forms import completed, described, form_of, slug, with_paths
from gossan.service.api.problems import Problem
from gossan.service.queue.records import UNFINISHED, JobRecord, State
from gossan.workflows import jobs

router = APIRouter(prefix="/api", tags=["jobs"])

OWN_FILES = ("findings.csv", "report.html", "summary.json", "settings.toml")

# Reports and scenes carry their scripts inside, and may fetch nothing.
PAGE_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:; "
    "style-src 'unsafe-inline'; img-src 'self' data: blob:; font-src data:; frame-ancestors 'self'"
)


def submit(shared: Context, name: str, settings: dict[str, Any]) -> JobRecord:
    with shared.runner.lock:
        settings = completed(name, settings, shared.datasets)
        jobs.JOBS[name].settings.parse(with_paths(name, settings, shared.datasets))
        return shared.runner.submit(name, settings)


def _add_submission(job: jobs.Job) -> None:
    def start(settings: Any, shared: Shared) -> JobRecord:
        return submit(shared, job.name, settings.model_dump(mode="json", exclude_unset=True))

    start.__annotations__["settings"] = form_of(job.name)
    own = slug(job)
    for path in dict.fromkeys([own, own.replace("-", "_"), job.name.replace(" ", "/")]):
        router.post(
            f"/jobs/{path}", name=job.name, description=job.purpose, include_in_schema=path == own
        )(start)


for _job in jobs.JOBS.values():
    _add_submission(_job)


@router.post("/jobs/{workflow}", include_in_schema=False)
def _no_such_workflow(workflow: str) -> None:
    known = ", ".join(map(slug, jobs.JOBS.values()))
    raise Problem(404, f"There is no such workflow. There are: {known}.")


@router.get("/workflows")
@cache
def list_workflows() -> list[dict[str, Any]]:
    """Every workflow, with the fields of its form."""
    return [described(job) for job in jobs.JOBS.values()]


@router.get("/jobs")
def list_jobs(
    shared: Shared,
    state: State | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[JobRecord]:
    """The newest first."""
    found = shared.records.newest([state] if state else [], limit, skip)
    return [_shown(shared, job) for job in found]


@router.get("/jobs/{id}")
def show_job(id: str, shared: Shared) -> JobRecord:
    return _shown(shared, shared.records.get(id))


@router.post("/jobs/{id}/cancel")
def cancel_job(id: str, shared: Shared) -> JobRecord:
    """A job that has finished stays as it is. One that is registering its model is refused."""
    return _shown(shared, shared.runner.cancel(id))


@router.delete("/jobs/{id}", status_code=204)
def delete_job(id: str, shared: Shared) -> Response:
    """A finished job, with its result. Its model stays registered."""
    if (job := shared.records.get(id)).state in UNFINISHED:
        raise Problem(409, "Cancel the job first.")
    shared.records.delete(job.id)
    shutil.rmtree(shared.runner.home(job), ignore_errors=True)
    return Response(status_code=204)


@router.get("/jobs/{id}/log", response_class=PlainTextResponse)
def show_log(id: str, shared: Shared) -> str:
    """The end of whatever its process printed."""
    log = shared.runner.home(shared.records.get(id)) / "log.txt"
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    return shared.without_folders(text)[-100_000:]


@router.get("/jobs/{id}/files")
def list_files(id: str, shared: Shared) -> list[str]:
    return _result(shared, id)[1]


@router.get("/jobs/{id}/files/{name:path}", response_class=FileResponse)
def download_result_file(id: str, name: str, shared: Shared) -> FileResponse:
    path = downloadable(_result_with(shared, id, name), name)
    if path.suffix in (".html", ".png", ".json"):
        return FileResponse(path, headers={"Content-Security-Policy": PAGE_POLICY})
    return FileResponse(path, filename=path.name)


@router.get("/jobs/{id}/zip", response_class=StreamingResponse)
def download_result(id: str, shared: Shared) -> StreamingResponse:
    result, names = _result(shared, id)
    workflow = shared.records.get(id).workflow.replace(" ", "-")
    return zip_of({name: downloadable(result, name) for name in names}, f"gossan-{workflow}")


@router.post("/jobs/{id}/dataset")
def keep_as_dataset(id: str, shared: Shared) -> Dataset:
    """Make a result's tables and maps a dataset, for other jobs to read."""
    return kept(shared, _result(shared, id)[0], shared.records.get(id).workflow)


def kept(shared: Context, folder: Path, name: str) -> Dataset:
    files = [file for file in folder.iterdir() if file.is_file() and file.name not in OWN_FILES]
    with ExitStack() as stack:
        return shared.datasets.add(
            [(f.name, stack.enter_context(f.open("rb"))) for f in files], name
        )


def _shown(shared: Context, job: JobRecord) -> JobRecord:
    """The job as its user may see it."""
    job.message = shared.without_folders(job.message)
    if job.error:
        job.error.message = shared.without_folders(job.error.message)
    return job


def _result(shared: Context, id: str) -> tuple[Path, list[str]]:
    """A job that failed only in registering its model still has a result."""
    job = shared.records.get(id)
    summary = shared.runner.result(job) / "summary.json"
    if job.state not in ("done", "failed") or not summary.exists():
        raise Problem(409, f"The job has no result: it is {job.state}.")
    return summary.parent, sorted([summary.name, *json.loads(summary.read_bytes())["files"]])


def _result_with(shared: Context, id: str, name: str) -> Path:
    folder, files = _result(shared, id)
    if name not in files:
        raise Problem(404, "The result has no such file.")
    return folder


def result_file(shared: Context, id: str, name: str) -> Path:
    return _result_with(shared, id, name) / name
