"""gossan intercepts: the runs of each hole that average a cut-off."""

from pathlib import Path

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED, find_variable
from gossan.io.results.csv_file import write_csv
from gossan.spatial.holes.database import Holes, lower_bounds
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import Overlay, uncovered
from gossan.spatial.holes.unsampled import of_unknown_grade
from gossan.views.report.page import Section, Table
from gossan.workflows.grades.settings import InterceptSettings
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.outcome import Outcome

BEST_SHOWN = 200

LEAST_ASSAYED = 0.8
"""A second variable assayed over less of an intercept has no grade for it."""


def run(settings: InterceptSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Intercepts")
    variables = list(dict.fromkeys(find_variable(n, holes.variables) for n in settings.variables))
    main, dilution = variables[0], settings.dilution
    samples = holes.on_support_of([main]).desurvey()
    if dilution is None:
        assayed_lengths = (samples["to"] - samples["from"])[samples[main].notna()]
        dilution = round(2 * float(np.nan_to_num(assayed_lengths.median())), 2)
    unknown = uncovered(of_unknown_grade(holes, main), samples.dropna(subset=main))
    table = find_intercepts(samples, main, settings.cutoff, settings.min_width, dilution, unknown)
    table = _with_grades(table, holes, variables, unknown)
    table[XYZ] = holes.traces().locate(table["hole"], np.asarray((table["from"] + table["to"]) / 2))
    write_csv(table.round(8), folder / "intercepts.csv")

    outcome.notes.append(
        f"{len(table):,} intercepts of {main} at {settings.cutoff:g} or more, in "
        f"{table['hole'].nunique():,} holes, with up to {dilution:g} of waste in a row; see "
        "intercepts.csv."
    )
    best = table.nlargest(BEST_SHOWN, "grade_length")
    for row in best.head(1).to_dict("records"):
        bound = " (a lower bound)" if isinstance(row.get(main + CENSORED), str) else ""
        outcome.notes.append(
            f"The best: {row['hole']}, {row['length']:g} at {row[main]:.3g}{bound} from "
            f"{row['from']:g}."
        )
    outcome.chosen |= {"variables": variables, "dilution": dilution}
    outcome.metrics = {"intercepts": len(table), "length": float(table["length"].sum())}
    guide = (
        "By grade times length. Lengths are down the hole, and are not true widths. No top-cut "
        "is applied."
    )
    shown = best.drop(columns=XYZ).rename(
        columns={
            "grade_length": f"{main} × length",
            "unassayed_length": "unassayed",
            "no_result_length": "no result",
        }
        | {name + CENSORED: f"{name}, lower bound" for name in variables}
    )
    shown[variables] = shown[variables].map("{:.3g}".format).astype(float)
    outcome.sections = [
        Section("The best intercepts", [guide, Table(shown, figures=6)]),
        files_section(holes),
    ]
    return outcome


def _with_grades(
    table: pd.DataFrame, holes: Holes, variables: list[str], unknown: pd.DataFrame
) -> pd.DataFrame:
    """Each variable is averaged from its own samples.

    Only the first is diluted by ground that was never sampled. The others may just not have been
    asked for, so they are averaged where they were.
    """
    main, length = variables[0], (table["to"] - table["from"]).round(6)
    table = table.assign(length=length)
    no_result = Overlay.of(table, unknown).mean(np.ones(len(unknown)))[1].round(6)
    last = {}
    for name in variables:
        samples = holes.table_with(name)
        overlay = Overlay.of(table, samples)
        grade, assayed = overlay.mean(samples[name].to_numpy())
        if name == main:
            table[name] = grade * assayed / (length - no_result)
            last["grade_length"] = grade * assayed
            last["unassayed_length"] = (length - assayed).round(6).clip(0)
        else:
            table[name] = np.where(assayed >= LEAST_ASSAYED * length, grade, np.nan)
            table[f"{name}_length"] = assayed
        bounds = lower_bounds(overlay, samples, name, table[name].to_numpy())
        if bounds[table[name].notna()].count():
            last[name + CENSORED] = bounds.where(table[name].notna())
    if no_result.any():
        last["no_result_length"] = no_result
    return table.assign(**last)
