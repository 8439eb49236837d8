"""The runs of each hole that average a cut-off, with their grades and positions."""

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED
from gossan.spatial.holes.database import Holes, lower_bounds
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import Overlay, uncovered
from gossan.spatial.holes.unsampled import of_unknown_grade

LEAST_ASSAYED = 0.8
"""A second variable assayed over less of an intercept has no grade for it."""


def usual_dilution(samples: pd.DataFrame, variable: str) -> float:
    """The length of two samples."""
    lengths = (samples["to"] - samples["from"])[samples[variable].notna()]
    return round(2 * float(np.nan_to_num(lengths.median())), 2)


def graded_intercepts(
    holes: Holes,
    samples: pd.DataFrame,
    variables: list[str],
    cutoff: float,
    min_width: float,
    dilution: float,
) -> pd.DataFrame:
    """The intercepts of the first variable, whose `samples` these are, with every grade."""
    main = variables[0]
    no_result = uncovered(of_unknown_grade(holes, main), samples.dropna(subset=main))
    table = find_intercepts(samples, main, cutoff, min_width, dilution, no_result)
    table = _with_grades(table, holes, variables, no_result)
    middles = np.asarray((table["from"] + table["to"]) / 2)
    table[XYZ] = holes.traces().locate(table["hole"], middles)
    return table


def _with_grades(
    table: pd.DataFrame, holes: Holes, variables: list[str], no_result: pd.DataFrame
) -> pd.DataFrame:
    """Each variable is averaged from the samples that it was measured on.

    Only the first is diluted by ground that was never sampled. The others may just not have been
    asked for, so they are averaged where they were.
    """
    length = (table["to"] - table["from"]).round(6)
    table = table.assign(length=length)
    no_result_length = Overlay.of(table, no_result).mean(np.ones(len(no_result)))[1].round(6)
    last_columns = {}
    for name in variables:
        samples = holes.table_with(name)
        overlay = Overlay.of(table, samples)
        grade, assayed_length = overlay.mean(samples[name].to_numpy())
        if name == variables[0]:
            table[name] = grade * assayed_length / (length - no_result_length)
            last_columns["grade_length"] = grade * assayed_length
            last_columns["unassayed_length"] = (length - assayed_length).round(6).clip(0)
        else:
            table[name] = np.where(assayed_length >= LEAST_ASSAYED * length, grade, np.nan)
            table[f"{name}_length"] = assayed_length
        bounds = lower_bounds(overlay, samples, name, table[name].to_numpy())
        bounds = bounds.where(table[name].notna())
        if bounds.count():
            last_columns[name + CENSORED] = bounds
    if no_result_length.any():
        last_columns["no_result_length"] = no_result_length
    return table.assign(**last_columns)
