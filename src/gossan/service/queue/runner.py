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
from gossan.service.queue import driver as driver_program
from gossan.service.queue.records import UNFINISHED, JobRecord, Records, now

MAX_DEATHS = 2
"""A job whose driver dies this often has failed."""

MAX_ATTEMPTS = 10
"""Restarts of the service included, in case it is the job that brings it down."""

SPARE = "spare"
"""The driver that waits for the next job."""

SECRETS = ("GOSSAN_TOKEN", "GOSSAN_DATABASE")


class _DriverDied(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Runner:
    """`settings_of` gives a job's settings with their paths on this machine."""

    def __init__(
        self,
        records: Records,
        options: ServeOptions,
        settings_of: Callable[[JobRecord], dict[str, Any]],
    ) -> None:
        self.records, self.options, self.settings_of = records, options, settings_of
        if options.max_memory:
            self.max_memory = options.max_memory * MB
        else:
            self.max_memory = 0.8 * psutil.virtual_memory().total / options.jobs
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
            threading.Thread(target=self._work_through_queue, daemon=True).start()

    def stop(self) -> None:
        """The jobs that were running are taken up again at the next start."""
        with self.lock:
            self._stopping = True
            for driver in self._drivers.values():
                _kill(driver)

    def submit(self, workflow: str, settings: dict[str, Any]) -> JobRecord:
        with self.lock:
            limit = self.options.max_queued
            if len(self.records.newest(["queued"])) >= limit:
                raise Problem(429, f"{limit} jobs are waiting already, which is the limit.")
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

    def job_folder(self, job: JobRecord) -> Path:
        return self.options.home / "jobs" / job.id

    def result_folder(self, job: JobRecord) -> Path:
        return self.job_folder(job) / "result"

    def _work_through_queue(self) -> None:
        while not self._stopping:
            try:
                if job := self._claim_oldest():
                    self._record_end(job, self._run_with_retry(job))
                    continue
                self._start_spare_driver(preload=True)
            except Exception:
                # Such as a database that is away for a moment. The queue must outlive that.
                logging.getLogger(__name__).exception("The queue could not go on")
            self._wake.wait(2)
            self._wake.clear()

    def _start_spare_driver(self, preload: bool) -> None:
        with self.lock:
            spare = self._drivers.get(SPARE)
            if not self._stopping and (spare is None or spare.poll() is not None):
                command = [sys.executable, "-P", "-m", driver_program.__name__, str(os.getpid())]
                if preload:
                    command.append(driver_program.PRELOAD)
                self._drivers[SPARE] = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                    env={name: value for name, value in os.environ.items() if name not in SECRETS},
                )  # fmt: skip

    def _claim_oldest(self) -> JobRecord | None:
        with self.lock:
            if not self.records.lock.hold():
                return None
            for job in self.records.newest(["queued"])[-1:]:
                fresh = {"attempts": job.attempts + 1, "progress": 0, "message": "Starting"}
                if self.records.change(job.id, ["queued"], state="running", **fresh):
                    return job
        return None

    def _run_with_retry(self, job: JobRecord) -> dict[str, Any]:
        """Returns the last changes to the job's record."""
        if job.attempts >= MAX_ATTEMPTS:
            return _failure("The service stopped each time that this job ran.")
        for _ in range(MAX_DEATHS):
            try:
                return self._run_once(job)
            except _DriverDied as death:
                status = death.status
            except Problem as problem:
                return _failure(problem.fault.message, problem.fault.field)
            except Exception as error:
                return _failure(f"The job could not be run: {type(error).__name__}.")
        return _failure(f"The job's process ended unexpectedly, with status {status}. See its log.")

    def _record_end(self, job: JobRecord, changes: dict[str, Any]) -> None:
        """This keeps trying, since the database may be away for a moment."""
        while not self._stopping:
            with suppress(Exception):
                was_cancelled = not self.records.change(
                    job.id, ["running"], finished=now(), **changes
                )
                for leftover in self.job_folder(job).glob("*" if was_cancelled else ".*.partial"):
                    shutil.rmtree(leftover, ignore_errors=True)
                self._registering.discard(job.id)
                return
            time.sleep(2)

    def _run_once(self, job: JobRecord) -> dict[str, Any]:
        order = driver_program.Order(
            id=job.id,
            workflow=job.workflow,
            settings=self.settings_of(job) | {"out": str(self.result_folder(job))},
            folder=str(self.job_folder(job)),
            home=str(self.options.home),
            scheduler=self.options.scheduler,
            store=self.options.store,
        )
        with self.lock:
            if self._stopping or self.records.get(job.id).state != "running":
                return {}
            self.job_folder(job).mkdir(parents=True, exist_ok=True)
            self._start_spare_driver(preload=False)
            self._drivers[job.id] = driver = self._drivers.pop(SPARE)
        out_of_memory = threading.Event()
        threading.Thread(
            target=self._limit_resources, args=(driver, out_of_memory), daemon=True
        ).start()
        try:
            with suppress(OSError):
                print(json.dumps(order), file=driver.stdin, flush=True)
            if last_event := self._follow_progress(job, driver):
                return last_event
        finally:
            _kill(driver)
            with self.lock:
                del self._drivers[job.id]
        if out_of_memory.is_set():
            limit = f"{self.max_memory / MB:,.0f} MB"
            return _failure(f"The job needed more than its {limit} of memory.")
        raise _DriverDied(driver.returncode)

    def _follow_progress(
        self, job: JobRecord, driver: subprocess.Popen[str]
    ) -> dict[str, Any] | None:
        """Record the driver's events up to its last, which is returned; or None if it dies."""
        assert driver.stdout
        for event in (json.loads(line) for line in driver.stdout if line.endswith("\n")):
            event["message"] = event["message"].replace("\0", "")
            if "state" in event:
                return dict(event)
            if event["message"] == REGISTERING and "name" in job.settings:
                self._registering.add(job.id)
            with suppress(SQLAlchemyError):
                self.records.change(job.id, ["running"], **event)
        return None

    def _limit_resources(
        self, driver: subprocess.Popen[str], out_of_memory: threading.Event
    ) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(driver.pid)
            # So that the service still answers at once while a job takes every core.
            process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
            while driver.poll() is None:
                if _memory(process) > self.max_memory:
                    out_of_memory.set()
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
    if driver.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(driver.pid).children(recursive=True):
                child.kill()
    driver.kill()
    driver.wait()
