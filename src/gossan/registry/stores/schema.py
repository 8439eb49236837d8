"""MLflow's database schema. It offers no public way in, which is why its minor is pinned."""

from functools import cache

from alembic.script import ScriptDirectory
from mlflow.store.db import utils
from sqlalchemy import Engine


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(utils._get_alembic_config(""))


def latest() -> str | None:
    return _scripts().get_current_head()


@cache
def known(revision: str) -> bool:
    return any(script.revision == revision for script in _scripts().walk_revisions())


def upgrade(engine: Engine) -> None:
    """Create the tables in an empty database, or migrate those of an older MLflow."""
    utils._initialize_tables(engine)
