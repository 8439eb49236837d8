"""The geological model as a kind of model that can be stored, applied and compared."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.models.geology.applying import ModelledHoles
from gossan.models.geology.area import Area
from gossan.models.geology.confidence import Calibration
from gossan.models.geology.ground import Ground
from gossan.models.geology.model import GeologicalModel
from gossan.models.geology.scoring import can_be_scored
from gossan.models.kind import ClassifierKind, Evidence, State
from gossan.spatial.holes.database import Holes
from gossan.spatial.implicit.faults import block_numbers
from gossan.spatial.implicit.frames import Frame, Relief
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.series import Rule, Series, series_logs
from gossan.spatial.implicit.shares import Smoothing

Facts = dict[str, Any]


class GeologyKind(ClassifierKind):
    name = "geology"
    takes = "holes"
    takes_bare_points = True
    model_type = GeologicalModel
    purpose = "Predicts the geological unit at any position, from the logs of the holes around it."
    limits = (
        "It knows only the units that its holes cut, and only the faults that it was given. The "
        "scores are for new holes among the old ones. Beyond the solids it still names a unit, "
        "with a low confidence."
    )
    carries = "the traces and logs of the holes that it was fitted to"
    without_data = ""
    set_by_fit_only = "log_"
    stored_attributes = (
        "target_", "unlisted_", "outside_", "other_", "lumped_", "bands_", "legend_", "crs_",
        "depth_unit_", "length_unit_",
    )  # fmt: skip

    def dump_parameters(self, model: GeologicalModel) -> dict[str, Any]:
        controls = model.controls().model_dump(mode="json", exclude_none=True)
        shells = model.shells and list(map(float, model.shells))
        return super().dump_parameters(model) | controls | {"shells": shells}

    def dump_fitted(self, model: GeologicalModel) -> State:
        store, calibration = _ArrayStore({}), model.calibration_
        facts = {
            "areas": [_dump_area(area, store) for area in model.areas_],
            "calibration": asdict(calibration) | {"slopes": calibration.slopes.tolist()},
        }
        return State(facts, store.arrays)

    def load_fitted(self, model: GeologicalModel, state: State) -> None:
        model.areas_ = [_load_area(area, state.arrays) for area in state.facts["areas"]]
        calibration = state.facts["calibration"]
        model.calibration_ = Calibration(
            **calibration | {"slopes": np.array(calibration["slopes"])}
        )

    def dump_without_data(self, model: Any, fitted: Evidence) -> tuple[State, dict[str, float]]:
        raise SettingsError(
            "A geological model predicts from its holes' logs themselves, so it cannot be exported "
            "without them. Share its solids instead."
        )

    def outputs(self, facts: Mapping[str, Any]) -> dict[str, np.dtype[Any]]:
        of_classifiers = super().outputs(facts)
        return {name: of_classifiers[name] for name in ("prediction", "confidence")}

    def schema(self, model: GeologicalModel) -> list[dict[str, Any]]:
        ends = np.vstack([area.logs.ends for area in model.areas_])
        return [
            {
                "name": name,
                "unit": model.length_unit_,
                "lowest": along.min(),
                "highest": along.max(),
            }
            for name, along in zip("xyz", ends.T, strict=True)
        ]

    def predict_names(self, model: GeologicalModel, data: Holes) -> pd.DataFrame:
        return ModelledHoles(model, data).predictions()

    def examine(self, model: GeologicalModel, data: Holes, fitted: Evidence) -> Evidence:
        return ModelledHoles(model, data).evidence()

    def evidence_from_fit(self, model: GeologicalModel, data: Any) -> Evidence:
        """A model is scored and calibrated before it is stored, if it has not been."""
        labelled = model.log_.intervals.rename(columns={"unit": "prediction"})
        if not hasattr(model, "held_out_"):
            if not can_be_scored(model.areas_):
                return Evidence(labelled, depth_unit=model.depth_unit_)
            model.validate()
        return Evidence(labelled, model.held_out_, model.metrics_, model.depth_unit_)


class _ArrayStore:
    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.arrays = arrays

    def add(self, array: np.ndarray) -> str:
        """The name that it is stored under. An array that several parts share is stored once."""
        known = (name for name, other in self.arrays.items() if other is array)
        name = next(known, str(len(self.arrays)))
        self.arrays[name] = array
        return name


def _dump_area(area: Area, store: _ArrayStore) -> Facts:
    return {
        "logs": {field.name: store.add(getattr(area.logs, field.name)) for field in fields(Logs)},
        "spacing": area.spacing,
        "ground": _dump_relief(area.ground.relief, store),
        "collars": store.add(area.ground.collars),
        "ground_is_surveyed": area.ground.is_surveyed,
        "faults": [_dump_frame(fault, store) for fault in area.faults],
        "blocks": {
            str(number): [_dump_series(series, store) for series in block]
            for number, block in area.blocks.items()
        },
    }


def _load_area(facts: Facts, arrays: dict[str, np.ndarray]) -> Area:
    logs = Logs(**{name: arrays[key] for name, key in facts["logs"].items()})
    relief = _load_relief(facts["ground"], arrays)
    ground = Ground(relief, arrays[facts["collars"]], facts["ground_is_surveyed"])
    faults = [_load_frame(fault, arrays) for fault in facts["faults"]]
    numbers = block_numbers(faults, logs.middles)
    blocks = {
        int(number): _load_block(block, logs[numbers == int(number)], arrays)
        for number, block in facts["blocks"].items()
    }
    return Area(logs, facts["spacing"], ground, faults, blocks)


def _dump_series(series: Series, store: _ArrayStore) -> Facts:
    return {
        "units": list(series.rule.units),
        "layered": series.rule.layered,
        "weights": series.rule.weights.tolist(),
        "frame": _dump_frame(series.frame, store),
        "smoothing": {"window": series.smoothing.window, "noise": series.smoothing.noise},
        "follows_ground": series.follows_ground,
    }


def _load_block(block: list[Facts], logs: Logs, arrays: dict[str, np.ndarray]) -> list[Series]:
    rules = [Rule(tuple(one["units"]), one["layered"], np.array(one["weights"])) for one in block]
    return [
        Series(
            rule,
            _load_frame(facts["frame"], arrays),
            Smoothing(**facts["smoothing"]),
            facts["follows_ground"],
            own_logs,
        )
        for facts, rule, own_logs in zip(block, rules, series_logs(logs, rules), strict=True)
    ]


def _dump_frame(frame: Frame, store: _ArrayStore) -> Facts:
    relief = frame.relief and _dump_relief(frame.relief, store)
    return {"axes": frame.axes.tolist(), "relief": relief, "stretch": frame.stretch.tolist()}


def _load_frame(facts: Facts, arrays: dict[str, np.ndarray]) -> Frame:
    relief = facts["relief"] and _load_relief(facts["relief"], arrays)
    return Frame(np.array(facts["axes"]), relief, np.array(facts["stretch"]))


def _dump_relief(relief: Relief, store: _ArrayStore) -> Facts:
    heights = store.add(relief.heights)
    return {"corner": relief.corner.tolist(), "cell": relief.cell, "heights": heights}


def _load_relief(facts: Facts, arrays: dict[str, np.ndarray]) -> Relief:
    return Relief(np.array(facts["corner"]), facts["cell"], arrays[facts["heights"]])
