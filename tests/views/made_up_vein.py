"""A sub-blocked model of a steep vein in waste, whose place and grades are known."""

import numpy as np
import pandas as pd

from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from tests.views.made_up_scenes import COLLAR

WIDTH, WASTE = 4.0, 0.1


def vein_middle(grid, y, z):
    """The vein's x at a y and z, all in metres from the origin along the grid's axes."""
    length, breadth, height = np.multiply(grid.size, grid.shape)
    return length / 2 + 3 + 0.2 * (y - breadth / 2) + 0.4 * (z - height / 2)


def vein_blocks(shape=(6, 4, 8), split=(32, 8, 4), rotation=30.0):
    """Zn is 5 in the vein at the grid's front, and rises by 1 with each block along y."""
    grid = Grid(tuple(COLLAR - [60, 30, 5 * shape[2]]), (20.0, 20.0, 5.0), shape, rotation)
    numbers = np.arange(np.prod(shape))
    corners, cell = grid.corners(numbers), np.divide(grid.size, split)
    j, k = np.indices(split[1:]).reshape(2, -1)
    x, y, z = (corners * grid.size).T[:, :, None]
    middle = vein_middle(grid, y + (j + 0.5) * cell[1], z + (k + 0.5) * cell[2]) - x
    walls = [((middle + side * WIDTH / 2) / cell[0]).round().clip(0, split[0]) for side in (-1, 1)]
    is_cut = (walls[1] > walls[0]).any(axis=1)

    # Each row of cells along x is waste, vein and waste.
    near, far = (wall[is_cut] for wall in walls)
    edges = np.stack([0 * near, near, far, 0 * far + split[0]], axis=-1)
    block, row, run = np.nonzero(np.diff(edges))
    start, length = edges[block, row, run], np.diff(edges)[block, row, run]
    whole = numbers[~is_cut]
    first = np.vstack([np.column_stack([start, j[row], k[row]]), np.zeros((len(whole), 3))])
    span = np.vstack(
        [
            np.pad(length[:, None], [(0, 0), (0, 2)], constant_values=1),
            np.tile(split, (len(whole), 1)),
        ]
    )
    numbers = np.concatenate([numbers[is_cut][block], whole])
    in_vein = np.concatenate([run == 1, np.zeros(len(whole), bool)])
    values = {
        "Zn": np.where(in_vein, 5 + grid.corners(numbers)[:, 1], WASTE).astype(np.float32),
        "domain": pd.Categorical.from_codes(1 - in_vein, ["vein", "waste"]),
    }
    parts = SubBlocks(split, first.astype(np.uint8), span.astype(np.uint8))
    return Blocks(grid, numbers, pd.DataFrame(values), parts)[np.argsort(numbers, kind="stable")]


def place(grid, x, y, z):
    """The real coordinates of a point given in metres along the grid's axes."""
    turn = np.radians(grid.rotation)
    east, north = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    return np.add(grid.origin, [east, north, z])
