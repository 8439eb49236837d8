"""Settings of the job that learns rock types."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.grades.block_settings import Length
from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.settings import CommaList, Input, Pairs, Shown
from gossan.workflows.versions.settings import FitSettings, Learner


class RockSettings(FitSettings, CheckSettings):
    """Learn logged rock types from assays, and score the model on unseen holes."""

    kind = "rocks"

    target: Annotated[str, Shown("COLUMN")]
    """The column of logged rock."""

    variables: Annotated[list[str] | None, CommaList, Shown("A,B,C")] = None
    """Elements or headers. By default every measurement, however sparse."""

    merge: Annotated[dict[str, str], Pairs, Shown("CODE=CLASS")] = Field(default_factory=dict)
    """Codes that count as another class. CODE= makes a code no label."""

    learner: Literal["blend", Learner] = "blend"
    """What learns from the features. The blend is LightGBM, extra trees and a regression."""

    compare: bool = False
    """Also score the paper's six models, with all three learners, on the same folds."""

    length: Length | None = None
    """Composite to this length first. By default samples are used as they are."""

    variogram: Annotated[Path | None, Input(), Shown("FILE")] = None
    """A variograms.json. Variables that have no whole model in it are fitted."""

    top_cut: Annotated[dict[str, Length | Literal["none"]], Pairs, Shown("Cu=5,Au=none")] = Field(
        default_factory=dict
    )
    """Top-cuts for kriging. By default, erratic grades are cut at their 99.8th percentile."""

    folds: Annotated[int, Field(ge=2, le=20)] = 5
    """How many groups of whole holes are held out in turn."""

    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """The seed of the folds and the trees."""
