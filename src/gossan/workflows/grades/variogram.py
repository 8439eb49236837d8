"""gossan variogram: measure and fit variograms, for the user to inspect and edit."""

import json
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.views.grades.composites import composite_sections
from gossan.views.grades.variograms import describe, down_hole_panel, variogram_section
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.grades.study import prepare
from gossan.workflows.grades.variogram_models import (
    GradeVariogram,
    model_variograms,
    record_variograms,
)
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.outcome import Outcome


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
        down = [_down_hole(one, study.length) for one in modelled]
        (folder / "downhole.json").write_text(json.dumps(down), encoding="utf-8")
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


def _down_hole(one: GradeVariogram, length: float) -> dict[str, object]:
    """The points that set the nugget, and some of the holes' directions."""
    own: dict[str, object] = {"variable": one.grades.variable, "domain": one.grades.domain}
    if one.fit is None:
        return own
    _, points, headings = down_hole_panel(one.grades, one.fit, length)
    return own | {"points": points.to_dict("list"), "headings": headings.tolist()}
