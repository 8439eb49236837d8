"""Settings of the jobs that make up their own data."""

from typing import Annotated

from pydantic import Field

from gossan.workflows.settings import Settings


class DemoSettings(Settings):
    """Run every job on a made-up project, ending in one index.html."""

    seed: Annotated[int, Field(ge=0)] = 0
    """Another seed makes another project."""


class DepositSettings(DemoSettings):
    """Make up drill holes through a layered intrusion, with the truth beside them."""

    hole_count: Annotated[int, Field(ge=1, le=2000)] = 36
    """The number of holes."""
