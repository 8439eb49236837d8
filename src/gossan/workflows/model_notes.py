"""What any job that applies a registered model must say of how well the data suits it."""

from collections.abc import Collection

import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import conversion
from gossan.models.variables import candidate_columns
from gossan.registry.bundle import Bundle
from gossan.spatial.holes import Holes
from gossan.views.report import Section, Table
from gossan.workflows.results import Outcome


def note_doubts(predictions: pd.DataFrame, outcome: Outcome) -> None:
    outside = predictions["out_of_range"]
    outcome.metrics["out_of_range"] = int(outside.sum())
    if outside.any():
        outcome.notes.append(
            f"{outside.sum():,} rows lie outside the fitted range, and are flagged."
        )
        holes = predictions[outside].groupby("hole", sort=False)["out_of_range_in"]
        reasons = [
            f"{len(flags):,} row(s) are outside the range that the model was fitted to, most often "
            f"in {flags.mode()[0]}."
            for _, flags in holes
        ]
        outcome.findings.add("range", reasons, "kept", "warning", holes.size().reset_index())
    if len(lacking := predictions["not_assayed"].dropna().str.split("; ").explode().value_counts()):
        listed = ", ".join(f"{name} in {count:,} rows" for name, count in lacking.items())
        reason = (
            f"Not assayed: {listed}. Those rows were classified from the other variables. If the "
            "model's own holes had them, expect less than its scores."
        )
        outcome.notes.append(reason)
        outcome.findings.add("variable", reason, "kept", "warning")


def note_seen(seen: Collection[str], outcome: Outcome) -> None:
    if seen:
        outcome.notes.append(
            f"{len(seen):,} of these holes were among those that it was fitted to."
        )


def sources_section(holes: Holes, bundle: Bundle, outcome: Outcome) -> Section:
    headers = candidate_columns(holes.desurvey())
    table = pd.DataFrame(bundle.record.variables)[["name", "lowest", "highest"]]
    table.insert(1, "source", [find_variable(name, headers) for name in table["name"]])
    outcome.summary["variables"] = dict(zip(table["name"], table["source"], strict=True))
    renamed = [
        f"{new} for {old}"
        + (f" (× {factor:.5g})" if (factor := conversion(new, old) or 1) != 1 else "")
        for old, new in outcome.summary["variables"].items()
        if new != old
    ]
    if renamed:
        outcome.notes.append(f"Used {', '.join(renamed)}.")
    table.columns = ["Variable", "Read from", "Lowest fitted", "Highest fitted"]
    return Section("Variables", [Table(table)])
