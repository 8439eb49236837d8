"""The log classifiers as kinds of model that can be stored, applied and compared."""

from copy import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import RegistryError, SettingsError
from gossan.models.kind import Evidence, State, refuse_learner_made_of_samples
from gossan.models.learners.trained import Trained
from gossan.models.wells.classifier import LogClassifier, RozClassifier
from gossan.models.wells.features.builder import FeatureBuilder
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.neighbours import Neighbours
from gossan.models.wells.features.pooled import PooledNeighbours
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.interpreter import Bag, Interpreter
from gossan.models.wells.method import LogMethod, Task
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.wells.database import Wells

_PLAIN = "fit_id_", "classes_", "variables_", "left_out_", "target_", "depth_unit_"
_BLEND = "thinnest", "say", "sharpness", "shown"


class LithologyKind:
    name = "lithology"
    takes = "wells"
    model_type: type = LogClassifier
    purpose = "Predicts lithology down wells from their logs."
    limits = (
        "It repeats the habits of the interpretation that it learnt from, and cannot name a rock "
        "that those wells did not cut. The scores are for new wells among the old ones, logged "
        "with the same tools. With fewer curves, or in another field, expect less."
    )
    carries = "its training wells' names, positions and logged rock"
    without_data = (
        "It treats every well as far from the training wells, and so uses no position. If the "
        "whole model used positions, its scores do not hold for this copy, and are left out."
    )

    def dump(self, model: LogClassifier) -> State:
        fitted, describer = model.interpreter_, model.interpreter_.describer
        facts: dict[str, Any] = {name: getattr(model, name) for name in _PLAIN} | {
            "parameters": model.get_params() | {"costs": None},
            "costed": model.costs_ is not None,
            "layout": asdict(model.layout_),
            "method": asdict(describer.method),
            "blend": {name: getattr(fitted, name) for name in _BLEND},
            "bags": [bag.trained and bag.trained.facts for bag in fitted.bags],
        }
        parts = {"neighbours": asdict(describer.neighbours)}
        for number, bag in enumerate(fitted.bags):
            parts[f"learner{number}"] = bag.trained.arrays if bag.trained else {}
            parts[f"network{number}"] = bag.weights or {}
        own = {"costs": fitted.task.costs, "origin": describer.origin, "extent": describer.extent}
        return State.of(facts, parts | {"own": own})

    def load(self, state: State) -> LogClassifier:
        facts, arrays = state.facts, state.under("own")
        model: LogClassifier = self.model_type(**facts["parameters"])
        for name in _PLAIN:
            setattr(model, name, facts[name])
        model.layout_ = layout = Layout.from_facts(facts["layout"])
        costs = pd.DataFrame(arrays["costs"], model.classes_, model.classes_)
        model.costs = model.costs_ = costs if facts["costed"] else None
        window = facts["method"]["window"]
        method = LogMethod(**facts["method"] | {"window": window and tuple(window)})
        wells = state.under("neighbours")
        neighbours = (PooledNeighbours if "fitted_spacing" in wells else Neighbours)(**wells)
        bags = [
            Bag(
                own and Trained(arrays=state.under(f"learner{n}"), **own),
                state.under(f"network{n}"),
            )
            for n, own in enumerate(facts["bags"])
        ]
        model.interpreter_ = Interpreter(
            Task(model.classes_, arrays["costs"], layout.units, layout.step, model.seed),
            FeatureBuilder(method, neighbours, arrays["origin"], arrays["extent"]),
            bags=bags,
            **facts["blend"],
        )
        return model

    def carries_data(self, model: LogClassifier, fitted: Evidence) -> bool:
        return True

    def dump_without_data(
        self, model: LogClassifier, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        refuse_learner_made_of_samples(model.learner)
        describer = model.interpreter_.describer
        uses_position = model.position != "none" and describer.neighbours.spacing > 0
        if uses_position and model.window:
            raise SettingsError(
                "A model with --window never learns to do without its training wells' positions, "
                "so it cannot be exported without them. Train it again with --position none."
            )
        # Of depth, x, y and z, the last three would say where the field is.
        is_depth = np.arange(4) == 0
        describer = replace(
            describer,
            neighbours=PooledNeighbours.pooling(describer.neighbours),
            origin=np.where(is_depth, describer.origin, np.nan),
            extent=np.where(is_depth, describer.extent, np.nan),
        )
        bare = copy(model)
        bare.interpreter_ = replace(model.interpreter_, describer=describer)
        return self.dump(bare), {} if uses_position else fitted.metrics

    def schema(self, model: LogClassifier) -> list[dict[str, Any]]:
        names = "name", "unit", "lowest", "highest"
        return [{name: getattr(curve, name) for name in names} for curve in model.layout_.curves]

    def predict(self, model: LogClassifier, data: Wells) -> pd.DataFrame:
        return model.interpret(data).predictions(model.layout_)

    def examine(self, model: LogClassifier, data: Wells, fitted: Evidence) -> Evidence:
        said = model.interpret(data)
        labelled, held_out = said.beds()[[*INTERVAL, "prediction"]], said.held_out()
        if held_out.empty:
            return Evidence(labelled, depth_unit=data.depth_unit)
        held_out = held_out.assign(group=held_out["hole"], fold=np.ones(len(held_out), int))
        return Evidence(labelled, held_out, log_scores(held_out, model.costs_), data.depth_unit)

    def own_evidence(self, model: LogClassifier, data: Wells | None) -> Evidence:
        if not hasattr(model, "held_out_"):
            raise RegistryError("To copy a stored model to another store, export and import it.")
        beds = model.interpretation_.beds()[[*INTERVAL, "prediction"]]
        beds = beds[beds["hole"].isin(model.held_out_["hole"].unique())]
        return Evidence(beds, model.held_out_, model.metrics_, model.depth_unit_)


class RozKind(LithologyKind):
    name = "roz"
    model_type = RozClassifier
    purpose = LithologyKind.purpose.replace("lithology", "permeable, impermeable and oxidised rock")
    limits = (
        "Oxidation barely changes a log, so much of the answer comes from position and the wells "
        "nearby. The scores are for new wells among the old ones; beyond them, or in another "
        "field, expect much less. Check any block that it would write off with core or neutron "
        "logs."
    )
