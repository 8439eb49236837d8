"""A result as it is downloaded: its files, or copies of those that name the server's folders.

The result itself is never changed, so whoever runs the server can still repeat it.
"""

import json
import re
import shutil
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path, PurePosixPath

from markupsafe import escape

from gossan.io.results.checksums import CHECKSUMS, SUMMARY, file_checksum, write_summary
from gossan.registry.stores.location import DATABASE
from gossan.service.api.server_folders import without_service_folders
from gossan.workflows.settings import HOME

COPIES = "downloads"
"""The folder of the copies, beside the result."""

# The demo has these in each of its folders too.
_PAGES = ("report.html", "index.html")
_TEXTS = (*_PAGES, "findings.csv", "settings.toml", SUMMARY)

_LOCATION_SETTINGS = re.compile(rf"^(?:{HOME}|store) = .*\n", re.MULTILINE)


def downloadable(result: Path, name: str) -> Path:
    """The file to send for `name`. The copies are made at the first download."""
    copies = result.with_name(COPIES)
    if not copies.exists():
        with tempfile.TemporaryDirectory(prefix=f".{COPIES}", dir=result.parent) as draft:
            made = Path(draft, COPIES)
            _write_copies(result, made)
            try:
                made.rename(copies)
            except OSError:
                # Another request may have made them meanwhile.
                if not copies.exists():
                    raise
    return copies / name if (copies / name).exists() else result / name


def _write_copies(result: Path, copies: Path) -> None:
    # From the result's own record, since the service may have been moved since.
    recorded = tomllib.loads((result / "settings.toml").read_text(encoding="utf-8"))
    recorded_result, store = Path(recorded[HOME]), recorded.get("store")
    home = recorded_result.parents[2]
    names = [*json.loads((result / SUMMARY).read_bytes())["files"], SUMMARY]
    for name in map(PurePosixPath, names):
        if name.name in _TEXTS:
            text = without_service_folders(_without_location_settings(result / name), home, store)
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            (copies / name).write_bytes(text.encode())
        elif name.name == DATABASE:
            _copy_store(result / name, copies / name)
    # The innermost first, since an outer summary has their checksums.
    for summary in sorted(copies.rglob(SUMMARY), key=lambda path: -len(path.parts)):
        _update_checksums(summary.parent)


def _without_location_settings(path: Path) -> str:
    """The file's text, less the settings that only say where the result and the store were."""
    text = path.read_bytes().decode().replace("\r\n", "\n")
    if path.name == "settings.toml":
        return _LOCATION_SETTINGS.sub("", text)
    if path.name in _PAGES:
        settings = path.with_name("settings.toml").read_text(encoding="utf-8")
        return text.replace(escape(settings), escape(_LOCATION_SETTINGS.sub("", settings)))
    return text


def _copy_store(database: Path, copy: Path) -> None:
    """The demo's store has its own address inside. Gossan puts that right wherever it is used."""
    # This loads MLflow, which no other download needs.
    from gossan.registry.stores.local import repoint

    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(database, copy)
    with closing(sqlite3.connect(copy)) as connection:
        (root,) = connection.execute("SELECT uri FROM gossan_root").fetchone()
        repoint(copy, root, "file:///mlruns")
        # Or the old addresses would linger in the file's free space.
        connection.execute("VACUUM")


def _update_checksums(copies: Path) -> None:
    """So that the downloaded folder does not seem to have been edited."""
    summary = json.loads((copies / SUMMARY).read_bytes())
    if checksums := summary.get(CHECKSUMS):
        copied = [name for name in summary["files"] if (copies / name).exists()]
        write_summary(
            summary, checksums | {name: file_checksum(copies / name) for name in copied}, copies
        )
