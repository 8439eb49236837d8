"""How each kind of model is applied by `gossan predict`.

A new kind needs a `Predictor` in `workflows/SUBJECT/predict.py`, and a line in `PREDICTORS`.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from gossan.registry.bundle import Bundle
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.settings import PredictSettings

# Each is imported only when a model needs it, since some use libraries that are slow to import.
PREDICTORS = {
    "mosaic": "gossan.workflows.mosaic.predict:MOSAIC",
    "geology": "gossan.workflows.geology.predict:GEOLOGY",
    "blocks": "gossan.workflows.grades.predict:BLOCKS",
    "rocks": "gossan.workflows.rocks.predict:ROCKS",
    "lithology": "gossan.workflows.wells.predict:LITHOLOGY",
    "roz": "gossan.workflows.wells.predict:ROZ",
    "prospectivity": "gossan.workflows.maps.predict:PROSPECTIVITY",
}


def _rows_without_remark(bundle: Bundle, data: Any) -> tuple[pd.DataFrame, Outcome]:
    return bundle.kind.predict(bundle.model, data), Outcome()


@dataclass(frozen=True)
class Predictor:
    """How one kind of model is applied to the data that it takes.

    Attributes
    ----------
    description
        Ends the sentence "--option needs ...".
    options
        The settings of `predict` that it takes, beyond those that every kind does.
    run
        Predicts, writes the result's files, and describes them.
    predict_rows
        Gives the table of predictions and its description, and writes nothing.
    """

    description: str
    options: Collection[str]
    run: Callable[[Bundle, Any, PredictSettings, Destination], Outcome]
    predict_rows: Callable[[Bundle, Any], tuple[pd.DataFrame, Outcome]] = _rows_without_remark


def predictor_for(kind: str) -> Predictor:
    predictor: Predictor = resolve_name(PREDICTORS[kind])
    return predictor
