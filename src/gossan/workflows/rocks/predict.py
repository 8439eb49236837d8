"""gossan predict, with a rock classifier: down holes, and in blocks."""

from pathlib import Path

import pandas as pd

from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.validation import classification_scores
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.workflows.outcome import Outcome
from gossan.workflows.rocks.blocks import block_model
from gossan.workflows.rocks.files import drawn, write_rock_logs
from gossan.workflows.versions.model_notes import note_reach
from gossan.workflows.versions.settings import PredictSettings


def predict_rocks(
    bundle: Bundle, holes: Holes, settings: PredictSettings, folder: Path, outcome: Outcome
) -> pd.DataFrame:
    classified = ClassifiedHoles.of(bundle.model, holes)
    model, samples, truth = classified.model, classified.samples, classified.truth
    outcome.summary["classes"] = model.classes_
    seen = note_reach(classified, bundle, outcome)
    if not bundle.record.without_data:
        _score(classified, seen, outcome)
    blocks = block_model(classified, bundle, settings, folder, outcome) if settings.block else None
    logged = None if truth is None else samples[INTERVAL].assign(rock=truth)
    write_rock_logs(
        model.classes_,
        holes,
        drawn(model, samples),
        model.floors_,
        classified.labelled,
        logged,
        "Predicted rock",
        folder,
        outcome,
        blocks,
    )
    return classified.predictions()


def _score(classified: ClassifiedHoles, seen: set[str], outcome: Outcome) -> None:
    """Against the log of any holes that the model has not seen."""
    held_out = classified.evidence().held_out
    if held_out is not None and len(unseen := held_out[~held_out["hole"].isin(seen)]):
        outcome.metrics |= classification_scores(unseen)
        outcome.notes.append(
            f"On the {unseen['hole'].nunique():,} logged holes that it was not trained on, "
            f"weighted F1 is {outcome.metrics['weighted_f1']:.3f}."
        )
