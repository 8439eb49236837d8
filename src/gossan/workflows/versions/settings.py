"""Settings of the jobs that use the registry."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from gossan.workflows.grades.block_settings import GridSettings, Length, sized
from gossan.workflows.grades.resource_settings import Grade
from gossan.workflows.holes.selection_settings import SelectionSettings
from gossan.workflows.maps.input_settings import TargetSettings
from gossan.workflows.settings import Argument, CommaList, Input, Pairs, Settings, Shown
from gossan.workflows.wells.input_settings import OreSettings, SectionSettings, WellReadingSettings

Scales = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=1, max_length=20)]

Learner = Literal[
    "lightgbm", "xgboost", "forest", "mlp", "svm", "knn", "logistic", "adaboost", "bayes"
]

# A path or a version, given in Python, stands for its text.
Text = Annotated[str, BeforeValidator(str)]


class StoreSettings(Settings):
    store: Annotated[Text | None, Shown("DIR|URL")] = None
    """The model store: a folder or an MLflow server. By default GOSSAN_STORE, then
    MLFLOW_TRACKING_URI, then ./mlruns."""


class FitSettings(StoreSettings):
    kind: ClassVar[str]

    name: str | None = None
    """The model that this fit becomes the next version of. By default, named after the data."""


class ApplyingSettings(StoreSettings, SelectionSettings, WellReadingSettings):
    alias: Annotated[dict[str, str], Pairs, Shown("VARIABLE=HEADER")] = Field(default_factory=dict)
    """The header for one of the model's variables, where it is not recognised."""


class PredictSettings(TargetSettings, OreSettings, SectionSettings, GridSettings, ApplyingSettings):
    """Apply a registered model to new data."""

    model: Annotated[Text, Argument()]
    """NAME/3, NAME@alias, or NAME: its champion, or else its newest version."""

    data: Annotated[Path, Argument(), Input()]
    """Drill holes, well logs or samples, as the model was fitted to."""

    scales: Annotated[Scales | None, CommaList] = None
    """For a mosaic, the scales at which logs are written. By default, those of its fit."""

    block: Annotated[list[Length] | None, CommaList, sized(3), Shown("DX,DY,DZ")] = None
    """For a rock classifier, also make a block model with blocks of this size."""


class CompareSettings(ApplyingSettings):
    """Set versions side by side, and say whether one is better."""

    models: Annotated[list[Text], CommaList, Argument(), Field(min_length=2)]
    """Two or more versions. Each is compared with the first."""

    on: Annotated[Path | None, Input(), Shown("DATA")] = None
    """Score them on this data, leaving out the holes that any of them was fitted to."""

    cutoff: Annotated[Grade | None, Shown("GRADE")] = None
    """For block models, the cut-off on the first variable that they share. By default, that of
    the first version."""
