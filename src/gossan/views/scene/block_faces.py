"""The outside of a block model, for the files that can't change its cut-off."""

from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.spatial.blocks.grid import Blocks
from gossan.views.scene.block_display import grades, parts_of
from gossan.views.scene.contents import Scene
from gossan.views.scene.legends import Legend, block_legend
from gossan.views.scene.sub_blocks import for_display

# Anticlockwise as seen from the east, in half blocks from the centre.
_SQUARE = np.array([[0, -1, -1], [0, 1, -1], [0, 1, 1], [0, -1, 1]])


@dataclass(frozen=True)
class ShownBlocks:
    """The blocks at or above the first cut-off, with the column that colours them."""

    blocks: Blocks
    legend: Legend
    description: str

    @classmethod
    def of(cls, scene: Scene, most: int) -> Self:
        """Past `most` blocks there are fewer, which keep the whole model's colour scale."""
        assert scene.blocks is not None
        model = scene.blocks
        blocks = for_display(model, most)
        kept, rule = _above_cutoff(scene, blocks)
        count = "1 block" if kept.sum() == 1 else f"{kept.sum():,} blocks"
        if model.parts is not None:
            words, size = "Sub-blocked model of", model.grid.size
        else:
            words, size = f"{count} {'of' if blocks is model else 'averaged to'}", blocks.grid.size
        sides = " × ".join(f"{side:g}" for side in size)
        return cls(
            blocks=blocks[kept],
            legend=block_legend(scene, model.values.iloc[:, 0]),
            description=f"{words} {sides} {scene.length_unit}".strip() + rule,
        )

    @property
    def column(self) -> pd.Series:
        return self.blocks.values.iloc[:, 0]


def exposed_faces(blocks: Blocks, axis: int, side: int) -> tuple[NDArray[np.bool_], Floats]:
    """The rows whose face on the low (-1) or high (1) `side` of an axis may show, and those faces.

    A face is hidden if it lies within or against a block that is full. It is four corners in real
    coordinates, anticlockwise as seen from outside.
    """
    grid, numbers, parts = blocks.grid, blocks.numbers, parts_of(blocks)
    made, parent = np.unique(numbers, return_inverse=True)
    is_full = np.bincount(parent, parts.span.prod(axis=1)) == prod(parts.split)
    at_edge = grid.corners(made)[:, axis] == (grid.shape[axis] - 1 if side > 0 else 0)
    is_covered = ~at_edge & np.isin(made + side * prod(grid.shape[:axis]), made[is_full])
    first, span = parts.first[:, axis], parts.span[:, axis]
    is_outer = first + span == parts.split[axis] if side > 0 else first == 0
    exposed = ~np.where(is_outer, is_covered[parent], is_full[parent])

    square = _SQUARE if side > 0 else _SQUARE[::-1]
    halves = np.roll(square + np.array([side, 0, 0]), axis, axis=1) / 2
    shown = blocks[exposed]
    return exposed, shown.centres[:, None] + (halves * shown.sides[:, None]) @ grid.axes


def _above_cutoff(scene: Scene, blocks: Blocks) -> tuple[NDArray[np.bool_], str]:
    """The blocks to draw, and the rule in words."""
    for name, cutoff in scene.cutoffs.items():
        if name in blocks.values and np.isfinite(cutoff):
            return grades(blocks.values[name]) >= cutoff, f" with {name} ≥ {cutoff:g}"
    return blocks.values.iloc[:, 0].notna().to_numpy(), ""
