"""What a kind of model provides in order to be stored, applied and compared."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class State:
    """A fitted model as plain data: JSON `facts` and numeric `arrays`. No code, and no pickle."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    @classmethod
    def of(cls, facts: dict[str, Any], parts: dict[str, dict[str, np.ndarray]]) -> "State":
        return cls(facts, {f"{p}.{name}": one for p in parts for name, one in parts[p].items()})

    def under(self, part: str) -> dict[str, np.ndarray]:
        """The arrays called `part.name`, by name."""
        split = [(*name.partition("."), array) for name, array in self.arrays.items()]
        return {name: array for whose, _, name, array in split if whose == part}


@dataclass(frozen=True)
class Evidence:
    """What a model said of some ground, and how well it did there.

    `labelled` is hole, from, to, prediction, in the model's own classes. `held_out` is the table
    that `validation` describes, where the ground had labels to score against. A map has neither,
    but `ranked`: x, y, block, weight and the held-out percentile of each occurrence.
    """

    labelled: pd.DataFrame
    held_out: pd.DataFrame | None = None
    metrics: dict[str, float] = field(default_factory=dict)
    depth_unit: str | None = None
    ranked: pd.DataFrame | None = None


class Kind(Protocol):
    """One kind of model. Its models carry a `fit_id_` that tells one fit from another.

    Its `data` is `Holes`, `Wells` or a `Survey`, as it `takes` "holes", "wells" or "survey".
    """

    name: str
    takes: str
    model_type: type
    purpose: str
    limits: str

    def dump(self, model: Any) -> State: ...

    def load(self, state: State) -> Any: ...

    def schema(self, model: Any) -> list[dict[str, Any]]:
        """The model's inputs: each one's name, unit, and lowest and highest fitted value."""

    def predict(self, model: Any, data: Any) -> pd.DataFrame:
        """One row for each row of the data."""

    def examine(self, model: Any, data: Any, fitted: Evidence) -> Evidence:
        """The evidence from new `data`, given that from the fit."""

    def own_evidence(self, model: Any, data: Any) -> Evidence:
        """The evidence from the ground that the model was fitted to, with its labels if given."""
