from dataclasses import replace

import numpy as np
import pytest
import pyvista as pv

from gossan.views.exports.block_files import write_vtk
from gossan.views.scene import viewer as page
from gossan.views.scene.block_faces import exposed_faces
from gossan.views.scene.sub_blocks import for_display
from tests.views.made_up_blocks import block_scene
from tests.views.made_up_vein import WASTE, WIDTH, place, vein_blocks, vein_middle

COLOURS = {"vein": "#cc0000", "waste": "#00cc44"}


@pytest.mark.parametrize(
    ("shape", "split", "most"), [((6, 4, 8), (32, 16, 8), 1500), ((60, 4, 16), (32, 2, 1), 1500)]
)
def test_fewer_boxes_keep_the_vein_whole_and_undiluted(shape, split, most):
    blocks = vein_blocks(shape, split)
    shown = for_display(blocks, most)
    assert len(shown.numbers) <= most < len(blocks.numbers) / 2
    assert shown.volumes.sum() == pytest.approx(blocks.volumes.sum())
    vein, waste = (shown[(shown.values["domain"] == name).to_numpy()] for name in COLOURS)
    assert vein.volumes.sum() == pytest.approx(WIDTH * 80 * 5 * shape[2], rel=0.1)
    assert vein.values["Zn"].min() >= 5
    assert waste.values["Zn"].max() == pytest.approx(WASTE)
    x, y, z = (blocks.grid.steps(vein.centres) * blocks.grid.size).T
    assert np.abs(x - vein_middle(blocks.grid, y, z)).max() < 3


def test_a_vein_is_kept_when_no_model_is_small_enough():
    blocks = vein_blocks()
    shown = for_display(blocks, 1)
    in_vein = shown.values["domain"] == "vein"
    assert shown.values["Zn"][in_vein].min() >= 5
    assert shown.volumes[in_vein].sum() > WIDTH * 80 * 40 / 2


def test_only_the_outside_of_a_full_model_is_drawn():
    blocks = vein_blocks()
    _, faces = exposed_faces(blocks, 1, 1)
    np.testing.assert_allclose(blocks.grid.steps(faces.reshape(-1, 3))[:, 1], 4)
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 3] - faces[:, 0])
    np.testing.assert_allclose(
        normals.sum(axis=0), 120 * 40 * np.array([0.5, 0.75**0.5, 0]), atol=1e-3
    )


@pytest.mark.parametrize("is_split", [True, False])
def test_vtk_has_each_box_at_its_size_and_rotation(tmp_path, is_split):
    blocks = vein_blocks()
    if not is_split:
        blocks = replace(blocks[np.unique(blocks.numbers, return_index=True)[1]], parts=None)
    assert write_vtk(blocks, tmp_path, "") == []
    mesh = pv.read(tmp_path / "blocks.vtu")
    np.testing.assert_allclose(mesh.cell_centers().points, blocks.centres, rtol=0, atol=1e-6)
    np.testing.assert_allclose(mesh.compute_cell_sizes()["Volume"], blocks.volumes, 1e-6)
    np.testing.assert_array_equal(mesh["Zn"], blocks.values["Zn"])
    assert mesh.bounds.x_max == pytest.approx(place(blocks.grid, 120, 80, 0)[0], abs=1e-6)


@pytest.mark.parametrize("most", [10**6, 1500])
def test_the_page_totals_by_volume_and_slices_a_rotated_vein(show, monkeypatch, most):
    monkeypatch.setattr(page, "MOST_BOXES", most)
    blocks = vein_blocks()
    viewer = show(block_scene(blocks=blocks, cutoffs={"Zn": 1}, logged_colours=COLOURS))
    assert viewer["averaged"].is_visible() == (most < len(blocks.numbers))
    viewer["show-holes"].uncheck()
    viewer["cutoff-value"].fill("")
    in_vein = WIDTH / 120
    words = viewer["totals"].inner_text().split()
    assert words[words.index("Volume") + 1] == "384,000"
    assert float(words[-1]) == pytest.approx(6.5 * in_vein + WASTE * (1 - in_vein), rel=0.01)

    viewer["block-colouring"].select_option("domain")
    viewer["slice"].select_option("y")
    viewer["slice-layer"].fill("1")
    assert viewer["slice-place"].inner_text() == "Grid y 30 m"
    middle = vein_middle(blocks.grid, 30, 12)
    points = [place(blocks.grid, middle + aside, 30, 12) for aside in (-4, 0, 4)]
    assert viewer.seen(points, COLOURS) == ["waste", "vein", "waste"]
    assert "Zn 6 domain vein" in viewer.hover(points[1])
    assert "20 × 20 × 5 m" in viewer.hover(place(blocks.grid, 10, 30, 12))
    viewer["cutoff-value"].fill("1")
    assert viewer.seen(points, COLOURS) == [None, "vein", None]
