"""What any job that applies a registered model must say of how well the data suits it."""

from collections.abc import Collection

import pandas as pd

from gossan.columns.assays import find_variable
from gossan.columns.chemistry import conversion
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.variables import candidate_columns
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import Holes
from gossan.workflows.outcome import Outcome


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
        outcome.warn("variable", reason)


def note_seen(seen: Collection[str], outcome: Outcome) -> None:
    if seen:
        outcome.notes.append(
            f"{len(seen):,} of these holes were among those that it was fitted to."
        )


def note_reach(classified: ClassifiedHoles, bundle: Bundle, outcome: Outcome) -> set[str]:
    """Say which holes are far from the model's own, and which are its own. Returns the latter."""
    model = classified.model
    if model.spacing_ and (apart := int((~classified.near).sum())):
        reason = (
            f"{apart:,} samples have no position near the holes that the model was trained on, so "
            "only their own holes' assays were used. Among those holes, that scored a weighted F1 "
            f"of {bundle.record.metrics['down_hole_weighted_f1']:.2f}."
        )
        outcome.warn("position", reason)
    if namesakes := model.namesakes(classified.samples):
        reason = "The model was trained on a hole of this name elsewhere. This one is taken as new."
        outcome.findings.add(
            "position", reason, "kept", "warning", pd.DataFrame({"hole": namesakes})
        )
    seen = set(bundle.record.groups).intersection(classified.samples["hole"].unique()) - set(
        namesakes
    )
    note_seen(seen, outcome)
    return seen


def note_sources(holes: Holes, bundle: Bundle, outcome: Outcome) -> dict[str, str]:
    """Say which variables were read under other headers. Returns the header of each."""
    headers = candidate_columns(holes.desurvey())
    sources = {one["name"]: find_variable(one["name"], headers) for one in bundle.record.variables}
    renamed = [
        f"{new} for {old}"
        + (f" (× {factor:.5g})" if (factor := conversion(new, old) or 1) != 1 else "")
        for old, new in sources.items()
        if new != old
    ]
    if renamed:
        outcome.notes.append(f"Used {', '.join(renamed)}.")
    return sources
