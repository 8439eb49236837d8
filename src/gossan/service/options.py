"""How the service is set up, and its limits."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from gossan.workflows.settings import CommaList, Shown

MB = 1_000_000


class ServeOptions(BaseModel):
    """Start the workbench and the HTTP API, and print the link to open."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    port: Annotated[int, Field(ge=0, lt=65536)] = 8000
    """0 takes any that is free."""

    token: Annotated[str | None, Field(pattern=r"^[!-~]+$"), Shown("TEXT")] = None
    """What every request must carry. By default GOSSAN_TOKEN, or else one is made up and kept."""

    scheduler: Annotated[str | None, Shown("ADDRESS")] = None
    """A Dask scheduler. By default jobs use this machine's cores."""

    host: str = "127.0.0.1"
    """The address to listen on."""

    allow_hosts: Annotated[list[str], CommaList, Shown("NAMES")] = Field(default_factory=list)
    """The names by which other machines reach the service."""

    home: Annotated[Path, Shown("DIR")] = Path("gossan-service")
    """Where datasets, results and job records are kept."""

    database: Annotated[str | None, Shown("URL")] = None
    """PostgreSQL for the job records. By default GOSSAN_DATABASE, or else SQLite in --home."""

    store: Annotated[str | None, Shown("DIR|URL")] = None
    """The model store. By default, that of the command line."""

    jobs: Annotated[int, Field(ge=1, le=64)] = 1
    """How many jobs run at once."""

    max_queued: Annotated[int, Field(ge=1)] = 100
    """How many may wait."""

    max_upload: Annotated[float, Field(gt=0), Shown("MB")] = 1000
    """The largest upload. It may unpack to four times as much."""

    max_memory: Annotated[float | None, Field(gt=0), Shown("MB")] = None
    """A job that takes more is stopped. By default, the jobs share four fifths of the machine's."""
