"""gossan intercepts: the runs of each hole that average a cut-off."""

from pathlib import Path

import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.models.grades.intercepts import graded_intercepts, usual_dilution
from gossan.views.report.page import Section, Table
from gossan.workflows.grades.intercept_settings import InterceptSettings
from gossan.workflows.holes.reading import describe_holes, find_variables, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for

BEST_SHOWN = 200


def run(settings: InterceptSettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)

    variables = find_variables(settings.variables, holes)
    samples = holes.on_support_of(variables[:1]).desurvey()
    dilution = settings.dilution
    if dilution is None:
        dilution = usual_dilution(samples, variables[0])
    intercepts = graded_intercepts(
        holes, samples, variables, settings.cutoff, settings.min_width, dilution
    )

    write_csv(intercepts.round(8), folder / "intercepts.csv")

    return (
        Outcome(title_for("Intercepts", settings.holes))
        + describe_holes(holes, settings)
        + _describe_intercepts(intercepts, variables, settings.cutoff, dilution)
        + _describe_best(intercepts.nlargest(BEST_SHOWN, "grade_length"), variables)
        + describe_files(holes.assumptions["files"])
    )


def _describe_intercepts(
    intercepts: pd.DataFrame, variables: list[str], cutoff: float, dilution: float
) -> Outcome:
    sentence = (
        f"{len(intercepts):,} intercepts of {variables[0]} at {cutoff:g} or more, in "
        f"{intercepts['hole'].nunique():,} holes, with up to {dilution:g} of waste in a row; see "
        "intercepts.csv."
    )
    return Outcome(
        notes=[sentence],
        layers=[Layer("Intercepts", "intervals", ["intercepts.csv"])],
        metrics={"intercepts": len(intercepts), "length": float(intercepts["length"].sum())},
        chosen={"variables": variables, "dilution": dilution},
    )


def _describe_best(best: pd.DataFrame, variables: list[str]) -> Outcome:
    main = variables[0]
    notes = []
    if len(best):
        top = best.iloc[0]
        bound = " (a lower bound)" if isinstance(top.get(main + CENSORED), str) else ""
        notes.append(
            f"The best: {top['hole']}, {top['length']:g} at {top[main]:.3g}{bound} from "
            f"{top['from']:g}."
        )
    headings = {name + CENSORED: f"{name}, lower bound" for name in variables} | {
        "grade_length": f"{main} × length",
        "unassayed_length": "unassayed",
        "no_result_length": "no result",
    }
    table = best.drop(columns=XYZ).rename(columns=headings)
    table[variables] = table[variables].map("{:.3g}".format).astype(float)
    guide = (
        "By grade times length. Lengths are down the hole, and are not true widths. No top-cut "
        "is applied."
    )
    section = Section("The best intercepts", [guide, Table(table, figures=6)])
    return Outcome(notes=notes, sections=[section])
