"""What a new result may do with the files that are in its folder already."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from gossan.errors import OutputError
from gossan.io.results.checksums import LITTER, SUMMARY, FileChecksums
from gossan.io.results.drafts import is_draft

EARLIER_RESULT = "earlier-result"
"""The subfolder that keeps a result which may have been edited. Only its user removes it."""

EDITABLE = (".json", ".toml")
"""Variograms, recipes and settings, which users edit where they lie and then pass to a job."""

_EDITOR_BACKUP = re.compile(r".*(~|\.swp|\.bak)")

_HOW_TO_USE = {
    "variograms.json": "To use it, add --variogram {path}. ",
    "settings.toml": "To use it, run: gossan run {path}. ",
}


@dataclass(frozen=True)
class Replacement:
    """`edited` names the user's files that the job reads, which stay as they are. If
    `keeps_earlier`, the earlier result moves to EARLIER_RESULT instead of being deleted."""

    edited: frozenset[str] = frozenset()
    keeps_earlier: bool = False

    def leaves(self, entry: Path) -> bool:
        """Whether an entry at the top of the folder stays where it is."""
        return entry.name in self.edited or _is_never_replaced(entry)


def _is_never_replaced(entry: Path) -> bool:
    is_backup = _EDITOR_BACKUP.fullmatch(entry.name) is not None
    return entry.name == EARLIER_RESULT or is_backup or is_draft(entry)


def plan_replacement(target: Path, inputs: Collection[Path]) -> Replacement:
    """Raises if the result would destroy an input, or take the place of a user's file."""
    read_here = _editable_inputs(target, inputs)
    if not target.exists():
        return Replacement()
    if not target.is_dir():
        raise OutputError(f"{target} is a file. Choose another --out.")
    written = FileChecksums.read(target)
    keeps_earlier = written.may_hide_changes()
    if keeps_earlier and any((target / EARLIER_RESULT).glob("*")):
        raise _refusal(target, EARLIER_RESULT, "is needed to keep the present result")
    edited = set()
    for name in _files_to_replace(target):
        is_unchanged = name in written.files and not written.is_changed(name)
        if name in read_here and (keeps_earlier or not is_unchanged):
            edited.add(name)
        elif is_unchanged:
            continue
        elif name in written.files:
            raise _refusal(target, name, "has been changed since Gossan wrote it")
        else:
            raise _refusal(target, name, "Gossan did not write")
    return Replacement(frozenset(edited), keeps_earlier)


def _editable_inputs(target: Path, inputs: Collection[Path]) -> set[str]:
    """The names of the inputs in `target`, where only an editable file may be."""
    names = set()
    for given in inputs:
        path = given.resolve()
        if path.parent == target and path.suffix in EDITABLE and path.name != SUMMARY:
            names.add(path.name)
        elif path.is_relative_to(target) and not path.is_relative_to(target / EARLIER_RESULT):
            raise OutputError(
                f"The result would replace its own input, {given}. Choose another --out."
            )
    return names


def _files_to_replace(target: Path) -> Iterator[str]:
    for entry in sorted(target.iterdir()):
        if _is_never_replaced(entry):
            continue
        for path in chain([entry], entry.rglob("*")):
            is_file = path.is_symlink() or not path.is_dir()
            if is_file and not path.name.endswith(LITTER):
                yield path.relative_to(target).as_posix()


def _refusal(target: Path, name: str, reason: str) -> OutputError:
    how_to_use = _HOW_TO_USE.get(name, "").format(path=target / name)
    return OutputError(
        f"{target} holds {name}, which {reason}, so it is left alone. {how_to_use}"
        "To keep it apart, move it or choose another --out."
    )
