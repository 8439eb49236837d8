"""A model's predictions for a few rows, with its doubts, and no result folder."""

import tempfile
from pathlib import Path

import pandas as pd

from gossan.models.rocks.applying import ClassifiedHoles
from gossan.registry.bundle import Bundle
from gossan.registry.inputs import refuse_lacking_maps, with_aliases
from gossan.spatial.holes.database import Holes
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.model_inputs import note_without_data, open_for
from gossan.workflows.versions.model_notes import note_doubts, note_reach
from gossan.workflows.versions.settings import PredictSettings


def predict_rows(
    bundle: Bundle, rows: pd.DataFrame, options: dict[str, object]
) -> tuple[pd.DataFrame, Outcome]:
    """The rows are read as a file of them would be. `options` are settings of `predict`."""
    with tempfile.TemporaryDirectory() as work:
        rows.to_csv(file := Path(work, "rows.csv"), index=False)
        settings = PredictSettings.parse(options | {"model": bundle.label, "data": file})
        data, outcome = open_for(bundle, file, settings, "Predictions")
    refuse_lacking_maps(data, bundle)
    note_without_data(bundle, outcome)
    data = with_aliases(data, bundle, settings.alias)
    if isinstance(data, Holes) and bundle.record.kind == "rocks":
        note_reach(classified := ClassifiedHoles.of(bundle.model, data), bundle, outcome)
        predictions = classified.predictions()
    else:
        predictions = bundle.kind.predict(bundle.model, data)
    if isinstance(data, Holes):
        note_doubts(predictions, outcome)
    return predictions, outcome
