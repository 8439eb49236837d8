"""The mosaic as a kind of model that can be stored, applied and compared."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import RegistryError
from gossan.models.kind import Evidence, ModelKind, State
from gossan.models.mosaic.clustering import Centres
from gossan.models.mosaic.model import DataMosaic, FittedScales
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.models.mosaic.signals import SignalRecipe
from gossan.models.ranges import Ranges
from gossan.spatial.holes.database import Holes
from gossan.spatial.mosaic.imputation import LogNormal


class MosaicKind(ModelKind):
    name = "mosaic"
    takes = "holes"
    model_type = DataMosaic
    purpose = (
        "Finds boundaries down drill holes at every scale, and sorts the units between them into "
        "classes by their chemistry."
    )
    limits = (
        "The classes are groups of similar chemistry in the fitted holes. A rock that those holes "
        "did not cut is given the nearest class. Probabilities say how near each class is; they "
        "are not calibrated against logged rock."
    )
    carries = "the names of its fitted holes, and their classes and any logged rock by depth"
    without_data = "It predicts exactly as the whole model does."
    stored_attributes = "variables_", "left_out_", "grade_domains_", "depth_unit_"
    set_by_fit_only = "mosaic_"

    def dump_fitted(self, model: DataMosaic) -> State:
        if not isinstance(model.assigner_, Centres):
            raise RegistryError(
                f"A mosaic with your own {type(model.estimator).__name__} cannot be registered: it "
                "could only be stored as a pickle, and loading a pickle runs code. It still works "
                "in Python."
            )
        recipe, scales = model.recipe_, asdict(model.scales_)
        strongest_by_signal = scales.pop("strongest_by_signal")
        facts = {
            "parts": recipe.parts,
            "others": recipe.others,
            "transform": recipe.transform,
            "yardsticks": scales,
            "ranges": model.ranges_.limits,
            "class_variance": model.assigner_.variance,
        }
        arrays = {
            "smallest": recipe.smallest,
            "log_mean": recipe.model.mean,
            "log_precision": recipe.model.precision,
            "centre": recipe.centre,
            "spread": recipe.spread,
            "weights": model.weights_,
            "class_centres": model.assigner_.centres,
            "profiles": model.profiles_.to_numpy(),
        }
        if strongest_by_signal is not None:
            arrays["strongest"] = strongest_by_signal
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
        model.assigner_ = Centres(arrays["class_centres"], facts["class_variance"])
        model.codes_ = np.arange(len(model.class_names_))
        rocks = pd.Index(model.class_names_, name="rock")
        model.profiles_ = pd.DataFrame(arrays["profiles"], rocks, model.variables_)

    def dump_without_data(
        self, model: DataMosaic, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        return self.dump(model), fitted.metrics

    def schema(self, model: DataMosaic) -> list[dict[str, Any]]:
        return model.ranges_.schema

    def predict(self, model: DataMosaic, data: Holes) -> pd.DataFrame:
        return PseudoLogs.applying(model, data).predictions()

    def examine(self, model: DataMosaic, data: Holes, fitted: Evidence) -> Evidence:
        return PseudoLogs.applying(model, data, fitted=fitted).evidence()

    def evidence_from_fit(self, model: DataMosaic, data: Holes | None) -> Evidence:
        if data is None:
            return Evidence(model.mosaic_.labelled, depth_unit=model.depth_unit_)
        evidence = PseudoLogs.applying(model, data).evidence()
        if not evidence.labelled.equals(model.mosaic_.labelled):
            raise RegistryError("These are not the holes that the model was fitted to.")
        return evidence
