"""Square blocks of a map, which are held out whole and with a buffer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import ndimage

from gossan.arrays import Indices
from gossan.models.validation import folds_by_group
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.lattice import ROUND_OFF, two_figures

BLOCK, BUFFER = 20_000, 0.25
"""In metres; and as a share of a block."""

FEWEST_BLOCKS = 25
"""A small survey has smaller blocks, so that there are about this many."""


@dataclass(frozen=True)
class ValidationBlocks:
    """`block` is that of each of the ground's cells."""

    ground: SurveyMask
    size: float
    buffer: float
    block: Indices

    @classmethod
    def of(
        cls, ground: SurveyMask, metre: float, size: float | None, buffer: float | None
    ) -> "ValidationBlocks":
        fitting = np.sqrt(ground.mask.sum() / FEWEST_BLOCKS) * ground.lattice.cell
        size = size or two_figures(min(BLOCK * metre, fitting), metre)
        column, row = np.floor(ground.lattice.centres(ground.cells) / size).T
        block = pd.factorize(column + 1j * row)[0]
        return cls(ground, size, BUFFER * size if buffer is None else buffer, block)

    def splits(
        self, found: Indices, folds: int, seed: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each fold, which cells are held out, and which may be learnt from.

        The blocks with the occurrences `found` are dealt evenly.
        """
        names = pd.Series(np.arange(self.block.max() + 1), dtype="str")
        has_ore = np.bincount(self.block[found], minlength=len(names)).astype(float)
        fold = folds_by_group(names, folds, seed, has_ore)[self.block]
        for number in np.unique(fold):
            apart = ndimage.distance_transform_edt(self.ground.raster(fold == number) != 1)
            yield (
                fold == number,
                apart[self.ground.mask] * self.ground.lattice.cell > self.buffer * ROUND_OFF,
            )
