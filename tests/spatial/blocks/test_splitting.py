import numpy as np
import pandas as pd
import pytest
import pyvista as pv

from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.splitting import UNCLAIMED, split_blocks
from gossan.spatial.meshes import Mesh
from tests.drilled import box


def boxes_of(grid, solids, split):
    numbers = np.arange(np.prod(grid.shape))
    pieces = split_blocks(grid, numbers, solids, split)
    solid = pd.DataFrame({"solid": pieces.solid})
    return Blocks(grid, numbers[pieces.block], solid, pieces.parts), pieces.solid


@pytest.mark.parametrize("rotation", [0, 30])
def test_sub_blocks_fill_the_grid_and_have_a_balls_volume_and_place(rotation):
    grid = Grid((0, 0, 0), (10, 10, 5), (8, 8, 16), rotation)
    middle = grid.places(np.array([[4.1, 3.8, 8.3]]))[0]
    surface = pv.Sphere(radius=25, center=middle, theta_resolution=60, phi_resolution=60)
    ball = Mesh(np.array(surface.points, float), np.array(surface.regular_faces))
    boxes, solid = boxes_of(grid, [ball], (8, 8, 4))
    assert boxes.volumes.sum() == pytest.approx(80**3)
    assert boxes.volumes[solid == 0].sum() == pytest.approx(4 / 3 * np.pi * 25**3, rel=0.01)
    distances = np.linalg.norm(boxes.centres - middle, axis=1)
    assert distances[solid == 0].max() < 25
    assert distances[solid == UNCLAIMED].min() > 24


def test_where_solids_overlap_the_first_has_the_ground():
    solids = [box((0, 0, 0), (12.5, 20, 20)), box((5, 0, 0), (17.5, 20, 20))]
    boxes, solid = boxes_of(Grid((0, 0, 0), (10, 10, 10), (2, 2, 2)), solids, (4, 1, 1))
    widths = pd.Series(boxes.volumes / 400).groupby(solid).sum()
    assert widths.to_dict() == {UNCLAIMED: 2.5, 0: 12.5, 1: 5}


def test_two_hundred_solids_keep_their_numbers():
    slabs = [box((number, 0, 0), (number + 1, 10, 10)) for number in range(200)]
    boxes, solid = boxes_of(Grid((0, 0, 0), (10, 10, 10), (20, 1, 1)), slabs, (10, 1, 1))
    assert solid.tolist() == np.floor(boxes.centres[:, 0]).tolist() == list(range(200))
