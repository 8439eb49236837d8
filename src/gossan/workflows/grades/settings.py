"""Settings of the jobs that measure and estimate grades."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.grades.block_settings import GridSettings, Length, sized
from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.settings import CommaList, Input, NameOrInput, Pairs, Shown
from gossan.workflows.versions.settings import Text

Count = Annotated[int, Field(ge=1, le=1000)]
StructureKind = Literal["spherical", "exponential", "gaussian"]


class GradeSettings(CheckSettings):
    variables: Annotated[list[str], CommaList, Field(min_length=1), Shown("A,B,C")]
    """The variables, by element or by header."""


class VariogramSettings(GradeSettings):
    """Measure and fit variograms, and write them to a file that can be edited."""

    length: Length | None = None
    """The length of the composites. By default, about two samples."""

    domains: Annotated[Text | None, NameOrInput(), Shown("COLUMN|FILES")] = None
    """A logged column, closed meshes (files or a folder), or a rock block model, whose boundaries
    are hard."""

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

    top_cut: Annotated[dict[str, Length | Literal["none"]], Pairs, Shown("Cu=5,Au=none")] = Field(
        default_factory=dict
    )
    """Top-cuts. By default, 200 or more grades above background whose coefficient of variation is
    over 2 are cut at their 99.8th percentile."""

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
    density: Annotated[float, Field(gt=0, le=23)] | None = None
    """In tonnes per cubic metre. With a known unit of length, tonnes are reported and not
    volume."""

    cutoff: Annotated[list[float] | None, CommaList, Shown("GRADES")] = None
    """A cut-off for each variable in turn. By default, one that a tenth of the blocks pass."""

    search: Annotated[list[Length] | None, CommaList, sized(1, 3), Shown("RANGES")] = None
    """The first pass's longest range, or all three. Two wider passes follow."""

    min_samples: Count = 6
    """The fewest composites in the first two passes."""

    max_samples: Count = 24
    """The most composites for a block."""

    max_per_hole: Count = 8
    """The most composites from one hole."""

    max_per_octant: Count | None = None
    """The most composites from one octant."""


class KrigeSettings(BlockSettings):
    """Krige a block model, and check it."""

    mean: Annotated[dict[str, float], Pairs, Shown("Cu=0.3")] = Field(default_factory=dict)
    """Known means, for simple kriging. By default kriging is ordinary."""


class SimulateSettings(BlockSettings):
    """Simulate equally likely block models, to show how uncertain the grades are."""

    realisations: Annotated[int, Field(ge=2, le=1000)] = 20
    """The number of block models to simulate."""

    seed: Annotated[int, Field(ge=0)] = 0
    """Another seed gives other realisations."""
