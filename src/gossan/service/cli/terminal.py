"""What a person at a terminal sees: progress bars, and plain lines."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from gossan.progress import announcers, reporting_to


def print_safely(text: str, stream: TextIO | None = None) -> None:
    """Print text from users' files in any locale, without letting it control the terminal."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(
        _without_control_codes(text).encode(encoding, "replace").decode(encoding),
        file=stream,
        flush=True,
    )


def _without_control_codes(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show a bar on standard error for each step under way, if that is a terminal."""
    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn("line"), label, BarColumn(), TimeElapsedColumn()
    bars: dict[str, TaskID] = {}
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:

        def update(name: str, done: int, total: int) -> None:
            if name not in bars:
                bars[name] = progress.add_task(
                    _without_control_codes(name), total=total if total > 1 else None
                )
            progress.update(bars[name], completed=done)
            if done == total:
                progress.remove_task(bars.pop(name))

        announcers.append(cache(lambda text: progress.console.print(text, highlight=False)))
        try:
            with reporting_to(update):
                yield
        finally:
            announcers.pop()
