"""/api/workflows and /api/jobs"""

import shutil
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.responses import PlainTextResponse, Response

from gossan.service.api.context import Context, Shared
from gossan.service.api.forms import (
    describe_form,
    request_model,
    slug,
    with_dataset_defaults,
    with_paths,
)
from gossan.service.api.problems import Problem
from gossan.service.queue.records import UNFINISHED, JobRecord, State
from gossan.workflows import jobs

router = APIRouter(prefix="/api", tags=["jobs"])


def submit(shared: Context, name: str, settings: dict[str, Any]) -> JobRecord:
    with shared.runner.lock:
        settings = with_dataset_defaults(name, settings, shared.datasets)
        jobs.JOBS[name].settings.parse(with_paths(name, settings, shared.datasets))
        return shared.runner.submit(name, settings)


def _add_submission_route(job: jobs.Job) -> None:
    def start(settings: Any, shared: Shared) -> JobRecord:
        return submit(shared, job.name, settings.model_dump(mode="json", exclude_unset=True))

    start.__annotations__["settings"] = request_model(job.name)
    # Only the first spelling is documented: train-rocks, and not train_rocks or train/rocks.
    documented = slug(job)
    for path in dict.fromkeys(
        [documented, documented.replace("-", "_"), job.name.replace(" ", "/")]
    ):
        router.add_api_route(
            f"/jobs/{path}",
            start,
            methods=["POST"],
            name=job.name,
            description=job.purpose,
            include_in_schema=path == documented,
        )


for _job in jobs.JOBS.values():
    _add_submission_route(_job)


@router.post("/jobs/{workflow}", include_in_schema=False)
def _no_such_workflow(workflow: str) -> None:
    known = ", ".join(map(slug, jobs.JOBS.values()))
    raise Problem(404, f"There is no such workflow. There are: {known}.")


@router.get("/workflows")
@cache
def list_workflows() -> list[dict[str, Any]]:
    """Every workflow, with the fields of its form."""
    return [describe_form(job) for job in jobs.JOBS.values()]


@router.get("/jobs")
def list_jobs(
    shared: Shared,
    state: State | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[JobRecord]:
    """The newest first."""
    found = shared.records.newest([state] if state else [], limit, skip)
    return [_without_folders(shared, job) for job in found]


@router.get("/jobs/{id}")
def show_job(id: str, shared: Shared) -> JobRecord:
    return _without_folders(shared, shared.records.get(id))


@router.post("/jobs/{id}/cancel")
def cancel_job(id: str, shared: Shared) -> JobRecord:
    """A job that has finished stays as it is. One that is registering its model is refused."""
    return _without_folders(shared, shared.runner.cancel(id))


@router.delete("/jobs/{id}", status_code=204)
def delete_job(id: str, shared: Shared) -> Response:
    """A finished job, with its result. Its model stays registered."""
    if (job := shared.records.get(id)).state in UNFINISHED:
        raise Problem(409, "Cancel the job first.")
    shared.records.delete(job.id)
    shutil.rmtree(shared.runner.job_folder(job), ignore_errors=True)
    return Response(status_code=204)


@router.get("/jobs/{id}/log", response_class=PlainTextResponse)
def show_log(id: str, shared: Shared) -> str:
    """The end of whatever its process printed."""
    log = shared.runner.job_folder(shared.records.get(id)) / "log.txt"
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    return shared.without_folders(text)[-100_000:]


def _without_folders(shared: Context, job: JobRecord) -> JobRecord:
    job.message = shared.without_folders(job.message)
    if job.error:
        job.error.message = shared.without_folders(job.error.message)
    return job
