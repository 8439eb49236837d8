"""gossan run: repeat the job that a settings.toml records."""

import os
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gossan.errors import NotFoundError, SettingsError
from gossan.workflows.jobs import JOBS
from gossan.workflows.settings.base import HASHES, Input

if TYPE_CHECKING:
    from gossan.workflows.results import Result


def run(file: str | os.PathLike[str], **overrides: Any) -> "Result":
    """Repeat a job from its settings.toml, or its result folder, and say if an input has changed.

    Paths in the file are relative to it. `overrides` replace its settings.
    """
    path = Path(file) / "settings.toml" if Path(file).is_dir() else Path(file)
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    try:
        recorded = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from None
    job = JOBS.get(str(recorded.pop("job", "")))
    if job is None:
        raise SettingsError(f'{path} needs a line job = "…", with one of {", ".join(JOBS)}.')
    hashes = recorded.pop(HASHES, None)
    for name in (*job.settings.marked(Input), "out", "store"):
        if isinstance(recorded.get(name), str) and "://" not in recorded[name]:
            recorded[name] = path.parent / Path(recorded[name]).expanduser()
    return job.run(
        job.settings.parse(recorded | overrides), hashes if isinstance(hashes, dict) else None
    )
