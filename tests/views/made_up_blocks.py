"""A block model around the made-up holes, whose values are known at every centre."""

import numpy as np
import pandas as pd

from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.views.scene.contents import Scene
from tests.views.made_up_scenes import COLLAR, made_up

GRID = Grid(tuple(COLLAR - [25, 30, 100]), (10.0, 20.0, 25.0), (6, 5, 4))
ROCK_COLOURS = {"Basalt": "#0072b2", "Гранит": "#e69f00"}


def centre(*steps):
    return GRID.origin + (np.array(steps) + 0.5) * GRID.size


def made_up_blocks(grid=GRID):
    """Cu_pct is 0.1 in the west and rises by 0.1 a block. The top two benches are granite.

    The top south-east block was not made, and the top south-west one has no Cu_pct.
    """
    x, y, z = np.unravel_index(np.arange(120), GRID.shape, "F")
    values = pd.DataFrame(
        {
            "Cu_pct": np.where((x == 0) & (y == 0) & (z == 3), np.nan, (x + 1) / 10),
            "Rock": pd.Categorical.from_codes((z >= 2).astype(int), [*ROCK_COLOURS]),
            "Passes": y,
        }
    )
    made = ~((x == 5) & (y == 0) & (z == 3))
    numbers = np.ravel_multi_index((x, y, z), grid.shape, order="F")
    return Blocks(grid, numbers[made], values[made].reset_index(drop=True))


def block_scene(**fields):
    holes = made_up()
    defaults = {
        "title": "Made up",
        "traces": holes.traces,
        "samples": holes.samples[["hole", "from", "to", "Fe_pct"]].assign(Cu_pct=0.6),
        "blocks": made_up_blocks(),
        "length_unit": "m",
    }
    return Scene(**defaults | fields)
