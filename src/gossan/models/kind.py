"""What a kind of model provides in order to be stored, applied and compared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import RegistryError, SettingsError
from gossan.models.labels import GivenLabels, merge_then_rename, renamed_colours, storable_merge

LEARNERS_MADE_OF_SAMPLES = ("knn", "svm")


@dataclass(frozen=True)
class State:
    """A fitted model as plain data: JSON `facts` and numeric `arrays`. No code, and no pickle."""

    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    @classmethod
    def of(cls, facts: dict[str, Any], parts: dict[str, dict[str, np.ndarray]]) -> State:
        """With each array of each part stored as `part.name`."""
        arrays = {f"{part}.{name}": array for part in parts for name, array in parts[part].items()}
        return cls(facts, arrays)

    def under(self, part: str) -> dict[str, np.ndarray]:
        """The arrays called `part.name`, by name."""
        prefix = f"{part}."
        return {
            name.removeprefix(prefix): array
            for name, array in self.arrays.items()
            if name.startswith(prefix)
        }


@dataclass(frozen=True)
class Evidence:
    """A model's predictions for some ground, and its scores there.

    `labelled` is hole, from, to, prediction, in the model's own classes. `held_out` is the table
    that `validation.py` describes, where the ground had labels to score against. A map has neither,
    but `ranked`: x, y, block, weight and the held-out percentile of each occurrence. A block
    model's `labelled` has only the names of its holes.
    """

    labelled: pd.DataFrame
    held_out: pd.DataFrame | None = None
    metrics: dict[str, float] = field(default_factory=dict)
    depth_unit: str | None = None
    ranked: pd.DataFrame | None = None

    def renamed(self, names: Mapping[str, str], columns: Sequence[str]) -> Evidence:
        """With `{old: new}` class names in `labelled`, and in these `columns` of `held_out`."""
        labelled = self.labelled.assign(prediction=self.labelled["prediction"].replace(names))
        held_out = self.held_out
        if held_out is not None:
            held_out = held_out.assign(**{name: held_out[name].replace(names) for name in columns})
        return replace(self, labelled=labelled, held_out=held_out)


def refuse_learner_made_of_samples(learner: str) -> None:
    if learner in LEARNERS_MADE_OF_SAMPLES:
        raise SettingsError(
            f"The {learner} learner predicts from its training samples themselves, so it cannot be "
            "exported without them. Train it again with another --learner."
        )


def colours_of(model: Any) -> dict[str, str]:
    """The colours that are stored with a model, by class. Other classes take the usual palette."""
    return dict(getattr(model, "colours_", {}))


class ModelKind(ABC):
    """One kind of model. To add a kind, subclass this and list it in `registry/kinds.py`.

    Every model has a `seed`, its `class_names_`, and a `fit_id_` that tells one fit from another.
    """

    name: str
    model_type: type

    takes: str
    """The `data` of its methods: "holes" for `Holes`, "wells" for `Wells`, or "survey"."""

    takes_bare_points = False
    """Whether a table of only x, y and z may stand in for holes."""

    compared_by = "predictions"
    """What `models compare` sets side by side. Only kinds that agree in this can be compared."""

    metrics_title = "Scores"
    """For the model card: what its metrics are."""

    purpose: str
    limits: str

    carries: str
    """For the model card: which of the user's data a version holds."""

    without_data: str
    """For the model card: what a copy that was exported without that data can still do."""

    stored_attributes: tuple[str, ...]
    """The fitted attributes that are plain JSON, and are stored under their own names."""

    set_by_fit_only: str
    """An attribute that `fit` sets and `load` does not."""

    def dump(self, model: Any) -> State:
        facts = {"fit_id_": model.fit_id_, "classes_": model.class_names_}
        facts |= {name: getattr(model, name) for name in self.stored_attributes}
        facts["parameters"] = self.dump_parameters(model)
        if colours := colours_of(model):
            facts["colours"] = colours
        fitted = self.dump_fitted(model)
        return State(facts | fitted.facts, fitted.arrays)

    def load(self, state: State) -> Any:
        model = self.model_type(**state.facts["parameters"])
        model.fit_id_, model.class_names_ = state.facts["fit_id_"], state.facts["classes_"]
        model.colours_ = state.facts.get("colours", {})
        for name in self.stored_attributes:
            setattr(model, name, state.facts[name])
        self.load_fitted(model, state)
        return model

    def dump_parameters(self, model: Any) -> dict[str, Any]:
        """The constructor's arguments, as plain JSON."""
        return dict(model.get_params(deep=False))

    @abstractmethod
    def dump_fitted(self, model: Any) -> State:
        """What was fitted, beyond `stored_attributes`."""

    @abstractmethod
    def load_fitted(self, model: Any, state: State) -> None:
        """Set on `model` what `dump_fitted` stored."""

    def renamed(
        self, model: Any, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[Any, Evidence]:
        """A copy of the model and its evidence, with `{old: new}` names for some of its classes."""
        raise SettingsError(
            f"A {self.name} model cannot be relabelled. Relabel the mosaic or classifier that it "
            "was made from, if there is one, and make it again."
        )

    def carries_data(self, model: Any, fitted: Evidence) -> bool:
        """Whether the model or its evidence describes any single hole, well or occurrence."""
        return True

    @abstractmethod
    def dump_without_data(self, model: Any, fitted: Evidence) -> tuple[State, dict[str, float]]:
        """A state that describes none of them, and the scores that are still true of it."""

    @abstractmethod
    def schema(self, model: Any) -> list[dict[str, Any]]:
        """The model's inputs: each one's name, unit, and lowest and highest fitted value."""

    def outputs(self, facts: Mapping[str, Any]) -> dict[str, np.dtype[Any]]:
        """The main columns that `predict` gives, from the `facts` of a stored model."""
        label = (facts.get("labels") or {}).get("dtype", "object")
        numbers = ["confidence", *(f"p_{name}" for name in facts["classes_"])]
        return {"prediction": np.dtype(label)} | dict.fromkeys(numbers, np.dtype(float))

    @abstractmethod
    def predict(self, model: Any, data: Any) -> pd.DataFrame:
        """One row for each row of the data."""

    @abstractmethod
    def examine(self, model: Any, data: Any, fitted: Evidence) -> Evidence:
        """The evidence from new `data`, given that from the fit."""

    def own_evidence(self, model: Any, data: Any) -> Evidence:
        """The evidence from the ground that the model was fitted to, with its labels if given."""
        if not hasattr(model, self.set_by_fit_only):
            raise RegistryError("To copy a stored model to another store, export and import it.")
        return self.evidence_from_fit(model, data)

    @abstractmethod
    def evidence_from_fit(self, model: Any, data: Any) -> Evidence:
        """That evidence, for a model that was fitted here and not loaded."""


class ClassifierKind(ModelKind):
    """A kind whose model is a `Classifier`, and so keeps the labels as the user gave them."""

    set_by_fit_only = "held_out_"

    def dump(self, model: Any) -> State:
        state, labels = super().dump(model), model.given_labels_.facts
        for label in model.given_labels_.values:
            if not isinstance(label, str | int | float | np.number | np.bool_):
                raise RegistryError(
                    f"The label {label!r} cannot be stored. Fit the model to text or numbers."
                )
        if labels != GivenLabels.text(model.class_names_).facts:
            state.facts["labels"] = labels
        return state

    def load(self, state: State) -> Any:
        model = super().load(state)
        if "labels" in state.facts:
            model.given_labels_ = GivenLabels.from_facts(state.facts["labels"])
        else:
            model.given_labels_ = GivenLabels.text(model.class_names_)
        return model

    def dump_parameters(self, model: Any) -> dict[str, Any]:
        return super().dump_parameters(model) | {"merge": storable_merge(model.merge)}

    def with_names(
        self, model: Any, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[Any, Evidence]:
        """What `renamed` does for any classifier. New logs may have old codes or new names."""
        renamed = copy(model)
        renamed.class_names_ = [names.get(name, name) for name in model.class_names_]
        if len(set(renamed.class_names_)) < len(model.class_names_):
            raise SettingsError(
                "A classifier's classes cannot be merged after it has learnt to tell them apart. "
                "Train it again with --merge."
            )
        renamed.given_labels_ = model.given_labels_.renamed(names)
        renamed.colours_ = renamed_colours(colours_of(model), names)
        renamed.merge = merge_then_rename(model.merge or {}, names) or None
        columns = [] if fitted.held_out is None else fitted.held_out.select_dtypes("str").columns
        return renamed, fitted.renamed(names, [c for c in columns if c not in ("hole", "group")])

    def predict(self, model: Any, data: Any) -> pd.DataFrame:
        table = self.predict_names(model, data)
        return table.assign(prediction=model.given_labels_.restore_column(table["prediction"]))

    @abstractmethod
    def predict_names(self, model: Any, data: Any) -> pd.DataFrame:
        """One row for each row of the data, with a class name as its `prediction`."""
