"""The queue: each job's driver is started, watched, and killed if need be."""

import json
import logging
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy.exc import SQLAlchemyError

from gossan.progress import REGISTERING
from gossan.service.api.problems import Fault, Problem
from gossan.service.options import MB, ServeOptions
from gossan.service.queue.records import UNFINISHED, JobRecord, Records, now

DEATHS = 2
"""A job whose driver dies this often has failed."""

ATTEMPTS = 10
"""Restarts of the service included, in case it is the job that brings it down."""

SPARE = "spare"
"""The driver that waits for the next job."""

SECRETS = ("GOSSAN_TOKEN", "GOSSAN_DATABASE")

DRIVER = "gossan.service.queue.driver"


class Runner:
    """`settings_of` gives a job's settings with their paths on this machine."""

    def __init__(
        self,
        records: Records,
        options: ServeOptions,
        settings_of: Callable[[JobRecord], dict[str, Any]],
    ) -> None:
        self.records, self.options, self.settings_of = records, options, settings_of
        self.most_memory = (
            options.max_memory or 0
        ) * MB or 0.8 * psutil.virtual_memory().total / options.jobs
        self.lock, self._wake = threading.RLock(), threading.Event()
        self._drivers: dict[str, subprocess.Popen[str]] = {}
        self._registering: set[str] = set()
        self._stopping = False

    def start(self) -> None:
        for job in self.records.newest(["running"]):
            self.records.change(
                job.id, ["running"], state="queued", message="Waiting to start again"
            )
        for _ in range(self.options.jobs):
            threading.Thread(target=self._serve, daemon=True).start()

    def stop(self) -> None:
        """The jobs that were running are taken up again at the next start."""
        with self.lock:
            self._stopping = True
            for driver in self._drivers.values():
                _kill(driver)

    def submit(self, workflow: str, settings: dict[str, Any]) -> JobRecord:
        with self.lock:
            if len(self.records.newest(["queued"])) >= (most := self.options.max_queued):
                raise Problem(429, f"{most} jobs are waiting already, which is the limit.")
            job = self.records.add(workflow, settings)
        self._wake.set()
        return job

    def cancel(self, id: str) -> JobRecord:
        with self.lock:
            if id in self._registering:
                raise Problem(409, "It is too late: the job has made its model, and is finishing.")
            self.records.change(
                self.records.get(id).id,
                UNFINISHED,
                state="cancelled",
                message="Cancelled",
                finished=now(),
            )
            if driver := self._drivers.get(id):
                _kill(driver)
        return self.records.get(id)

    def home(self, job: JobRecord) -> Path:
        return self.options.home / "jobs" / job.id

    def result(self, job: JobRecord) -> Path:
        return self.home(job) / "result"

    def _serve(self) -> None:
        while not self._stopping:
            try:
                if job := self._claim():
                    self._see_through(job)
                    continue
                self._have_a_spare("ahead")
            except Exception:
                # Such as a database that is away for a moment. The queue must outlive that.
                logging.getLogger(__name__).exception("The queue could not go on")
            self._wake.wait(2)
            self._wake.clear()

    def _have_a_spare(self, when: str = "now") -> None:
        with self.lock:
            spare = self._drivers.get(SPARE)
            if not self._stopping and (spare is None or spare.poll() is not None):
                self._drivers[SPARE] = subprocess.Popen(
                    [sys.executable, "-P", "-m", DRIVER, str(os.getpid()), when],
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                    env={name: value for name, value in os.environ.items() if name not in SECRETS},
                )  # fmt: skip

    def _claim(self) -> JobRecord | None:
        with self.lock:
            if not self.records.lock.hold():
                return None
            for job in self.records.newest(["queued"])[-1:]:
                fresh = {"attempts": job.attempts + 1, "progress": 0, "message": "Starting"}
                if self.records.change(job.id, ["queued"], state="running", **fresh):
                    return job
        return None

    def _see_through(self, job: JobRecord) -> None:
        outcome = _failure("The service stopped each time that this job ran.")
        for _ in range(DEATHS if job.attempts < ATTEMPTS else 0):
            try:
                outcome, final = self._drive(job)
            except Problem as problem:
                outcome, final = _failure(problem.fault.message, problem.fault.field), True
            except Exception as error:
                outcome, final = (
                    _failure(f"The job could not be run: {type(error).__name__}."),
                    True,
                )
            if final:
                break
        while not self._stopping:
            with suppress(Exception):
                done = self.records.change(job.id, ["running"], finished=now(), **outcome)
                for left in self.home(job).glob(".*.partial" if done else "*"):
                    shutil.rmtree(left, ignore_errors=True)
                self._registering.discard(job.id)
                return
            time.sleep(2)

    def _drive(self, job: JobRecord) -> tuple[dict[str, Any], bool]:
        """How it ended, and whether trying again would be of no use."""
        home, options = self.home(job), self.options
        settings = self.settings_of(job) | {"out": str(self.result(job))}
        order = {"id": job.id, "workflow": job.workflow, "settings": settings}
        order |= {"scheduler": options.scheduler or "", "home": str(options.home)}
        order |= {"folder": str(home), "store": options.store or ""}
        with self.lock:
            if self._stopping or self.records.get(job.id).state != "running":
                return {}, True
            home.mkdir(parents=True, exist_ok=True)
            self._have_a_spare()
            self._drivers[job.id] = driver = self._drivers.pop(SPARE)
        outcome: dict[str, Any] = {}
        threading.Thread(target=self._watch, args=(driver, outcome), daemon=True).start()
        try:
            assert driver.stdin and driver.stdout
            with suppress(OSError):
                print(json.dumps(order), file=driver.stdin, flush=True)
            for event in (json.loads(line) for line in driver.stdout if line.endswith("\n")):
                event["message"] = event["message"].replace("\0", "")
                if "state" in event:
                    return event, True
                if event["message"] == REGISTERING and "name" in job.settings:
                    self._registering.add(job.id)
                with suppress(SQLAlchemyError):
                    self.records.change(job.id, ["running"], **event)
        finally:
            _kill(driver)
            with self.lock:
                del self._drivers[job.id]
        said = (
            f"The job's process ended unexpectedly, with status {driver.returncode}. See its log."
        )
        return outcome or _failure(said), bool(outcome)

    def _watch(self, driver: subprocess.Popen[str], outcome: dict[str, Any]) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(driver.pid)
            # So that the service still answers at once while a job takes every core.
            process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
            while driver.poll() is None:
                if _memory(process) > self.most_memory:
                    outcome |= _failure(
                        f"The job needed more than its {self.most_memory / MB:,.0f} MB of memory."
                    )
                    _kill(driver)
                time.sleep(0.2)


def _memory(process: psutil.Process) -> int:
    total = process.memory_info().rss
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_info().rss
    return int(total)


def _failure(message: str, field: str | None = None) -> dict[str, Any]:
    return {
        "state": "failed",
        "message": message,
        "error": Fault(message=message, field=field).model_dump(),
    }


def _kill(driver: subprocess.Popen[str]) -> None:
    """With any processes of its own."""
    with suppress(psutil.Error):
        for child in psutil.Process(driver.pid).children(True) if driver.poll() is None else ():
            child.kill()
    driver.kill()
    driver.wait()
