"""Settings of the jobs that learn from well logs, or make them up."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field

from gossan.workflows.grades.block_settings import Length, sized
from gossan.workflows.settings import Argument, CommaList, Input, Pairs, Shown
from gossan.workflows.synth.settings import DemoSettings
from gossan.workflows.versions.settings import FitSettings, Learner
from gossan.workflows.wells.input_settings import OreSettings, SectionSettings, WellReadingSettings

Steps = Annotated[int, Field(ge=0, le=1000)]


def _split_window(value: object) -> object:
    """Text is ABOVE,BELOW or ABOVE:BELOW."""
    return value.replace(":", ",").split(",") if isinstance(value, str) else value


Window = Annotated[tuple[Steps, Steps], BeforeValidator(_split_window)]
LogLearner = Literal["ensemble", Learner, "lstm"]


class LithologySettings(SectionSettings, FitSettings, WellReadingSettings):
    """Learn lithology from well logs, and score the model on unseen wells."""

    kind = "lithology"

    wells: Annotated[Path, Argument(), Input()]
    """A folder, zip or file of LAS, CSV, Excel or Parquet logs."""

    target: Annotated[str, Shown("COLUMN")]
    """The curve or column of labels, in the logs or in --labels."""

    variables: Annotated[list[str] | None, CommaList, Shown("A,B,C")] = None
    """By default every curve, and stratigraphy, unless it restates the target."""

    merge: Annotated[dict[str, str], Pairs, Shown("CODE=CLASS")] = Field(default_factory=dict)
    """Codes that count as another class. CODE= makes a code no label."""

    horizon: Annotated[dict[str, str], Pairs, Shown("COLUMN=UNIT")] = Field(default_factory=dict)
    """Use only the rows in this unit, or in these, with commas between."""

    depths: Annotated[list[float] | None, CommaList, sized(2), Shown("TOP,BOTTOM")] = None
    """Use only the rows between these depths."""

    learner: LogLearner = "ensemble"
    """The ensemble blends boosted trees with convolutional networks."""

    window: Annotated[Window | None, Shown("ABOVE,BELOW")] = None
    """The papers' floating window, in steps, in place of multiscale features."""

    position: Literal["both", "coordinates", "neighbours", "none"] = "both"
    """Whether coordinates, and the rock of the nearest training wells, are features."""

    thickness: Annotated[float | None, Field(ge=0), Shown("LENGTH")] = None
    """The thinnest bed to predict. By default, from the logged beds; 0 smooths nothing."""

    costs: Annotated[Path | None, Input(), Shown("FILE")] = None
    """A penalty matrix: a row for each true class, and a column for each predicted one."""

    cost_classes: Annotated[list[str] | None, CommaList, Shown("A,B,C")] = None
    """The order of the classes, for a matrix that does not name them."""

    compare: bool = False
    """Also score --learners with each of --windows, on the same folds."""

    learners: Annotated[list[LogLearner], CommaList, Field(min_length=1), Shown("A,B,C")] = Field(
        default_factory=lambda: list(get_args(LogLearner)[1:])
    )
    """Those to compare. By default, all but the ensemble."""

    windows: Annotated[list[Window], CommaList, Field(min_length=1), Shown("5:5,5:50")] = Field(
        default_factory=lambda: [(5, 5), (5, 50), (5, 150)]
    )
    """Those to compare, each as ABOVE:BELOW. Default: 5:5,5:50,5:150."""

    ceiling: bool = False
    """Also score the same learner on synthetic twins of the wells, and show the gap."""

    twins: Literal["flagged", "unflagged"] | None = None
    """Add synthetic twins to the training wells, with or without a feature that marks them."""

    folds: Annotated[int, Field(ge=2, le=20)] = 5
    """How many groups of whole wells are held out in turn."""

    seed: Annotated[int, Field(ge=0, lt=2**31 - 10)] = 0
    """The seed of the folds and the learners."""


class RozSettings(OreSettings, LithologySettings):
    """Learn oxidation zones (codes 1, 2 and 8) from well logs, and correct gamma ore for them."""

    kind = "roz"


class BoreholeSettings(DemoSettings, WellReadingSettings):
    """Make up boreholes from layers, rock properties and a probe's response."""

    well_count: Annotated[int, Field(ge=1, le=5000)] = 36
    """The number of wells."""

    length: Annotated[Length, Field(le=10_000)] = 150
    """The metres logged in each."""

    parameters: Annotated[Path | None, Input(), Shown("FILE")] = None
    """A recipe.toml, such as every run writes. By default, sands and clays."""

    like: Annotated[Path | None, Input(), Shown("WELLS")] = None
    """Fit the recipe to these labelled wells."""

    target: Annotated[str | None, Shown("COLUMN")] = None
    """Their labels. By default, the one column that is named like lithology."""

    variables: Annotated[list[str] | None, CommaList, Shown("A,B,C")] = None
    """Their curves. By default, all."""

    beds: Literal["drawn", "copied"] = "drawn"
    """With --like, copied beds make one twin of each of those wells."""

    former_names: ClassVar[dict[str, str]] = {"layers": "beds"}


class RollFrontSettings(DemoSettings):
    """Make up a well field across uranium roll fronts, with the truth beside it."""

    well_count: Annotated[int, Field(ge=1, le=5000)] = 168
    """The number of wells, which are about 100 m apart."""

    length: Annotated[Length, Field(le=10_000)] = 80
    """The metres logged in each."""

    contrast: Annotated[float, Field(ge=0, le=10)] = 1
    """Scales the small effect of oxidation on resistivity and SP."""

    core_loss: Annotated[float, Field(ge=0, le=0.9)] = 0
    """The share of rows that have no label."""

    tie_error: Annotated[float, Field(ge=0, le=20)] = 0
    """The standard deviation, in metres, of the error in the labels' depths."""
