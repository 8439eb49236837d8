"""The loader that `mlflow.pyfunc.load_model` calls. Stored models name it: don't move it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gossan.registry.bundle import Bundle
from gossan.registry.inputs import Data, opened, refuse_lacking_maps


@dataclass(frozen=True)
class Pipeline:
    bundle: Bundle

    def predict(self, model_input: Any, params: Any = None) -> pd.DataFrame:
        """The rows of predictions.csv.

        The input is one table as it was exported (raw headers, `<0.5` and all), a dict of such
        tables, or what `read_holes`, `read_wells` or `read_survey` returns.
        """
        if isinstance(model_input, Data) or _is_several_tables(model_input):
            return self._predict(model_input)
        table = pd.DataFrame(model_input)
        # Readers skip blank rows, but MLflow expects a row of output for each row of input.
        filled = np.flatnonzero(table.notna().any(axis=1))
        predictions = self._predict(table.iloc[filled].reset_index(drop=True)).set_axis(filled)
        return predictions.reindex(range(len(table))).set_axis(table.index)

    def _predict(self, source: Any) -> pd.DataFrame:
        data = opened(source, self.bundle)
        refuse_lacking_maps(data, self.bundle)
        return self.bundle.kind.predict(self.bundle.model, data)


def _is_several_tables(model_input: object) -> bool:
    return isinstance(model_input, Mapping) and all(
        isinstance(table, pd.DataFrame) for table in model_input.values()
    )


def _load_pyfunc(data_path: str) -> Pipeline:
    return Pipeline(Bundle.from_folder(Path(data_path), data_path))
