"""One map over pieces of work. Results never depend on how many workers there are."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

from gossan.progress import track

Piece = TypeVar("Piece")
Done = TypeVar("Done")

_in_worker = ContextVar("in_worker", default=False)


def workers() -> int:
    """GOSSAN_WORKERS, or else the cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    stated = os.environ.get("GOSSAN_WORKERS", "")
    return (int(stated) if stated.isdecimal() else usable) or 1


def each(name: str, work: Callable[[Piece], Done], pieces: Sequence[Piece]) -> list[Done]:
    """Do `work` on every piece, on threads. It should spend its time in code that frees the GIL."""
    if len(pieces) < 2 or workers() == 1 or _in_worker.get():
        return [work(piece) for piece in track(name, pieces)]
    pool = ThreadPoolExecutor(workers(), initializer=_in_worker.set, initargs=(True,))
    try:
        return [task.result() for task in track(name, [pool.submit(work, one) for one in pieces])]
    finally:
        pool.shutdown(cancel_futures=True)


def each_fit(name: str, work: Callable[[Piece], Done], pieces: Sequence[Piece]) -> list[Done]:
    """`each`, for fits whose linear algebra would start threads of its own and fight for cores."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return each(name, work, pieces)


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
