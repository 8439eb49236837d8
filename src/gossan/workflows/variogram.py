"""gossan variogram: measure and fit variograms, for the user to inspect and edit."""

from pathlib import Path

import pandas as pd

from gossan.io.spreadsheet import write_csv
from gossan.views.composites import composite_sections
from gossan.views.variograms import describe, variogram_section
from gossan.workflows.grade_study import prepare
from gossan.workflows.reading import files_section, open_holes
from gossan.workflows.results import Outcome
from gossan.workflows.settings.grades import VariogramSettings
from gossan.workflows.variogram_models import model_variograms, record_variograms


def run(settings: VariogramSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Variograms")
    study = prepare(holes, settings, outcome)
    modelled = model_variograms(study.grades, settings)
    outcome.notes += [f"{one.grades.title}: {describe(one.model)}." for one in modelled]
    record_variograms(modelled, settings, folder, outcome)
    points = [
        one.fit.points.assign(variable=one.grades.variable, domain=one.grades.domain)
        for one in modelled
        if one.fit
    ]
    if points:
        write_csv(pd.concat(points), folder / "experimental.csv")
    outcome.metrics = {
        one.grades.title: {"nugget": one.model.nugget, "sill": one.model.sill} for one in modelled
    }
    outcome.sections = [
        variogram_section(
            [(one.grades, one.model, one.fit) for one in modelled],
            study.length,
            holes.length_unit,
            maps=True,
        ),
        *composite_sections(study.grades),
        files_section(holes),
    ]
    return outcome
