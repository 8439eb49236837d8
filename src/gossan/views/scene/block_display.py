"""A block model made ready to show: few enough blocks, and columns as grades or classes."""

from math import ceil, prod

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks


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


def parts_of(blocks: Blocks) -> SubBlocks:
    """In a model with no sub-blocks, each block is the one part of itself."""
    if blocks.parts is not None:
        return blocks.parts
    whole = np.ones((len(blocks.numbers), 3), np.uint8)
    return SubBlocks((1, 1, 1), 0 * whole, whole)


def coarsened(blocks: Blocks, most: int) -> Blocks:
    """Whole blocks themselves if there are at most `most`, or else larger ones in their place.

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
    values = averaged(blocks.values, parents, np.ones(len(parents)))
    return Blocks(Grid(grid.origin, (dx, dy, dz), (nx, ny, nz), grid.rotation), numbers, values)


def averaged(values: pd.DataFrame, groups: Indices, weights: Floats) -> pd.DataFrame:
    """A row for each group, numbered from 0: the mean of numbers, and the commonest class."""
    return pd.DataFrame(
        {
            name: (_means if is_numeric(column) else _commonest)(column, groups, weights)
            for name, column in values.items()
        }
    )


def _means(column: pd.Series, groups: Indices, weights: Floats) -> pd.Series:
    values = grades(column)
    known = ~np.isnan(values)
    totals = np.bincount(groups, np.where(known, values * weights, 0))
    with np.errstate(invalid="ignore"):
        return pd.Series(totals / np.bincount(groups, known * weights))


def _commonest(column: pd.Series, groups: Indices, weights: Floats) -> pd.Series:
    codes, labels = categories(column)
    count = int(groups.max()) + 1
    best, best_tally = np.full(count, -1), np.zeros(count)
    for code in range(len(labels)):
        tally = np.bincount(groups[codes == code], weights[codes == code], count)
        best[tally > best_tally] = code
        best_tally = np.maximum(best_tally, tally)
    return pd.Series(pd.Categorical.from_codes(best, labels))
