"""The cells of a north-up raster. Values belong to their centres."""

from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError

MOST_CELLS = 50_000_000

ROUND_OFF = 1 + 1e-9
"""Lengths within this factor are equal. Distances between cells often tie with a round length, and
the unit of the map must not decide such a tie."""


def two_figures(length: float, metre: float) -> float:
    """Round a length to two figures in metres, so that the map is the same in any unit."""
    return float(f"{length / metre:.2g}") * metre


@dataclass(frozen=True)
class Lattice:
    """`left` and `top` are the outer edges. Cells are numbered row by row, from the north-west."""

    left: float
    top: float
    cell: float
    rows: int
    columns: int

    @classmethod
    def covering(cls, low: Floats, high: Floats, cell: float, most: int = MOST_CELLS) -> Lattice:
        """Edges are multiples of `cell`, so that maps of one cell size line up."""
        first, last = np.floor(low / cell), np.floor(high / cell) + 1
        if (count := np.prod(last - first)) > most:
            width, height = high - low
            raise SettingsError(
                f"Cells of {cell:g} over {width:,.0f} by {height:,.0f} would number {count:,.0f}, "
                f"and the limit is {most:,}. Use a larger --cell, or look for a stray coordinate."
            )
        columns, rows = (last - first).astype(int).tolist()
        return cls(float(first[0] * cell), float(last[1] * cell), cell, rows, columns)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top."""
        right, bottom = self.left + self.columns * self.cell, self.top - self.rows * self.cell
        return self.left, bottom, right, self.top

    def centres(self, cells: Indices) -> Floats:
        row, column = np.divmod(cells, self.columns)
        return np.column_stack(
            [self.left + (column + 0.5) * self.cell, self.top - (row + 0.5) * self.cell]
        )

    def cells_at(self, points: Floats) -> Indices:
        """The cell that each point is in; -1 for one outside."""
        column, row = np.floor((points - (self.left, self.top)) / (self.cell, -self.cell)).T
        inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.where(inside, row * self.columns + column, -1).astype(np.intp)
