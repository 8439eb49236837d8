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
    """`block` is the number of each mapped cell's block. `size` and `buffer` are lengths."""

    survey_mask: SurveyMask
    size: float
    buffer: float
    block: Indices

    @classmethod
    def of(
        cls, survey_mask: SurveyMask, metre: float, size: float | None, buffer: float | None
    ) -> ValidationBlocks:
        size_for_fewest = np.sqrt(survey_mask.mask.sum() / FEWEST_BLOCKS) * survey_mask.lattice.cell
        size = size or two_figures(min(BLOCK * metre, size_for_fewest), metre)
        column, row = np.floor(survey_mask.lattice.centres(survey_mask.cells) / size).T
        block = pd.factorize(column + 1j * row)[0]
        return cls(survey_mask, size, BUFFER * size if buffer is None else buffer, block)

    def splits(
        self, found: Indices, folds: int, seed: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each fold, which cells are held out, and which may be learnt from.

        The blocks that have the occurrences `found` are spread evenly over the folds.
        """
        names = pd.Series(np.arange(self.block.max() + 1), dtype="str")
        occurrences = np.bincount(self.block[found], minlength=len(names)).astype(float)
        fold = folds_by_group(names, folds, seed, occurrences)[self.block]
        for number in np.unique(fold):
            held_out = fold == number
            cells_away = ndimage.distance_transform_edt(self.survey_mask.raster(held_out) != 1)
            distance = cells_away[self.survey_mask.mask] * self.survey_mask.lattice.cell
            yield held_out, distance > self.buffer * ROUND_OFF
