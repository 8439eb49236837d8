"""The steps that `train lithology` and `train roz` share: fit, describe, register and write."""

from collections.abc import Sequence
from pathlib import Path

from gossan.io.results.csv_file import write_csv
from gossan.io.wells.penalty_matrix import read_costs
from gossan.models.labels import refuse_unknown_merges
from gossan.models.wells import experiments
from gossan.models.wells.classifier import LogClassifier
from gossan.models.wells.method import ENSEMBLE, TITLES
from gossan.registry.kinds import kind_of
from gossan.spatial.wells.database import Wells
from gossan.synthetic.twins import twins_of
from gossan.views.mosaic.sections import variables_section
from gossan.views.palette import class_colours
from gossan.views.rocks.sections import confusion
from gossan.views.scene.contents import Solid
from gossan.views.wells import sections as views
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.headline import describe_commonest_and_missed
from gossan.workflows.versions.registering import Registration, describe_caveats, register
from gossan.workflows.wells.files import write_interpretation
from gossan.workflows.wells.settings import LithologySettings


def fit_classifier[Classifier: LogClassifier](
    classifier_type: type[Classifier], wells: Wells, settings: LithologySettings
) -> Classifier:
    """Fit a classifier, which also scores itself on unseen wells."""
    refuse_unknown_merges(wells.rows[wells.column(settings.target)], settings.merge)
    parameters = settings.model_dump(include=set(classifier_type().get_params()))
    if settings.costs:
        parameters["costs"] = read_costs(settings.costs, settings.cost_classes)
    make_twins = twins_of if settings.twins else None
    flag_twins = settings.twins == "flagged"
    return classifier_type(**parameters).fit(wells, settings.target, make_twins, flag_twins)


def describe_training(model: LogClassifier) -> Outcome:
    """What the model learnt from, what cannot be scored fairly, and its scores."""
    held_out, wells = model.held_out_, model.study_.wells
    thinnest_bed = model.interpreter_.thinnest * model.layout_.step / wells.metres
    learnt_from = Outcome(
        notes=[
            f"{held_out['weight'].sum():,.0f} labelled rows in {held_out['hole'].nunique():,} "
            f"wells, with {len(model.class_names_)} classes. "
            f"Learnt from {', '.join(model.variables_)}."
        ],
        chosen={"variables": model.variables_, "target": model.target_},
        summary={
            "target": model.target_,
            "classes": model.class_names_,
            "variables": model.variables_,
            "left_out": model.left_out_,
            "step_m": model.layout_.step,
            "thinnest_bed": round(thinnest_bed, 6),
        },
    )
    return (
        learnt_from
        + describe_caveats(_caveats(model))
        + Outcome(findings=wells.findings)
        + _describe_scores(model)
    )


def _caveats(model: LogClassifier) -> list[str]:
    held_out = model.held_out_
    caveats = [f"{header} was left out: {reason}." for header, reason in model.left_out_.items()]
    for names in held_out.groupby("group")["hole"].unique():
        if len(names) > 1:
            caveats.append(f"{', '.join(names)} share their readings or their site, and so a fold.")
    well_counts = held_out.groupby("truth")["group"].nunique()
    in_one_well = well_counts.index[well_counts == 1]
    if len(in_one_well):
        caveats.append(
            f"Seen in one well only, and so always wrong in the scores: {', '.join(in_one_well)}. "
            "See --merge."
        )
    share_of_rows = model.interpreter_.share_of_rows_used
    if share_of_rows < 1 and model.learner != ENSEMBLE:
        caveats.append(
            f"{TITLES[model.learner]} would take too long on every row, so it was trained on a "
            f"subsample of {share_of_rows:.1%}. Every row was scored."
        )
    return caveats


def _describe_scores(model: LogClassifier) -> Outcome:
    scores = model.metrics_
    notes = [
        f"On unseen wells, accuracy is {scores['accuracy']:.3f}, weighted F1 "
        f"{scores['weighted_f1']:.3f} and macro F1 {scores['macro_f1']:.3f}; plain XGBoost gets "
        f"{scores['plain_xgboost_accuracy']:.3f}, {scores['plain_xgboost_weighted_f1']:.3f} and "
        f"{scores['plain_xgboost_macro_f1']:.3f}."
    ]
    if "penalty" in scores:
        notes.append(
            f"The mean penalty is {scores['penalty']:.4f}, against "
            f"{scores['plain_xgboost_penalty']:.4f}."
        )
    sections = views.score_sections(
        model.held_out_, model.costs_, class_colours(model.class_names_)
    )
    headline = Outcome(notes=notes, metrics=scores, sections=sections)
    return headline + describe_commonest_and_missed(model.held_out_)


def register_classifier(
    model: LogClassifier,
    wells: Wells,
    name: str,
    settings: LithologySettings,
    fit: Outcome,
    folder: Path,
) -> Registration:
    evidence = kind_of(model).own_evidence(model, wells)
    figures = {"confusion": confusion(model.held_out_)}
    return register(model, name, evidence, figures, settings, fit, folder)


def write_held_out(
    model: LogClassifier,
    wells: Wells,
    section_line: list[str] | None,
    destination: Destination,
    solids: Sequence[Solid] = (),
) -> Outcome:
    """Each well as predicted from the others, and the scores by fold and by well."""
    held_out, folder = model.held_out_, destination.folder
    write_csv(experiments.scores_by(held_out, "fold", model.costs_).round(6), folder / "folds.csv")
    by_well = experiments.scores_by(held_out, "hole", model.costs_).round(6)
    by_well.insert(1, "fold", by_well["hole"].map(held_out.groupby("hole")["fold"].first()))
    write_csv(by_well, folder / "wells.csv")
    title = "Predicted from other wells"
    written = write_interpretation(
        model, model.interpretation_, wells, title, section_line, destination, solids
    )
    return written + Outcome(sections=[variables_section(model.variables_, model.left_out_)])
