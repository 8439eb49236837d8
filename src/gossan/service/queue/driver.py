"""One job, in a process that can be killed. It is started ahead of time, reads its order from
standard input, and reports in lines of JSON on standard output."""

import gc
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

import gossan
from gossan.errors import GossanError
from gossan.progress import Listener, reporting_to

# What most jobs need, imported while there is nothing else to do.
AHEAD = (
    "workflows.holes.desurvey",
    "workflows.mosaic.pseudolog",
    "workflows.grades.krige",
    "registry.stores.store",
)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    events = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    threading.Thread(
        target=_end_with, args=(psutil.Process(int(sys.argv[1])),), daemon=True
    ).start()
    for name in AHEAD if "ahead" in sys.argv else ():
        import_module(f"gossan.{name}")
    if not (order := json.loads(sys.stdin.readline() or "{}")):
        return
    os.chdir(order["folder"])
    # Whatever a library prints goes to the log, and not among the events.
    with Path("log.txt").open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)

    def tell(event: dict[str, Any]) -> None:
        print(json.dumps(event), file=events)

    with reporting_to(_now_and_then(tell)):
        tell(_outcome(order))


def _outcome(order: dict[str, Any]) -> dict[str, Any]:
    from gossan.service.api.problems import fault_of
    from gossan.workflows.jobs import JOBS
    from gossan.workflows.versions.registering import as_attempt_at

    job, scheduler = JOBS[order["workflow"]], order["scheduler"]
    try:
        with (
            as_attempt_at(order["id"]),
            gossan.on_cluster(scheduler) if scheduler else nullcontext(),
        ):
            summary = job.run(job.settings.parse(order["settings"])).summary
    except (GossanError, OSError, MemoryError) as error:
        known = (
            error
            if isinstance(error, GossanError)
            else GossanError(str(error) or "There is not enough memory.")
        )
        fault = fault_of(known, Path(order["home"]), order["store"])
        return {"state": "failed", "message": fault.message, "error": fault.model_dump()}
    notes = "\n".join(summary["notes"])
    return {"state": "done", "progress": 1, "message": notes, "model": summary.get("model")}


def _now_and_then(tell: Callable[[dict[str, Any]], None]) -> Listener:
    last_step, last_time = "", 0.0

    def listener(step: str, done: int, total: int) -> None:
        nonlocal last_step, last_time
        if step != last_step or time.monotonic() - last_time > 0.25:
            last_step, last_time = step, time.monotonic()
            tell({"message": step, "progress": done / max(total, 1)})

    return listener


def _end_with(service: psutil.Process) -> None:
    """Or a restarted service would run the job beside this process."""
    with suppress(psutil.Error):
        while service.is_running() and service.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    os._exit(1)


if __name__ == "__main__":
    main()
