"""A store in a folder: making it, following it when it moves, and migrating it.

Only a database that Gossan made is ever migrated or repointed. Any other belongs to people whose
own MLflow must go on reading it.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, create_engine
from sqlalchemy.pool import NullPool

from gossan.errors import RegistryError
from gossan.registry.stores import schema

ARTIFACTS = "artifacts"

WAIT_SECONDS = 120

# MLflow keeps absolute addresses in these columns.
_ADDRESS_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def database_uri(database: Path) -> str:
    return URL.create("sqlite", database=str(database)).render_as_string()


def lock(database: Path) -> FileLock:
    """Held by whoever changes the store. The system lets go of it if that process dies."""
    return FileLock(database.with_suffix(".lock"), WAIT_SECONDS, is_singleton=True)


def prepare(database: Path) -> None:
    """Make the database if need be, and bring it up to date with MLflow and with its own place."""
    if _is_ready(database, _inspect(database)):
        return
    database.parent.mkdir(parents=True, exist_ok=True)
    with lock(database):
        # Another process may have done the work while this one waited.
        state = _inspect(database)
        if _is_ready(database, state):
            return
        if state is None or state.revision != schema.latest():
            _migrate(database, state)
        else:
            repoint(database, state.root, database.parent.as_uri())


def flush(folder: Path) -> None:
    """Put artifacts on the disk itself, so that no power cut leaves a version without them."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("ab") as file:
            os.fsync(file.fileno())


def _connect(database: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(database, timeout=WAIT_SECONDS))


@dataclass(frozen=True)
class _DatabaseState:
    """`revision` is that of MLflow's schema. `root` is the folder in which the store was last used,
    or None if Gossan did not make it."""

    revision: str
    root: str | None


def _inspect(database: Path) -> _DatabaseState | None:
    """None if there is no database yet, or it is empty."""
    if not database.exists():
        return None
    with _connect(database) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not tables:
            return None
        revision = root = None
        if "alembic_version" in tables:
            revision = connection.execute("SELECT version_num FROM alembic_version").fetchone()
        if revision is None or "experiments" not in tables:
            raise RegistryError(f"{database} is not an MLflow database, so it is left alone.")
        if "gossan_root" in tables:
            # That table proves nothing alone: a team's database may have it too. Only Gossan puts
            # the default experiment in the artifact folder itself; MLflow gives it a subfolder.
            root = connection.execute(
                "SELECT uri FROM gossan_root, experiments "
                "WHERE experiment_id = 0 AND artifact_location = uri || ?",
                [f"/{ARTIFACTS}"],
            ).fetchone()
    return _DatabaseState(revision[0], root[0] if root else None)


def _is_ready(database: Path, state: _DatabaseState | None) -> bool:
    """Whether the database can be used as it is. Raises if it cannot, and may not be changed."""
    if state is None:
        return False
    if not schema.known(state.revision):
        raise RegistryError(f"{database} was made by a newer MLflow. Upgrade Gossan to use it.")
    is_current = state.revision == schema.latest()
    if state.root is not None:
        return is_current and state.root == database.parent.as_uri()
    if not is_current:
        raise RegistryError(
            f"{database} was made by an older MLflow, and not by Gossan, so it is left alone: that "
            "MLflow could not open it after a migration. Give --store a folder of Gossan's own, or "
            "the address of an MLflow server on this database. Or have its owners run "
            f"`mlflow db upgrade` with MLflow {version('mlflow')}."
        )
    return True


def _migrate(database: Path, state: _DatabaseState | None) -> None:
    """Build or migrate a copy, which takes the database's place only once it is whole."""
    draft = database.with_suffix(".draft")
    for stale in database.parent.glob(f"{draft.name}*"):
        stale.unlink()
    if state is not None:
        with _connect(database) as old, _connect(draft) as copy:
            old.backup(copy)
        backups = database.parent / "backups"
        backups.mkdir(exist_ok=True)
        now = f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
        shutil.copy(draft, backups / f"{database.stem}-{now}-{state.revision}.db")
        flush(backups)
    schema.upgrade(create_engine(database_uri(draft), poolclass=NullPool))
    # While it is still a draft, so that no crash leaves a store without the mark of its maker.
    repoint(draft, state.root if state else None, database.parent.as_uri())
    draft.replace(database)


def repoint(database: Path, old_root: str | None, root: str) -> None:
    """Point every address inside the store at where the store now is, in one transaction."""
    with _connect(database) as connection, connection:
        connection.execute("BEGIN IMMEDIATE")
        for table, column in _ADDRESS_COLUMNS if old_root else ():
            connection.execute(
                f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                f"WHERE substr({column} || '/', 1, length(:old) + 1) = :old || '/'",
                {"old": f"{old_root}/{ARTIFACTS}", "new": f"{root}/{ARTIFACTS}"},
            )
        # MLflow would put its default experiment under whichever folder it is next run from.
        connection.execute(
            "INSERT OR IGNORE INTO experiments (experiment_id, name, artifact_location, "
            "lifecycle_stage) VALUES (0, 'Default', ?, 'active')",
            [f"{root}/{ARTIFACTS}"],
        )
        connection.execute("CREATE TABLE IF NOT EXISTS gossan_root (uri TEXT)")
        connection.execute("DELETE FROM gossan_root")
        connection.execute("INSERT INTO gossan_root VALUES (?)", [root])
