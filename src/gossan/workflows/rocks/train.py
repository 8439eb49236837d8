"""gossan train rocks: from logged holes to a registered rock classifier and its report."""

from pathlib import Path

import pandas as pd

from gossan.columns.assays import matching_headers
from gossan.errors import InputError
from gossan.io.blocks.variogram_file import VariogramEntry, read_variograms, write_variograms
from gossan.io.results.csv_file import write_csv
from gossan.models.grades.composites import EVERYWHERE
from gossan.models.labels import as_classes
from gossan.models.rocks.applying import samples_of, with_unassayed
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.rocks.kind import RocksKind
from gossan.models.rocks.scoring import relogging_candidates
from gossan.spatial.holes.database import Holes, value_columns
from gossan.spatial.variograms.model import Variogram
from gossan.views.mosaic.sections import variables_section
from gossan.views.rocks import sections as views
from gossan.workflows.holes.reading import files_section, open_holes, record_hash
from gossan.workflows.outcome import Outcome
from gossan.workflows.rocks.files import drawn, write_rock_logs
from gossan.workflows.rocks.settings import RockSettings
from gossan.workflows.versions.registering import model_name, register

OFTEN_NO_ROCK = ("NA", "NC", "NL", "NR", "NS", "CL", "LC", "UNK")


