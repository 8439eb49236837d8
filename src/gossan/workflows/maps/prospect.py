"""gossan prospect: from a survey to a registered model, its map, its targets and its scores."""

from pathlib import Path

import pandas as pd

from gossan.columns.chemistry import analyte
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.maps.ensemble import FEWEST_OCCURRENCES
from gossan.models.maps.ganomaly import Ganomaly
from gossan.models.maps.kind import ProspectivityKind
from gossan.models.maps.model import Prospectivity
from gossan.spatial.maps.survey import Survey
from gossan.views.maps import sections as views
from gossan.views.report.page import Section, Table
from gossan.workflows.inputs import describe_files
from gossan.workflows.maps.files import write_map
from gossan.workflows.maps.reading import describe_mapped_area, describe_survey, load_survey
from gossan.workflows.maps.reliability import describe_pathfinders, describe_success
from gossan.workflows.maps.settings import ProspectSettings
from gossan.workflows.outcome import Outcome, title_for, warning
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.registering import describe_registration, model_name, register


def run(settings: ProspectSettings, folder: Path) -> Outcome:
    if settings.compare and not settings.occurrences:
        raise SettingsError("--compare needs --occurrences to score on.")
    name = model_name(settings, folder)
    survey = load_survey(settings.samples, settings)

    model = _unfitted_model(settings).fit(survey)
    mapped, validation = model.map_, model.validation_
    paper_scores = model.compare_with_paper() if settings.compare else None
    evidence = ProspectivityKind().own_evidence(model, survey)

    title = title_for("Prospectivity", settings.samples)
    fit = (
        Outcome(title)
        + describe_survey(survey)
        + describe_mapped_area(mapped.evidence_layers.survey_mask, survey)
        + _describe_inputs(model, survey)
        + _describe_members(model, survey)
        + describe_success(mapped, validation, "unseen blocks")
    )

    figures = {"success": views.success_curves(validation)} if validation else {}
    registration = register(model, name, evidence, figures, settings, fit, folder)
    written = write_map(
        model, mapped, settings.top, Destination(folder, title, registration.credit)
    )
    _write_tables(evidence.ranked, paper_scores, model.members_.weights, folder)
    return (
        fit
        + describe_registration(registration)
        + describe_pathfinders(mapped)
        + written.map_and_targets
        + _describe_validation(model, survey)
        + _describe_paper_scores(paper_scores)
        + Outcome(sections=_member_sections(model, survey))
        + written.spectra
        + describe_files(survey.assumptions["files"])
    )


def _unfitted_model(settings: ProspectSettings) -> Prospectivity:
    network = Ganomaly(
        tuple(settings.kernels), patch=settings.patch, steps=settings.steps, rate=settings.rate
    )
    parameters = settings.model_dump(include=set(Prospectivity([]).get_params()))
    return Prospectivity(**parameters, network=network, block=settings.fold_size)


def _describe_inputs(model: Prospectivity, survey: Survey) -> Outcome:
    """What the map was made by, and from which elements."""
    members = model.members_
    other_elements = model.elements_[len(model.pathfinders_) :] if members.learner_arrays else []
    elements = ", ".join(model.pathfinders_)
    if other_elements:
        elements += f" and {len(other_elements)} other elements"
    left_out = {
        name: "mostly blank, or nearly always the same" if analyte(name) else "not an element"
        for name in survey.elements
        if name not in model.elements_
    }
    return Outcome(
        notes=[
            f"Made by {', '.join(map(views.name_of, members.member_weights))}, from {elements}."
        ],
        chosen={
            "elements": model.pathfinders_,
            "fold_size": model.blocks_.size,
            "buffer": model.blocks_.buffer,
        },
        summary={
            "pathfinders": model.pathfinders_,
            "other_elements": other_elements,
            "left_out": left_out,
            "members": members.member_weights,
        },
    )


def _describe_members(model: Prospectivity, survey: Survey) -> Outcome:
    """What the ensemble's members made of the faults, the occurrences and any extra layers."""
    members, notes, metrics = model.members_, [], {}
    if members.law:
        notes.append(views.fault_verdict(members.law))
        metrics["alpha"] = members.law.alpha
    if model.method == "ensemble" and model.validation_ and not members.learner_arrays:
        notes.append(
            f"With occurrences in fewer than {FEWEST_OCCURRENCES} cells, they only score the map."
        )
    described = Outcome(notes=notes, metrics=metrics)
    learns_from_layers = members.learner_arrays or members.weights is not None
    if survey.layers and not learns_from_layers:
        described += warning(
            "layer",
            "The extra layers were aligned and written, but are not in the score. Only trees, "
            "regression and weights of evidence can learn from occurrences what they mean.",
        )
    return described


def _describe_validation(model: Prospectivity, survey: Survey) -> Outcome:
    if not model.validation_:
        return Outcome()
    kilometre = 1000 * survey.metre
    section = views.validation_section(
        model.validation_, model.map_.score, model.blocks_, kilometre
    )
    return Outcome(sections=[section])


def _describe_paper_scores(scores: pd.DataFrame | None) -> Outcome:
    if scores is None:
        return Outcome()
    table = views.comparison_table(scores)
    guide = "GANomaly alone. A difference well inside the intervals is no difference."
    section = Section("The paper's comparison", [guide, Table(table)])
    return Outcome(table=table.to_string(index=False), sections=[section])


def _member_sections(model: Prospectivity, survey: Survey) -> list[Section]:
    members, sections = model.members_, []
    if len(members.member_weights) > 1 or members.weights is not None:
        sections.append(views.members_section(members.member_weights, members.weights))
    if members.law:
        cell = model.map_.evidence_layers.survey_mask.lattice.cell
        sections.append(views.faults_section(members.law, cell, 1000 * survey.metre))
    if model.anomalies_:
        sections.append(
            Section("GANomaly's training", [views.loss_curves(model.anomalies_.losses)])
        )
    return sections


def _write_tables(
    held_out: pd.DataFrame | None,
    paper_scores: pd.DataFrame | None,
    weights: pd.DataFrame | None,
    folder: Path,
) -> None:
    if held_out is not None:
        write_csv(held_out.round(3), folder / "held_out.csv")
    if paper_scores is not None:
        write_csv(paper_scores.round(6), folder / "comparison.csv")
    if weights is not None:
        write_csv(weights.round(6), folder / "weights.csv")
