"""Hidden folders in which results are written, and the clearing of those that killed jobs left."""

import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

LOCK = "lock"

SECONDS_TO_LOCK = 60
"""A draft that is still empty may belong to a job that is about to lock it."""


def draft_name(name: str) -> str:
    return f".{name[:40]}.{uuid.uuid4().hex[:8]}.partial"


def is_draft(path: Path) -> bool:
    return bool(re.fullmatch(r"\..*\.[0-9a-f]{8}\.partial", path.name)) and path.is_dir()


@contextmanager
def locked_draft(parent: Path, name: str) -> Iterator[Path]:
    """A new draft, which is locked until the block ends or its process dies."""
    draft = parent / draft_name(name)
    draft.mkdir(parents=True)
    try:
        with FileLock(draft / LOCK):
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def clear_abandoned_drafts(parent: Path) -> None:
    """Remove each draft in `parent` that no running job has locked."""
    for draft in filter(is_draft, parent.glob(".*.partial")):
        # A lock that is held raises Timeout, which is an OSError, as another user's draft does.
        with suppress(OSError):
            is_empty = all(path.name == LOCK for path in draft.iterdir())
            if is_empty and time.time() - draft.stat().st_mtime < SECONDS_TO_LOCK:
                continue
            with FileLock(draft / LOCK, timeout=0):
                pass
            shutil.rmtree(draft)