def run(settings: RockSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    reading = settings.model_copy(update={"column": settings.column | {"rock": settings.target}})
    holes, outcome = open_holes(settings.holes, reading, "Rock types")
    holes = holes.on_support_of(settings.variables or ())
    log = holes.labelled(holes.rock or settings.target)
    target, samples = log.columns[-1], samples_of(holes, settings.length)
    logged_too = [] if settings.variables else _logged_with(holes, target)
    model = RockClassifier(
        settings.variables,
        merge=settings.merge,
        learner=settings.learner,
        variograms=_given_variograms(settings, value_columns(samples), outcome),
        top_cuts={n: None if isinstance(cut, str) else cut for n, cut in settings.top_cut.items()},
        length=settings.length,
        folds=settings.folds,
        seed=settings.seed,
    ).fit(with_unassayed(holes, samples.drop(columns=logged_too), target), target)
    model.left_out_ |= dict.fromkeys(logged_too, "part of the log, which unlogged holes will lack")

    validation = model.validation_
    held_out, doubts = validation.held_out, relogging_candidates(validation.held_out)
    _account(model, samples, outcome)
    _summarise(model, doubts, outcome)
    paper = model.compare_with_paper() if settings.compare else None
    outcome.chosen |= {"variables": model.variables_, "column": reading.column}
    evidence = RocksKind().own_evidence(model, holes)
    register(
        model, name, evidence, {"confusion": views.confusion(held_out)}, settings, folder, outcome
    )

    probabilities = validation.probabilities.add_prefix("p_").round(6)
    write_csv(
        held_out.drop(columns=["group", "weight"]).join(probabilities), folder / "held_out.csv"
    )
    write_csv(doubts, folder / "relogging.csv")
    importance = pd.concat({"permutation": validation.permutation, "gini": validation.gini})
    importance = importance.round(6).rename_axis(["importance of", "group of", "group name"])
    write_csv(importance.reset_index(), folder / "importance.csv")
    _write_variograms(model, folder)
    if paper is not None:
        write_csv(paper, folder / "comparison.csv")
        outcome.table = views.paper_table(paper).to_string(index=False, na_rep="")
    logged = log.assign(rock=as_classes(log[target], settings.merge))
    outcome.sections += views.score_sections(validation, paper)
    write_rock_logs(
        model.classes_,
        holes,
        drawn(model, samples),
        model.floors_,
        held_out,
        logged,
        "Predicted from other holes",
        folder,
        outcome,
    )
    outcome.sections += [
        views.relogging_section(doubts),
        views.importance_section(validation),
        variables_section(model.variables_, model.left_out_),
        files_section(holes),
    ]
    return outcome


def _logged_with(holes: Holes, target: str) -> list[str]:
    """The numbers in the target's own table, unless that is the assay table."""
    others = list(holes.tables.values())[1:]
    return [name for table in others if target in table for name in value_columns(table)]


def _given_variograms(
    settings: RockSettings, headers: list[str], outcome: Outcome
) -> dict[str, Variogram]:
    if settings.variogram is None:
        return {}
    if settings.variables:
        headers = [h for name in settings.variables for h in matching_headers(name, headers)]
    given = {
        one.variable: one.model
        for one in read_variograms(settings.variogram)
        if one.model and one.of == "grades" and one.domain == EVERYWHERE
        if matching_headers(one.variable, headers)
    }
    if not given:
        raise InputError(
            f"{settings.variogram.name} has no whole variogram of any of the variables' grades, "
            "over all domains."
        )
    record_hash(settings.variogram, outcome)
    outcome.notes.append(f"Variograms from {settings.variogram.name}: {', '.join(given)}.")
    return given


def _write_variograms(model: RockClassifier, folder: Path) -> None:
    fitted = model.proxies_.variograms_.items()
    if written := [VariogramEntry(variable=name, **one.to_dict()) for name, one in fitted if one]:
        write_variograms(written, folder / "variograms.json")


def _account(model: RockClassifier, samples: pd.DataFrame, outcome: Outcome) -> None:
    """Say what was left out, and what cannot be scored fairly."""
    held_out = model.validation_.held_out
    assayed = samples.dropna(subset=model.variables_, how="all")
    logged = assayed[model.target_]
    unlabelled = logged[as_classes(logged, model.merge or {}).isna()].fillna("blank").value_counts()
    outcome.notes.append(
        f"{len(held_out):,} labelled samples in {held_out['hole'].nunique():,} holes, with "
        f"{len(model.classes_)} classes and {len(model.variables_)} variables."
    )
    reasons = [f"{header} was left out: {why}." for header, why in model.left_out_.items()]
    if len(unlabelled):
        listed = ", ".join(f"{code} {count:,}" for code, count in unlabelled.items())
        reasons.append(
            f"{unlabelled.sum():,} assayed samples have no label, and are not scored: {listed}."
        )
    if blank := len(samples) - len(assayed):
        reasons.append(f"{blank:,} samples have none of the variables, and are not scored.")
    holes = held_out.groupby("truth")["hole"].nunique()
    if (holes == 1).any():
        reasons.append(
            f"Seen in one hole only, and so always wrong in the scores: "
            f"{', '.join(holes.index[holes == 1])}. See --merge."
        )
    if doubtful := [name for name in model.classes_ if name.upper() in OFTEN_NO_ROCK]:
        reasons.append(
            f"Learnt as rocks: {', '.join(doubtful)}. If one means that nothing was logged, use "
            f"--merge {doubtful[0]}= to leave it out."
        )
    if not model.spacing_:
        reasons.append(
            "With no coordinates, position and nearby holes' rock were left out, and so were the "
            "kriged proxies. The model cannot make blocks."
        )
    elif unplaced := int(held_out["blocks"].isna().sum()):
        reasons.append(
            f"{unplaced:,} samples have no position, and are scored on their own assays."
        )
    outcome.notes += reasons
    for reason in reasons:
        outcome.findings.add("training", reason, "kept", "note")


def _summarise(model: RockClassifier, doubts: pd.DataFrame, outcome: Outcome) -> None:
    outcome.metrics |= (scores := model.validation_.metrics)
    outcome.notes += [
        f"On unseen holes, weighted F1 is {scores['weighted_f1']:.3f} and macro F1 "
        f"{scores['macro_f1']:.3f}; a plain forest on the assays gets "
        f"{scores['plain_forest_weighted_f1']:.3f} and {scores['plain_forest_macro_f1']:.3f}.",
        f"{len(doubts):,} intervals are candidates for relogging; see relogging.csv.",
    ]
    outcome.summary |= {
        "target": model.target_,
        "classes": model.classes_,
        "variables": model.variables_,
        "left_out": model.left_out_,
        "top_cuts": model.proxies_.top_cuts_,
    }
