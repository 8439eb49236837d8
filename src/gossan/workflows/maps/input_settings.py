"""Settings that making a prospectivity map and applying one share."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from gossan.workflows.grades.block_settings import Length
from gossan.workflows.holes.selection_settings import WhereSettings
from gossan.workflows.holes.settings import TableSettings
from gossan.workflows.settings import CommaList, Input, Shown


class GroundSettings(TableSettings):
    cell: Annotated[Length | None, Shown("LENGTH")] = None
    """For a map: the size of a cell. By default, about a quarter of the sample spacing."""

    area: Annotated[Path | None, Input(), Shown("FILE")] = None
    """For a map: a polygon outside which nothing is mapped."""

    layers: Annotated[list[Path], CommaList, Input(), Shown("FILE,FILE")] = Field(
        default_factory=list
    )
    """For a map: GeoTIFFs or ASCII grids of more evidence, in any CRS."""

    faults: Annotated[Path | None, Input(), Shown("FILE")] = None
    """For a map: lines, in a shapefile, GeoPackage or GeoJSON."""


class TargetSettings(WhereSettings, GroundSettings):
    occurrences: Annotated[Path | None, Input(), Shown("FILE")] = None
    """For a map: the known occurrences, as points or a table of coordinates."""

    top: Annotated[float, Field(gt=0, le=50), Shown("PERCENT")] = 5
    """The share of the map that becomes targets."""
