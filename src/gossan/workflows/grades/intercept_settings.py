"""Settings of the job that lists intercepts."""

from typing import Annotated

from pydantic import Field

from gossan.workflows.grades.settings import GradeSettings
from gossan.workflows.settings import Shown


class InterceptSettings(GradeSettings):
    """List the significant intercepts of the first variable."""

    cutoff: Annotated[float, Field(gt=0), Shown("GRADE")]
    """The grade that an intercept must average, and begin and end in."""

    min_width: Annotated[float, Field(ge=0), Shown("LENGTH")] = 0
    """The shortest intercept, down the hole."""

    dilution: Annotated[float | None, Field(ge=0), Shown("LENGTH")] = None
    """The longest run of waste inside an intercept. By default, two samples."""
