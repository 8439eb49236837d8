"""The log classifiers as kinds of model that can be stored, applied and compared."""

from collections.abc import Mapping
from copy import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.models.kind import ClassifierKind, Evidence, State, refuse_learner_made_of_samples
from gossan.models.learners.trained import Trained
from gossan.models.wells.classifier import LogClassifier, RozClassifier
from gossan.models.wells.features.builder import FeatureBuilder
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.neighbours import Neighbours
from gossan.models.wells.features.pooled import PooledNeighbours
from gossan.models.wells.features.redox import FrontCovariance
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.interpreter import Bag, Interpreter
from gossan.models.wells.method import LogMethod, RedoxClasses, Task
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.wells.database import Wells


class LithologyKind(ClassifierKind):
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
    stored_attributes = "variables_", "left_out_", "target_", "depth_unit_"

    def dump_parameters(self, model: LogClassifier) -> dict[str, Any]:
        # The costs are stored among the arrays.
        return super().dump_parameters(model) | {"costs": None}

    def dump_fitted(self, model: LogClassifier) -> State:
        interpreter, builder = model.interpreter_, model.interpreter_.feature_builder
        facts = {
            "costed": model.costs_ is not None,
            "layout": asdict(model.layout_),
            "method": asdict(builder.method),
            "front": asdict(builder.front) if builder.front else None,
            "blend": {
                "thinnest": interpreter.thinnest,
                "say": interpreter.network_weight,
                "sharpness": interpreter.sharpness,
                "shown": interpreter.share_of_rows_used,
            },
            "bags": [bag.trained.facts if bag.trained else None for bag in interpreter.bags],
        }
        parts = {"neighbours": asdict(builder.neighbours)}
        for number, bag in enumerate(interpreter.bags):
            parts[f"learner{number}"] = bag.trained.arrays if bag.trained else {}
            parts[f"network{number}"] = bag.weights or {}
        parts["own"] = {
            "costs": interpreter.task.costs,
            "origin": builder.origin,
            "extent": builder.extent,
        }
        return State.of(facts, parts)

    def load_fitted(self, model: LogClassifier, state: State) -> None:
        facts, arrays = state.facts, state.under("own")
        classes, blend = model.class_names_, facts["blend"]
        model.layout_ = layout = Layout.from_facts(facts["layout"])
        costs = pd.DataFrame(arrays["costs"], classes, classes)
        model.costs = model.costs_ = costs if facts["costed"] else None
        model.interpreter_ = Interpreter(
            Task(classes, arrays["costs"], layout.units, layout.step, model.seed),
            _load_feature_builder(state),
            thinnest=blend["thinnest"],
            bags=[_load_bag(state, number) for number in range(len(facts["bags"]))],
            network_weight=blend["say"],
            sharpness=blend["sharpness"],
            share_of_rows_used=blend["shown"],
        )

    def dump_without_data(
        self, model: LogClassifier, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        refuse_learner_made_of_samples(model.learner)
        builder = model.interpreter_.feature_builder
        uses_position = model.position != "none" and builder.neighbours.spacing > 0
        if uses_position and model.window:
            raise SettingsError(
                "A model with --window never learns to do without its training wells' positions, "
                "so it cannot be exported without them. Train it again with --position none."
            )
        # Of depth, x, y and z, the last three would say where the field is.
        is_depth = np.arange(4) == 0
        builder = replace(
            builder,
            neighbours=PooledNeighbours.pooling(builder.neighbours),
            origin=np.where(is_depth, builder.origin, np.nan),
            extent=np.where(is_depth, builder.extent, np.nan),
        )
        stripped = copy(model)
        stripped.interpreter_ = replace(model.interpreter_, feature_builder=builder)
        return self.dump(stripped), {} if uses_position else fitted.metrics

    def renamed(
        self, model: LogClassifier, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[LogClassifier, Evidence]:
        renamed, evidence = self.with_names(model, fitted, names)
        interpreter = model.interpreter_
        bags = [
            replace(bag, trained=bag.trained and bag.trained.renamed(names))
            for bag in interpreter.bags
        ]
        task = replace(interpreter.task, classes=renamed.class_names_)
        renamed.interpreter_ = replace(interpreter, task=task, bags=bags)
        return renamed, evidence

    def schema(self, model: LogClassifier) -> list[dict[str, Any]]:
        names = "name", "unit", "lowest", "highest"
        return [{name: getattr(curve, name) for name in names} for curve in model.layout_.curves]

    def predict_names(self, model: LogClassifier, data: Wells) -> pd.DataFrame:
        return model.interpret(data).predictions(model.layout_)

    def examine(self, model: LogClassifier, data: Wells, fitted: Evidence) -> Evidence:
        interpretation = model.interpret(data)
        labelled = interpretation.beds()[[*INTERVAL, "prediction"]]
        held_out = interpretation.held_out()
        if held_out.empty:
            return Evidence(labelled, depth_unit=data.depth_unit)
        held_out = held_out.assign(group=held_out["hole"], fold=np.ones(len(held_out), int))
        return Evidence(labelled, held_out, log_scores(held_out, model.costs_), data.depth_unit)

    def evidence_from_fit(self, model: LogClassifier, data: Wells | None) -> Evidence:
        beds = model.interpretation_.beds()[[*INTERVAL, "prediction"]]
        beds = beds[beds["hole"].isin(model.held_out_["hole"].unique())]
        return Evidence(beds, model.held_out_, model.metrics_, model.depth_unit_)


class RozKind(LithologyKind):
    name = "roz"
    model_type = RozClassifier
    purpose = "Predicts permeable, impermeable and oxidised rock down wells from their logs."
    limits = (
        "Oxidation barely changes a log, so much of the answer comes from position and the wells "
        "nearby. The scores are for new wells among the old ones; beyond them, or in another "
        "field, expect much less. Check any block that it would write off with core or neutron "
        "logs."
    )

    def renamed(
        self, model: LogClassifier, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[LogClassifier, Evidence]:
        if names:
            raise SettingsError(
                "Oxidation zones have fixed codes, so only their colours can change."
            )
        return super().renamed(model, fitted, names)


def _load_feature_builder(state: State) -> FeatureBuilder:
    settings, arrays = state.facts["method"], state.under("own")
    window = tuple(settings["window"]) if settings["window"] else None
    redox = RedoxClasses(*settings["redox"]) if settings.get("redox") else None
    method = LogMethod(**settings | {"window": window, "redox": redox})
    front = FrontCovariance(**state.facts["front"]) if state.facts.get("front") else None
    wells = state.under("neighbours")
    neighbours = PooledNeighbours(**wells) if "fitted_spacing" in wells else Neighbours(**wells)
    return FeatureBuilder(method, neighbours, arrays["origin"], arrays["extent"], front)


def _load_bag(state: State, number: int) -> Bag:
    learner = state.facts["bags"][number]
    trained = Trained(arrays=state.under(f"learner{number}"), **learner) if learner else None
    return Bag(trained, state.under(f"network{number}"))
