"""The one way in which loops are compiled: once, to a cache on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
from numba.core import event

from gossan import progress


def compiled[Loop: Callable[..., Any]](loop: Loop) -> Loop:
    return _cached(loop)


def inlined[Loop: Callable[..., Any]](loop: Loop) -> Loop:
    """For a small function that compiled loops call, to be copied into them."""
    return cast(Loop, numba.njit(inline="always", error_model="numpy")(loop))


def unmanaged[Loop: Callable[..., Any]](loop: Loop) -> Loop:
    """For a loop that makes no array, and so need not count references, which threads share."""
    return _cached(loop, _nrt=False)


def _cached[Loop: Callable[..., Any]](loop: Loop, **options: bool) -> Loop:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(loop)
    # numba caches beside the source or in the user's home, and neither need be writable.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Loop, dispatcher)


class _Notice(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("gossan."):
            progress.announce(
                "Compiling for this machine, which takes a few seconds on a first run."
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())
