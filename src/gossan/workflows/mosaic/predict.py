"""gossan predict, with a mosaic: pseudo-logs of new holes, in the classes of the fit."""

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import Holes
from gossan.workflows.mosaic.files import describe_logs, write_logs
from gossan.workflows.mosaic.settings import usual_scales
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.hole_predictions import (
    apply_aliases,
    describe_doubts,
    describe_predictions,
)
from gossan.workflows.versions.model_notes import describe_seen_holes
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings


def run(
    bundle: Bundle, holes: Holes, settings: PredictSettings, destination: Destination
) -> Outcome:
    holes = apply_aliases(holes, bundle, settings.alias)
    fitted_scales = bundle.record.settings.get("scales") or usual_scales(bundle.model.guided)
    scales = settings.scales or fitted_scales
    logs = PseudoLogs.applying(bundle.model, holes, scales, bundle.evidence)
    predictions = logs.predictions()
    seen = set(bundle.record.groups).intersection(logs.samples["hole"].unique())

    write_csv(predictions, destination.folder / "predictions.csv")
    written = write_logs(logs, destination)
    return (
        Outcome(chosen={"scales": scales})
        + describe_logs(logs)
        + written
        + describe_seen_holes(seen)
        + describe_predictions(predictions, holes, bundle)
    )


def predict_rows(bundle: Bundle, holes: Holes) -> tuple[pd.DataFrame, Outcome]:
    predictions = bundle.kind.predict(bundle.model, holes)
    return predictions, describe_doubts(predictions)


MOSAIC = Predictor("a mosaic, from `pseudolog`", ["scales"], run, predict_rows)
