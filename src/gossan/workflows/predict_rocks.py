"""gossan predict, with a rock classifier: down holes, and in blocks."""

from pathlib import Path

import pandas as pd

from gossan.models.rocks.applying import Classified
from gossan.models.validation import classification_scores
from gossan.registry.bundle import Bundle
from gossan.spatial.holes import INTERVAL, Holes
from gossan.workflows.model_notes import note_seen
from gossan.workflows.results import Outcome
from gossan.workflows.rock_blocks import block_model
from gossan.workflows.rock_files import write_rock_logs
from gossan.workflows.settings.models import PredictSettings


def predict_rocks(
    bundle: Bundle, holes: Holes, settings: PredictSettings, folder: Path, outcome: Outcome
) -> pd.DataFrame:
    classified = Classified.of(bundle.model, holes)
    model, samples, truth = classified.model, classified.samples, classified.truth
    outcome.summary["classes"] = model.classes_
    seen = note_reach(classified, bundle, outcome)
    _score(classified, seen, outcome)
    blocks = block_model(classified, bundle, settings, folder, outcome) if settings.block else None
    logged = None if truth is None else samples[INTERVAL].assign(rock=truth)
    write_rock_logs(
        model,
        holes,
        samples,
        classified.labelled,
        logged,
        "Predicted rock",
        folder,
        outcome,
        blocks,
    )
    return classified.predictions()


def note_reach(classified: Classified, bundle: Bundle, outcome: Outcome) -> set[str]:
    """Say which holes are far from the model's own, and which are its own. Returns the latter."""
    model = classified.model
    if model.spacing_ and (apart := int((~classified.near).sum())):
        reason = (
            f"{apart:,} samples have no position near the holes that the model was trained on, so "
            "only their own holes' assays were used. Among those holes, that scored a weighted F1 "
            f"of {bundle.record.metrics['down_hole_weighted_f1']:.2f}."
        )
        outcome.notes.append(reason)
        outcome.findings.add("position", reason, "kept", "warning")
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


def _score(classified: Classified, seen: set[str], outcome: Outcome) -> None:
    """Against the log of any holes that the model has not seen."""
    held_out = classified.evidence().held_out
    if held_out is not None and len(unseen := held_out[~held_out["hole"].isin(seen)]):
        outcome.metrics |= classification_scores(unseen)
        outcome.notes.append(
            f"On the {unseen['hole'].nunique():,} logged holes that it was not trained on, "
            f"weighted F1 is {outcome.metrics['weighted_f1']:.3f}."
        )
