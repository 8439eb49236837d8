"""What a kind of model provides in order to be stored, applied and compared."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd

from gossan.errors import SettingsError

LEARNERS_MADE_OF_SAMPLES = ("knn", "svm")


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


def refuse_learner_made_of_samples(learner: str) -> None:
    if learner in LEARNERS_MADE_OF_SAMPLES:
        raise SettingsError(
            f"The {learner} learner predicts from its training samples themselves, so it cannot be "
            "exported without them. Train it again with another --learner."
        )


class ModelKind(Protocol):
    """One kind of model. Its models carry a `fit_id_` that tells one fit from another.

    Its `data` is `Holes`, `Wells` or a `Survey`, as it `takes` "holes", "wells" or "survey".
    `carries` names the user's data that a version holds, and `without_data` says what a copy that
    was exported without it can still do.
    """

    name: str
    takes: str
    model_type: type
    purpose: str
    limits: str
    carries: str
    without_data: str

    def dump(self, model: Any) -> State: ...

    def load(self, state: State) -> Any: ...

    def carries_data(self, model: Any, fitted: Evidence) -> bool:
        """Whether the model or its evidence tells of any single hole, well or occurrence."""

    def dump_without_data(self, model: Any, fitted: Evidence) -> tuple[State, dict[str, float]]:
        """A state that tells of none, and the scores that are still true of it."""

    def schema(self, model: Any) -> list[dict[str, Any]]:
        """The model's inputs: each one's name, unit, and lowest and highest fitted value."""

    def predict(self, model: Any, data: Any) -> pd.DataFrame:
        """One row for each row of the data."""

    def examine(self, model: Any, data: Any, fitted: Evidence) -> Evidence:
        """The evidence from new `data`, given that from the fit."""

    def own_evidence(self, model: Any, data: Any) -> Evidence:
        """The evidence from the ground that the model was fitted to, with its labels if given."""
