"""gossan predict, with a rock classifier: down holes, and in blocks."""

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.kind import colours_of
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.validation import classification_scores
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.workflows.grades.block_settings import GridSettings
from gossan.workflows.outcome import Outcome, note
from gossan.workflows.rocks.blocks import classify_blocks, describe_rock_blocks, write_rock_blocks
from gossan.workflows.rocks.files import RockLogs, assay_curves, write_rock_logs
from gossan.workflows.rocks.positions import describe_positions, training_holes_among
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.headline import describe_commonest_and_missed
from gossan.workflows.versions.hole_predictions import (
    apply_aliases,
    describe_doubts,
    describe_predictions,
)
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings


def run(
    bundle: Bundle, holes: Holes, settings: PredictSettings, destination: Destination
) -> Outcome:
    holes = apply_aliases(holes, bundle, settings.alias)
    classified = ClassifiedHoles.of(bundle.model, holes)
    predictions = classified.predictions()

    in_blocks, scene_blocks = Outcome(), None
    if settings.block:
        rock_blocks = classify_blocks(classified, settings.block, settings)
        scene_blocks = rock_blocks.without_probabilities()
        in_blocks = (
            describe_rock_blocks(rock_blocks, settings)
            + write_rock_blocks(
                rock_blocks, holes.length_unit, colours_of(bundle.model), destination
            )
            + _describe_block_score(bundle)
        )

    write_csv(predictions, destination.folder / "predictions.csv")
    logs = _rock_logs(classified, holes)
    down_holes = write_rock_logs(logs, destination, scene_blocks, tables=["predictions.csv"])
    return (
        Outcome(summary={"classes": classified.model.class_names_})
        + describe_positions(classified, bundle)
        + _describe_score(classified, bundle)
        + in_blocks
        + down_holes
        + describe_predictions(predictions, holes, bundle)
    )


def predict_rows(bundle: Bundle, holes: Holes) -> tuple[pd.DataFrame, Outcome]:
    classified = ClassifiedHoles.of(bundle.model, holes)
    predictions = classified.predictions()
    return predictions, describe_positions(classified, bundle) + describe_doubts(predictions)


def _rock_logs(classified: ClassifiedHoles, holes: Holes) -> RockLogs:
    model, samples, truth = classified.model, classified.samples, classified.truth
    return RockLogs(
        name="Predicted rock",
        title="Predicted rock",
        holes=holes,
        classes=model.class_names_,
        predicted=classified.labelled,
        logged=None if truth is None else samples[INTERVAL].assign(rock=truth),
        curves=assay_curves(model, samples),
        on_log_scale=model.floors_,
        colours=colours_of(model),
    )


def _describe_score(classified: ClassifiedHoles, bundle: Bundle) -> Outcome:
    """The score against the log of any holes that the model was not trained on."""
    if bundle.record.without_data:
        return Outcome()
    logged = classified.evidence().held_out
    if logged is None:
        return Outcome()
    unseen = logged[~logged["hole"].isin(training_holes_among(classified, bundle))]
    if unseen.empty:
        return Outcome()
    scores = classification_scores(unseen)
    sentence = (
        f"On the {unseen['hole'].nunique():,} logged holes that it was not trained on, "
        f"weighted F1 is {scores['weighted_f1']:.3f} and macro F1 {scores['macro_f1']:.3f}."
    )
    return Outcome(notes=[sentence], metrics=scores) + describe_commonest_and_missed(unseen)


def _describe_block_score(bundle: Bundle) -> Outcome:
    scores, held_out = bundle.record.metrics, bundle.evidence.held_out
    beside = Outcome()
    if held_out is not None and "blocks" in held_out:
        scored = held_out.assign(prediction=held_out["blocks"]).dropna(subset="prediction")
        beside = note(*describe_commonest_and_missed(scored).notes)
    headline = note(
        "Blocks have no assays of their own. On holes whose assays were hidden too, their "
        f"classifier scored a weighted F1 of {scores['blocks_weighted_f1']:.2f} and a macro F1 of "
        f"{scores['blocks_macro_f1']:.2f}."
    )
    return headline + beside


ROCKS = Predictor(
    "a rock classifier, from `train rocks`", GridSettings.model_fields, run, predict_rows
)
