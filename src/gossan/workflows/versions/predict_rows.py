"""A model's predictions for a few rows, with its doubts, and no result folder."""

import tempfile
from pathlib import Path

import pandas as pd

from gossan.registry.bundle import Bundle
from gossan.registry.inputs import refuse_lacking_maps, with_aliases
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.model_inputs import describe_model_input, load_model_input
from gossan.workflows.versions.model_notes import describe_without_data
from gossan.workflows.versions.predictors import predictor_for
from gossan.workflows.versions.settings import PredictSettings


def predict_rows(
    bundle: Bundle, rows: pd.DataFrame, options: dict[str, object]
) -> tuple[pd.DataFrame, Outcome]:
    """The rows are read as a file of them would be. `options` are settings of `predict`."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "rows.csv")
        rows.to_csv(file, index=False)
        settings = PredictSettings.parse(options | {"model": bundle.label, "data": file})
        data = load_model_input(bundle, file, settings)
    refuse_lacking_maps(data, bundle)
    reading = describe_model_input(bundle, data, settings)

    predictor = predictor_for(bundle.kind.name)
    predictions, doubts = predictor.predict_rows(bundle, with_aliases(data, bundle, settings.alias))
    return predictions, reading + describe_without_data(bundle) + doubts
