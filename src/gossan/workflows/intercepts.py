"""gossan intercepts: the runs of each hole that average a cut-off."""

from pathlib import Path

import numpy as np

from gossan.columns.assays import find_variable
from gossan.io.spreadsheet import write_csv
from gossan.spatial.holes import value_columns
from gossan.spatial.intercepts import find_intercepts
from gossan.spatial.intervals import Overlay
from gossan.spatial.traces import XYZ
from gossan.views.report import Section, Table
from gossan.workflows.reading import files_section, open_holes
from gossan.workflows.results import Outcome
from gossan.workflows.settings.grades import InterceptSettings

BEST_SHOWN = 200

LEAST_ASSAYED = 0.8
"""A second variable assayed over less of an intercept has no grade for it."""


def run(settings: InterceptSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Intercepts")
    samples = holes.desurvey()
    variables = list(
        dict.fromkeys(find_variable(n, value_columns(samples)) for n in settings.variables)
    )
    main, dilution = variables[0], settings.dilution
    if dilution is None:
        dilution = round(
            2
            * float(
                np.nan_to_num((samples["to"] - samples["from"])[samples[main].notna()].median())
            ),
            2,
        )
    table = find_intercepts(samples, main, settings.cutoff, settings.min_width, dilution)

    overlay, length = Overlay.of(table, samples), (table["to"] - table["from"]).round(6)
    table["length"] = length
    means = {name: overlay.mean(samples[name].to_numpy()) for name in variables}
    # Only the variable that makes the intercept is diluted by unassayed ground. The others may just
    # not have been asked for, so they are averaged where they were.
    table[main] = means[main][0] * means[main][1] / length
    for name in variables[1:]:
        grade, assayed = means[name]
        table[name] = np.where(assayed >= LEAST_ASSAYED * length, grade, np.nan)
        table[f"{name}_length"] = assayed
    table["grade_length"], table["unassayed_length"] = (
        table[main] * length,
        (length - means[main][1]).round(6).clip(0),
    )
    table[XYZ] = holes.traces().locate(table["hole"], np.asarray((table["from"] + table["to"]) / 2))
    write_csv(table.round(8), folder / "intercepts.csv")

    outcome.notes.append(
        f"{len(table):,} intercepts of {main} at {settings.cutoff:g} or more, in "
        f"{table['hole'].nunique():,} holes, with up to {dilution:g} of waste in a row; see "
        "intercepts.csv."
    )
    best = table.nlargest(BEST_SHOWN, "grade_length")
    for row in best.head(1).to_dict("records"):
        outcome.notes.append(
            f"The best: {row['hole']}, {row['length']:g} at {row[main]:.3g} from {row['from']:g}."
        )
    outcome.chosen |= {"variables": variables, "dilution": dilution}
    outcome.metrics = {"intercepts": len(table), "length": float(length.sum())}
    guide = (
        "By grade times length. Lengths are down the hole, and are not true widths. No top-cut "
        "is applied."
    )
    shown = best.drop(columns=XYZ).rename(
        columns={"grade_length": f"{main} × length", "unassayed_length": "unassayed"}
    )
    shown[variables] = shown[variables].map("{:.3g}".format).astype(float)
    outcome.sections = [
        Section("The best intercepts", [guide, Table(shown, figures=6)]),
        files_section(holes),
    ]
    return outcome
