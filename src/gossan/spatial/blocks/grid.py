"""A regular grid of blocks, of which only some are made, and some are split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices


@dataclass(frozen=True)
class Grid:
    """Blocks are numbered x first, then y, then z.

    Attributes
    ----------
    origin
        The lowest corner of the first block.
    size, shape
        The sides of a block, and the number of blocks, along the grid's x, y and z.
    rotation
        The bearing of the grid's y axis, in degrees clockwise from north.
    """

    origin: tuple[float, float, float]
    size: tuple[float, float, float]
    shape: tuple[int, int, int]
    rotation: float = 0.0

    @property
    def volume(self) -> float:
        """Of one block."""
        return float(np.prod(self.size))

    @property
    def axes(self) -> Floats:
        return grid_axes(self.rotation)

    def places(self, steps: Floats) -> Floats:
        """x, y and z of points that are given in blocks from the origin."""
        offsets = steps * self.size
        return np.asarray(self.origin + (offsets @ self.axes if self.rotation else offsets))

    def steps(self, points: Floats) -> Floats:
        """The inverse of `places`."""
        offsets = points - self.origin
        return np.asarray((offsets @ self.axes.T if self.rotation else offsets) / self.size)

    def corners(self, numbers: Indices) -> Indices:
        """Each block's lowest corner, in blocks from the origin."""
        return np.column_stack(np.unravel_index(numbers, self.shape, "F"))

    def centres(self, numbers: Indices) -> Floats:
        return self.places(self.corners(numbers).astype(float) + 0.5)

    def containing(self, points: Floats) -> Indices:
        """The number of the block that holds each point, or -1 outside the grid."""
        steps = np.floor(self.steps(points)).astype(np.intp)
        inside = ((steps >= 0) & (steps < self.shape)).all(axis=1)
        return np.where(inside, np.ravel_multi_index(tuple(steps.T), self.shape, "clip", "F"), -1)


def grid_axes(rotation: float) -> Floats:
    """A grid's x, y and z, as rows of unit vectors."""
    cos, sin = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


@dataclass(frozen=True)
class SubBlocks:
    """Boxes within parent blocks, each of which is `split` into so many cells along each axis.

    A box begins at its row of `first`, and is its row of `span` cells long. A whole block begins at
    0, and spans `split`.
    """

    split: tuple[int, int, int]
    first: NDArray[np.uint8]
    span: NDArray[np.uint8]

    def __getitem__(self, rows: slice | np.ndarray) -> SubBlocks:
        return SubBlocks(self.split, self.first[rows], self.span[rows])


@dataclass(frozen=True)
class Blocks:
    """The blocks that were made: their `numbers` in the grid, in order, and a row of `values` each.

    A column holds numbers, NaN where there is no estimate, or is categorical. With `parts`, a row
    is a box within its block, so a number may repeat. The boxes never overlap, but need not fill
    their block.
    """

    grid: Grid
    numbers: Indices
    values: pd.DataFrame
    parts: SubBlocks | None = None

    def __getitem__(self, rows: slice | np.ndarray) -> Blocks:
        values = self.values.iloc[rows].reset_index(drop=True)
        return Blocks(self.grid, self.numbers[rows], values, self.parts and self.parts[rows])

    @property
    def centres(self) -> Floats:
        if self.parts is None:
            return self.grid.centres(self.numbers)
        within = (self.parts.first + self.parts.span / 2) / self.parts.split
        return self.grid.places(self.grid.corners(self.numbers) + within)

    @property
    def sides(self) -> Floats:
        """Along the grid's axes."""
        if self.parts is None:
            return np.broadcast_to(self.grid.size, (len(self.numbers), 3))
        return np.asarray(self.parts.span * (np.array(self.grid.size) / self.parts.split))

    @property
    def volumes(self) -> Floats:
        return np.asarray(self.sides.prod(axis=1))
