"""gossan train rocks: from logged holes to a registered rock classifier and its report."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from gossan.columns.assays import matching_headers
from gossan.columns.labels import OFTEN_MEANING_NO_LOG
from gossan.errors import InputError
from gossan.io.blocks.variogram_file import VariogramEntry, read_variograms, write_variograms
from gossan.io.results.csv_file import write_csv
from gossan.models.labels import as_classes, refuse_unknown_merges
from gossan.models.rocks.applying import samples_of, with_unassayed
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.rocks.kind import RocksKind
from gossan.models.rocks.scoring import relogging_candidates
from gossan.spatial.blocks.domains import EVERYWHERE
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.variograms.model import Variogram
from gossan.views.mosaic.sections import variables_section
from gossan.views.rocks import sections as views
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files, describe_other_inputs
from gossan.workflows.outcome import Outcome, note, title_for
from gossan.workflows.rocks.files import RockLogs, assay_curves, write_rock_logs
from gossan.workflows.rocks.settings import RockSettings
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.headline import describe_commonest_and_missed
from gossan.workflows.versions.registering import (
    describe_caveats,
    describe_registration,
    model_name,
    register,
)


def run(settings: RockSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    columns = settings.column | {"rock": settings.target}
    all_holes = load_holes(settings.holes, settings.model_copy(update={"column": columns}))
    holes = all_holes.on_support_of(settings.variables or ())
    log = holes.labelled(holes.rock or settings.target)
    (target,) = log.columns.drop(INTERVAL)
    refuse_unknown_merges(log[target], settings.merge)
    samples = samples_of(holes, settings.length)
    variograms = _read_given_variograms(settings.variogram, settings.variables, samples)

    model = _fit(holes, samples, target, variograms, settings)
    held_out = model.validation_.held_out
    relogging = relogging_candidates(held_out)
    paper_scores = model.compare_with_paper() if settings.compare else None

    title = title_for("Rock types", settings.holes)
    fit = (
        Outcome(title, chosen={"column": columns})
        + describe_holes(all_holes, settings)
        + _describe_given_variograms(settings.variogram, variograms)
        + _describe_training(model, samples)
        + _describe_scores(model, relogging, paper_scores)
    )

    evidence = RocksKind().own_evidence(model, holes)
    figures = {"confusion": views.confusion(held_out)}
    registration = register(model, name, evidence, figures, settings, fit, folder)
    _write_tables(model, relogging, paper_scores, folder)
    _write_fitted_variograms(model, folder)
    logs = RockLogs(
        name="Predicted rock",
        title="Predicted from other holes",
        holes=holes,
        classes=model.class_names_,
        predicted=held_out,
        logged=log.assign(rock=as_classes(log[target], settings.merge)),
        curves=assay_curves(model, samples),
        on_log_scale=model.floors_,
    )
    destination = Destination(folder, title, registration.credit)
    written = write_rock_logs(logs, destination, tables=["held_out.csv"])
    details = [
        views.relogging_section(relogging),
        views.importance_section(model.validation_),
        variables_section(model.variables_, model.left_out_),
    ]
    return (
        fit
        + describe_registration(registration)
        + written
        + Outcome(sections=details)
        + describe_files(holes.assumptions["files"])
    )


def _read_given_variograms(
    file: Path | None, variables: list[str] | None, samples: pd.DataFrame
) -> dict[str, Variogram]:
    """The file's variograms of the variables' grades, over all domains."""
    if file is None:
        return {}
    headers = value_columns(samples)
    if variables:
        headers = [header for name in variables for header in matching_headers(name, headers)]
    variograms = {
        entry.variable: entry.model
        for entry in read_variograms(file)
        if entry.model and entry.of == "grades" and entry.domain == EVERYWHERE
        if matching_headers(entry.variable, headers)
    }
    if not variograms:
        raise InputError(
            f"{file.name} has no whole variogram of any of the variables' grades, over all domains."
        )
    return variograms


def _fit(
    holes: Holes,
    samples: pd.DataFrame,
    target: str,
    variograms: dict[str, Variogram],
    settings: RockSettings,
) -> RockClassifier:
    log_numbers = [] if settings.variables else holes.numbers_logged_with(target)
    top_cuts = {
        variable: None if isinstance(cut, str) else cut
        for variable, cut in settings.top_cut.items()
    }
    model = RockClassifier(
        settings.variables,
        merge=settings.merge,
        learner=settings.learner,
        variograms=variograms,
        top_cuts=top_cuts,
        length=settings.length,
        folds=settings.folds,
        seed=settings.seed,
    ).fit(with_unassayed(holes, samples.drop(columns=log_numbers), target), target)
    model.left_out_ |= dict.fromkeys(log_numbers, "part of the log, which unlogged holes will lack")
    return model


def _describe_given_variograms(file: Path | None, variograms: Mapping[str, Variogram]) -> Outcome:
    if file is None:
        return Outcome()
    used = note(f"Variograms from {file.name}: {', '.join(variograms)}.")
    return used + describe_other_inputs([file])


def _describe_training(model: RockClassifier, samples: pd.DataFrame) -> Outcome:
    """What the model learnt from, what was left out, and what cannot be scored fairly."""
    held_out = model.validation_.held_out
    learnt_from = Outcome(
        notes=[
            f"{len(held_out):,} labelled samples in {held_out['hole'].nunique():,} holes, with "
            f"{len(model.class_names_)} classes and {len(model.variables_)} variables."
        ],
        chosen={"variables": model.variables_},
        summary={
            "target": model.target_,
            "classes": model.class_names_,
            "variables": model.variables_,
            "left_out": model.left_out_,
            "top_cuts": model.proxies_.top_cuts_,
        },
    )
    caveats = [
        *(f"{header} was left out: {reason}." for header, reason in model.left_out_.items()),
        *_sample_caveats(model, samples),
        *_class_caveats(model),
        *_position_caveats(model),
    ]
    return learnt_from + describe_caveats(caveats)


def _sample_caveats(model: RockClassifier, samples: pd.DataFrame) -> list[str]:
    caveats = []
    assayed = samples.dropna(subset=model.variables_, how="all")
    codes = assayed[model.target_]
    unlabelled = codes[as_classes(codes, model.merge or {}).isna()].fillna("blank").value_counts()
    if len(unlabelled):
        listed = ", ".join(f"{code} {count:,}" for code, count in unlabelled.items())
        caveats.append(
            f"{unlabelled.sum():,} assayed samples have no label, and are not scored: {listed}."
        )
    if unassayed := len(samples) - len(assayed):
        caveats.append(f"{unassayed:,} samples have none of the variables, and are not scored.")
    return caveats


def _class_caveats(model: RockClassifier) -> list[str]:
    caveats = []
    hole_counts = model.validation_.held_out.groupby("truth")["hole"].nunique()
    in_one_hole = hole_counts.index[hole_counts == 1]
    if len(in_one_hole):
        caveats.append(
            "Seen in one hole only, and so always wrong in the scores: "
            f"{', '.join(in_one_hole)}. See --merge."
        )
    if doubtful := [name for name in model.class_names_ if name.upper() in OFTEN_MEANING_NO_LOG]:
        caveats.append(
            f"Learnt as rocks: {', '.join(doubtful)}. If one means that nothing was logged, use "
            f"--merge {doubtful[0]}= to leave it out."
        )
    return caveats


def _position_caveats(model: RockClassifier) -> list[str]:
    if not model.spacing_:
        return [
            "With no coordinates, position and nearby holes' rock were left out, and so were the "
            "kriged proxies. The model cannot make blocks."
        ]
    if unplaced := int(model.validation_.held_out["blocks"].isna().sum()):
        return [f"{unplaced:,} samples have no position, and are scored on their own assays."]
    return []


def _describe_scores(
    model: RockClassifier, relogging: pd.DataFrame, paper_scores: pd.DataFrame | None
) -> Outcome:
    scores, table = model.validation_.metrics, ""
    if paper_scores is not None:
        table = views.paper_table(paper_scores).to_string(index=False, na_rep="")
    headline = Outcome(
        notes=[
            f"On unseen holes, weighted F1 is {scores['weighted_f1']:.3f} and macro F1 "
            f"{scores['macro_f1']:.3f}; a plain forest on the assays gets "
            f"{scores['plain_forest_weighted_f1']:.3f} and {scores['plain_forest_macro_f1']:.3f}.",
        ],
        metrics=scores,
        table=table,
        sections=views.score_sections(model.validation_, paper_scores),
    )
    return (
        headline
        + describe_commonest_and_missed(model.validation_.held_out)
        + note(f"{len(relogging):,} intervals are candidates for relogging; see relogging.csv.")
    )


def _write_tables(
    model: RockClassifier, relogging: pd.DataFrame, paper_scores: pd.DataFrame | None, folder: Path
) -> None:
    validation = model.validation_
    probabilities = validation.probabilities.add_prefix("p_").round(6)
    held_out = validation.held_out.drop(columns=["group", "weight"]).join(probabilities)
    write_csv(held_out, folder / "held_out.csv")
    write_csv(relogging, folder / "relogging.csv")
    importance = pd.concat({"permutation": validation.permutation, "gini": validation.gini})
    importance = importance.round(6).rename_axis(["importance of", "group of", "group name"])
    write_csv(importance.reset_index(), folder / "importance.csv")
    if paper_scores is not None:
        write_csv(paper_scores, folder / "comparison.csv")


def _write_fitted_variograms(model: RockClassifier, folder: Path) -> None:
    entries = [
        VariogramEntry(variable=name, **variogram.to_dict())
        for name, variogram in model.proxies_.variograms_.items()
        if variogram
    ]
    if entries:
        write_variograms(entries, folder / "variograms.json")
