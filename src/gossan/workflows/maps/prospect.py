"""gossan prospect: from a survey to a registered model, its map, targets and honest scores."""

from pathlib import Path

from gossan.columns.chemistry import analyte
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.maps.ensemble import FEWEST_OCCURRENCES
from gossan.models.maps.ganomaly import Ganomaly
from gossan.models.maps.kind import ProspectivityKind
from gossan.models.maps.model import Prospectivity
from gossan.views.maps import sections as views
from gossan.views.report.page import Section, Table
from gossan.workflows.holes.reading import files_section
from gossan.workflows.maps.files import note_success, write_map
from gossan.workflows.maps.reading import note_ground, open_survey
from gossan.workflows.maps.settings import ProspectSettings
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.registering import model_name, register


def run(settings: ProspectSettings, folder: Path) -> Outcome:
    if settings.compare and not settings.occurrences:
        raise SettingsError("--compare needs --occurrences to score on.")
    name = model_name(settings, folder)
    survey, outcome = open_survey(settings.samples, settings, "Prospectivity")
    network = Ganomaly(
        tuple(settings.kernels), patch=settings.patch, steps=settings.steps, rate=settings.rate
    )
    own = settings.model_dump(include=set(Prospectivity([]).get_params()))
    model = Prospectivity(**own, network=network, block=settings.fold_size).fit(survey)
    mapped, validation, members, km = (
        model.map_,
        model.validation_,
        model.members_,
        1000 * survey.metre,
    )
    note_ground(mapped.terrain.ground, survey, outcome)
    _account(model, outcome)
    note_success(mapped, validation, "unseen blocks", outcome)
    compared = model.compare_with_paper() if settings.compare else None

    evidence = ProspectivityKind().own_evidence(model, survey)
    figures = {"success": views.success_curves(validation)} if validation else {}
    register(model, name, evidence, figures, settings, folder, outcome)
    spectra = write_map(model, mapped, settings.top, folder, outcome)
    if validation and evidence.ranked is not None:
        write_csv(evidence.ranked.round(3), folder / "held_out.csv")
        outcome.sections.append(
            views.validation_section(validation, mapped.score, model.blocks_, km)
        )
    if compared is not None:
        write_csv(compared.round(6), folder / "comparison.csv")
        outcome.table = views.comparison_table(compared).to_string(index=False)
        guide = "GANomaly alone. A difference well inside the intervals is no difference."
        outcome.sections.append(
            Section("The paper's comparison", [guide, Table(views.comparison_table(compared))])
        )
    if members.weights is not None:
        write_csv(members.weights.round(6), folder / "weights.csv")
    if len(members.say) > 1 or members.weights is not None:
        outcome.sections.append(views.members_section(members.say, members.weights))
    if members.law:
        outcome.sections.append(
            views.faults_section(members.law, mapped.terrain.ground.lattice.cell, km)
        )
    if model.anomalies_:
        outcome.sections.append(
            Section("GANomaly's training", [views.loss_curves(model.anomalies_.losses)])
        )
    outcome.sections += [spectra, files_section(survey)]
    return outcome


def _account(model: Prospectivity, outcome: Outcome) -> None:
    """Say what the map was made from."""
    members, survey = model.members_, model.map_.terrain.survey
    others = model.elements_[len(model.pathfinders_) :] if members.learnt else []
    outcome.notes.append(
        f"Made by {', '.join(views.name_of(name) for name in members.say)}, from "
        f"{', '.join(model.pathfinders_)}"
        + f" and {len(others)} other elements" * bool(others)
        + "."
    )
    if members.law:
        outcome.notes.append(views.fault_verdict(members.law))
        outcome.metrics["alpha"] = members.law.alpha
    if model.method == "ensemble" and model.validation_ and not members.learnt:
        outcome.notes.append(
            f"With occurrences in fewer than {FEWEST_OCCURRENCES} cells, they only score the map."
        )
    if survey.layers and not (members.learnt or members.weights is not None):
        outcome.warn(
            "layer",
            "The extra layers were aligned and written, but are not in the score. Only trees, "
            "regression and weights of evidence can learn from occurrences what they mean.",
        )
    outcome.chosen |= {
        "elements": model.pathfinders_,
        "fold_size": model.blocks_.size,
        "buffer": model.blocks_.buffer,
    }
    outcome.summary |= {
        "pathfinders": model.pathfinders_,
        "other_elements": others,
        "left_out": {
            name: "not an element"
            if not analyte(name)
            else "mostly blank, or nearly always the same"
            for name in survey.elements
            if name not in model.elements_
        },
        "members": members.say,
    }
