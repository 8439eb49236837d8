"""One job, in a process that can be killed. It is started ahead of time, reads its order from
standard input, and reports in lines of JSON on standard output."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

import psutil

from gossan.progress import Listener, reporting_to
from gossan.service.job_process import (
    EXPECTED_ERRORS,
    collect_garbage_rarely,
    on_cluster_if_given,
)

PRELOAD = "--preload"

SECONDS_BETWEEN_REPORTS = 0.25


class Order(TypedDict):
    """What a driver is to run. `folder` is the job's, and `home` the service's."""

    id: str
    workflow: str
    settings: dict[str, Any]
    folder: str
    home: str
    scheduler: str | None
    store: str | None


def main() -> None:
    """The arguments are the service's process id, and perhaps PRELOAD."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    # Events get standard output to themselves. Whatever a library prints goes to the log.
    events = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    service = psutil.Process(int(sys.argv[1]))
    threading.Thread(target=_end_with, args=(service,), daemon=True).start()
    if PRELOAD in sys.argv:
        _preload()
    line = sys.stdin.readline()
    if not line:
        return
    order: Order = json.loads(line)
    os.chdir(order["folder"])
    with Path("log.txt").open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)

    def send(event: dict[str, Any]) -> None:
        print(json.dumps(event), file=events)

    with reporting_to(_throttled(send)):
        send(_run(order))


def _preload() -> None:
    """Import what most jobs need, while there is nothing else to do."""
    import gossan.registry.stores.store
    import gossan.workflows.grades.krige
    import gossan.workflows.holes.desurvey
    import gossan.workflows.mosaic.pseudolog  # noqa: F401


def _run(order: Order) -> dict[str, Any]:
    """Run the job, and return the last changes to its record."""
    from gossan.service.api.problems import fault_of
    from gossan.workflows.jobs import JOBS
    from gossan.workflows.versions.registering import as_attempt_at

    job = JOBS[order["workflow"]]
    try:
        with as_attempt_at(order["id"]), on_cluster_if_given(order["scheduler"]):
            summary = job.run(job.settings.parse(order["settings"])).summary
    except EXPECTED_ERRORS as error:
        fault = fault_of(error, Path(order["home"]), order["store"])
        return {"state": "failed", "message": fault.message, "error": fault.model_dump()}
    notes = "\n".join(summary["notes"])
    return {"state": "done", "progress": 1, "message": notes, "model": summary.get("model")}


def _throttled(send: Callable[[dict[str, Any]], None]) -> Listener:
    last_step, last_time = "", 0.0

    def listener(step: str, done: int, total: int) -> None:
        nonlocal last_step, last_time
        if step != last_step or time.monotonic() - last_time > SECONDS_BETWEEN_REPORTS:
            last_step, last_time = step, time.monotonic()
            send({"message": step, "progress": done / max(total, 1)})

    return listener


def _end_with(service: psutil.Process) -> None:
    """Exit when the service does, or a restarted one would run the job beside this process."""
    with suppress(psutil.Error):
        while service.is_running() and service.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    os._exit(1)


if __name__ == "__main__":
    main()
