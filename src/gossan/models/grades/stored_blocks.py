"""A block model as the registry holds it, and what it says at given positions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from uuid import uuid4

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats, Indices
from gossan.errors import InputError
from gossan.models.geology.drilling import Drilling
from gossan.models.grades.inventory import Inventory
from gossan.models.grades.metals import metals_of
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import cut_up, from_collars

KEPT_BESIDE_GRADES = ("domain", "density", "confidence")


class StoredBlocks:
    """Estimated blocks, with each variable's main cut-off. Its classes are its domains."""

    seed = 0

    blocks_: Blocks
    variables_: list[str]
    cutoffs_: dict[str, float]
    lower_bounds_: list[str]
    length_unit_: str | None
    crs_: str | None
    class_names_: list[str]
    fit_id_: str

    hole_names_: list[str]
    """Not stored with the model: the version's record has them."""

    @classmethod
    def of(
        cls,
        blocks: Blocks,
        variables: Sequence[str],
        cutoffs: Mapping[str, float],
        length_unit: str | None,
        crs: str | None,
        hole_names: Sequence[str],
        lower_bounds: Sequence[str] = (),
    ) -> StoredBlocks:
        model, values = cls(), blocks.values.filter([*variables, *KEPT_BESIDE_GRADES])
        for name, column in values.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                values[name] = column.cat.rename_categories(str)
            else:
                values[name] = column.astype(np.float32)
        model.blocks_, model.variables_ = replace(blocks, values=values), list(variables)
        model.cutoffs_ = {name: float(cutoffs[name]) for name in variables}
        model.lower_bounds_, model.hole_names_ = list(lower_bounds), list(hole_names)
        model.length_unit_, model.crs_ = length_unit, crs
        model.class_names_ = list(values["domain"].cat.categories) if "domain" in values else []
        model.fit_id_ = uuid4().hex
        return model

    @property
    def inventory(self) -> Inventory:
        return Inventory(self.blocks_, metals_of(self.variables_), self.length_unit_)

    def mismatch(self, crs: str | None, length_unit: str | None) -> tuple[str, str] | None:
        """The model's coordinate system or unit and the other, if both are known and differ."""
        for own, other in ((self.crs_, crs), (self.length_unit_, length_unit)):
            if own and other and own != other:
                return own, other
        return None

    def at(self, points: Floats) -> pd.DataFrame:
        """The values of the block that holds each point, which are blank where none does."""
        rows = rows_holding(self.blocks_, points)
        values = self.blocks_.values.reset_index(drop=True).reindex(rows)
        return values.reset_index(drop=True).assign(within_model=rows >= 0)

    def along(self, holes: Holes) -> pd.DataFrame:
        """At the middle of each row of the data; or for planned holes, of each metre or foot."""
        if units := self.mismatch(holes.crs, holes.length_unit):
            raise InputError(f"The block model is in {units[0]}, and these are in {units[1]}.")
        if not len(holes.traces().names):
            raise InputError("A block model needs positions, and no hole has coordinates.")
        drilling = Drilling.of(holes, None)
        if not holes.tables and drilling.ends.empty:
            raise InputError("No hole has a length. Give each collar its planned depth.")
        table = holes.listed[INTERVAL] if holes.tables else cut_up(from_collars(drilling.ends), 1)
        table = table.reset_index(drop=True)
        has_length = table["to"] > table["from"]
        points = drilling.middles(table.assign(hole=table["hole"].where(has_length)))
        table[XYZ] = points
        table = table.join(self.at(points))
        return table.drop(columns=INTERVAL) if holes.assumptions.get("bare_points") else table


def rows_holding(blocks: Blocks, points: Floats) -> Indices:
    """The row of the block or sub-block that holds each point, or -1."""
    rows = np.full(len(points), -1, np.intp)
    sought = np.flatnonzero(np.isfinite(points).all(axis=1))
    numbers = blocks.grid.containing(points[sought])
    trial, stop = (np.searchsorted(blocks.numbers, numbers, side) for side in ("left", "right"))
    if blocks.parts is None:
        rows[sought] = np.where(trial < stop, trial, -1)
        return rows
    parts = blocks.parts
    cells = (blocks.grid.steps(points[sought]) % 1 * parts.split).astype(np.intp)
    # Each point tries the boxes of its block in turn.
    left = np.flatnonzero(trial < stop)
    while len(left):
        offsets = cells[left] - parts.first[trial[left]]
        is_inside = ((offsets >= 0) & (offsets < parts.span[trial[left]])).all(axis=1)
        rows[sought[left[is_inside]]] = trial[left[is_inside]]
        trial[left] += 1
        left = left[~is_inside & (trial[left] < stop[left])]
    return rows
