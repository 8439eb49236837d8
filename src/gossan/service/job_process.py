"""What the command line and the queue's drivers both do around a job."""

import gc
from contextlib import AbstractContextManager, nullcontext

import gossan
from gossan.errors import GossanError

EXPECTED_ERRORS = (GossanError, OSError, MemoryError)
"""Those that are reported in a line, with no traceback."""


def collect_garbage_rarely() -> None:
    """The libraries make a million objects that never become garbage. Looking through them again
    and again would take a fifth of a small job's time."""
    gc.set_threshold(200_000)


def on_cluster_if_given(scheduler: str | None) -> AbstractContextManager[None]:
    return gossan.on_cluster(scheduler) if scheduler else nullcontext()


def error_message(error: BaseException) -> str:
    # A MemoryError comes with no words of its own.
    return str(error) or "There is not enough memory."
