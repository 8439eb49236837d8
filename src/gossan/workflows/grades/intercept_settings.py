"""Settings of the job that lists intercepts."""

from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.grades.resource_settings import Grade
from gossan.workflows.grades.settings import GradeSettings
from gossan.workflows.settings import NameOrInput, Pairs, Shown


class InterceptSettings(GradeSettings):
    """List the significant intercepts of the first variable."""

    cutoff: Annotated[Grade, Shown("GRADE")]
    """The grade that an intercept must average, and begin and end in. It is in its column's unit,
    or has one, as in 0.5g/t."""

    min_width: Annotated[float, Field(ge=0), Shown("LENGTH")] = 0
    """The shortest intercept, down the hole."""

    dilution: Annotated[float | None, Field(ge=0), Shown("LENGTH")] = None
    """The longest run of waste inside an intercept. By default, two samples."""

    including: Annotated[Literal["none"] | Grade | None, Shown("GRADE|none")] = None
    """The higher cut-off, for richer intervals within an intercept. By default, a round grade that
    about a tenth of the ore samples reach, and at least twice the cut-off."""

    top_cut: Annotated[dict[str, Grade], Pairs, Shown("Au=30")] = Field(default_factory=dict)
    """The most that one sample counts for. Both cut and uncut grades are then given."""

    solids: Annotated[str | None, NameOrInput(), Shown("FILES")] = None
    """Closed meshes (files or a folder) or a result of gossan geology, for true widths."""
