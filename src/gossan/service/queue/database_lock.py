"""One service to a job database at a time. The lock ends with the service, however that ends."""

import threading
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

WAIT_SECONDS = 2
"""For a service that has only just stopped."""


class SqliteLock:
    def __init__(self, engine: sa.Engine) -> None:
        database = Path(str(engine.url.database)).resolve()
        self._lock = FileLock(f"{database}.lock", WAIT_SECONDS, thread_local=False)

    def hold(self) -> bool:
        """Whether this service has the lock, which it takes if nobody has."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except Timeout:
            return False
        return True


class PostgresLock:
    """An advisory lock, which lasts as long as its connection."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._connection: sa.Connection | None = None
        self._thread_lock = threading.Lock()

    def hold(self) -> bool:
        """Whether this service has the lock. It is taken again after PostgreSQL has restarted."""
        with self._thread_lock:
            if not self._is_connected():
                self._connection = self._locked_connection()
            return self._connection is not None

    def _is_connected(self) -> bool:
        if self._connection is None:
            return False
        try:
            self._connection.exec_driver_sql("SELECT 1")
        except sa.exc.DBAPIError:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None
        return self._connection is not None

    def _locked_connection(self) -> sa.Connection | None:
        connection = self._engine.connect()
        # Its settings and its lock must not pass to another user of the pool.
        connection.detach()
        # So that PostgreSQL frees the lock of a machine that lost power in a minute, not in hours.
        connection.exec_driver_sql("SET tcp_keepalives_idle = 30")
        connection.exec_driver_sql("SET tcp_keepalives_interval = 3")
        connection.exec_driver_sql(f"SET lock_timeout = '{WAIT_SECONDS}s'")
        try:
            connection.exec_driver_sql(
                "SELECT pg_advisory_lock(hashtext('gossan_jobs'), hashtext(current_schema()))"
            )
        except sa.exc.OperationalError:
            connection.close()
            return None
        return connection


def database_lock(engine: sa.Engine) -> SqliteLock | PostgresLock:
    return SqliteLock(engine) if engine.name == "sqlite" else PostgresLock(engine)
