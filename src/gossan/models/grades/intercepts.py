"""The runs of each hole that average a cut-off, with their grades and positions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED
from gossan.models.grades.metals import metals_of
from gossan.spatial.holes.database import INTERVAL, Holes, lower_bounds
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import Overlay, side_by_side, uncovered
from gossan.spatial.holes.unsampled import of_unknown_grade

LEAST_ASSAYED = 0.8
"""A second variable assayed over less of an intercept has no grade for it."""

CUT = "_cut"
"""Ends the header of a grade that was averaged after its top-cut."""


@dataclass(frozen=True)
class InterceptRules:
    """What makes an intercept. Grades are in their columns' units, and lengths in the depths'.

    Attributes
    ----------
    variables
        Headers. The cut-offs apply to the uncut grades of the first.
    including
        The higher cut-off, for intervals within an intercept, or None to seek none.
    top_cuts
        By header.
    """

    variables: list[str]
    cutoff: float
    min_width: float
    dilution: float
    including: float | None = None
    top_cuts: Mapping[str, float] = field(default_factory=dict)

    @property
    def main(self) -> str:
        return self.variables[0]

    def grade_text(self, grade: float, header: str | None = None) -> str:
        """As in "0.45% Cu". By default the grade is of the first variable."""
        metals = dict(zip(self.variables, metals_of(self.variables), strict=True))
        return metals[header or self.main].grade_text(grade)


def usual_dilution(samples: pd.DataFrame, variable: str) -> float:
    """The length of two samples."""
    lengths = (samples["to"] - samples["from"])[samples[variable].notna()]
    return round(2 * float(np.nan_to_num(lengths.median())), 2)


def usual_higher_cutoff(samples: pd.DataFrame, variable: str, cutoff: float) -> float:
    """A round grade that about a tenth of the ore samples reach, and at least twice the cut-off."""
    ore = samples.loc[samples[variable] >= cutoff, variable]
    high = ore.quantile(0.9) if len(ore) else 0
    return max(2 * cutoff, float(f"{high:.1g}"))


def graded_intercepts(holes: Holes, samples: pd.DataFrame, rules: InterceptRules) -> pd.DataFrame:
    """The intercepts of the first variable, whose `samples` these are, with every grade."""
    no_result = _without_result(holes, samples, rules.main)
    table = find_intercepts(
        samples, rules.main, rules.cutoff, rules.min_width, rules.dilution, no_result
    )
    return _graded(table, holes, rules, no_result)


def included_intervals(
    intercepts: pd.DataFrame, holes: Holes, samples: pd.DataFrame, rules: InterceptRules
) -> pd.DataFrame:
    """The richer parts of the intercepts, at the higher cut-off. `intercept` is the row of each
    one's intercept."""
    main = rules.main
    no_result = _without_result(holes, samples, main)
    spans = intercepts[INTERVAL].assign(intercept=intercepts.index.astype("str"))

    def by_intercept(table: pd.DataFrame) -> pd.DataFrame:
        """Each intercept is searched as if it were a hole, so that no interval spans two."""
        pieces = side_by_side(spans, table)
        return pieces.assign(hole=pieces["intercept"])

    found = find_intercepts(
        by_intercept(samples[[*INTERVAL, main]]),
        main,
        rules.including or np.inf,
        0,
        rules.dilution,
        by_intercept(no_result),
    )
    rows = found["hole"].to_numpy(int)
    parents = intercepts.loc[rows].reset_index(drop=True)
    table = _graded(found.assign(hole=parents["hole"]), holes, rules, no_result)
    is_richer = (table["length"] < parents["length"]) & (table[main] > parents[main])
    return table.assign(intercept=rows)[is_richer].reset_index(drop=True)


def assay_progress(holes: Holes, samples: pd.DataFrame, variable: str) -> pd.DataFrame:
    """For every hole, by its name: `assayed_length`, and the `no_result_length` of samples that
    have no result. Lost core is in neither."""
    assayed = samples.dropna(subset=variable)
    waiting = uncovered(of_unknown_grade(replace(holes, rock=None), variable), assayed)
    lengths = {
        name: (table["to"] - table["from"]).groupby(table["hole"]).sum().round(6)
        for name, table in (("assayed_length", assayed), ("no_result_length", waiting))
    }
    return pd.DataFrame(lengths).reindex(holes.ends.index).fillna(0.0)


def _without_result(holes: Holes, samples: pd.DataFrame, variable: str) -> pd.DataFrame:
    return uncovered(of_unknown_grade(holes, variable), samples.dropna(subset=variable))


def _graded(
    intervals: pd.DataFrame, holes: Holes, rules: InterceptRules, no_result: pd.DataFrame
) -> pd.DataFrame:
    """With the uncut grades, the middle's position and the cut grades."""
    table = _with_grades(intervals, holes, rules.variables, no_result)
    middles = np.asarray((table["from"] + table["to"]) / 2)
    table[XYZ] = holes.traces().locate(table["hole"], middles)
    if rules.top_cuts:
        cut = _with_grades(intervals, _top_cut(holes, rules.top_cuts), rules.variables, no_result)
        for name in rules.top_cuts:
            table[name + CUT] = cut[name]
            if name + CENSORED in cut:
                table[name + CUT + CENSORED] = cut[name + CENSORED]
    return table


def _top_cut(holes: Holes, top_cuts: Mapping[str, float]) -> Holes:
    """A result above range that reaches its top-cut is no longer a lower bound."""
    tables = {name: table.copy() for name, table in holes.tables.items()}
    cut_holes = replace(holes, tables=tables)
    for name, ceiling in top_cuts.items():
        table = cut_holes.table_with(name)
        if name + CENSORED in table:
            table[name + CENSORED] = table[name + CENSORED].mask(table[name] >= ceiling)
        table[name] = table[name].clip(upper=ceiling)
    return cut_holes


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
            last_columns["unassayed_length"] = (length - assayed_length).clip(0).round(6)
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
