"""A block model made ready to show: few enough blocks, and columns as grades or classes."""

from math import ceil, prod

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks, Grid


def is_numeric(column: pd.Series) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column))


def grades(column: pd.Series) -> Floats:
    """NaN wherever there is no finite number."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def categories(column: pd.Series) -> tuple[Indices, list[str]]:
    """Each row's place among the labels, or -1, and the labels."""
    classes = column.astype("category").cat
    return classes.codes.to_numpy(), [str(label) for label in classes.categories]


def coarsened(blocks: Blocks, most: int) -> Blocks:
    """The blocks themselves if there are at most `most`, or else larger ones in their place.

    A larger block has the mean of the estimates within it, and the commonest class.
    """
    count = len(blocks.numbers)
    if count <= most:
        return blocks
    grid, factors = blocks.grid, [1, 1, 1]
    steps = np.unravel_index(blocks.numbers, grid.shape, "F")
    while count > most:
        wanted = min(prod(factors) * count / most, prod(grid.shape))
        while prod(factors) < wanted:
            # Growing the shortest side keeps the blocks near to cubes.
            growing = [axis for axis in range(3) if factors[axis] < grid.shape[axis]]
            factors[min(growing, key=lambda axis: factors[axis] * grid.size[axis])] += 1
        nx, ny, nz = (
            ceil(cells / factor) for cells, factor in zip(grid.shape, factors, strict=True)
        )
        parent_numbers = steps[0] // factors[0] + nx * (
            steps[1] // factors[1] + ny * (steps[2] // factors[2])
        )
        parents, numbers = pd.factorize(parent_numbers, sort=True)
        count = len(numbers)
    dx, dy, dz = (side * factor for side, factor in zip(grid.size, factors, strict=True))
    values = {
        name: (_means if is_numeric(column) else _commonest)(column, parents, count)
        for name, column in blocks.values.items()
    }
    return Blocks(Grid(grid.origin, (dx, dy, dz), (nx, ny, nz)), numbers, pd.DataFrame(values))


def _means(column: pd.Series, parents: Indices, count: int) -> pd.Series:
    values = grades(column)
    known = ~np.isnan(values)
    totals = np.bincount(parents, np.where(known, values, 0), count)
    with np.errstate(invalid="ignore"):
        return pd.Series(totals / np.bincount(parents, known, count))


def _commonest(column: pd.Series, parents: Indices, count: int) -> pd.Series:
    codes, labels = categories(column)
    best, best_tally = np.full(count, -1), np.zeros(count, np.intp)
    for code in range(len(labels)):
        tally = np.bincount(parents[codes == code], minlength=count)
        best[tally > best_tally] = code
        best_tally = np.maximum(best_tally, tally)
    return pd.Series(pd.Categorical.from_codes(best, labels))
