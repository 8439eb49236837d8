"""gossan train lithology: from labelled wells to a registered log classifier and its report."""

from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.io.wells.penalty_matrix import read_costs
from gossan.models.wells import experiments
from gossan.models.wells.classifier import LogClassifier
from gossan.models.wells.method import ENSEMBLE, TITLES
from gossan.registry.kinds import kind_of
from gossan.spatial.wells.database import Wells
from gossan.synthetic.twins import twins_of
from gossan.views.mosaic.sections import variables_section
from gossan.views.palette import class_colours
from gossan.views.rocks.sections import confusion
from gossan.views.wells import sections as views
from gossan.workflows.holes.reading import files_section, record_hash
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.registering import model_name, register
from gossan.workflows.wells.files import section_wells, write_interpretation
from gossan.workflows.wells.reading import open_wells
from gossan.workflows.wells.settings import LithologySettings

Classifier = TypeVar("Classifier", bound=LogClassifier)


def run(settings: LithologySettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    wells, outcome = open_wells(settings.wells, settings, "Lithology", settings.target)
    model = train(LogClassifier, wells, name, settings, folder, outcome)
    finish(model, wells, settings, folder, outcome)
    return outcome


def train(
    classifier: type[Classifier],
    wells: Wells,
    name: str,
    settings: LithologySettings,
    folder: Path,
    outcome: Outcome,
) -> Classifier:
    """Fit, score and register."""
    costs = read_costs(settings.costs, settings.cost_classes) if settings.costs else None
    if settings.costs:
        record_hash(settings.costs, outcome)
    section_wells(wells, settings.section)
    own: dict[str, Any] = settings.model_dump(include=set(classifier().get_params())) | {
        "costs": costs
    }
    model = classifier(**own).fit(
        wells, settings.target, twins_of if settings.twins else None, settings.twins == "flagged"
    )
    _account(model, outcome)
    held_out = model.held_out_
    outcome.chosen |= {"variables": model.variables_, "target": model.target_}
    evidence = kind_of(model).own_evidence(model, wells)
    register(model, name, evidence, {"confusion": confusion(held_out)}, settings, folder, outcome)
    for file, column in {"folds.csv": "fold", "wells.csv": "hole"}.items():
        scores = experiments.scores_by(held_out, column, model.costs_).round(6)
        if column == "hole":
            scores.insert(1, "fold", scores["hole"].map(held_out.groupby("hole")["fold"].first()))
        write_csv(scores, folder / file)
    outcome.sections += views.score_sections(held_out, model.costs_, class_colours(model.classes_))
    return model


def finish(
    model: LogClassifier, wells: Wells, settings: LithologySettings, folder: Path, outcome: Outcome
) -> None:
    """The experiments that were asked for, and the predictions."""
    study, method = model.study_, model.interpreter_.describer.method
    if settings.compare:
        compared = experiments.comparison(
            study, method, settings.learners, settings.windows, model.costs_
        )
        write_csv(compared.round(6), folder / "comparison.csv")
        outcome.table = views.comparison_table(compared).to_string(index=False)
        outcome.sections.append(views.comparison_section(compared))
        if len(cut := compared.loc[compared["share_of_rows"] < 1, "learner"].unique()):
            outcome.notes.append(
                f"To finish in good time, rows were subsampled for {', '.join(cut)}."
            )
    if settings.ceiling or settings.twins:
        _twins(model, settings, folder, outcome)
    line, said = section_wells(wells, settings.section), model.interpretation_
    write_interpretation(model, said, wells, "Predicted from other wells", line, folder, outcome)
    outcome.sections += [variables_section(model.variables_, model.left_out_), files_section(wells)]


def _twins(
    model: LogClassifier, settings: LithologySettings, folder: Path, outcome: Outcome
) -> None:
    study, method, costs = model.study_, model.interpreter_.describer.method, model.costs_
    title = "Real" + f", trained with {settings.twins} twins" * bool(settings.twins)
    tables, real = (
        [experiments.by_fold(model.held_out_, costs, {"wells": title})],
        model.metrics_["weighted_f1"],
    )
    if settings.twins:
        tables.append(experiments.without_twins(study, method, costs))
        outcome.metrics["without_twins_weighted_f1"] = plain = tables[-1]["weighted_f1"].iat[-1]
        outcome.notes.append(f"Weighted F1 is {real:.3f} with twins, and {plain:.3f} without.")
    if settings.ceiling:
        tables.append(experiments.ceiling(study, method, twins_of, costs))
        outcome.metrics["ceiling_weighted_f1"] = ideal = tables[-1]["weighted_f1"].iat[-1]
        outcome.metrics["ceiling_gap"] = ideal - real
        outcome.notes.append(
            f"On synthetic twins, weighted F1 is {ideal:.3f}: a gap of {ideal - real:.3f}."
        )
    write_csv(pd.concat(tables).round(6), folder / "twins.csv")
    outcome.sections.append(views.twins_section(pd.concat(tables)))


def _account(model: LogClassifier, outcome: Outcome) -> None:
    """Give the scores, and say what was left out and what cannot be scored fairly."""
    held_out, fitted, scores = model.held_out_, model.interpreter_, model.metrics_
    thinnest = fitted.thinnest * model.layout_.step / model.study_.wells.metres
    outcome.notes.append(
        f"{held_out['weight'].sum():,.0f} labelled rows in {held_out['hole'].nunique():,} wells, "
        f"with {len(model.classes_)} classes. Learnt from {', '.join(model.variables_)}."
    )
    reasons = [f"{header} was left out: {why}." for header, why in model.left_out_.items()]
    for names in held_out.groupby("group")["hole"].unique():
        if len(names) > 1:
            reasons.append(f"{', '.join(names)} share their readings or their site, and so a fold.")
    if len(lone := (wells := held_out.groupby("truth")["group"].nunique()).index[wells == 1]):
        reasons.append(
            f"Seen in one well only, and so always wrong in the scores: {', '.join(lone)}. See "
            "--merge."
        )
    if fitted.shown < 1 and model.learner != ENSEMBLE:
        reasons.append(
            f"{TITLES[model.learner]} would take too long on every row, so it was trained on a "
            f"subsample of {fitted.shown:.1%}. Every row was scored."
        )
    outcome.notes += reasons
    for reason in reasons:
        outcome.findings.add("training", reason, "kept", "note")
    outcome.findings.extend(model.study_.wells.findings)
    outcome.metrics |= scores
    outcome.notes.append(
        f"On unseen wells, accuracy is {scores['accuracy']:.3f}, weighted F1 "
        f"{scores['weighted_f1']:.3f} and macro F1 {scores['macro_f1']:.3f}; plain XGBoost gets "
        f"{scores['plain_xgboost_accuracy']:.3f}, {scores['plain_xgboost_weighted_f1']:.3f} and "
        f"{scores['plain_xgboost_macro_f1']:.3f}."
    )
    if "penalty" in scores:
        outcome.notes.append(
            f"The mean penalty is {scores['penalty']:.4f}, against "
            f"{scores['plain_xgboost_penalty']:.4f}."
        )
    outcome.summary |= {
        "target": model.target_,
        "classes": model.classes_,
        "variables": model.variables_,
        "left_out": model.left_out_,
        "step_m": model.layout_.step,
        "thinnest_bed": round(thinnest, 6),
    }
