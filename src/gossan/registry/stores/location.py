"""Where a store is: a folder, or an MLflow server."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from gossan.errors import SettingsError

DATABASE = "mlflow.db"

# Any SCHEME://, and the addresses that MLflow takes without the slashes.
_OTHER_STORE = re.compile(r"[\w+-]{2,}(?=://)|databricks(?:-uc)?(?=:|$)|(?:uc|arn|sqlite)(?=:)")


@dataclass(frozen=True, repr=False)
class Location:
    """Either a SQLite `database`, with its artifacts beside it, or a `server`'s address."""

    database: Path | None = None
    server: str | None = None

    @classmethod
    def of(cls, store: str | os.PathLike[str] | None) -> Location:
        """`store`, or else GOSSAN_STORE, MLFLOW_TRACKING_URI or ./mlruns."""
        given = store or os.environ.get("GOSSAN_STORE") or os.environ.get("MLFLOW_TRACKING_URI")
        text = os.fspath(given or "mlruns")
        if text.startswith(("http://", "https://")):
            return cls(server=text.rstrip("/"))
        if text.startswith("sqlite:///"):
            path, _, _options = text.removeprefix("sqlite:///").partition("?")
            return cls(database=Path(unquote(path)).resolve())
        if text.startswith("file:"):
            text = url2pathname(urlsplit(text).path)
        elif isinstance(given, str) and (other := _OTHER_STORE.match(text)):
            raise SettingsError(
                f"Gossan cannot use a {other[0]} store. Give --store or GOSSAN_STORE a folder, "
                "sqlite:///FILE or the http(s) address of an MLflow server; both come before "
                f"MLFLOW_TRACKING_URI. For a folder of that name, write ./{other[0]}."
            )
        return cls(database=Path(text).expanduser().resolve() / DATABASE)

    def __str__(self) -> str:
        """The location as `of` takes it, without any password."""
        if self.database is None:
            return without_passwords(str(self.server))
        if self.database.name == DATABASE:
            return str(self.database.parent)
        return "sqlite:///" + str(self.database).replace("%", "%25").replace("?", "%3F")

    __repr__ = __str__


def without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
