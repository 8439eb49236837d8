"""Take a scene's picture in a child process.

Without a graphics driver VTK ends its process with a segmentation fault, which can't be caught. The
child takes longer to start than to draw, so it is started early and kept for the next picture.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

# Jobs import this module to start the child early, so it must be quick to import.
if TYPE_CHECKING:
    from gossan.views.scene.framing import Framing
    from gossan.views.scene.legends import Legend

TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Part:
    """Triangles or lines of one colour, from the local origin and already exaggerated."""

    name: str
    colour: str
    points: NDArray[Any]
    cells: NDArray[Any]
    normals: NDArray[Any] | None = None


@dataclass(frozen=True)
class Faces:
    """Rectangles, each with four `corners` placed as a part's points are, and a shaded colour."""

    corners: NDArray[Any]
    colours: NDArray[Any]


@dataclass(frozen=True)
class Dots:
    """Points, placed as a part's are, each with its red, green and blue."""

    points: NDArray[Any]
    colours: NDArray[Any]


@dataclass(frozen=True)
class Subject:
    """All that the picture shows."""

    title: str
    subtitle: str
    length_unit: str
    framing: Framing
    legends: list[Legend]
    tubes: list[Part]
    traces: Part | None
    blocks: Faces | None
    solids: list[Part]
    solid_opacity: float
    solid_strengths: list[float]
    points: Dots | None


class _RenderProcess:
    def __init__(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        # Unlike multiprocessing, `-m` never imports the user's script. `-P` keeps files in the
        # working directory from standing in for modules.
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "gossan.views.scene.render_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=tempfile.gettempdir(),
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))},
        )

    def draw(self, subject: Subject, path: Path) -> str | None:
        """Write the picture, or return the end of a sentence that says why it was not made."""
        assert self.child.stdin and self.child.stdout
        timeout = threading.Timer(TIMEOUT_SECONDS, self.child.kill)
        timeout.daemon = True
        timeout.start()
        try:
            pickle.dump(subject, self.child.stdin)
            self.child.stdin.flush()
            picture = pickle.load(self.child.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            return (
                f": drawing took over {TIMEOUT_SECONDS} s."
                if timeout.finished.is_set()
                else self._explain_crash()
            )
        finally:
            timeout.cancel()
        path.write_bytes(picture)
        return None

    def _explain_crash(self) -> str:
        self.child.wait()
        self.log.seek(0)
        log = self.log.read().decode(errors="replace").strip()
        if "Traceback" in log:
            return f": {log.splitlines()[-1]}"
        return (
            ", because no graphics driver (OpenGL, EGL or OSMesa) could draw it. The other scene "
            "files are complete. On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri."
        )

    def close(self) -> None:
        with suppress(OSError), self.log, self.child:
            self.child.kill()


_idle: list[_RenderProcess] = []


def _is_wanted() -> bool:
    return os.environ.get("GOSSAN_PICTURES") != "no"


def prepare() -> None:
    """Start a child, if none is waiting."""
    if _is_wanted() and not _idle:
        _idle.append(_RenderProcess())


@atexit.register
def dismiss() -> None:
    """End every child that is waiting."""
    while _idle:
        _idle.pop().close()


@contextmanager
def drawing(subject: Subject, path: Path) -> Iterator[list[str]]:
    """The picture is drawn while the block runs. After it, the list has a note if there is none."""
    notes: list[str] = []
    path.unlink(missing_ok=True)
    if not _is_wanted():
        yield notes
        return
    process = _take_idle() or _RenderProcess()
    with ThreadPoolExecutor(1) as thread:
        failure = thread.submit(process.draw, subject, path)
        try:
            yield notes
            if failure.result():
                notes.append(f"{path.name} was not made{failure.result()}")
        except BaseException:
            process.close()
            raise
    if notes:
        process.close()
    else:
        _idle.append(process)


def _take_idle() -> _RenderProcess | None:
    """A waiting child that is still alive, if there is one."""
    while True:
        # Another thread may take the last child, so the list is not checked first.
        try:
            process = _idle.pop()
        except IndexError:
            return None
        if process.child.poll() is None:
            return process
        process.close()
