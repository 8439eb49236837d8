"""gossan train lithology: from labelled wells to a registered log classifier and its report."""

from pathlib import Path

from gossan.models.wells.classifier import LogClassifier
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
from gossan.workflows.wells.reading import describe_wells, load_wells
from gossan.workflows.wells.settings import LithologySettings
from gossan.workflows.wells.training import (
    describe_training,
    fit_classifier,
    register_classifier,
    write_held_out,
)


def run(settings: LithologySettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    wells = load_wells(settings.wells, settings, settings.target)
    section_line = section_wells(wells, settings.section)

    model = fit_classifier(LogClassifier, wells, settings)
    extra_scores = run_experiments(model, settings)

    title = title_for("Lithology", settings.wells)
    fit = (
        Outcome(title)
        + describe_wells(wells, settings)
        + describe_other_inputs([settings.costs])
        + describe_training(model)
    )

    registration = register_classifier(model, wells, name, settings, fit, folder)
    destination = Destination(folder, title, registration.credit)
    write_experiments(extra_scores, folder)
    written = write_held_out(model, wells, section_line, destination)
    return (
        fit
        + describe_registration(registration)
        + describe_experiments(extra_scores, model)
        + written
        + describe_files(wells.assumptions["files"])
    )
