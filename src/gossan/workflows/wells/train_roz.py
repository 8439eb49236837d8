"""gossan train roz: the lithology job for oxidation zones, with what they do to the ore."""

from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.experiments import band_matrix
from gossan.models.wells.method import ENSEMBLE, TITLES
from gossan.views.wells.sections import bands_section
from gossan.workflows.inputs import describe_files, describe_other_inputs
from gossan.workflows.outcome import Outcome, title_for
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.registering import describe_registration, model_name
from gossan.workflows.wells.experiments import (
    describe_experiments,
    run_experiments,
    write_experiments,
)
from gossan.workflows.wells.files import section_wells
from gossan.workflows.wells.ore import check_ore_settings, describe_ore, estimate_ore, write_ore
from gossan.workflows.wells.reading import describe_wells, load_wells
from gossan.workflows.wells.settings import RozSettings
from gossan.workflows.wells.tongue import describe_tongue, model_tongue, write_tongue
from gossan.workflows.wells.training import (
    describe_training,
    fit_classifier,
    register_classifier,
    write_held_out,
)


def run(settings: RozSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    wells = load_wells(settings.wells, settings, settings.target)
    check_ore_settings(wells, settings)
    section_line = section_wells(wells, settings.section)

    model = fit_classifier(RozClassifier, wells, settings)
    ore = estimate_ore(model, model.interpretation_, wells, settings)
    tongue = model_tongue(model, model.interpretation_)
    band_scores = _band_scores(model)
    extra_scores = run_experiments(model, settings)

    title = title_for("Oxidation zones", settings.wells)
    fit = (
        Outcome(title)
        + describe_wells(wells, settings)
        + describe_other_inputs([settings.costs])
        + describe_training(model)
    )

    registration = register_classifier(model, wells, name, settings, fit, folder)
    destination = Destination(folder, title, registration.credit)
    write_csv(band_scores.round(6), folder / "bands.csv")
    write_experiments(extra_scores, folder)
    written = write_held_out(model, wells, section_line, destination, tongue.solids)
    written += write_ore(ore, destination) + write_tongue(tongue, destination)
    return (
        fit
        + describe_registration(registration)
        + _describe_codes(model)
        + describe_ore(ore, settings)
        + describe_tongue(tongue)
        + _describe_bands(band_scores, model)
        + describe_experiments(extra_scores, model)
        + written
        + describe_files(wells.assumptions["files"])
    )


def _band_scores(model: RozClassifier) -> pd.DataFrame:
    """Wells are banded by their share of oxidised rock; each band is learnt from and scored."""
    oxidised = model.class_names_.index(model.codes_["oxidised"])
    return band_matrix(model.study_, model.interpreter_.feature_builder.method, oxidised)


def _describe_codes(model: RozClassifier) -> Outcome:
    meanings = ", ".join(f"{code} is {meaning}" for meaning, code in model.codes_.items())
    return Outcome(notes=[f"Classes: {meanings}."], summary={"codes": model.codes_})


def _describe_bands(scores: pd.DataFrame, model: RozClassifier) -> Outcome:
    learner = model.interpreter_.feature_builder.method.learner
    scored = "The model's trees" if learner == ENSEMBLE else TITLES[learner]
    return Outcome(sections=[bands_section(scores, scored)])
