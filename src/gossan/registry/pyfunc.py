"""The loader that `mlflow.pyfunc.load_model` calls. Stored models name it: don't move it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gossan.registry.bundle import Bundle
from gossan.registry.inputs import opened


@dataclass(frozen=True)
class Pipeline:
    bundle: Bundle

    def predict(self, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """Predictions for one table as it was exported: raw headers, `<0.5` and all."""
        table = pd.DataFrame(model_input)
        filled = np.flatnonzero(table.notna().any(axis=1))
        data = opened(table.iloc[filled].reset_index(drop=True), self.bundle, located=False)
        predictions = self.bundle.kind.predict(self.bundle.model, data).set_axis(filled)
        return predictions.reindex(range(len(table))).set_axis(table.index)


def _load_pyfunc(data_path: str) -> Pipeline:
    return Pipeline(Bundle.from_folder(Path(data_path), data_path))
