"""Splitting blocks at the contacts of solids, into boxes that each lie in one domain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.errors import SettingsError
from gossan.spatial.blocks.columns import Stacks, stacks_inside
from gossan.spatial.blocks.grid import Grid, SubBlocks, grid_axes
from gossan.spatial.meshes import Mesh

Split = tuple[int, int, int]

MOST_PARTS = 32
"""Along each side of a block."""

STEP = 0.08
"""How far a solid's surface may be stepped by one axis's cells, as a share of its thickness."""

USUAL_ROWS, MOST_CELLS = 500_000, 1_000_000_000

UNCLAIMED = -1


class Pieces(NamedTuple):
    """Each box's `block`, as a row of those that were split; and its `solid`, or UNCLAIMED."""

    block: Indices
    solid: NDArray[np.int16]
    parts: SubBlocks


def usual_split(
    shaped: Sequence[Mesh], all_solids: Sequence[Mesh], size: Sequence[float], rotation: float
) -> Split:
    """Fine enough to keep the shapes of the solids `shaped`, unless that makes too many boxes."""
    wanted = np.ones(3)
    for mesh in shaped:
        facing = _areas_facing(mesh, rotation)
        area = np.linalg.norm(_face_areas(mesh), axis=1).sum()
        thickness = 2 * abs(mesh.volume) / area
        wanted = np.maximum(wanted, size * (facing / area) / (STEP * thickness))
    facing = np.sum([_areas_facing(mesh, rotation) for mesh in all_solids], axis=0)
    while True:
        split = 2 ** np.ceil(np.log2(wanted.clip(1, MOST_PARTS)) - 0.25).astype(int)
        cell = np.array(size) / split
        # Boxes run along the axis that the surfaces most nearly face, from one to the next.
        if (facing * cell).max() / cell.prod() < USUAL_ROWS or (split == 1).all():
            return int(split[0]), int(split[1]), int(split[2])
        wanted /= 1.3


def _face_areas(mesh: Mesh) -> Floats:
    a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
    return np.asarray(np.cross(b - a, c - a) / 2)


def _areas_facing(mesh: Mesh, rotation: float) -> Floats:
    """The mesh's area as seen along each axis of the grid."""
    return np.asarray(np.abs(_face_areas(mesh) @ grid_axes(rotation).T).sum(axis=0))


def split_blocks(grid: Grid, numbers: Indices, solids: Sequence[Mesh], split: Split) -> Pieces:
    """Where solids overlap, the first has the ground. `numbers` are in ascending order."""
    parts, shape = np.array(split), np.array(grid.shape)
    stacks = [
        stacks_inside(grid.steps(mesh.vertices) * parts, mesh.triangles, shape * parts)
        for mesh in solids
    ]
    whole, is_cut = np.full(len(numbers), UNCLAIMED, np.int16), np.zeros(len(numbers), bool)
    for solid, inside in reversed(list(enumerate(stacks))):
        counts = np.zeros(len(numbers), np.int32)
        _count_cells(inside, numbers, shape, parts, counts)
        is_full = counts == parts.prod()
        whole[is_full], is_cut = solid, (is_cut | (counts > 0)) & ~is_full

    cut = np.flatnonzero(is_cut)
    if len(cut) * parts.prod() > MOST_CELLS:
        raise SettingsError("That is too many sub-blocks for memory. Use fewer --sub-blocks.")
    cells = np.full((len(cut), *split), UNCLAIMED, np.min_scalar_type(-len(solids) - 1))
    for solid, inside in reversed(list(enumerate(stacks))):
        _paint_cells(inside, numbers[cut], shape, parts, solid, cells)
    boxes = _merge_cells(cells)

    uncut = np.flatnonzero(~is_cut)
    block = np.append(uncut, cut[boxes[:, 0]])
    first = np.vstack([np.zeros((len(uncut), 3), np.uint8), boxes[:, 2:5].astype(np.uint8)])
    span = np.vstack([np.full((len(uncut), 3), split, np.uint8), boxes[:, 5:].astype(np.uint8)])
    order = np.argsort(block, kind="stable")
    solid_of_box = np.append(whole[uncut], boxes[:, 1].astype(np.int16))
    return Pieces(block[order], solid_of_box[order], SubBlocks(split, first[order], span[order]))


@compiled
def _row_of_block(numbers: Indices, shape: Indices, x: int, y: int, z: int) -> int:
    number = x + shape[0] * (y + shape[1] * z)
    row = int(np.searchsorted(numbers, number))
    return row if row < len(numbers) and numbers[row] == number else -1


@compiled
def _count_cells(
    stacks: Stacks, numbers: Indices, shape: Indices, parts: Indices, counts: np.ndarray
) -> None:
    for stack in range(len(stacks.x)):
        x, y = stacks.x[stack] // parts[0], stacks.y[stack] // parts[1]
        low, high = stacks.low[stack], stacks.high[stack]
        for z in range(low // parts[2], (high - 1) // parts[2] + 1):
            row = _row_of_block(numbers, shape, x, y, z)
            if row >= 0:
                counts[row] += min(high, (z + 1) * parts[2]) - max(low, z * parts[2])


@compiled
def _paint_cells(
    stacks: Stacks, numbers: Indices, shape: Indices, parts: Indices, solid: int, cells: np.ndarray
) -> None:
    for stack in range(len(stacks.x)):
        (x, i), (y, j) = divmod(stacks.x[stack], parts[0]), divmod(stacks.y[stack], parts[1])
        low, high = stacks.low[stack], stacks.high[stack]
        for z in range(low // parts[2], (high - 1) // parts[2] + 1):
            row = _row_of_block(numbers, shape, x, y, z)
            if row >= 0:
                for k in range(max(low - z * parts[2], 0), min(high - z * parts[2], parts[2])):
                    cells[row, i, j, k] = solid


@compiled
def _merge_cells(cells: np.ndarray) -> np.ndarray:
    """Cover each block with boxes, each grown as far as it will go up, north and then east.

    A box is its block, its solid, its first cell and its span. The cells are used up.
    """
    used = -2
    boxes, count = np.empty((1024, 8), np.int32), 0
    _, nx, ny, nz = cells.shape
    for block in range(len(cells)):
        own = cells[block]
        for i, j, k in np.ndindex(nx, ny, nz):
            solid = own[i, j, k]
            if solid == used:
                continue
            di, dj, dk = 1, 1, 1
            while k + dk < nz and own[i, j, k + dk] == solid:
                dk += 1
            while j + dj < ny and _all_are(own[i : i + 1, j + dj : j + dj + 1, k : k + dk], solid):
                dj += 1
            while i + di < nx and _all_are(own[i + di : i + di + 1, j : j + dj, k : k + dk], solid):
                di += 1
            own[i : i + di, j : j + dj, k : k + dk] = used
            if count == len(boxes):
                boxes = np.concatenate((boxes, np.empty_like(boxes)))
            boxes[count] = np.array([block, int(solid), i, j, k, di, dj, dk])
            count += 1
    return boxes[:count]


@compiled
def _all_are(cells: np.ndarray, solid: int) -> bool:
    for cell in cells.flat:  # noqa: SIM110
        if cell != solid:
            return False
    return True
