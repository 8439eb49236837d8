"""gossan train roz: the lithology job for oxidation zones, with what they do to the ore."""

from pathlib import Path

from gossan.io.results.csv_file import write_csv
from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.experiments import band_matrix
from gossan.models.wells.method import ENSEMBLE, TITLES
from gossan.views.wells.sections import bands_section
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.registering import model_name
from gossan.workflows.wells.ore import gamma_curve, write_ore
from gossan.workflows.wells.reading import open_wells
from gossan.workflows.wells.settings import RozSettings
from gossan.workflows.wells.train_lithology import finish, train


def run(settings: RozSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    wells, outcome = open_wells(settings.wells, settings, "Oxidation zones", settings.target)
    gamma_curve(wells, settings)
    model = train(RozClassifier, wells, name, settings, folder, outcome)
    outcome.summary["codes"] = model.codes_
    outcome.notes.append(
        f"Classes: {', '.join(f'{code} is {word}' for word, code in model.codes_.items())}."
    )
    write_ore(model, model.interpretation_, wells, settings, folder, outcome)

    method, oxidised = model.interpreter_.describer.method, model.codes_["oxidised"]
    matrix = band_matrix(model.study_, method, model.classes_.index(oxidised))
    write_csv(matrix.round(6), folder / "bands.csv")
    learner = "The model's trees" if method.learner == ENSEMBLE else TITLES[method.learner]
    outcome.sections.append(bands_section(matrix, learner))
    finish(model, wells, settings, folder, outcome)
    return outcome
