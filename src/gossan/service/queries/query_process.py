"""A process that answers questions about users' files, so that none can stall or kill the
service."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any

from gossan.service.api.problems import Problem
from gossan.service.job_process import collect_garbage_rarely

SECONDS_TO_ANSWER, SECONDS_IDLE = 120, 900
CACHED_ANSWERS = 64


_deadline = float("inf")


class QueryProcess:
    """It starts at the first query, and keeps what it has loaded until it has long been idle."""

    def __init__(self) -> None:
        self._pool = _new_pool()
        self._cache: dict[Hashable, asyncio.Future[Any]] = {}

    async def run[*Arguments, Answer](
        self, query: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """Call `query` in the process. One that has ended since the last query is replaced."""
        started = time.monotonic()
        for _ in range(2):
            pool = self._pool
            try:
                future = pool.submit(_run_with_deadline, partial(query, *arguments))
                return await asyncio.wrap_future(future)
            except BrokenProcessPool, MemoryError:
                # Another request may have replaced it already.
                if pool is self._pool:
                    self._pool = _new_pool()
                pool.shutdown(wait=False)
            if time.monotonic() - started > SECONDS_TO_ANSWER:
                break
        raise Problem(413, "This is too large for a quick answer. Run it as a job.")

    async def run_cached[*Arguments, Answer](
        self, query: Callable[[*Arguments], Answer], *arguments: *Arguments, as_of: Hashable = None
    ) -> Answer:
        """`run`, for an answer that stays true as long as `as_of` is the same."""
        key = query, repr(arguments), as_of
        if key not in self._cache:
            if len(self._cache) >= CACHED_ANSWERS:
                oldest = next(iter(self._cache))
                del self._cache[oldest]
            self._cache[key] = asyncio.ensure_future(self.run(query, *arguments))
        try:
            # Shielded, since other requests may be waiting for the same answer.
            answer: Answer = await asyncio.shield(self._cache[key])
        except Exception:
            self._cache.pop(key, None)
            raise
        return answer

    def clear_cache(self) -> None:
        self._cache.clear()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up_process)


def _run_with_deadline[Answer](query: Callable[[], Answer]) -> Answer:
    global _deadline
    _deadline = time.monotonic() + SECONDS_TO_ANSWER
    try:
        return query()
    finally:
        _deadline = time.monotonic() + SECONDS_IDLE


def _set_up_process() -> None:
    """Make it end with the service, or at its deadline."""

    def wait() -> None:
        service = multiprocessing.parent_process()
        while service and service.is_alive() and time.monotonic() < _deadline:
            service.join(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    threading.Thread(target=wait, daemon=True).start()
