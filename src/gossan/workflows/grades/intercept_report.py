"""What gossan intercepts says of its results."""

import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.models.grades.drill_results import BARREN, DrillResults
from gossan.models.grades.intercepts import CUT, InterceptRules
from gossan.models.grades.metals import three_figures, with_unit
from gossan.spatial.holes.database import Holes
from gossan.views.grades.intercept_table import best_table, for_screen
from gossan.views.report.page import Links, Section, Table
from gossan.workflows.grades.intercept_files import PUBLISHED
from gossan.workflows.outcome import Outcome, note, warning

BEST_SHOWN = 10
ROWS_SHOWN = 2000

ALL_FIGURES = 10
"""The tables are rounded already, and a northing must keep its decimal."""


def _describe_true_widths(results: DrillResults) -> Outcome:
    intercepts = results.intercepts
    if "true_width" not in intercepts or intercepts.empty:
        return Outcome()
    count = int(intercepts["true_width"].count())
    metrics = Outcome(metrics={"true_widths": count})
    if count:
        return metrics + note(f"{count:,} of {len(intercepts):,} intercepts have a true width.")
    return metrics + warning(
        "true_width",
        "No intercept has a true width, since none matches a solid. Check that the holes have "
        "positions, on the same grid as the solids.",
    )


def describe_results(results: DrillResults, table: pd.DataFrame, holes: Holes) -> Outcome:
    """`table` is the one for publication."""
    rules, intercepts, unit = results.rules, results.intercepts, holes.depth_unit
    barren = int((results.empty_holes["result"] == BARREN).sum())
    undecided = len(results.empty_holes) - barren
    found = (
        f"{len(intercepts):,} intercepts of {rules.grade_text(rules.cutoff)} or more, in "
        f"{intercepts['hole'].nunique():,} holes, with up to {with_unit(rules.dilution, unit)} of "
        "waste in a row; see intercepts.csv."
    )
    notes = [found]
    if len(results.empty_holes):
        unknown = f", and {undecided:,} more whose assays are missing or incomplete"
        notes.append(
            f"Holes with no significant intercept: {barren:,}{unknown if undecided else ''}."
        )
    advice = "" if unit else " Give --depth-unit to put units on its lengths."

    blocks: list[str | Table | Links] = [Links({"This table (CSV)": PUBLISHED})]
    if len(table) > ROWS_SHOWN:
        blocks.append(f"These are the first {ROWS_SHOWN:,} of its {len(table):,} rows.")
    blocks += [
        _method(results, holes),
        Table(for_screen(table.head(ROWS_SHOWN)), figures=ALL_FIGURES),
    ]
    return (
        Outcome(
            notes=notes,
            metrics={
                "intercepts": len(intercepts),
                "length": float(intercepts["length"].sum()),
                "included_intervals": len(results.included),
                "barren_holes": barren,
                "holes_lacking_assays": undecided,
            },
            chosen={
                "variables": rules.variables,
                "dilution": rules.dilution,
                "including": rules.including or "none",
            },
        )
        + _describe_true_widths(results)
        + note(f"The table for publication is {PUBLISHED}.{advice}")
        + _describe_best(intercepts.nlargest(BEST_SHOWN, "grade_length"), rules, unit)
        + Outcome(sections=[Section("Drill results", blocks)])
    )


def _describe_best(best: pd.DataFrame, rules: InterceptRules, unit: str | None) -> Outcome:
    if best.empty:
        return Outcome()
    main, top = rules.main, best.iloc[0]
    grade = rules.grade_text(three_figures(top[main]))
    if isinstance(top.get(main + CENSORED), str):
        grade += " (a lower bound)"
    if main in rules.top_cuts:
        grade += f" uncut, or {rules.grade_text(three_figures(top[main + CUT]))} cut,"
    length, depth = (with_unit(round(top[name], 2), unit) for name in ("length", "from"))
    table = Table(best_table(best, rules, unit), figures=ALL_FIGURES)
    return Outcome(
        notes=[f"The best: {top['hole']}, {length} at {grade} from {depth}."],
        sections=[Section("The best intercepts", ["By uncut grade times length.", table])],
    )


def _method(results: DrillResults, holes: Holes) -> str:
    """The footnote that belongs with a published table."""
    rules, unit = results.rules, holes.depth_unit
    sentences = [
        f"Grades are weighted by length, at a cut-off of {rules.grade_text(rules.cutoff)}, "
        f"with up to {with_unit(rules.dilution, unit)} of waste in a row."
    ]
    if rules.min_width:
        sentences.append(f"Intercepts under {with_unit(rules.min_width, unit)} are left out.")
    if rules.including is not None and len(results.included):
        higher = rules.grade_text(rules.including)
        sentences.append(f"Included intervals have a cut-off of {higher}.")
    if cuts := " and ".join(rules.grade_text(cut, name) for name, cut in rules.top_cuts.items()):
        sentences.append(f"For cut grades, each sample is limited to {cuts}.")
    else:
        sentences.append("No top-cut is applied.")
    if "true_width" in results.intercepts:
        sentences.append(
            "Lengths are down the hole. True widths are estimated from the attitude of the "
            "modelled solid where the hole crosses it, and are blank where that is not known."
        )
    else:
        sentences.append("Lengths are down the hole, and true widths are not known.")
    if len(holes.collars) or len(holes.points):
        sentences.append("Azimuths are from grid north, and negative dips are down.")
    if holes.crs:
        sentences.append(f"Coordinates are in {holes.crs}.")
    return " ".join(sentences)
