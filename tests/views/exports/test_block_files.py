import tracemalloc

import numpy as np
import pandas as pd
import pytest
import pyvista as pv
from PIL import Image

from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.views.exports.block_files import write_vtk
from gossan.views.exports.scene_files import write_picture
from gossan.views.exports.vtk_xml import ROWS_AT_A_TIME
from gossan.views.palette import RAMP, rgb
from tests.conftest import absent
from tests.views.made_up_blocks import GRID, ROCK_COLOURS, block_scene, made_up_blocks


def words(mesh, name):
    array = mesh.GetFieldData().GetAbstractArray(name)
    return [array.GetValue(index) for index in range(array.GetNumberOfValues())]


def test_the_image_reads_back_with_its_centres_values_and_gaps(tmp_path):
    blocks = made_up_blocks()
    assert write_vtk(blocks, tmp_path, "Gossan <test>") == []
    image = pv.read(tmp_path / "blocks.vti")
    np.testing.assert_array_equal(image.cell_centers().points, GRID.centres(np.arange(120)))
    np.testing.assert_allclose(image["Cu_pct"][blocks.numbers], blocks.values["Cu_pct"], 1e-6)
    names = np.array(words(image, "Rock_names"))
    assert names[image["Rock"][blocks.numbers]].tolist() == blocks.values["Rock"].tolist()
    (unmade,) = np.setdiff1d(np.arange(120), blocks.numbers)
    assert np.isnan(image["Passes"][unmade])
    assert image["Rock"][unmade] == -1
    assert words(image, "made_by") == ["Gossan <test>"]


def test_a_vast_box_is_written_as_voxels_that_share_corners(tmp_path):
    blocks = made_up_blocks(Grid(GRID.origin, GRID.size, (100_000, 100_000, 1000)))
    (note,) = write_vtk(blocks, tmp_path, "")
    assert "blocks.vtu" in note
    assert [path.name for path in tmp_path.iterdir()] == ["blocks.vtu"]
    voxels = pv.read(tmp_path / "blocks.vtu")
    np.testing.assert_array_equal(voxels.cell_centers().points, blocks.grid.centres(blocks.numbers))
    np.testing.assert_allclose(voxels["Cu_pct"], blocks.values["Cu_pct"], 1e-6)
    assert voxels.volume == pytest.approx(119 * GRID.volume)
    assert voxels.n_points == 7 * 6 * 5 - 1
    assert words(voxels, "Rock_names") == [*ROCK_COLOURS]


@pytest.mark.parametrize("height", [64, 10**6])
def test_many_pieces_are_written_in_little_memory(tmp_path, height):
    grid = Grid(GRID.origin, GRID.size, (512, 256, height))
    numbers = np.arange(ROWS_AT_A_TIME + 5) * 3
    name = 'Cu "µg/g" <2 & more'
    tracemalloc.start()
    write_vtk(Blocks(grid, numbers, pd.DataFrame({name: numbers})), tmp_path, "")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 512 * 256 * 64
    mesh = pv.read(next(tmp_path.iterdir()))
    made = np.flatnonzero(~np.isnan(mesh[name]))
    np.testing.assert_array_equal(mesh[name][made], numbers)
    np.testing.assert_array_equal(mesh.get_cell(made[-1]).center, grid.centres(numbers)[-1])


@pytest.mark.parametrize(
    ("cutoff", "shown"), [(0, [True, True]), (0.6, [False, True]), (9, [False, False])]
)
@pytest.mark.pictures
def test_the_picture_shows_the_blocks_above_the_cutoff(tmp_path, cutoff, shown):
    if notes := write_picture(block_scene(cutoffs={"Cu_pct": cutoff}), tmp_path):
        assert "graphics driver" in notes[0]
        absent(notes[0])
    pixels = np.asarray(Image.open(tmp_path / "scene.png"), dtype=float)
    scene, legend = pixels[:, :1200], pixels[:, 1300:]

    def count(part, colour):
        return (np.abs(part - rgb(colour)).max(axis=2) < 4).sum()

    assert [count(scene, colour) > 500 for colour in (RAMP[0], RAMP[-1])] == shown
    assert bool(count(legend, RAMP[4])) == any(shown)
