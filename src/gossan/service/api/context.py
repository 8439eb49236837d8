"""What the routes share."""

import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request
from filelock import FileLock, Timeout
from starlette.responses import StreamingResponse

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
        self.datasets.tidy()
        self.records = Records(options.database, options.home)
        self.runner = Runner(self.records, options, self.settings_of)
        self.reader = QueryProcess("gossan.service.queries.data_queries")
        self.registrar = QueryProcess("gossan.service.queries.model_queries")
        self.predictor = QueryProcess("gossan.service.queries.model_queries")
        self.editor = QueryProcess("gossan.service.queries.result_queries")

    def settings_of(self, job: JobRecord) -> dict[str, Any]:
        stored = "store" in JOBS[job.workflow].settings.model_fields
        store = {"store": self.options.store} if stored else {}
        return with_paths(job.workflow, job.settings, self.datasets) | store

    def without_folders(self, text: str) -> str:
        return without_any_folder(text, self.options.home, self.options.store)

    def close(self) -> None:
        self.runner.stop()
        for aide in (self.reader, self.registrar, self.predictor, self.editor):
            aide.close()
        self._lock.release()


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]


def zipped(folder: Path, files: Iterable[str], name: str) -> StreamingResponse:
    return zip_of({file: folder / file for file in files}, name)


def zip_of(files: Mapping[str, Path], name: str) -> StreamingResponse:
    """Through a nameless file, which is gone however the download ends."""
    packed = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, path in files.items():
            archive.write(path, member)
    packed.seek(0)
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return StreamingResponse(iter(lambda: packed.read(MB), b""), 200, headers, "application/zip")
