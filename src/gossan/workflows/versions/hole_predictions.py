"""What every model of drill holes says of its predictions, and of how well the assays suit it."""

from collections.abc import Mapping

import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import conversion
from gossan.models.aliases import aliased
from gossan.models.chooser import candidate_columns
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import Holes
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome, finding, note, warning


def apply_aliases(holes: Holes, bundle: Bundle, alias: Mapping[str, str]) -> Holes:
    """An alias for a variable that the model does not have is an error."""
    return aliased(holes, _variable_names(bundle), alias)


def source_headers(holes: Holes, bundle: Bundle) -> dict[str, str]:
    """The header that each of the model's variables is read from."""
    headers = candidate_columns(holes.desurvey())
    return {name: find_variable(name, headers) for name in _variable_names(bundle)}


def _variable_names(bundle: Bundle) -> list[str]:
    return [variable["name"] for variable in bundle.record.variables]


def describe_predictions(predictions: pd.DataFrame, holes: Holes, bundle: Bundle) -> Outcome:
    """`predictions` is the table of predictions.csv."""
    predicted, sources = int(predictions["prediction"].count()), source_headers(holes, bundle)
    counts = Outcome(
        notes=[f"{predicted:,} of {len(predictions):,} rows predicted; see predictions.csv."],
        metrics={"rows": len(predictions), "predicted": predicted},
    )
    return (
        counts
        + describe_doubts(predictions)
        + describe_substitutions(sources)
        + Outcome(summary={"variables": sources}, sections=[_variables_section(sources, bundle)])
    )


def describe_doubts(predictions: pd.DataFrame) -> Outcome:
    return _describe_out_of_range(predictions) + _describe_not_assayed(predictions)


def _describe_out_of_range(predictions: pd.DataFrame) -> Outcome:
    outside = predictions[predictions["out_of_range"]]
    counted = Outcome(metrics={"out_of_range": len(outside)})
    if outside.empty:
        return counted
    by_hole = outside.groupby("hole", sort=False)["out_of_range_in"]
    reasons = [
        f"{len(variables):,} row(s) are outside the range that the model was fitted to, most "
        f"often in {variables.mode()[0]}."
        for _, variables in by_hole
    ]
    return (
        counted
        + note(f"{len(outside):,} rows lie outside the fitted range, and are flagged.")
        + finding("range", reasons, severity="warning", rows=by_hole.size().reset_index())
    )


def _describe_not_assayed(predictions: pd.DataFrame) -> Outcome:
    rows_lacking = predictions["not_assayed"].dropna().str.split("; ").explode().value_counts()
    if rows_lacking.empty:
        return Outcome()
    listed = ", ".join(f"{name} in {count:,} rows" for name, count in rows_lacking.items())
    return warning(
        "variable",
        f"Not assayed: {listed}. Those rows were classified from the other variables. If the "
        "model's own holes had them, expect less than its scores.",
    )


def describe_substitutions(sources: Mapping[str, str]) -> Outcome:
    """Which variables were read under other headers, and by what factor they were converted."""
    substitutions = []
    for variable, header in sources.items():
        if header != variable:
            factor = conversion(header, variable) or 1
            converted = "" if factor == 1 else f" (× {factor:.5g})"
            substitutions.append(f"{header} for {variable}{converted}")
    return note(f"Used {', '.join(substitutions)}.") if substitutions else Outcome()


def _variables_section(sources: Mapping[str, str], bundle: Bundle) -> Section:
    table = pd.DataFrame(bundle.record.variables)[["name", "lowest", "highest"]]
    table.insert(1, "source", table["name"].map(sources))
    table.columns = ["Variable", "Read from", "Lowest fitted", "Highest fitted"]
    return Section("Variables", [Table(table)])
