"""Result folders, which appear whole or not at all and never replace anyone's own files."""

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from gossan.errors import GossanError, OutputError
from gossan.io.results.checksums import SUMMARY
from gossan.io.results.drafts import clear_abandoned_drafts, draft_name, locked_draft
from gossan.io.results.replacement import EARLIER_RESULT, Replacement, plan_replacement

_staged: ContextVar[tuple[tuple[Path, Path], ...]] = ContextVar("staged", default=())


@dataclass
class Stage:
    """A result on its way. It is written in `folder`, and once whole it moves to `destination`.

    That is the folder that was asked for, unless there is an `obstacle`, which says why not.
    """

    folder: Path
    replacement: Replacement
    destination: Path
    obstacle: str | None = None

    def make_way_for_edits(self) -> None:
        """Rename each new file that has the name of a file of the user's, which stays."""
        for name in self.replacement.edited:
            if (self.folder / name).exists():
                (self.folder / name).rename(self.folder / self.name_beside(name))

    def name_beside(self, name: str) -> str:
        """What the job's own file is called, if the user has one of that name."""
        while name in self.replacement.edited:
            name = Path(name).with_suffix(f".used{Path(name).suffix}").name
        return name


def final_path(path: Path) -> Path:
    """Where `path` will be once the result folders that are being written are in place."""
    path = path.resolve()
    for draft, target in reversed(_staged.get()):
        if path.is_relative_to(draft):
            path = target / path.relative_to(draft)
    return path


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(draft_name(path.name))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise OutputError(f"Cannot write {final_path(path)}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def staged(
    target: Path, inputs: Collection[Path], on_arrival: Callable[[Path], None]
) -> Iterator[Stage]:
    """An empty folder that becomes `target` if the block ends well.

    `on_arrival` is given the result as soon as it is in place, before the earlier one is deleted.
    """
    target = target.resolve()
    # A mount point or the current folder cannot be renamed, so the files move and not the folder.
    cannot_be_renamed = os.path.ismount(target) or Path.cwd().is_relative_to(target)
    try:
        clear_abandoned_drafts(target.parent)
        clear_abandoned_drafts(target)
        replacement = plan_replacement(target, inputs)
        with locked_draft(target if cannot_be_renamed else target.parent, target.name) as draft:
            stage = Stage(draft / "new", replacement, target)
            stage.folder.mkdir()
            token = _staged.set((*_staged.get(), (stage.folder, target)))
            try:
                yield stage
            finally:
                _staged.reset(token)
            _put_in_place(stage, inputs, trash=draft / "old")
            on_arrival(stage.destination)
    except OSError as error:
        if isinstance(error, GossanError) or _is_about_an_input(error, inputs):
            raise
        raise OutputError(f"Cannot write {target}: {error.strerror or error}.") from error


def _is_about_an_input(error: OSError, inputs: Collection[Path]) -> bool:
    named = isinstance(error.filename, str)
    return named and any(Path(error.filename).is_relative_to(path) for path in inputs)


def _put_in_place(stage: Stage, inputs: Collection[Path], trash: Path) -> None:
    """Replace the earlier result or, if that is no longer possible, go beside it."""
    target = stage.destination
    try:
        is_as_planned = plan_replacement(target, inputs) == stage.replacement
    except OutputError:
        is_as_planned = False
    if not is_as_planned:
        stage.obstacle = f"{target} was changed while the job ran"
    else:
        try:
            _rename_all(_moves(stage, trash))
            return
        except PermissionError:
            # As on Windows, when one of the earlier result's files is open.
            stage.obstacle = f"{target} is in use"
    spares = (Path(f"{target}-{number}") for number in count(2))
    stage.destination = next(spare for spare in spares if not spare.exists())
    shutil.move(stage.folder, stage.destination)


def _moves(stage: Stage, trash: Path) -> list[tuple[Path, Path]]:
    new, target, replacement = stage.folder, stage.destination, stage.replacement
    if not target.exists():
        return [(new, target)]
    entries = list(target.iterdir())
    leaving = [entry for entry in entries if not replacement.leaves(entry)]
    if len(leaving) == len(entries) and not replacement.keeps_earlier:
        return [(target, trash), (new, target)]
    old = target / EARLIER_RESULT if replacement.keeps_earlier else trash
    old.mkdir(exist_ok=True)
    # The old summary goes last and the new one comes first, so that whatever a kill leaves here is
    # still known to be Gossan's, and does not block the next job.
    leaving.sort(key=lambda path: path.name == SUMMARY)
    coming = sorted(new.iterdir(), key=lambda path: path.name != SUMMARY)
    moves_out = [(path, old / path.name) for path in leaving]
    return moves_out + [(path, target / path.name) for path in coming]


def _rename_all(moves: list[tuple[Path, Path]]) -> None:
    """All of them, or none."""
    done = []
    try:
        for source, destination in moves:
            source.rename(destination)
            done.append((destination, source))
    except BaseException:
        for source, destination in reversed(done):
            source.rename(destination)
        raise
