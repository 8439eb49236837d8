"""gossan predict, with a geological model: along new or planned holes, or at bare points."""

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.geology.applying import ModelledHoles
from gossan.models.geology.scoring import scores_of
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.views.geology.sections import scores_section
from gossan.workflows.outcome import Outcome, note, warning
from gossan.workflows.rocks.files import RockLogs, write_rock_logs
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.model_notes import describe_seen_holes
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings


def run(
    bundle: Bundle, holes: Holes, settings: PredictSettings, destination: Destination
) -> Outcome:
    predictions, doubts = predict_rows(bundle, holes)
    write_csv(predictions, destination.folder / "predictions.csv")
    predicted = int(predictions["prediction"].count())
    counted = Outcome(
        notes=[f"{predicted:,} of {len(predictions):,} rows predicted; see predictions.csv."],
        metrics={"rows": len(predictions), "predicted": predicted},
        summary={"classes": bundle.model.class_names_},
    )
    if "hole" not in predictions:
        layer = destination.layer("Modelled units", "points", ["predictions.csv"])
        return counted + doubts + Outcome(layers=[layer])

    modelled = ModelledHoles(bundle.model, holes)
    logs = _rock_logs(modelled)
    written = write_rock_logs(logs, destination, tables=["predictions.csv"])
    contacts = note("leapfrog/rocks.csv has the depths at which each hole should meet each unit.")
    return counted + doubts + _describe_score(modelled, bundle) + contacts + written


def predict_rows(bundle: Bundle, holes: Holes) -> tuple[pd.DataFrame, Outcome]:
    predictions = bundle.kind.predict(bundle.model, holes)
    beyond = int((~predictions["within_model"] & predictions["prediction"].notna()).sum())
    if not beyond:
        return predictions, Outcome()
    reason = f"{beyond:,} row(s) lie beyond the solids, so their units are extrapolated."
    return predictions, warning("position", reason)


def _rock_logs(modelled: ModelledHoles) -> RockLogs:
    prognosis, log, model = modelled.prognosis(), modelled.log, modelled.model
    return RockLogs(
        name="Modelled units",
        title="Modelled unit",
        holes=modelled.holes,
        classes=model.class_names_,
        predicted=prognosis,
        logged=None if log is None else log.rename(columns={"unit": "rock"}),
        curves=prognosis[INTERVAL],
        on_log_scale=(),
        colours=model.legend_,
    )


def _describe_score(modelled: ModelledHoles, bundle: Bundle) -> Outcome:
    """How well it foresaw the logs of any holes that it was not fitted to."""
    seen = modelled.fitted_holes(bundle.record.groups)
    scored = modelled.scored(without=seen)
    if scored is None:
        return describe_seen_holes(seen)
    scores, expected = scores_of(scored), bundle.record.metrics
    sentence = (
        f"On the {scored['hole'].nunique():,} logged holes that it was not fitted to, mean overlap "
        f"is {scores['mean_overlap']:.2f} and accuracy {scores['accuracy']:.0%}."
    )
    if expected:
        sentence += (
            f" Its own unseen holes gave {expected['mean_overlap']:.2f} and "
            f"{expected['accuracy']:.0%}."
        )
    section = scores_section(scored, "The model had not seen these logs.", modelled.model.legend_)
    return describe_seen_holes(seen) + Outcome(notes=[sentence], metrics=scores, sections=[section])


GEOLOGY = Predictor("a geological model, from `geology`", (), run, predict_rows)
