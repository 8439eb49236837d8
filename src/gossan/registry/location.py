"""Where a store is: a folder, or an MLflow server."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from gossan.errors import SettingsError

DATABASE = "mlflow.db"


@dataclass(frozen=True, repr=False)
class Location:
    """Either a SQLite `database`, with its artifacts beside it, or a `server`'s address."""

    database: Path | None = None
    server: str | None = None

    @classmethod
    def of(cls, store: str | os.PathLike[str] | None) -> "Location":
        """`store`, or else GOSSAN_STORE, MLFLOW_TRACKING_URI or ./mlruns."""
        named = store or os.environ.get("GOSSAN_STORE") or os.environ.get("MLFLOW_TRACKING_URI")
        text = os.fspath(named or "mlruns")
        if text.startswith(("http://", "https://")):
            return cls(server=text.rstrip("/"))
        if text.startswith("sqlite:///"):
            return cls(database=Path(unquote(text.removeprefix("sqlite:///"))).resolve())
        if text.startswith("file:"):
            text = url2pathname(urlsplit(text).path)
        elif scheme := re.match(r"([\w+-]{2,})://", text):
            raise SettingsError(
                f"A store is a folder or the http(s) address of an MLflow server, not {scheme[1]}."
            )
        return cls(database=Path(text).expanduser().resolve() / DATABASE)

    def __str__(self) -> str:
        """The location as `of` takes it, without any password."""
        if self.database is None:
            return without_passwords(str(self.server))
        usual = self.database.name == DATABASE
        return str(self.database.parent) if usual else f"sqlite:///{self.database}"

    __repr__ = __str__


def without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
