"""The outside of a block model, for the files that can't change its cut-off."""

from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.views.scene.block_display import coarsened, grades
from gossan.views.scene.contents import Scene
from gossan.views.scene.legends import Legend, block_legend

# Anticlockwise as seen from the east, in half blocks from the centre.
_SQUARE = np.array([[0, -1, -1], [0, 1, -1], [0, 1, 1], [0, -1, 1]])


@dataclass(frozen=True)
class ShownBlocks:
    """The blocks at or above the first cut-off, with the column that colours them."""

    grid: Grid
    numbers: Indices
    column: pd.Series
    legend: Legend
    description: str

    @classmethod
    def of(cls, scene: Scene, most: int) -> Self:
        """Past `most` blocks they are averaged, but keep the whole model's colour scale."""
        assert scene.blocks is not None
        blocks = coarsened(scene.blocks, most)
        kept, rule = _above_cutoff(scene, blocks)
        count = "1 block" if kept.sum() == 1 else f"{kept.sum():,} blocks"
        size = " × ".join(f"{side:g}" for side in blocks.grid.size)
        joining_words = "of" if blocks is scene.blocks else "averaged to"
        return cls(
            grid=blocks.grid,
            numbers=blocks.numbers[kept],
            column=blocks.values.iloc[:, 0][kept],
            legend=block_legend(scene, scene.blocks.values.iloc[:, 0]),
            description=f"{count} {joining_words} {size} {scene.length_unit}".strip() + rule,
        )


def exposed_faces(
    grid: Grid, numbers: Indices, axis: int, side: int
) -> tuple[NDArray[np.bool_], Floats]:
    """The blocks with no neighbour on the low (-1) or high (1) `side` of an axis, and their faces.

    A face is four corners in real coordinates, anticlockwise as seen from outside.
    """
    steps = np.unravel_index(numbers, grid.shape, "F")[axis]
    at_edge = steps == (grid.shape[axis] - 1 if side > 0 else 0)
    exposed = at_edge | ~np.isin(numbers + side * prod(grid.shape[:axis]), numbers)
    square = _SQUARE if side > 0 else _SQUARE[::-1]
    offsets = np.roll(square + np.array([side, 0, 0]), axis, axis=1) * grid.size / 2
    return exposed, grid.centres(numbers[exposed])[:, None] + offsets


def _above_cutoff(scene: Scene, blocks: Blocks) -> tuple[NDArray[np.bool_], str]:
    """The blocks to draw, and the rule in words."""
    for name, cutoff in scene.cutoffs.items():
        if name in blocks.values and np.isfinite(cutoff):
            return grades(blocks.values[name]) >= cutoff, f" with {name} ≥ {cutoff:g}"
    return blocks.values.iloc[:, 0].notna().to_numpy(), ""
