"""Settings of the jobs that read drill holes and fit nothing."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from gossan.workflows.holes.selection_settings import SelectionSettings
from gossan.workflows.settings import (
    Argument,
    CommaList,
    Headers,
    Input,
    Settings,
    Shown,
    pairs,
)

Dip = Literal["negative-down", "positive-down", "all-down", "from-vertical"]


def _dip_conventions(value: object) -> object:
    """One convention for every table, or one for each, as in `survey=all-down`."""
    if isinstance(value, str) and "=" in value:
        value = dict(pairs(value))
    conventions = value.values() if isinstance(value, dict) else [value]
    if value is not None and any(name not in get_args(Dip) for name in conventions):
        raise ValueError(f"it is one of {', '.join(get_args(Dip))}; or TABLE=one of those")
    return value or None


class TableSettings(Settings):
    """What settles any table that could be read in more than one way."""

    column: Annotated[dict[str, str], Headers, Shown("[TABLE:]ROLE=HEADER")] = Field(
        default_factory=dict
    )
    """The header for a role that is not recognised: hole, from, to, depth, end, x, y, z,
    longitude, latitude, azimuth, dip, inclination, declination or rock. ROLE= says that no column
    has it, and TABLE: makes it for that file or sheet alone."""

    crs: str | None = None
    """The CRS of the coordinates, such as EPSG:32640."""

    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, for numbers such as 1,234 in a file that does not show it."""

    missing: Annotated[list[str], CommaList, Shown("CODES")] = Field(default_factory=list)
    """More words or numbers that mean no result."""


class HoleFileSettings(TableSettings):
    """What settles a drill-hole file that could be read in more than one way."""

    dip: Annotated[Dip | dict[str, Dip] | None, BeforeValidator(_dip_conventions)] = None
    """Which way is down; or TABLE=WAY, with commas between tables. By default, the sign that nine
    holes in ten have."""

    declination: Annotated[float | None, Field(ge=-180, le=180), Shown("DEGREES")] = None
    """How far east of true north magnetic north was, for magnetic azimuths."""

    depth_unit: Literal["m", "ft"] | None = None
    """The unit of the depths, where the headers do not give it."""

    coordinate_unit: Literal["m", "ft"] | None = None
    """The unit of x, y and z, where neither the headers nor the CRS gives it."""

    table: Annotated[str | None, Shown("NAME")] = None
    """The interval table to treat as the assay table. By default, the one with the most assays."""


class ReadingSettings(SelectionSettings, HoleFileSettings):
    """How drill holes are read, and which of them."""


class CheckSettings(ReadingSettings):
    """Check drill-hole tables and list what is wrong with them."""

    holes: Annotated[Path, Argument(), Input()]
    """A folder, zip, workbook or single table of drill-hole data."""


class DesurveySettings(CheckSettings):
    """Give every sample its position in space."""

    method: Literal["minimum-curvature", "balanced-tangent", "tangent"] = "minimum-curvature"
    """The path between survey stations."""


class CompositeSettings(DesurveySettings):
    """Average samples, by length, into composites."""

    length: Annotated[float, Field(gt=0)]
    """The length of a composite, in the unit of the depths."""

    mode: Literal["fixed", "equal"] = "fixed"
    """Fixed lengths leave a short last composite; equal ones stretch a little and leave none."""

    within: Annotated[str | None, Shown("COLUMN")] = None
    """A column of labels, such as rock type, whose contacts no composite crosses."""
