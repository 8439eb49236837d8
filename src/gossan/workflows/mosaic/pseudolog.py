"""gossan pseudolog: from drill-hole files to classified logs at every scale."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.errors import SettingsError
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.variables import choose_variables
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.spatial.holes.database import Holes
from gossan.views.mosaic import sections as views
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.mosaic.files import write_logs
from gossan.workflows.mosaic.settings import PseudologSettings
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.model_notes import note_doubts, note_reach, note_sources
from gossan.workflows.versions.registering import model_name, register, stored_at


def run(settings: PseudologSettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    teacher = _teacher(settings) if settings.model else None
    like = teacher.record.settings if teacher else None
    holes, outcome = open_holes(settings.holes, settings, "Pseudo-logs", like)
    samples = _samples(holes, settings)
    model = DataMosaic(
        settings.variables,
        settings.alr,
        settings.classes,
        suite=settings.suite,
        transform=settings.transform,
        method=settings.method,
        min_scale=settings.min_scale,
        weights=settings.weights,
        max_below_detection=settings.max_below_detection,
        seed=settings.seed,
    ).fit(samples)
    if teacher:
        classified = ClassifiedHoles.of(teacher.model, holes)
        model = classified.onto(model, samples)
    _record_choices(model, settings, outcome)

    logs = PseudoLogs.of(model, model.mosaic_, holes, samples, settings.scales)
    scale_spaces = views.scale_space_sections(logs, settings.scale_space)
    if teacher:
        logs = replace(logs, taught=True)
        _credit(teacher, classified, settings, outcome)
    else:
        register(model, name, logs.evidence(), views.figures(logs), settings, folder, outcome)
    write_logs(logs, folder, outcome)
    outcome.sections += [
        *scale_spaces,
        views.variables_section(model.variables_, model.left_out_),
        files_section(holes),
    ]
    return outcome


def _samples(holes: Holes, settings: PseudologSettings) -> pd.DataFrame:
    """On the intervals that the variables were assayed on, and not cut by those of other tables."""
    if len(holes.supporting_tables()) > 1 and not settings.variables:
        choice = choose_variables(
            holes.desurvey(), None, settings.suite, settings.max_below_detection
        )
        return holes.on_support_of(choice.columns).desurvey()
    named = [*(settings.variables or ()), *filter(None, [settings.alr])]
    return holes.on_support_of(named if settings.variables else ()).desurvey()


def _teacher(settings: PseudologSettings) -> Bundle:
    if settings.classes or settings.name:
        raise SettingsError(
            "With --model, the classes are the model's and nothing is registered, so leave out "
            "--classes and --name."
        )
    bundle = Registry(settings.store).show(settings.model or "")
    if bundle.record.kind != "rocks":
        raise SettingsError(
            "--model takes a rock classifier, from `train rocks`. To apply the "
            f"{bundle.record.kind} {bundle.label}, use `gossan predict`."
        )
    return bundle


def _credit(
    teacher: Bundle, classified: ClassifiedHoles, settings: PseudologSettings, outcome: Outcome
) -> None:
    outcome.notes.append(f"The domains are named by {teacher.label}.")
    note_reach(classified, teacher, outcome)
    note_doubts(classified.predictions(), outcome)
    outcome.summary["model_variables"] = note_sources(classified.holes, teacher, outcome)
    outcome.summary |= {"model": teacher.label, "fit": teacher.record.fit_id}
    store = stored_at(Registry(settings.store))
    outcome.chosen |= {"model": teacher.label, "store": store, "classes": None}


def _record_choices(model: DataMosaic, settings: PseudologSettings, outcome: Outcome) -> None:
    recipe = model.recipe_
    form = {"log": "logs", "alr": f"log-ratios over {recipe.parts[-1]}" if recipe.parts else ""}
    how = (
        form.get(recipe.transform, f"{recipe.transform} log-ratios") if recipe.parts else "measured"
    )
    outcome.notes.append(f"Variables, as {how}: {', '.join(model.variables_)}.")
    for header, reason in model.left_out_.items():
        if header in model.missed_:
            outcome.notes.append(f"Left out {header}: {reason}.")
            outcome.findings.add("variable", f"{header} was left out: {reason}.", "kept", "note")
    if model.grade_domains_:
        outcome.notes.append("The variables are all ore metals, so the classes are grade domains.")
    outcome.chosen |= {"variables": model.variables_, "classes": len(model.classes_)}
    outcome.summary |= {
        "variables": model.variables_,
        "left_out": model.left_out_,
        "transform": recipe.transform if recipe.parts else "none",
        "method": settings.method,
    }
