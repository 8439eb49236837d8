"""Settings of the jobs that make up their own data."""

from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.settings import Settings


class DemoSettings(Settings):
    """Run every job on a made-up project, ending in one index.html."""

    seed: Annotated[int, Field(ge=0)] = 0
    """Another seed makes another project."""


class DepositSettings(DemoSettings):
    """Make up drill holes through a deposit, with the truth beside them."""

    kind: Literal["intrusion", "seam", "lens", "vein", "fold", "faulted", "stock"] = "intrusion"
    """A layered intrusion with 13 elements, or a zinc body with its true solids and tonnes."""

    hole_count: Annotated[int | None, Field(ge=1, le=2000)] = None
    """The number of holes. By default 36 in the intrusion, and one every 40 to 50 m otherwise."""
