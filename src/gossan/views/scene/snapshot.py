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
from typing import Any

from numpy.typing import NDArray

from gossan.views.colour_scale import ColourScale
from gossan.views.scene.framing import Framing

PATIENCE_SECONDS = 180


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
class Subject:
    title: str
    subtitle: str
    class_title: str
    length_unit: str
    framing: Framing
    classes: list[Part]
    traces: Part
    blocks: Faces | None = None
    colour_bar: ColourScale | None = None


class _Painter:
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
        """Why there is no picture, if there is none."""
        assert self.child.stdin and self.child.stdout
        watch = threading.Timer(PATIENCE_SECONDS, self.child.kill)
        watch.daemon = True
        watch.start()
        try:
            pickle.dump(subject, self.child.stdin)
            self.child.stdin.flush()
            picture = pickle.load(self.child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return (
                f": drawing took over {PATIENCE_SECONDS} s."
                if watch.finished.is_set()
                else self._fault()
            )
        finally:
            watch.cancel()
        path.write_bytes(picture)
        return None

    def _fault(self) -> str:
        self.child.wait()
        self.log.seek(0)
        if "Traceback" in (log := self.log.read().decode(errors="replace").strip()):
            return f": {log.splitlines()[-1]}"
        return (
            ", because no graphics driver (OpenGL, EGL or OSMesa) could draw it. The other scene "
            "files are complete. On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri."
        )

    def close(self) -> None:
        with suppress(OSError), self.log, self.child:
            self.child.kill()


_idle: list[_Painter] = []


def prepare() -> None:
    """Start a child, if none is waiting."""
    if not _idle:
        _idle.append(_Painter())


@atexit.register
def dismiss() -> None:
    while _idle:
        _idle.pop().close()


@contextmanager
def drawing(subject: Subject, path: Path) -> Iterator[list[str]]:
    """The picture is drawn while the block runs. After it, the list has a note if there is none."""
    notes: list[str] = []
    path.unlink(missing_ok=True)
    painter = _waiting() or _Painter()
    with ThreadPoolExecutor(1) as beside:
        fault = beside.submit(painter.draw, subject, path)
        try:
            yield notes
            if fault.result():
                notes.append(f"{path.name} was not made{fault.result()}")
        except BaseException:
            painter.close()
            raise
    if notes:
        painter.close()
    else:
        _idle.append(painter)


def _waiting() -> _Painter | None:
    with suppress(IndexError):
        while (painter := _idle.pop()).child.poll() is not None:
            painter.close()
        return painter
    return None
