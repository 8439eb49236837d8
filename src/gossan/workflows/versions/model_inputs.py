"""Reading new data for a registered model, whichever type of data it takes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from gossan.progress import step
from gossan.registry.bundle import Bundle
from gossan.registry.inputs import Data, ReaderOptions, opened
from gossan.workflows.holes.reading import describe_holes, hole_options
from gossan.workflows.maps.reading import describe_survey, survey_options
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.settings import ApplyingSettings
from gossan.workflows.wells.reading import describe_wells, well_options


class _Reading(NamedTuple):
    """How a job's settings become the reader's options, and how what was read is described."""

    options: Callable[[ApplyingSettings], ReaderOptions]
    describe: Callable[[Any, ApplyingSettings], Outcome]


_READINGS = {
    "holes": _Reading(hole_options, describe_holes),
    "wells": _Reading(well_options, describe_wells),
    "survey": _Reading(survey_options, lambda survey, _: describe_survey(survey)),
}


@step("Reading")
def load_model_input(bundle: Bundle, path: Path, settings: ApplyingSettings) -> Data:
    settings.refuse_unless_for(bundle.kind.takes)
    return opened(path, bundle, _READINGS[bundle.kind.takes].options(settings))


def describe_model_input(bundle: Bundle, data: Data, settings: ApplyingSettings) -> Outcome:
    return _READINGS[bundle.kind.takes].describe(data, settings)
