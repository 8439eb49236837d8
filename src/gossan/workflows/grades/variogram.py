"""gossan variogram: measure and fit variograms, for the user to inspect and edit."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.views.grades.variograms import describe, down_hole_panel
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.grades.study import describe_distributions, describe_study, study_grades
from gossan.workflows.grades.variogram_models import (
    GradeVariogram,
    describe_variograms,
    is_one_population,
    load_variograms,
    model_variograms,
    plot_variograms,
    write_models,
)
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, joined, title_for


def run(settings: VariogramSettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)
    given_variograms = load_variograms(settings.variogram)

    study = study_grades(holes, settings, None, is_one_population(given_variograms, settings))
    variograms = model_variograms(study.grades, given_variograms, settings)

    write_models(variograms, folder)
    _write_experimental_points(variograms, study.composite_length, folder)

    return (
        Outcome(title_for("Variograms", settings.holes))
        + describe_holes(holes, settings)
        + describe_study(study, settings)
        + joined(map(_describe_model, variograms))
        + describe_variograms(variograms, settings)
        + plot_variograms(variograms, study, maps=True)
        + describe_distributions(study)
        + describe_files(holes.assumptions["files"])
    )


def _write_experimental_points(
    variograms: Sequence[GradeVariogram], composite_length: float, folder: Path
) -> None:
    """experimental.csv and downhole.json, which the variogram editor draws."""
    tables = [
        variogram.fit.points.assign(**_variable_and_domain(variogram))
        for variogram in variograms
        if variogram.fit
    ]
    if tables:
        write_csv(pd.concat(tables), folder / "experimental.csv")
        down_hole = [_down_hole_points(variogram, composite_length) for variogram in variograms]
        (folder / "downhole.json").write_text(json.dumps(down_hole), encoding="utf-8")


def _down_hole_points(variogram: GradeVariogram, composite_length: float) -> dict[str, object]:
    """The points that set the nugget, and some of the holes' directions."""
    entry = _variable_and_domain(variogram)
    if variogram.fit is None:
        return entry
    _, points, headings = down_hole_panel(variogram.grades, variogram.fit, composite_length)
    return entry | {"points": points.to_dict("list"), "headings": headings.tolist()}


def _variable_and_domain(variogram: GradeVariogram) -> dict[str, object]:
    return {"variable": variogram.grades.variable, "domain": variogram.grades.domain}


def _describe_model(variogram: GradeVariogram) -> Outcome:
    title, model = variogram.grades.title, variogram.model
    return Outcome(
        notes=[f"{title}: {describe(model)}."],
        metrics={title: {"nugget": model.nugget, "sill": model.sill}},
    )
