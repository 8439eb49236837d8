"""Intercepts laid out as a company announces them."""

import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.models.grades.drill_results import DrillResults
from gossan.models.grades.intercepts import CUT, InterceptRules
from gossan.models.grades.metals import metals_of, three_figures, with_unit
from gossan.spatial.holes.collars import COLLAR_DETAILS, COLLAR_XYZ
from gossan.spatial.holes.database import Holes

INTERCEPT, INCLUDING = "Intercept", "including"

MOSTLY_ASSAYED = 0.9
"""A hole with no intercept says how much of it was assayed, if less than this share was."""


def publication_table(results: DrillResults, holes: Holes) -> pd.DataFrame:
    """Every hole in order, with each intercept followed by the intervals that it includes.

    Collar details are on a hole's first row.
    """
    rules, intercepts, waiting = results.rules, results.intercepts, results.waiting
    assayed, depth = results.empty_holes["assayed_length"], results.empty_holes["hole_depth"]
    parts = [
        intercepts.assign(result=INTERCEPT, intercept=intercepts.index),
        results.included.assign(result=INCLUDING),
        results.empty_holes[["hole", "result", *COLLAR_DETAILS]].assign(
            assayed_in_part=assayed.where(assayed < MOSTLY_ASSAYED * depth)
        ),
    ]
    rows = pd.concat(parts, ignore_index=True)
    rows["place"] = holes.ends.index.get_indexer(rows["hole"])
    rows = rows.sort_values(["place", "intercept"], kind="stable").reset_index(drop=True)
    is_first = ~rows["hole"].duplicated()

    collars = rows[COLLAR_DETAILS].where(is_first).dropna(axis=1, how="all").round(1)
    names = ["Easting", "Northing", "Elevation"]
    headings = {
        **{c: _heading(name, holes.length_unit) for c, name in zip(COLLAR_XYZ, names, strict=True)},
        "azimuth": "Azimuth (°)",
        "dip": "Dip (°)",
        "hole_depth": _heading("Depth", holes.depth_unit),
    }
    rows["waiting"] = rows["hole"].map(waiting).where(is_first)
    remarks = _remarks(rows, rules, holes.depth_unit)
    table = pd.concat(
        [
            rows["hole"].rename("Hole"),
            collars.rename(columns=headings),
            rows["result"].rename("Result"),
            _widths_and_grades(rows, rules, holes.depth_unit),
        ],
        axis=1,
    )
    return table.assign(Note=remarks) if any(remarks) else table


def for_screen(table: pd.DataFrame) -> pd.DataFrame:
    """The table is wider than a screen, so the collars go last, and no row wraps."""
    collars = table.columns[1 : list(table.columns).index("Result")]
    unbroken = {
        c: table[c].str.replace(" ", "\N{NO-BREAK SPACE}") for c in ("Result", "Note") if c in table
    }
    return table.assign(**unbroken)[[*table.columns.drop(collars), *collars]]


def best_table(best: pd.DataFrame, rules: InterceptRules, unit: str | None) -> pd.DataFrame:
    table = _widths_and_grades(best, rules, unit)
    table.insert(0, "Hole", best["hole"])
    table["Grade × length"] = best["grade_length"].map(three_figures)
    remarks = _remarks(best, rules, unit)
    return table.assign(Note=remarks) if any(remarks) else table


def _widths_and_grades(rows: pd.DataFrame, rules: InterceptRules, unit: str | None) -> pd.DataFrame:
    lengths = {"from": "From", "to": "To", "length": "Length"}
    table = pd.DataFrame({_heading(text, unit): rows[c].round(2) for c, text in lengths.items()})
    if "true_width" in rows:
        table[_heading("True width", unit)] = rows["true_width"].round(1)
    for column, heading in _grade_headings(rules).items():
        table[heading] = rows[column].map(three_figures)
    return table


def _heading(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def _grade_headings(rules: InterceptRules) -> dict[str, str]:
    """By column, as in "Au (g/t)"."""
    headings = {}
    for metal in metals_of(rules.variables):
        name, label, unit = metal.header, metal.name, metal.shown_unit
        if name in rules.top_cuts:
            headings[name] = _heading(f"{label} uncut", unit)
            headings[name + CUT] = _heading(f"{label} cut to {rules.top_cuts[name]:g}", unit)
        else:
            headings[name] = _heading(label, unit)
    return headings


def _remarks(rows: pd.DataFrame, rules: InterceptRules, unit: str | None) -> list[str]:
    """What a reader must know about each row."""
    sentences = [
        [f"{heading} is a lower bound." if bound else "" for bound in rows[c + CENSORED].notna()]
        for c, heading in _grade_headings(rules).items()
        if c + CENSORED in rows
    ]
    zeros = pd.Series(0.0, rows.index)
    no_result = rows.get("no_result_length", zeros).fillna(0)
    lengths = {
        "{} not sampled, taken as zero.": rows["unassayed_length"] - no_result,
        "{} with no result, left out.": no_result,
        "Assayed over {}.": rows.get("assayed_in_part", zeros),
        "No result for {} of the hole.": rows.get("waiting", zeros),
    }
    sentences += [
        [text.format(with_unit(length, unit)) if length > 0 else "" for length in column.round(2)]
        for text, column in lengths.items()
    ]
    return [" ".join(filter(None, parts)) for parts in zip(*sentences, strict=True)]
