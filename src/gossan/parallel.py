"""One map over pieces of work. Results never depend on how many workers there are."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from gossan.progress import track

ClusterMap = Callable[[str, Callable[[Any], Any], Sequence[Any]], list[Any]]

_cluster_map: ContextVar[ClusterMap | None] = ContextVar("cluster_map", default=None)
_in_worker = ContextVar("in_worker", default=False)


def workers() -> int:
    """GOSSAN_WORKERS, or else the cores that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    stated = os.environ.get("GOSSAN_WORKERS", "")
    return (int(stated) if stated.isdecimal() else usable) or 1


def map_threads[Piece, Done](
    name: str, work: Callable[[Piece], Done], pieces: Sequence[Piece]
) -> list[Done]:
    """Do `work` on every piece, on threads. It should spend its time in code that frees the GIL."""
    if len(pieces) < 2 or workers() == 1 or _in_worker.get():
        return [work(piece) for piece in track(name, pieces)]
    pool = ThreadPoolExecutor(workers(), initializer=_in_worker.set, initargs=(True,))
    try:
        return [task.result() for task in track(name, [pool.submit(work, one) for one in pieces])]
    finally:
        pool.shutdown(cancel_futures=True)


def map_cluster[Piece, Done](
    name: str, work: Callable[[Piece], Done], pieces: Sequence[Piece]
) -> list[Done]:
    """`map_threads` for large pieces, which go to any cluster. So `work` may change
    nothing that it was given. Each has one thread for linear algebra, as it would there."""
    from threadpoolctl import threadpool_limits

    if on_a_cluster() and len(pieces) > 1 and (far := _cluster_map.get()):
        return far(name, work, pieces)
    with threadpool_limits(1):
        return map_threads(name, work, pieces)


def on_a_cluster() -> bool:
    return _cluster_map.get() is not None and not _in_worker.get()


def using_cluster(cluster_map: ClusterMap) -> AbstractContextManager[None]:
    return _set(_cluster_map, cluster_map)


def as_a_worker() -> AbstractContextManager[None]:
    """Work in the block is not divided again, since a task that waits on tasks can deadlock."""
    return _set(_in_worker, True)


@contextmanager
def _set(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
