"""summary.json as the record of a result's files, which tells Gossan's from the user's."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SUMMARY = "summary.json"

CHECKSUMS = "file_checksums"
"""The key of summary.json that has a checksum of each file as it was written."""

# What operating systems and viewers leave in any folder that they have shown.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", ".gpkg-wal", ".gpkg-shm", ".aux.xml")

SQLITE_HEADER_BYTES = 100


def listing(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if not path.is_dir() or path.is_symlink())
    names = (file.relative_to(folder).as_posix() for file in files)
    return sorted(name for name in names if not name.endswith(LITTER))


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        if path.suffix == ".gpkg":
            # A GIS rewrites the header, which holds no data, just by opening the file.
            file.seek(SQLITE_HEADER_BYTES)
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_summary(summary: dict[str, Any], checksums: dict[str, str], folder: Path) -> None:
    """Add the files' checksums to `summary`, with one of its own, and write it."""
    summary[CHECKSUMS] = checksums | {SUMMARY: _summary_checksum(summary)}
    text = json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False)
    (folder / SUMMARY).write_text(text + "\n", encoding="utf-8")


def _summary_checksum(summary: dict[str, Any]) -> str:
    content = {key: value for key, value in summary.items() if key != CHECKSUMS}
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@dataclass(frozen=True)
class FileChecksums:
    """What the result in `folder` says of its files. Gossan 0.1.0 recorded no `checksums`."""

    folder: Path
    summary: dict[str, Any]
    files: frozenset[str]
    checksums: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> FileChecksums:
        """A folder that holds no result has no files of Gossan's."""
        try:
            summary = json.loads((folder / SUMMARY).read_bytes())
            if "gossan" in summary:
                files = frozenset([SUMMARY, *summary["files"]])
                return cls(folder, summary, files, dict(summary.get(CHECKSUMS, {})))
        except OSError, ValueError, KeyError, TypeError:
            pass
        return cls(folder, {}, frozenset(), {})

    def is_changed(self, name: str) -> bool:
        """Whether one of `files` differs from its checksum."""
        path = self.folder / name
        # SQLite keeps recent edits in a log beside the file while a GIS has it open.
        edit_log = path.with_name(f"{path.name}-wal")
        if path.is_symlink() or (edit_log.exists() and edit_log.stat().st_size > 0):
            return True
        if not self.checksums:
            return False
        checksum = _summary_checksum(self.summary) if name == SUMMARY else file_checksum(path)
        return checksum != self.checksums.get(name)

    def may_hide_changes(self) -> bool:
        """Whether this is a result with no checksums.

        The files' times cannot stand in for them, since a file that is moved in keeps its time.
        """
        return bool(self.files) and not self.checksums
