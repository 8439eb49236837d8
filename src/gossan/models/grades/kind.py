"""The block model as a kind of model that can be stored, applied and compared."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.models.grades.metals import three_figures
from gossan.models.grades.stored_blocks import StoredBlocks
from gossan.models.kind import Evidence, ModelKind, State
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from gossan.spatial.holes.database import Holes


class BlocksKind(ModelKind):
    name = "blocks"
    takes = "holes"
    takes_bare_points = True
    compared_by = "tonnes and grades"
    model_type = StoredBlocks
    purpose = "Holds the estimated grades of blocks of ground, with their domains and confidence."
    limits = (
        "A block's grade is an estimate of its average, so it is smoother than assays are. The "
        "totals leave out blocks beyond range of the drilling. The confidence classes are not a "
        "code-compliant classification, and the totals are not a Mineral Resource."
    )
    metrics_title = "Totals above the first variable's cut-off"
    carries = "the position and grades of every block, and the names of the holes"
    without_data = ""
    set_by_fit_only = "hole_names_"
    stored_attributes = ("variables_", "cutoffs_", "lower_bounds_", "length_unit_", "crs_")

    def dump_parameters(self, model: StoredBlocks) -> dict[str, Any]:
        return {}

    def dump_fitted(self, model: StoredBlocks) -> State:
        blocks = model.blocks_
        # Nearly every step from one block's number to the next is 0 or 1, which compresses well.
        arrays = {"steps": _byte_planes(np.diff(blocks.numbers, prepend=0).astype("<i8"))}
        columns = []
        for place, (name, values) in enumerate(blocks.values.items()):
            column: dict[str, Any] = {"name": name}
            if isinstance(values.dtype, pd.CategoricalDtype):
                column |= {"categories": list(values.cat.categories), "ordered": values.cat.ordered}
                arrays[f"column{place}"] = values.cat.codes.to_numpy()
            else:
                arrays[f"column{place}"] = _byte_planes(values.to_numpy("<f4"))
            columns.append(column)
        if blocks.parts:
            arrays |= {"first": blocks.parts.first, "span": blocks.parts.span}
        split = blocks.parts and blocks.parts.split
        return State({"grid": asdict(blocks.grid), "split": split, "columns": columns}, arrays)

    def load_fitted(self, model: StoredBlocks, state: State) -> None:
        facts, arrays, stated = state.facts, state.arrays, state.facts["grid"]
        grid = Grid(
            tuple(stated["origin"]),
            tuple(stated["size"]),
            tuple(stated["shape"]),
            stated["rotation"],
        )
        values: dict[str, Any] = {}
        for place, column in enumerate(facts["columns"]):
            stored = arrays[f"column{place}"]
            if "categories" in column:
                kind = pd.CategoricalDtype(column["categories"], column["ordered"])
                values[column["name"]] = pd.Categorical.from_codes(stored, dtype=kind)
            else:
                values[column["name"]] = _from_byte_planes(stored, "<f4")
        parts = None
        if facts["split"]:
            parts = SubBlocks(tuple(facts["split"]), arrays["first"], arrays["span"])
        numbers = _from_byte_planes(arrays["steps"], "<i8").cumsum()
        model.blocks_ = Blocks(grid, numbers, pd.DataFrame(values), parts)

    def dump_without_data(self, model: Any, fitted: Evidence) -> tuple[State, dict[str, float]]:
        raise SettingsError(
            "A block model is its grades, so it cannot be exported without them. Share its "
            "resources.csv instead."
        )

    def outputs(self, facts: Mapping[str, Any]) -> dict[str, np.dtype[Any]]:
        return dict.fromkeys(facts["variables_"], np.dtype(float))

    def schema(self, model: StoredBlocks) -> list[dict[str, Any]]:
        return [
            {"name": name, "unit": model.length_unit_, "lowest": axis.min(), "highest": axis.max()}
            for name, axis in zip("xyz", model.blocks_.centres.T, strict=True)
        ]

    def predict(self, model: StoredBlocks, data: Holes) -> pd.DataFrame:
        return model.along(data)

    def examine(self, model: StoredBlocks, data: Holes, fitted: Evidence) -> Evidence:
        raise SettingsError("Block models are compared by their tonnes and grades, without --on.")

    def evidence_from_fit(self, model: StoredBlocks, data: Any) -> Evidence:
        inventory, cutoff = model.inventory, model.cutoffs_[model.variables_[0]]
        coverage = list(map(inventory.coverage_header, inventory.metals))
        totals = inventory.total(cutoff).drop(coverage).dropna().map(three_figures)
        # MLflow allows few other characters in a metric's name.
        metrics = {
            re.sub(r"\W+", "_", str(name).replace("%", "pct")).strip("_"): float(amount)
            for name, amount in totals.items()
        }
        holes = pd.DataFrame({"hole": pd.array(model.hole_names_, "str")})
        return Evidence(holes, metrics={"cutoff": cutoff} | metrics)


def _byte_planes(numbers: np.ndarray) -> np.ndarray:
    """Every number's first byte, then every second byte, and so on: like bytes compress better."""
    as_bytes = np.ascontiguousarray(numbers).view(np.uint8).reshape(-1, numbers.itemsize)
    return np.ascontiguousarray(as_bytes.T)


def _from_byte_planes(planes: np.ndarray, dtype: str) -> np.ndarray:
    return np.ascontiguousarray(planes.T).view(dtype).ravel()
