"""A process that answers questions about users' files, so that none can stall or kill the
service."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pkgutil import resolve_name
from typing import Any

from gossan.service.api.problems import Problem

SECONDS_TO_ANSWER, SECONDS_IDLE = 120, 900
REMEMBERED = 64

_deadline = float("inf")


class QueryProcess:
    """It starts when asked, and keeps what it has loaded until it has long been idle. `module` has
    its functions."""

    def __init__(self, module: str) -> None:
        self._module, self._pool = module, _pool()
        self._answers: dict[Hashable, asyncio.Future[Any]] = {}

    async def ask(self, function: str, *arguments: Any) -> Any:
        """An aide that ended between questions is replaced unnoticed."""
        asked = time.monotonic()
        for _ in range(2):
            pool = self._pool
            try:
                return await asyncio.wrap_future(
                    pool.submit(_call, f"{self._module}:{function}", arguments)
                )
            except (BrokenProcessPool, MemoryError):
                self._pool = _pool() if pool is self._pool else self._pool
                pool.shutdown(wait=False)
            if time.monotonic() - asked > SECONDS_TO_ANSWER:
                break
        raise Problem(413, "This is too large for a quick answer. Run it as a job.")

    async def recall(self, function: str, *arguments: Any, when: Hashable = None) -> Any:
        """`ask`, for an answer that stays true as long as `when` is the same."""
        question = function, repr(arguments), when
        if question not in self._answers:
            self._answers = dict(list(self._answers.items())[1 - REMEMBERED :])
            self._answers[question] = asyncio.ensure_future(self.ask(function, *arguments))
        try:
            return await asyncio.shield(self._answers[question])
        except Exception:
            self._answers.pop(question, None)
            raise

    def forget(self) -> None:
        self._answers.clear()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()


def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_in_time)


def _call(name: str, arguments: tuple[Any, ...]) -> Any:
    global _deadline
    _deadline = time.monotonic() + SECONDS_TO_ANSWER
    try:
        return resolve_name(name)(*arguments)
    finally:
        _deadline = time.monotonic() + SECONDS_IDLE


def _end_in_time() -> None:
    """With the service, or at the deadline."""

    def wait() -> None:
        service = multiprocessing.parent_process()
        while service and service.is_alive() and time.monotonic() < _deadline:
            service.join(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    threading.Thread(target=wait, daemon=True).start()
