"""The rock classifier as a kind of model that can be stored, applied and compared."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import RegistryError
from gossan.models.kind import Evidence, State, refuse_learner_made_of_samples
from gossan.models.learners.trained import Trained
from gossan.models.ranges import Ranges
from gossan.models.rocks.applying import ClassifiedHoles
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.rocks.proxies import KrigedProxies
from gossan.models.validation import classification_scores
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.variograms.model import Variogram

_PLAIN = (
    "fit_id_", "classes_", "variables_", "left_out_", "target_", "units_", "depth_unit_",
    "spacing_", "floors_",
)  # fmt: skip


class RocksKind:
    name = "rocks"
    takes = "holes"
    model_type: type = RockClassifier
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

    def dump(self, model: RockClassifier) -> State:
        proxies, arrays = model.proxies_, dict[str, np.ndarray]()
        facts: dict[str, Any] = {name: getattr(model, name) for name in _PLAIN} | {
            "parameters": model.get_params() | {"variograms": None},
            "ranges": model.ranges_.limits,
            "top_cuts": proxies.top_cuts_,
            "variograms": {n: one and one.to_dict() for n, one in proxies.variograms_.items()},
            "neighbours": proxies.neighbours,
            "trees": {},
            "tables": {},
        }
        for role, trees in model.trees_.items():
            facts["trees"][role] = trees.facts
            arrays |= {f"{role}.{name}": array for name, array in trees.arrays.items()}
        tables = {"assayed": proxies.samples_, "logged": model.logged_, "logs": model.logged_logs_}
        for name, table in tables.items():
            facts["tables"][name] = list(table)
            for at, (_, column) in enumerate(table.items()):
                numeric = pd.api.types.is_numeric_dtype(column)
                arrays[f"{name}.{at}"] = np.array(column.tolist(), float if numeric else str)
        return State(facts, arrays)

    def load(self, state: State) -> RockClassifier:
        facts, arrays = state.facts, state.arrays
        model = RockClassifier(**facts["parameters"])
        for name in _PLAIN:
            setattr(model, name, facts[name])
        model.ranges_ = Ranges(facts["ranges"])
        model.trees_ = {
            role: Trained(arrays=state.under(role), **own) for role, own in facts["trees"].items()
        }
        tables = {
            name: pd.DataFrame(
                {header: arrays[f"{name}.{at}"] for at, header in enumerate(headers)}
            )
            for name, headers in facts["tables"].items()
        }
        model.logged_, model.logged_logs_ = tables["logged"], tables["logs"]
        model.proxies_ = proxies = KrigedProxies(model.variables_, neighbours=facts["neighbours"])
        proxies.variables_, proxies.samples_ = model.variables_, tables["assayed"]
        proxies.top_cuts_ = facts["top_cuts"]
        proxies.variograms_ = {
            name: one and Variogram.from_dict(one) for name, one in facts["variograms"].items()
        }
        return model

    def carries_data(self, model: RockClassifier, fitted: Evidence) -> bool:
        return True

    def dump_without_data(
        self, model: RockClassifier, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        """The down-hole classifier alone, as in a model that was trained without coordinates."""
        refuse_learner_made_of_samples(model.learner)
        bare = copy(model)
        bare.spacing_, bare.trees_ = 0.0, {"down-hole": model.trees_["down-hole"]}
        bare.logged_, bare.logged_logs_ = model.logged_[:0], model.logged_logs_[:0]
        bare.proxies_ = copy(model.proxies_)
        bare.proxies_.samples_ = model.proxies_.samples_[:0]
        bare.proxies_.variograms_ = dict.fromkeys(model.variables_)
        if not model.spacing_:
            return self.dump(bare), fitted.metrics
        baseline = {n: v for n, v in fitted.metrics.items() if n.startswith("plain_forest")}
        return self.dump(bare), classification_scores(fitted.held_out, "down-hole") | baseline

    def schema(self, model: RockClassifier) -> list[dict[str, Any]]:
        return model.ranges_.schema

    def predict(self, model: RockClassifier, data: Holes) -> pd.DataFrame:
        return ClassifiedHoles.of(model, data).predictions()

    def examine(self, model: RockClassifier, data: Holes, fitted: Evidence) -> Evidence:
        return ClassifiedHoles.of(model, data).evidence()

    def own_evidence(self, model: RockClassifier, data: Holes | None) -> Evidence:
        if not hasattr(model, "validation_"):
            raise RegistryError("To copy a stored model to another store, export and import it.")
        held_out, metrics = model.validation_.held_out, model.validation_.metrics
        return Evidence(held_out[[*INTERVAL, "prediction"]], held_out, metrics, model.depth_unit_)
