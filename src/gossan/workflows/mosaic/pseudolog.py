"""gossan pseudolog: from drill-hole files to classified logs at every scale."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.columns.chemistry import analyte
from gossan.errors import SettingsError
from gossan.models.labels import merge_then_rename, refuse_unknown_merges
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.mosaic.variables import choose_variables
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.views.mosaic import sections as views
from gossan.views.mosaic.colours import colours_to_store, model_colours
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.mosaic.files import describe_logs, write_logs
from gossan.workflows.mosaic.names import EarlierVersions
from gossan.workflows.mosaic.settings import PseudologSettings, usual_scales
from gossan.workflows.outcome import Outcome, finding, joined, note, title_for
from gossan.workflows.rocks.positions import describe_positions
from gossan.workflows.versions.destination import Destination, ModelCredit
from gossan.workflows.versions.hole_predictions import (
    describe_doubts,
    describe_substitutions,
    source_headers,
)
from gossan.workflows.versions.model_notes import describe_model_used
from gossan.workflows.versions.registering import (
    describe_registration,
    model_name,
    register,
    stored_at,
)


def run(settings: PseudologSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    classifier = _load_rock_classifier(settings.model, settings) if settings.model else None
    if settings.target:
        columns = settings.column | {"rock": settings.target}
        settings = settings.model_copy(update={"column": columns})
    holes = load_holes(settings.holes, settings, classifier.record.settings if classifier else None)

    samples = _samples(holes, settings)
    if classifier:
        classified = ClassifiedHoles.of(classifier.model, holes)
        model = classified.onto(_unfitted_mosaic(settings).fit(samples), samples)
        kept_names = Outcome()
    elif settings.target:
        model, kept_names = _fit_guided(
            holes, samples, settings, EarlierVersions.of(name, settings)
        )
    else:
        model, earlier = _unfitted_mosaic(settings).fit(samples), EarlierVersions.of(name, settings)
        model, kept_names = earlier.naming(model, samples)
        kept_names = earlier.description + kept_names
    scales = settings.scales or usual_scales(model.guided)
    logs = PseudoLogs.of(model, model.mosaic_, holes, samples, scales)
    scale_spaces = views.scale_space_sections(logs, settings.scale_space)

    title = title_for("Pseudo-logs", settings.holes)
    fit = (
        Outcome(title, chosen={"scales": scales, "column": settings.column})
        + describe_holes(holes, settings)
        + _describe_fit(model, settings.method)
        + kept_names
    )
    if classifier:
        logs = replace(logs, taught=True)
        credit = ModelCredit(classifier.label, classifier.record.fit_id)
        store = stored_at(Registry(settings.store))
        origin = _describe_classifier(classifier, classified) + describe_model_used(credit, store)
    else:
        model.colours_ = colours_to_store(logs)
        figures = views.figures(logs)
        registration = register(model, name, logs.evidence(), figures, settings, fit, folder)
        credit, origin = registration.credit, describe_registration(registration)

    written = write_logs(logs, Destination(folder, title, credit))
    variables = views.variables_section(model.variables_, model.left_out_)
    return (
        fit
        + origin
        + describe_logs(logs)
        + written
        + Outcome(sections=[*scale_spaces, variables])
        + describe_files(holes.assumptions["files"])
    )


def _load_rock_classifier(reference: str, settings: PseudologSettings) -> Bundle:
    """The model of --model, which names the domains in the user's rock codes."""
    if settings.classes or settings.name or settings.target:
        raise SettingsError(
            "With --model, the classes are the model's and nothing is registered, so leave out "
            "--classes, --name and --target."
        )
    bundle = Registry(settings.store).show(reference)
    if bundle.record.kind != "rocks":
        raise SettingsError(
            "--model takes a rock classifier, from `train rocks`. To apply the "
            f"{bundle.record.kind} {bundle.label}, use `gossan predict`."
        )
    return bundle


