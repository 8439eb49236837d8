"""gossan predict, with a prospectivity model: another survey's map."""

from pathlib import Path

import numpy as np

from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.maps import scoring
from gossan.models.maps.kind import lacking_maps
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.validation_blocks import ValidationBlocks
from gossan.registry.bundle import Bundle
from gossan.spatial.maps.survey import Survey
from gossan.views.maps.sections import validation_section
from gossan.workflows.holes.reading import files_section
from gossan.workflows.maps.files import note_success, write_map
from gossan.workflows.maps.reading import note_ground
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.settings import PredictSettings


def predict_map(
    bundle: Bundle, survey: Survey, settings: PredictSettings, folder: Path, outcome: Outcome
) -> None:
    if bundle.record.without_data and len(survey.occurrences):
        raise SettingsError(
            f"{bundle.label} was exported without its data, so it cannot tell new occurrences from "
            "those that it learnt from, and cannot be scored. Leave out --occurrences."
        )
    model: Prospectivity = bundle.model
    mapped = model.predict(survey, settings.cell, settings.reach, settings.alias)
    terrain, validation = mapped.terrain, None
    note_ground(terrain.ground, survey, outcome)
    outcome.summary["variables"] = dict(terrain.headers)
    _note_lacking(model, survey, list(terrain.headers), outcome)

    cells = scoring.occurrence_cells(terrain)
    learnt = model.learnt_from(survey)
    if learnt.any():
        outcome.notes.append(
            f"{learnt.sum():,} occurrences are at or beside those that the model learnt from, and "
            "are not scored."
        )
    if len(found := np.unique(cells[(cells >= 0) & ~learnt])):
        blocks = ValidationBlocks.of(terrain.ground, survey.metre, None, None)
        maps = {scoring.MAP: scoring.success_of(mapped.score, found, blocks)}
        validation = scoring.Validation(found, maps, scoring.baselines(terrain, found, blocks))
    note_success(mapped, validation, "occurrences that the model never saw", outcome)
    spectra = write_map(model, mapped, settings.top, folder, outcome)
    write_csv(mapped.at_samples().reindex(range(survey.rows_read)), folder / "predictions.csv")
    if validation:
        outcome.sections.append(
            validation_section(validation, mapped.score, None, 1000 * survey.metre)
        )
    outcome.sections += [spectra, files_section(survey)]


def _note_lacking(model: Prospectivity, survey: Survey, found: list[str], outcome: Outcome) -> None:
    lacking = [name for name in model.elements_ if name not in found and model.members_.learnt]
    lacking += lacking_maps(model, survey)
    if lacking:
        outcome.warn(
            "variable",
            f"The model also had {', '.join(lacking)}. Without them, expect less than its scores.",
        )
