"""What the routes share."""

from typing import Annotated, Any

from fastapi import Depends, Request
from filelock import FileLock, Timeout

from gossan.errors import OutputError
from gossan.service.api.datasets import Datasets
from gossan.service.api.forms import with_paths
from gossan.service.api.server_folders import without_any_folder
from gossan.service.options import MB, ServeOptions
from gossan.service.queries.query_process import QueryProcess
from gossan.service.queue.records import JobRecord, Records
from gossan.service.queue.runner import Runner
from gossan.workflows.jobs import JOBS


class Context:
    def __init__(self, options: ServeOptions) -> None:
        self.options = options
        self._lock = FileLock(options.home / "lock", thread_local=False)
        try:
            self._lock.acquire(timeout=2)
        except Timeout:
            raise OutputError(
                f"Another service is using {options.home}. Choose another --home."
            ) from None
        self.datasets = Datasets(options.home / "datasets", int(4 * options.max_upload * MB))
        self.datasets.clear_drafts()
        self.records = Records(options.database, options.home)
        self.runner = Runner(self.records, options, self.settings_of)
        # A process for each sort of query, so that a slow one does not hold up the others.
        self.dataset_process = QueryProcess()
        self.registry_process = QueryProcess()
        self.prediction_process = QueryProcess()
        self.result_process = QueryProcess()

    def settings_of(self, job: JobRecord) -> dict[str, Any]:
        """With this machine's paths in place of the datasets' ids."""
        settings = with_paths(job.workflow, job.settings, self.datasets)
        if "store" in JOBS[job.workflow].settings.model_fields:
            settings["store"] = self.options.store
        return settings

    def without_folders(self, text: str) -> str:
        return without_any_folder(text, self.options.home, self.options.store)

    def close(self) -> None:
        self.runner.stop()
        self.dataset_process.close()
        self.registry_process.close()
        self.prediction_process.close()
        self.result_process.close()
        self._lock.release()


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]
