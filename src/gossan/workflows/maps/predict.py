"""gossan predict, with a prospectivity model: another survey's map."""

from collections.abc import Collection

import numpy as np

from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.maps import scoring
from gossan.models.maps.kind import lacking_maps
from gossan.models.maps.map import ProspectivityMap
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.validation_blocks import ValidationBlocks
from gossan.registry.bundle import Bundle
from gossan.spatial.maps.survey import Survey
from gossan.views.maps.sections import validation_section
from gossan.workflows.maps.files import write_map
from gossan.workflows.maps.input_settings import TargetSettings
from gossan.workflows.maps.reading import describe_mapped_area
from gossan.workflows.maps.reliability import describe_pathfinders, describe_success
from gossan.workflows.outcome import Outcome, note, warning
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings


def run(
    bundle: Bundle, survey: Survey, settings: PredictSettings, destination: Destination
) -> Outcome:
    if bundle.record.without_data and len(survey.occurrences):
        raise SettingsError(
            f"{bundle.label} was exported without its data, so it cannot tell new occurrences from "
            "those that it learnt from, and cannot be scored. Leave out --occurrences."
        )
    model: Prospectivity = bundle.model
    mapped = model.predict(survey, settings.cell, settings.reach, settings.alias)
    was_learnt = model.learnt_from(survey)
    validation = _score_new_occurrences(mapped, was_learnt, survey.metre)

    written = write_map(model, mapped, settings.top, destination)
    predictions = mapped.at_samples().reindex(range(survey.rows_read))
    write_csv(predictions, destination.folder / "predictions.csv")
    headers, kilometre = dict(mapped.evidence_layers.headers), 1000 * survey.metre
    scores = [validation_section(validation, mapped.score, None, kilometre)] if validation else []
    return (
        describe_mapped_area(mapped.evidence_layers.survey_mask, survey)
        + Outcome(summary={"variables": headers})
        + _describe_missing_evidence(model, survey, headers)
        + _describe_learnt_occurrences(int(was_learnt.sum()))
        + describe_success(mapped, validation, "occurrences that the model never saw")
        + describe_pathfinders(mapped)
        + written.map_and_targets
        + Outcome(sections=scores)
        + written.spectra
    )


def _score_new_occurrences(
    mapped: ProspectivityMap, was_learnt: np.ndarray, metre: float
) -> scoring.Validation | None:
    """None if the map has no occurrence that the model did not learn from."""
    evidence = mapped.evidence_layers
    cells = scoring.occurrence_cells(evidence)
    new_cells = np.unique(cells[(cells >= 0) & ~was_learnt])
    if not len(new_cells):
        return None
    blocks = ValidationBlocks.of(evidence.survey_mask, metre, None, None)
    maps = {scoring.MAP: scoring.success_of(mapped.score, new_cells, blocks)}
    return scoring.Validation(new_cells, maps, scoring.baselines(evidence, new_cells, blocks))


def _describe_missing_evidence(
    model: Prospectivity, survey: Survey, elements_found: Collection[str]
) -> Outcome:
    # Only the members that learn from occurrences use elements beyond the pathfinders.
    elements_used = model.elements_ if model.members_.learner_arrays else []
    missing = [name for name in elements_used if name not in elements_found]
    missing += lacking_maps(model, survey)
    if not missing:
        return Outcome()
    reason = f"The model also had {', '.join(missing)}. Without them, expect less than its scores."
    return warning("variable", reason)


def _describe_learnt_occurrences(count: int) -> Outcome:
    if not count:
        return Outcome()
    return note(
        f"{count:,} occurrences are at or beside those that the model learnt from, and are not "
        "scored."
    )


PROSPECTIVITY = Predictor("a map, from `prospect`", [*TargetSettings.model_fields, "reach"], run)
