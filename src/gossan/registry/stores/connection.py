"""MLflow kept quiet, with its failures turned into Gossan's."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from mlflow.exceptions import MlflowException
from sqlalchemy.exc import SQLAlchemyError

from gossan.errors import GossanError, RegistryError
from gossan.registry.stores.location import Location, without_passwords


@contextmanager
def using_mlflow(location: Location) -> Iterator[None]:
    loggers = [logging.getLogger(name) for name in ("mlflow", "alembic", "urllib3")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    except GossanError:
        raise
    except (MlflowException, SQLAlchemyError, sqlite3.Error, OSError) as error:
        raise RegistryError(
            f"The store at {location} cannot be used: {_root_cause(error)}."
        ) from error
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _root_cause(error: BaseException) -> str:
    """The innermost error, which says what happened without the layers that passed it on."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    text = getattr(error, "strerror", None) or str(error)
    return without_passwords(text).partition("\n")[0][:200].rstrip(".")
