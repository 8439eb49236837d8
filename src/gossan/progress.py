"""One hook for progress: silent in a library, a bar in a terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]
"""Called with a step's name, the pieces of it that are done, and how many there are."""

REGISTERING = "Registering the model"
"""The step from which the service no longer cancels a job."""


_listener: ContextVar[Listener] = ContextVar("listener", default=lambda name, done, total: None)


announcers: list[Callable[[str], None]] = []
"""Each is told of a pause that belongs to no step, on whichever thread it happens."""


def announce(text: str) -> None:
    for announcer in announcers:
        announcer(text)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside the block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def silently() -> AbstractContextManager[None]:
    """For a brief piece of work that a step repeats many times."""
    return reporting_to(lambda name, done, total: None)


def track[Piece](name: str, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Yield `pieces`, reporting each as it is finished."""
    report = _listener.get()
    for done, piece in enumerate(pieces):
        report(name, done, len(pieces))
        yield piece
    report(name, len(pieces), len(pieces))


@contextmanager
def step(name: str) -> Iterator[None]:
    """Report a step that has no pieces to count. It can decorate a function too."""
    for _ in track(name, [None]):
        yield
