"""Settings of the pseudo-log job."""

from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.holes.settings import CheckSettings
from gossan.workflows.settings import CommaList, Pairs, Shown
from gossan.workflows.versions.settings import FitSettings, Scales, Text


def usual_scales(guided: bool) -> list[float]:
    return [0, 0.1, 0.25, 0.5] if guided else [0, 0.05, 0.1, 0.25]


Share = Annotated[float, Field(ge=0, le=1)]


class PseudologSettings(FitSettings, CheckSettings):
    """Turn assays into classified logs at every scale, with a 3D scene."""

    kind = "mosaic"

    target: Annotated[str | None, Shown("COLUMN")] = None
    """A column of logged rock to learn contacts and rocks from. Without it, the log plays no part
    in the fit."""

    merge: Annotated[dict[str, str], Pairs, Shown("CODE=CLASS")] = Field(default_factory=dict)
    """Codes of the target that count as another class. CODE= makes a code no label."""

    variables: Annotated[list[str] | None, CommaList, Shown("A,B,C")] = None
    """Elements or headers. By default, those of the suite."""

    suite: Literal["lithology", "alteration", "ore"] | None = None
    """The elements to use. By default lithology, or ore where the data has only ore metals."""

    alr: Annotated[str | None, Shown("ELEMENT")] = None
    """Use additive log-ratios with this denominator."""

    transform: Literal["auto", "alr", "clr", "ilr", "log", "none"] = "auto"
    """Auto takes centred log-ratios of five or more elements, and logs of fewer or ore metals."""

    classes: Annotated[int | None, Field(ge=1, le=100)] = None
    """The number of classes. By default, as many as the data clearly has, or else 8 (5 for grade
    domains)."""

    model: Text | None = None
    """A rock classifier, from `train rocks`, to name the domains in your own codes."""

    scales: Annotated[Scales | None, CommaList] = None
    """The boundary strengths, from 0 to 1, at which logs are written. By default 0, 0.05, 0.1 and
    0.25; with a target, 0, 0.1, 0.25 and 0.5."""

    method: Literal["refined", "paper", "witkin"] = "refined"
    """Refined puts boundaries on sample edges. Paper is the published wavelet method, and witkin
    is that with the greatest wavelet scale as strength."""

    min_scale: Annotated[float | None, Field(gt=0), Shown("LENGTH")] = None
    """The thinnest unit, or for the wavelet methods the smallest wavelet scale."""

    weights: Annotated[dict[str, Annotated[float, Field(ge=0)]], Pairs, Shown("A=2,B=0.5")] = Field(
        default_factory=dict
    )
    """How much variables count towards boundaries; 1 unless given."""

    max_below_detection: Annotated[Share, Shown("SHARE")] = 0.2
    """Leave out variables with a greater share of results below detection."""

    level: Annotated[list[str] | None, CommaList, Shown("COLUMNS|none")] = None
    """The columns that name each sample's laboratory or digestion, so that a change makes no
    contact. By default, any whose header says so."""

    names_from: Annotated[Text | None, Shown("MODEL|none")] = None
    """The version whose class names and colours are kept. By default, this model's newest."""

    scale_space: Annotated[list[str], CommaList, Shown("HOLES")] = Field(default_factory=list)
    """Holes whose wavelet scale-space plots go in the report."""

    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of the clustering, or with a target, of the folds and the trees."""
