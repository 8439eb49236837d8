import numpy as np
import pytest
import shapely

from gossan.spatial.sections.blocks import ClassedBlocks
from gossan.spatial.sections.plane import Plane
from tests.views.made_up_vein import WIDTH, place, vein_blocks, vein_middle


def cut(blocks, plane):
    classes = blocks.values["domain"].cat.codes.to_numpy()
    rings = ClassedBlocks(blocks, classes).cut(plane)
    return [np.array([shapely.Polygon(ring) for ring in rings[code]]) for code in (0, 1)]


@pytest.mark.parametrize("rotation", [0, 30, 90, 200])
@pytest.mark.parametrize(("y0", "y1"), [(40, 40), (33, 33), (10, 70)])
def test_a_section_is_covered_once_with_the_vein_in_its_place(rotation, y0, y1):
    blocks = vein_blocks(rotation=rotation)
    grid = blocks.grid
    plane = Plane("", tuple(place(grid, 5, y0, 0)[:2]), tuple(place(grid, 115, y1, 0)[:2]), 10)
    vein, waste = cut(blocks, plane)
    assert shapely.area([*vein, *waste]).sum() == pytest.approx(plane.length * 40)
    slope = (y1 - y0) / 110
    width = WIDTH * np.hypot(1, slope) / (1 - 0.2 * slope)
    assert shapely.area(vein).sum() == pytest.approx(width * 40, rel=0.06)
    along, elevation = shapely.get_coordinates(shapely.centroid(vein)).T
    x = 5 + 110 * along / plane.length
    assert (
        np.abs(x - vein_middle(grid, y0 + slope * (x - 5), elevation - grid.origin[2])).max() < 2.5
    )


def test_a_level_on_the_face_between_benches_is_clipped_to_its_sheet():
    blocks = vein_blocks()
    middle = place(blocks.grid, 63, 40, 20)
    plane = Plane("", tuple(middle[:2] - 15), tuple(middle[:2] + 15), 2, middle[2])
    vein, waste = cut(blocks, plane)
    assert shapely.area([*vein, *waste]).sum() == pytest.approx(900)
    assert shapely.contains_xy(vein, *place(blocks.grid, 65, 51, 20)[:2]).sum() == 1
    assert shapely.contains_xy(waste, *place(blocks.grid, 58, 41, 20)[:2]).sum() == 1
