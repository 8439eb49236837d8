"""Reading new data for a registered model, whichever kind of data it takes."""

from pathlib import Path

from gossan.errors import SettingsError
from gossan.registry.bundle import Bundle
from gossan.registry.inputs import Data
from gossan.workflows.holes.reading import open_holes
from gossan.workflows.maps.input_settings import GroundSettings
from gossan.workflows.maps.reading import open_survey
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.settings import ApplyingSettings
from gossan.workflows.wells.reading import open_wells


def open_for(
    bundle: Bundle, path: Path, settings: ApplyingSettings, title: str
) -> tuple[Data, Outcome]:
    like = bundle.record.settings
    if bundle.kind.takes == "wells":
        return open_wells(path, settings, title, bundle.model.target_, like)
    if bundle.kind.takes == "survey":
        if not isinstance(settings, GroundSettings):
            raise SettingsError("To score a map on another survey, use predict with --occurrences.")
        carried_over = {
            "column": like.get("column", {}) | settings.column,
            "missing": [*settings.missing, *like.get("missing", ())],
        }
        return open_survey(path, settings.model_copy(update=carried_over), title)
    return open_holes(path, settings, title, like)


def note_without_data(bundle: Bundle, outcome: Outcome) -> None:
    if bundle.record.without_data:
        outcome.notes.append(
            f"The model was exported without its data. {bundle.kind.without_data} It cannot tell "
            "new ground from that which it was fitted to, so it gives no score for unseen ground."
        )
