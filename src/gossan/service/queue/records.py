"""The jobs' records, in SQLite or PostgreSQL."""

import re
import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from pydantic import AfterValidator, BaseModel

from gossan.errors import SettingsError
from gossan.io.results.folder import write_whole
from gossan.service.api.datasets import ID
from gossan.service.api.problems import Fault, Problem
from gossan.service.queue.database_lock import database_lock

State = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[State, ...] = ("queued", "running")

IN_USE = "Another service is using the job database."

UtcTime = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=UTC))]


class JobRecord(BaseModel):
    """While it runs, `message` names the step and `progress` is the share of that which is done."""

    id: str
    workflow: str
    settings: dict[str, Any]
    state: State
    progress: float
    message: str
    error: Fault | None
    model: str | None
    attempts: int
    created: UtcTime
    finished: UtcTime | None


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _home_id(home: Path) -> str:
    """It is kept in the home, so that it goes wherever that is moved."""
    if not (home / "id").exists():
        write_whole(home / "id", secrets.token_hex(12).encode())
    return (home / "id").read_text(encoding="ascii")


def _address(url: str | None, home: Path) -> sa.URL:
    if not url:
        return sa.URL.create("sqlite", database=str(home / "jobs.db"))
    address = sa.make_url(url)
    if address.drivername in ("postgres", "postgresql"):
        return address.set(drivername="postgresql+psycopg")
    return address


class Records:
    def __init__(self, url: str | None, home: Path) -> None:
        config = Config()
        config.set_main_option("script_location", "gossan.service.queue:migrations")
        try:
            self._engine = sa.create_engine(
                _address(url, home), pool_pre_ping=bool(url), pool_size=10, max_overflow=40
            )
            self.lock = database_lock(self._engine)
            if not self.lock.hold():
                raise SettingsError(f"{IN_USE} Give this one a --database of its own.")
            if self._engine.name == "sqlite":
                with self._engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with self._engine.begin() as config.attributes["connection"]:
                command.upgrade(config, "head")
            self._jobs = sa.Table("gossan_jobs", sa.MetaData(), autoload_with=self._engine)
            self._claim_for_home(home)
        except ImportError:
            raise SettingsError(
                'PostgreSQL needs a driver: pip install "psycopg[binary]".'
            ) from None
        except CommandError:
            raise SettingsError(
                "The job records are those of a newer Gossan. Upgrade it."
            ) from None
        except sa.exc.SQLAlchemyError as error:
            cause = str(getattr(error, "orig", "the address is not a URL")).splitlines()[0]
            raise SettingsError(f"The job database cannot be opened: {cause}") from None

    def _claim_for_home(self, home: Path) -> None:
        """Refuses another home's unfinished jobs, which would fail for want of their datasets."""
        home_id = _home_id(home)
        owners = sa.table("gossan_home", sa.column("id"))
        unfinished = len(self.newest(UNFINISHED))
        with self._engine.begin() as connection:
            owner = connection.scalar(owners.select())
            if unfinished and owner not in (None, home_id):
                raise SettingsError(
                    f"The job database has {unfinished} unfinished job(s) of a service with "
                    "another --home. Start that service to finish them, or give this one a "
                    "--database of its own."
                )
            connection.execute(owners.delete())
            connection.execute(owners.insert().values(id=home_id))

    def add(self, workflow: str, settings: dict[str, Any]) -> JobRecord:
        if not self.lock.hold():
            raise Problem(409, IN_USE)
        id = secrets.token_hex(12)
        insert = self._jobs.insert().values(
            id=id,
            workflow=workflow,
            settings=settings,
            state="queued",
            progress=0,
            message="Waiting",
            attempts=0,
            created=now(),
        )
        with self._engine.begin() as connection:
            connection.execute(insert)
        return self.get(id)

    def get(self, id: str) -> JobRecord:
        found = self._select(self._jobs.c.id == id, 1) if re.fullmatch(ID, id) else []
        if not found:
            raise Problem(404, "There is no such job.")
        return found[0]

    def newest(
        self, states: Collection[State] = (), limit: int | None = None, skip: int = 0
    ) -> list[JobRecord]:
        return self._select(self._jobs.c.state.in_(states) if states else sa.true(), limit, skip)

    def change(self, id: str, only_if: Collection[State], **values: Any) -> bool:
        """Whether the job was in one of these states, and so was changed."""
        jobs = self._jobs
        with self._engine.begin() as connection:
            update = jobs.update().where(jobs.c.id == id, jobs.c.state.in_(only_if)).values(values)
            return bool(connection.execute(update).rowcount)

    def delete(self, id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(self._jobs.delete().where(self._jobs.c.id == id))

    def _select(self, condition: Any, limit: int | None, skip: int = 0) -> list[JobRecord]:
        query = self._jobs.select().where(condition).order_by(self._jobs.c.created.desc())
        with self._engine.connect() as connection:
            return [
                JobRecord(**row)
                for row in connection.execute(query.limit(limit).offset(skip)).mappings()
            ]
