"""Settings of the jobs that measure and estimate grades."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictStr

from gossan.workflows.grades.block_settings import GridSettings, Length, sized
from gossan.workflows.grades.resource_settings import CutoffSettings, ResourceSettings
from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.settings import CommaList, Input, NameOrInput, Pairs, Shown, pairs
from gossan.workflows.versions.settings import FitSettings, StoreSettings, Text

Count = Annotated[int, Field(ge=1, le=1000)]
StructureKind = Literal["spherical", "exponential", "gaussian"]
Spacing = Annotated[float, Field(ge=0)]
Slope = Annotated[float, Field(ge=0, le=1)]

AUTO, NONE = "auto", "none"

HEAVIEST = 23
Density = Annotated[float, Field(gt=0, le=HEAVIEST)]


def _density(value: object) -> object:
    """Text is a number, numbers by domain, or else the name of a column."""
    if not isinstance(value, str):
        return value
    if "=" in value:
        return dict(pairs(value))
    return float(value) if re.fullmatch(r"\s*[-+]?[\d.]+\s*", value) else value


def _ranges(value: object) -> object:
    if isinstance(value, str):
        return re.split("[,:]", value)
    return [value] if isinstance(value, int | float) else value


class GradeSettings(CheckSettings):
    variables: Annotated[list[str], CommaList, Field(min_length=1), Shown("A,B,C")]
    """The variables, by element or by header."""


class VariogramSettings(StoreSettings, GradeSettings):
    """Measure and fit variograms, and write them to a file that can be edited."""

    length: Length | None = None
    """The length of the composites. By default, about two samples."""

    domains: Annotated[Text, NameOrInput(), Shown("COLUMN|MODEL|FILES")] = AUTO
    """A logged column, a geological model or its result, a pseudo-log result, closed meshes or a
    rock block model; or none. With auto, a shell is built if ore and waste have a sharp contact."""

    shell: Annotated[Length | None, Shown("GRADE")] = None
    """Build a shell of the first variable at this grade, whatever its contacts are like."""

    unsampled: Literal["background", "ignore"] = "background"
    """Whether core that was never assayed counts as background grade."""

    unassayed_holes: Literal["ignore", "background"] = "ignore"
    """Whether a hole with no assay at all is left out, as one awaiting results, or is barren."""

    above_range: Literal["ask", "limit", "estimate"] = "ask"
    """Results such as >10000 stand at their limit, for a lower bound, or are estimated. With ask,
    the job stops if they hold over 2% of the metal."""

    background: Annotated[dict[str, Annotated[float, Field(ge=0)]], Pairs, Shown("Cu=0.005")] = (
        Field(default_factory=dict)
    )
    """Background grades. By default the lowest result, or a hundredth of the median if less."""

    top_cut: Annotated[dict[str, Length | Literal["none"]], Pairs, Shown("[DOMAIN:]Cu=5")] = Field(
        default_factory=dict
    )
    """Top-cuts, or none. By default, 200 or more grades above background whose coefficient of
    variation is over 2 are cut at their 99.8th percentile."""

    variogram: Annotated[Path | None, Input(), Shown("FILE")] = None
    """A variograms.json to use. Any null in it is fitted."""

    nugget: Annotated[float | None, Field(ge=0)] = None
    """Fix the nugget of the fitted variograms."""

    structures: Annotated[Annotated[list[StructureKind], Field(max_length=4)] | None, CommaList] = (
        None
    )
    """Fix the structures of the fitted variograms, as in exponential,spherical."""

    angles: Annotated[list[float] | None, CommaList, sized(3), Shown("AZIMUTH,DIP,RAKE")] = None
    """Fix the orientation of the fitted variograms."""


class BlockSettings(GridSettings, VariogramSettings):
    density: Annotated[
        Density | dict[str, Density] | Annotated[StrictStr, Field(min_length=1)] | None,
        BeforeValidator(_density),
        Shown("NUMBER|COLUMN|DOMAIN=NUMBER"),
    ] = None
    """In tonnes per cubic metre: one number, a column to krige, or a number for each domain. By
    default, any column called density. With a known unit of length, tonnes are reported."""

    sub_blocks: Annotated[
        list[Annotated[int, Field(ge=1, le=64)]] | None, CommaList, sized(3), Shown("NX,NY,NZ")
    ] = None
    """How many parts a block's sides are split into at a contact. By default, enough to keep the
    domains' shapes."""

    search: Annotated[list[Length] | None, CommaList, sized(1, 3), Shown("RANGES")] = None
    """The first pass's longest range, or all three. Two wider passes follow."""

    domain_search: Annotated[
        dict[str, Annotated[list[Length], BeforeValidator(_ranges), sized(1, 3)]],
        Pairs,
        Shown("DOMAIN=RANGES"),
    ] = Field(default_factory=dict)
    """The same, for one domain."""

    min_samples: Count = 6
    """The fewest composites in the first two passes."""

    max_samples: Count = 24
    """The most composites for a block."""

    max_per_hole: Count = 8
    """The most composites from one hole."""

    max_per_octant: Count | None = None
    """The most composites from one octant. By default an eighth of --max-samples, as long as two
    octants can then give --min-samples."""


class KrigeSettings(FitSettings, ResourceSettings, BlockSettings):
    """Krige a block model, check it, and add it up in a resource table."""

    kind = "blocks"

    soft: Annotated[dict[str, Length], Pairs, Shown("DOMAIN:OTHER=LENGTH")] = Field(
        default_factory=dict
    )
    """Let a domain also use another's composites that lie this near its own."""

    class_spacings: Annotated[list[Spacing] | None, CommaList, sized(2), Shown("HIGH,MEDIUM")] = (
        None
    )
    """The widest drill spacing of high and of medium confidence. By default, half of the
    variogram's range and all of it."""

    class_slopes: Annotated[list[Slope], CommaList, sized(2), Shown("HIGH,MEDIUM")] = [0.8, 0.5]  # noqa: RUF012
    """The least slope of regression of each."""

    mean: Annotated[dict[str, float], Pairs, Shown("Cu=0.3")] = Field(default_factory=dict)
    """Known means, for simple kriging. By default kriging is ordinary."""


class SimulateSettings(CutoffSettings, BlockSettings):
    """Simulate equally likely block models, to show how uncertain the grades are."""

    realisations: Annotated[int, Field(ge=2, le=1000)] = 20
    """The number of block models to simulate."""

    seed: Annotated[int, Field(ge=0)] = 0
    """Another seed gives other realisations."""
