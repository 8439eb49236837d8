"""gossan run: repeat the job that a settings.toml records."""

# So that inspect.signature does not look up the names that only type checkers import.
from __future__ import annotations

import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gossan.errors import NotFoundError, SettingsError
from gossan.workflows.jobs import JOBS
from gossan.workflows.settings import HASHES, HOME, Input, NameOrInput

if TYPE_CHECKING:
    from gossan.workflows.results import Result

FIRST_GRADE_DEFAULTS = {"above_range": "limit", "domains": "none", "max_per_octant": 1000}
"""What the grade jobs of 0.1.0 did, and did not record."""


def run(file: str | os.PathLike[str], **overrides: Any) -> Result:
    """Repeat a job from its settings.toml, or its result folder, and say if an input has changed.

    Parameters
    ----------
    file
        A settings.toml, or the folder that holds one. Paths in it are relative to it.
    **overrides
        Settings that replace those in the file, such as `out`.

    Returns
    -------
    Result
        As the job itself returns it.

    Examples
    --------
    >>> import gossan
    >>> first = gossan.composite("drilling", length=10, out="first")
    >>> again = gossan.run("first", out="again")
    >>> again.summary["notes"][0]
    'The inputs are the same as when the settings were recorded.'
    """
    path = Path(file) / "settings.toml" if Path(file).is_dir() else Path(file)
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    try:
        recorded = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from None
    job = JOBS.get(str(recorded.pop("job", "")).strip().casefold())
    if job is None:
        raise SettingsError(f'{path} needs a line job = "…", with one of {", ".join(JOBS)}.')
    hashes, home = recorded.pop(HASHES, None), recorded.pop(HOME, None)
    for name in hashes if isinstance(hashes, dict) else ():
        if name in job.settings.model_fields:
            raise SettingsError(
                f"In {path}, {name} stands under [{HASHES}]. Move it above the first line in "
                "square brackets."
            )

    def found(value: Any) -> Any:
        if isinstance(value, str) and "://" not in value:
            return _found(Path(value).expanduser(), home, path.resolve().parent)
        return list(map(found, value)) if isinstance(value, list) else value

    for name in recorded.keys() & {*job.settings.marked(Input), "out", "store"}:
        recorded[name] = found(recorded[name])
    for name in recorded.keys() & {*job.settings.marked(NameOrInput)}:
        files = found(str(recorded[name]).split(","))
        if all(Path(file).exists() for file in files):
            recorded[name] = ",".join(map(str, files))
    if home and "above_range" in job.settings.model_fields and "above_range" not in recorded:
        defaults = FIRST_GRADE_DEFAULTS.items()
        fields = job.settings.model_fields
        recorded = {name: value for name, value in defaults if name in fields} | recorded
    settings = job.settings.parse(recorded | overrides)

    from gossan.workflows.results import Repeat

    return job.run(settings, Repeat(path, hashes if isinstance(hashes, dict) else None))


def _found(path: Path, old_home: object, home: Path) -> Path:
    """A recorded path; or, in a project that was moved or copied whole, its new counterpart."""
    if path.is_absolute() and isinstance(old_home, str):
        # Paths on two drives have no relation.
        with suppress(ValueError):
            if (moved := (home / os.path.relpath(path, old_home)).resolve()).exists():
                return moved
    return home / path
