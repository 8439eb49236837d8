"""A regular grid of blocks, of which only some are made."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices


@dataclass(frozen=True)
class Grid:
    """Blocks are numbered x first, then y, then z.

    Attributes
    ----------
    origin
        The lowest corner of the first block.
    size, shape
        The sides of a block, and the number of blocks, along x, y and z.
    """

    origin: tuple[float, float, float]
    size: tuple[float, float, float]
    shape: tuple[int, int, int]

    @property
    def volume(self) -> float:
        """Of one block."""
        return float(np.prod(self.size))

    def centres(self, numbers: Indices) -> Floats:
        steps = np.column_stack(np.unravel_index(numbers, self.shape, "F"))
        return np.asarray(self.origin + (steps + 0.5) * self.size)

    def containing(self, points: Floats) -> Indices:
        """The number of the block that holds each point, or -1 outside the grid."""
        steps = np.floor((points - self.origin) / self.size).astype(np.intp)
        inside = ((steps >= 0) & (steps < self.shape)).all(axis=1)
        return np.where(inside, np.ravel_multi_index(tuple(steps.T), self.shape, "clip", "F"), -1)


@dataclass(frozen=True)
class Blocks:
    """The blocks that were made: their `numbers` in the grid, ascending, and a row of `values`
    each.

    A column holds numbers, NaN where there is no estimate, or is categorical.
    """

    grid: Grid
    numbers: Indices
    values: pd.DataFrame
