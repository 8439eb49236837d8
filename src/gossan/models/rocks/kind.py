"""The rock classifier as a kind of model that can be stored, applied and compared."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from gossan.models.kind import ClassifierKind, Evidence, State, refuse_learner_made_of_samples
from gossan.models.learners.trained import Trained
from gossan.models.ranges import Ranges
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.rocks.proxies import KrigedProxies
from gossan.models.validation import classification_scores
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.variograms.model import Variogram


class RocksKind(ClassifierKind):
    name = "rocks"
    takes = "holes"
    model_type = RockClassifier
    purpose = (
        "Predicts logged rock types from assays, their kriged proxies and the holes nearby, down "
        "holes and in blocks."
    )
    limits = (
        "It repeats the habits of the logging that it learnt from, and cannot name a rock that "
        "those holes did not cut. The scores are for new holes among the old ones. Further off, or "
        "without coordinates, it uses each hole's assays alone, and the down_hole scores are the "
        "best to hope for. The blocks scores are for ground with no assays."
    )
    carries = "the samples that it was trained on, with their positions, assays and logged rock"
    without_data = (
        "It uses each hole's own assays alone, and has the scores of that. It makes no blocks."
    )
    stored_attributes = (
        "variables_", "left_out_", "target_", "units_", "depth_unit_", "spacing_", "floors_",
    )  # fmt: skip

    def dump_parameters(self, model: RockClassifier) -> dict[str, Any]:
        # Any given variograms are stored among the fitted ones.
        return super().dump_parameters(model) | {"variograms": None}

    def dump_fitted(self, model: RockClassifier) -> State:
        proxies = model.proxies_
        tables = {"assayed": proxies.samples_, "logged": model.logged_, "logs": model.logged_logs_}
        facts = {
            "ranges": model.ranges_.limits,
            "top_cuts": proxies.top_cuts_,
            "variograms": {
                name: variogram.to_dict() if variogram else None
                for name, variogram in proxies.variograms_.items()
            },
            "neighbours": proxies.neighbours,
            "trees": {role: trees.facts for role, trees in model.trees_.items()},
            "tables": {name: list(table) for name, table in tables.items()},
        }
        parts = {str(role): trees.arrays for role, trees in model.trees_.items()}
        parts |= {name: _table_as_arrays(table) for name, table in tables.items()}
        return State.of(facts, parts)

    def load_fitted(self, model: RockClassifier, state: State) -> None:
        facts = state.facts
        model.ranges_ = Ranges(facts["ranges"])
        model.trees_ = {
            role: Trained(arrays=state.under(role), **trees)
            for role, trees in facts["trees"].items()
        }
        tables = {
            name: _table_from_arrays(headers, state.under(name))
            for name, headers in facts["tables"].items()
        }
        model.logged_, model.logged_logs_ = tables["logged"], tables["logs"]
        proxies = KrigedProxies(model.variables_, neighbours=facts["neighbours"])
        proxies.variables_, proxies.samples_ = model.variables_, tables["assayed"]
        proxies.top_cuts_ = facts["top_cuts"]
        proxies.variograms_ = {
            name: Variogram.from_dict(variogram) if variogram else None
            for name, variogram in facts["variograms"].items()
        }
        model.proxies_ = proxies

    def dump_without_data(
        self, model: RockClassifier, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        """The down-hole classifier alone, as in a model that was trained without coordinates."""
        refuse_learner_made_of_samples(model.learner)
        stripped = copy(model)
        stripped.spacing_, stripped.trees_ = 0.0, {"down-hole": model.trees_["down-hole"]}
        stripped.logged_, stripped.logged_logs_ = model.logged_[:0], model.logged_logs_[:0]
        stripped.proxies_ = copy(model.proxies_)
        stripped.proxies_.samples_ = model.proxies_.samples_[:0]
        stripped.proxies_.variograms_ = dict.fromkeys(model.variables_)
        if not model.spacing_:
            return self.dump(stripped), fitted.metrics
        baseline = {
            name: score for name, score in fitted.metrics.items() if name.startswith("plain_forest")
        }
        return self.dump(stripped), classification_scores(fitted.held_out, "down-hole") | baseline

    def renamed(
        self, model: RockClassifier, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[RockClassifier, Evidence]:
        renamed, evidence = self.with_names(model, fitted, names)
        renamed.logged_ = model.logged_.assign(rock=model.logged_["rock"].replace(names))
        renamed.trees_ = {role: trees.renamed(names) for role, trees in model.trees_.items()}
        return renamed, evidence

    def schema(self, model: RockClassifier) -> list[dict[str, Any]]:
        return model.ranges_.schema

    def predict_names(self, model: RockClassifier, data: Holes) -> pd.DataFrame:
        return ClassifiedHoles.of(model, data).predictions()

    def examine(self, model: RockClassifier, data: Holes, fitted: Evidence) -> Evidence:
        return ClassifiedHoles.of(model, data).evidence()

    def evidence_from_fit(self, model: RockClassifier, data: Holes | None) -> Evidence:
        labelled = model.held_out_[[*INTERVAL, "prediction"]]
        return Evidence(labelled, model.held_out_, model.metrics_, model.depth_unit_)


def _table_as_arrays(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """By column number, because a header may hold characters that a file's name cannot."""
    arrays = {}
    for number, (_, column) in enumerate(table.items()):
        dtype = float if pd.api.types.is_numeric_dtype(column) else str
        arrays[str(number)] = np.array(column.tolist(), dtype)
    return arrays


def _table_from_arrays(headers: list[str], arrays: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({header: arrays[str(number)] for number, header in enumerate(headers)})
