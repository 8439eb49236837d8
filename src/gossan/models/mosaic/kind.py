"""The mosaic as a kind of model that can be stored, applied and compared."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import RegistryError
from gossan.models.kind import Evidence, ModelKind, State
from gossan.models.labels import GivenLabels, storable_merge
from gossan.models.mosaic.agreement import renamed_evidence
from gossan.models.mosaic.boundaries import FittedScales
from gossan.models.mosaic.clustering import Centres
from gossan.models.mosaic.found_classes import Clusters
from gossan.models.mosaic.guide import Guide
from gossan.models.mosaic.laboratories import Laboratories
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.mosaic.signals import SignalRecipe
from gossan.models.ranges import Ranges
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.mosaic.imputation import LogNormal


class MosaicKind(ModelKind):
    name = "mosaic"
    takes = "holes"
    model_type = DataMosaic
    purpose = (
        "Finds boundaries down drill holes at every scale, and sorts the units between them into "
        "classes by their chemistry. With a target, it learnt both from the logged rock."
    )
    limits = (
        "A rock that the fitted holes did not cut is given the nearest class. Probabilities are "
        "not calibrated against logged rock. With a target, it repeats the habits of that logging."
    )
    carries = "the names of its fitted holes, and their classes and any logged rock by depth"
    without_data = "It predicts exactly as the whole model does."
    stored_attributes = "variables_", "left_out_", "grade_domains_", "depth_unit_"
    set_by_fit_only = "mosaic_"

    def dump_parameters(self, model: DataMosaic) -> dict[str, Any]:
        return super().dump_parameters(model) | {"merge": storable_merge(model.merge)}

    def dump_fitted(self, model: DataMosaic) -> State:
        if model.estimator is not None:
            raise RegistryError(
                f"A mosaic with your own {type(model.estimator).__name__} cannot be registered: it "
                "could only be stored as a pickle, and loading a pickle runs code. It still works "
                "in Python."
            )
        recipe, scales = model.recipe_, asdict(model.scales_)
        strongest_by_signal = scales.pop("strongest_by_signal")
        facts: dict[str, Any] = {
            "parts": recipe.parts,
            "others": recipe.others,
            "transform": recipe.transform,
            "yardsticks": scales,
            "ranges": model.ranges_.limits,
            "laboratories": asdict(model.laboratories_),
            "fitted_names": model.fitted_names_,
            "current_names": model.current_names_,
            "renames": model.renames_,
            "target": model.target_,
            "labels": model.given_labels_ and model.given_labels_.facts,
        }
        arrays = {
            "smallest": recipe.smallest,
            "log_mean": recipe.model.mean,
            "log_precision": recipe.model.precision,
            "centre": recipe.centre,
            "spread": recipe.spread,
            "weights": model.weights_,
            "profiles": model.profiles_.to_numpy(),
        }
        if strongest_by_signal is not None:
            arrays["strongest"] = strongest_by_signal
        if model.guided:
            guide = model.guide_
            trees = State.of({}, {"contacts": guide.contact_trees, "rocks": guide.rock_trees})
            arrays |= trees.arrays | {"value_spread": model.spread_, "learnt_rocks": guide.rocks}
        elif isinstance(centres := model.clusters_.assigner, Centres):
            facts["class_variance"] = centres.variance
            arrays["class_centres"] = centres.centres
        return State(facts, arrays)

    def load_fitted(self, model: DataMosaic, state: State) -> None:
        facts, arrays = state.facts, state.arrays
        model.recipe_ = SignalRecipe(
            tuple(facts["parts"]),
            tuple(facts["others"]),
            facts["transform"],
            arrays["smallest"],
            LogNormal(arrays["log_mean"], arrays["log_precision"]),
            arrays["centre"],
            arrays["spread"],
        )
        model.scales_ = FittedScales(
            strongest_by_signal=arrays.get("strongest"), **facts["yardsticks"]
        )
        model.ranges_, model.weights_ = Ranges(facts["ranges"]), arrays["weights"]
        model.fitted_names_ = facts.get("fitted_names", model.class_names_)
        model.current_names_ = facts.get("current_names", model.class_names_)
        model.target_, model.renames_ = facts.get("target"), facts.get("renames", {})
        model.laboratories_ = Laboratories()
        if "laboratories" in facts:
            model.laboratories_ = Laboratories.from_facts(facts["laboratories"])
        if facts.get("labels"):
            model.given_labels_ = GivenLabels.from_facts(facts["labels"])
        if model.guided:
            trees = state.under("contacts"), state.under("rocks")
            model.guide_ = Guide(*trees, arrays["learnt_rocks"])
            model.spread_ = arrays["value_spread"]
        else:
            centres = Centres(arrays["class_centres"], facts["class_variance"])
            model.clusters_ = Clusters(centres, np.arange(len(model.fitted_names_)))
        rocks = pd.Index(model.class_names_, name="rock")
        model.profiles_ = pd.DataFrame(arrays["profiles"], rocks, model.variables_)

    def dump_without_data(
        self, model: DataMosaic, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        return self.dump(model), fitted.metrics

    def schema(self, model: DataMosaic) -> list[dict[str, Any]]:
        return model.ranges_.schema

    def predict(self, model: DataMosaic, data: Holes) -> pd.DataFrame:
        table = PseudoLogs.applying(model, data).predictions()
        if model.given_labels_ is None:
            return table
        return table.assign(prediction=model.given_labels_.restore_column(table["prediction"]))

    def renamed(
        self, model: DataMosaic, fitted: Evidence, names: Mapping[str, str]
    ) -> tuple[DataMosaic, Evidence]:
        return model.renamed(names), renamed_evidence(fitted, names, model.guided)

    def examine(self, model: DataMosaic, data: Holes, fitted: Evidence) -> Evidence:
        return PseudoLogs.applying(model, data, fitted=fitted).evidence()

    def evidence_from_fit(self, model: DataMosaic, data: Holes | None) -> Evidence:
        if data is None:
            return Evidence(model.mosaic_.labelled, depth_unit=model.depth_unit_)
        logs = PseudoLogs.applying(model, data)
        if model.guided:
            # It knows these holes, so they are judged as they were predicted from the others.
            is_same = logs.mosaic.pseudologs(1)[INTERVAL].equals(model.pseudologs(1)[INTERVAL])
            logs = PseudoLogs.of(model, model.mosaic_, data, logs.samples, [0])
        else:
            is_same = logs.mosaic.labelled.equals(model.mosaic_.labelled)
        if not is_same:
            raise RegistryError("These are not the holes that the model was fitted to.")
        return logs.evidence()
