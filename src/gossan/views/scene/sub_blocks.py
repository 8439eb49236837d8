"""Fewer boxes for a model with sub-blocks, without mixing its domains or losing a thin one."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Indices
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from gossan.views.scene.block_display import averaged, categories, coarsened, parts_of

MOST_BOXES = 300_000
"""Few faces of sub-blocks can be told to be hidden, so they cost more to draw than whole blocks."""

MOST_CHANGE = 0.4
"""A block's boxes stay as they are if moving their faces changes a domain's volume by more."""

LEAST_FILLED = 0.75
"""Boxes of one domain become one box only if they fill this much of it."""


def for_display(blocks: Blocks, most: int) -> Blocks:
    """The model itself if it has at most `most` rows, or else one that looks like it."""
    if blocks.parts is None:
        return coarsened(blocks, most)
    return _simplified(blocks, min(most, MOST_BOXES))


def _simplified(blocks: Blocks, most: int) -> Blocks:
    """At most `most` boxes, or as few as can be had.

    Where domains meet, the faces of sub-blocks move to a coarser lattice and keep their values.
    Elsewhere, neighbours in one domain are averaged into larger blocks.
    """
    steps = np.ones(3, np.intp)
    while len(blocks.numbers) > most:
        split, size = np.array(parts_of(blocks).split), np.array(blocks.grid.size)
        # Axes are taken shortest first, which keeps the boxes near to cubes.
        to_snap = np.where(2 * steps <= split, steps * size / split, np.inf)
        can_grow = (2 * split <= np.iinfo(np.uint8).max) & (np.array(blocks.grid.shape) > 1)
        to_grow = np.where(can_grow, size, np.inf)
        parent_count = np.count_nonzero(np.diff(blocks.numbers, prepend=-1))
        is_mostly_split = len(blocks.numbers) > 2 * parent_count
        if np.isfinite(to_snap).any() and (is_mostly_split or not can_grow.any()):
            axis = int(to_snap.argmin())
            steps[axis] *= 2
            blocks = _snapped(blocks, axis, int(steps[axis]))
        elif can_grow.any():
            blocks = _joined(_in_doubled_blocks(blocks, int(to_grow.argmin())))
        else:
            break
    return blocks


def _snapped(blocks: Blocks, axis: int, step: int) -> Blocks:
    """Faces across an axis move to the nearest multiple of `step` cells. Flattened boxes go."""
    parts = parts_of(blocks)
    cells, low = parts.split[axis], parts.first[:, axis].astype(np.intp)
    moved = np.minimum(np.round(np.arange(cells + 1) / step) * step, cells).astype(np.uint8)
    moved[-1] = cells
    first, span = parts.first.copy(), parts.span.copy()
    first[:, axis] = moved[low]
    span[:, axis] = moved[low + parts.span[:, axis]] - moved[low]

    parent, domain = _parents(blocks), _domains(blocks)
    group, _ = pd.factorize(parent * (domain.max() + 1) + domain)
    before, after = (np.bincount(group, _cell_counts(spans)) for spans in (parts.span, span))
    stays = np.bincount(parent, (np.abs(after - before) > MOST_CHANGE * before)[group])[parent] > 0
    # Moving faces is only worth it in a block where it saves a box.
    stays |= np.bincount(parent, span[:, axis] == 0)[parent] == 0
    first[stays], span[stays] = parts.first[stays], parts.span[stays]
    snapped = Blocks(
        blocks.grid, blocks.numbers, blocks.values, SubBlocks(parts.split, first, span)
    )
    return snapped[span[:, axis] > 0]


def _in_doubled_blocks(blocks: Blocks, axis: int) -> Blocks:
    """The same boxes, in a grid whose blocks are twice as long on one axis."""
    grid, parts, factors = blocks.grid, parts_of(blocks), 1 + (np.arange(3) == axis)
    shape = -(-np.array(grid.shape) // factors)
    doubled = Grid(grid.origin, tuple(grid.size * factors), tuple(shape), grid.rotation)
    corners, halves = np.divmod(grid.corners(blocks.numbers), factors)
    numbers = np.ravel_multi_index(tuple(corners.T), doubled.shape, order="F")
    first = (parts.first + halves * parts.split).astype(np.uint8)
    parts = SubBlocks(tuple(parts.split * factors), first, parts.span)
    return Blocks(doubled, numbers, blocks.values, parts)[np.argsort(numbers, kind="stable")]


def _joined(blocks: Blocks) -> Blocks:
    """One box for each block that holds only one domain."""
    parts, parent, domain = parts_of(blocks), _parents(blocks), _domains(blocks)
    is_first = np.diff(parent, prepend=-1) > 0
    starts = np.flatnonzero(is_first)
    low = np.minimum.reduceat(parts.first, starts)
    around = np.maximum.reduceat(parts.first + parts.span, starts) - low
    cells = _cell_counts(parts.span)
    is_one = np.bincount(parent, domain != domain[starts][parent]) == 0
    is_one &= np.bincount(parent, cells) >= LEAST_FILLED * _cell_counts(around)

    is_joined = is_one[parent][:, None]
    first = np.where(is_joined, low[parent], parts.first)
    span = np.where(is_joined, around[parent], parts.span)
    kept = is_first | ~is_one[parent]
    values = averaged(blocks.values, np.cumsum(kept) - 1, cells)
    return Blocks(
        blocks.grid, blocks.numbers[kept], values, SubBlocks(parts.split, first, span)[kept]
    )


def _parents(blocks: Blocks) -> Indices:
    """Each row's block, counted from 0 among those that were made."""
    return np.cumsum(np.diff(blocks.numbers, prepend=-1) > 0) - 1


def _domains(blocks: Blocks) -> Indices:
    if "domain" not in blocks.values:
        return np.zeros(len(blocks.numbers), np.intp)
    return categories(blocks.values["domain"])[0].astype(np.intp) + 1


def _cell_counts(span: NDArray[np.uint8]) -> NDArray[np.float64]:
    return np.asarray(span[:, 0].astype(float) * span[:, 1] * span[:, 2])
