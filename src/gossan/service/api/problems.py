"""Errors as the API gives them: a message, with the field, or the file and row, at fault."""

import re
from pathlib import Path

from pydantic import BaseModel

from gossan.errors import (
    GossanError,
    NotFoundError,
    OutputError,
    RegistryError,
    SettingsError,
    UnknownModelError,
)
from gossan.service.api.server_folders import without_any_folder
from gossan.service.job_process import error_message


class Fault(BaseModel):
    """What is wrong, and where."""

    message: str
    field: str | None = None
    file: str | None = None
    row: int | None = None


class Refusal(BaseModel):
    """The body of every response that is an error."""

    error: Fault


class Problem(Exception):
    """Raised anywhere in the service to refuse a request with an HTTP `status`."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(status, message, field)
        self.status, self.fault = status, Fault(message=message, field=field)


def fault_of(error: BaseException, home: Path, store: str | None = None) -> Fault:
    """Gossan's messages begin with their place. The server's folders are left out of them."""
    message = without_any_folder(error_message(error), home, store).replace("\0", "")
    place = re.match(r"([^,:]+?\.\w{2,7}(?: \[.*?\])?)(?:, row (\d+))?[: ]", message)
    option = re.search(r"--([a-z-]+)", message)
    named = re.match(r"([a-z_]+): ", message) if isinstance(error, SettingsError) else None
    field = named or option
    return Fault(
        message=message,
        field=field[1].replace("-", "_") if field else None,
        file=place[1] if place else None,
        row=int(place[2]) if place and place[2] else None,
    )


def status_of(error: GossanError) -> int:
    if isinstance(error, NotFoundError | UnknownModelError):
        return 404
    return 409 if isinstance(error, RegistryError | OutputError) else 422