def _fit_guided(
    holes: Holes, samples: pd.DataFrame, settings: PseudologSettings, earlier: EarlierVersions
) -> tuple[DataMosaic, Outcome]:
    """Codes that an earlier version renamed are learnt under their new names."""
    log = holes.labelled(holes.rock or str(settings.target))
    (target,) = log.columns.drop(INTERVAL)
    refuse_unknown_merges(log[target], settings.merge)
    before = earlier.guided_by(target)
    if before is None:
        return _unfitted_mosaic(settings).fit(samples, target), earlier.description
    renames = before.model.renames_
    model = _unfitted_mosaic(settings).set_params(merge=merge_then_rename(settings.merge, renames))
    model.fit(samples, target)
    colours = model_colours(before.model)
    model.renames_ = renames
    model.colours_ = {name: colours[name] for name in model.class_names_ if name in colours}
    kept = note(f"The rocks keep their names and colours from {before.label}.")
    return model, earlier.description + kept


def _samples(holes: Holes, settings: PseudologSettings) -> pd.DataFrame:
    """On the intervals that the variables were assayed on, and not cut by those of other tables."""
    variables: list[str] = []
    if settings.variables:
        denominator = [settings.alr] if settings.alr else []
        return holes.on_support_of([*settings.variables, *denominator]).desurvey()
    # Numbers in the log's own table change at the logged contacts, and would give those away.
    log_numbers = holes.numbers_logged_with(holes.rock)
    if len(holes.supporting_tables()) > 1:
        measured = holes.desurvey().drop(columns=log_numbers)
        choice = choose_variables(measured, None, settings.suite, settings.max_below_detection)
        variables = list(choice.columns)
    return holes.on_support_of(variables).desurvey().drop(columns=log_numbers)


def _unfitted_mosaic(settings: PseudologSettings) -> DataMosaic:
    is_off = [name.casefold() for name in settings.level or ()] == ["none"]
    return DataMosaic(
        settings.variables,
        settings.alr,
        settings.classes,
        guided=bool(settings.target),
        merge=settings.merge or None,
        level=[] if is_off else settings.level,
        suite=settings.suite,
        transform=settings.transform,
        method=settings.method,
        min_scale=settings.min_scale,
        weights=settings.weights,
        max_below_detection=settings.max_below_detection,
        seed=settings.seed,
    )


def _describe_fit(model: DataMosaic, method: str) -> Outcome:
    """The variables that were used and left out, and how they were transformed."""
    class_count = None if model.guided else len(model.fitted_names_)
    choices = Outcome(
        notes=[f"Variables, as {_transform_in_words(model)}: {', '.join(model.variables_)}."],
        chosen={"variables": model.variables_, "classes": class_count},
        summary={
            "variables": model.variables_,
            "left_out": model.left_out_,
            "transform": model.recipe_.transform if model.recipe_.parts else "none",
            "method": method,
        },
    )
    left_out = joined(
        note(f"Left out {header}: {reason}.")
        + finding("variable", f"{header} was left out: {reason}.")
        for header, reason in model.left_out_.items()
        if header in model.missed_
    )
    unused = [h for h in model.left_out_ if analyte(h) and h not in model.missed_]
    if unused:
        left_out += note(f"Not used: {', '.join(unused)}. See --suite and --variables.")
    if model.guided:
        taught = f"Contacts and rocks were learnt from {model.target_} in {len(model.folds_):,} "
        return choices + left_out + note(taught + "holes. Each is shown as predicted from others.")
    if not model.grade_domains_:
        return choices + left_out
    ore_only = note("The variables are ore metals, so the classes are grade domains.")
    return choices + left_out + ore_only


def _transform_in_words(model: DataMosaic) -> str:
    recipe = model.recipe_
    if not recipe.parts:
        return "measured"
    if recipe.transform == "log":
        return "logs"
    if recipe.transform == "alr":
        return f"log-ratios over {recipe.parts[-1]}"
    return f"{recipe.transform} log-ratios"


def _describe_classifier(classifier: Bundle, classified: ClassifiedHoles) -> Outcome:
    """How well the holes suit the rock classifier that named their domains."""
    sources = source_headers(classified.holes, classifier)
    return (
        note(f"The domains are named by {classifier.label}.")
        + describe_positions(classified, classifier)
        + describe_doubts(classified.predictions())
        + describe_substitutions(sources)
        # The classes are the classifier's, so a repeat of the job must not ask for a number.
        + Outcome(summary={"model_variables": sources}, chosen={"classes": None})
    )
