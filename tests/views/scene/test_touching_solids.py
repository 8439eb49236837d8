"""Solids that fill space, as those of a geological model do."""

from dataclasses import replace

import numpy as np
import pytest
import pyvista as pv
from PIL import Image

from gossan.views.exports.multiblock import write_multiblock
from gossan.views.exports.scene_files import write_picture
from gossan.views.palette import rgb
from gossan.views.scene.framing import Framing
from gossan.views.scene.render_process import Camera
from tests.conftest import absent
from tests.views.made_up_layers import CORE, DYKE, HALO, HALO_CENTRE, SOLID_COLOURS, box, scene_of


def at(east, north, up):
    return HALO_CENTRE + np.array([east, north, up])


def beds(opacity):
    """Three beds from the top down, of which the middle one is the largest."""
    solids = [
        box(HALO, at(0, 0, 25), [100, 100, 10]),
        box(CORE, at(0, 0, 0), [100, 100, 40]),
        box(DYKE, at(0, 0, -30), [100, 100, 20]),
    ]
    return scene_of(solids=solids, solid_opacity=opacity)


def test_the_nearest_of_see_through_beds_gives_the_colour(show):
    viewer = show(beds(0.95))
    viewer["plan"].click()
    assert viewer.seen(at(10, 5, 30), SOLID_COLOURS) == [HALO]
    viewer["solid-legend"].get_by_title(HALO).click()
    assert viewer.seen(at(10, 5, 20), SOLID_COLOURS) == [CORE]


@pytest.mark.pictures
def test_the_picture_too_has_the_nearest_bed_s_colour(tmp_path):
    scene = beds(0.95)
    if notes := write_picture(scene, tmp_path):
        assert "graphics driver" in notes[0]
        absent(notes[0])
    pixel = Camera.fitting(Framing.of(scene)).pixel(at(0, -30, 30)) / 2
    shade = np.array(Image.open(tmp_path / "scene.png").getpixel(tuple(pixel.astype(int))))
    np.testing.assert_allclose(shade / shade.max(), np.divide(rgb("#cc0000"), 204), atol=0.1)


def test_of_two_shells_that_end_on_one_face_the_smaller_shows(show):
    shells = [box(CORE, at(0, 0, 20), [50, 50, 20]), box(HALO, at(0, 0, 0), [97, 83, 60])]
    viewer = show(scene_of(solids=shells))
    places = [at(east, north, 30) for east in range(-20, 21, 10) for north in range(-20, 21, 10)]
    assert set(viewer.seen(places, SOLID_COLOURS)) == {CORE}


def test_a_cut_fills_each_piece_and_leaves_a_cavity_open(show):
    outer, cavity, apart = (
        box(HALO, at(0, 0, 0), 60),
        box(HALO, at(0, 0, 0), 20),
        box(HALO, at(70, 0, 0), 20),
    )
    solid = replace(
        outer,
        vertices=np.vstack([outer.vertices, cavity.vertices, apart.vertices]),
        triangles=np.vstack([outer.triangles, cavity.triangles[:, ::-1] + 8, apart.triangles + 16]),
    )
    viewer = show(scene_of(solids=[solid]))
    viewer["section"].check()
    viewer["face"].click()
    places = [at(east, 0, 3) for east in (-20, 2, 20, 45, 70)]
    assert viewer.seen(places, SOLID_COLOURS) == [HALO, None, HALO, None, HALO]
    assert viewer.hover(places[-1]).startswith(HALO)
    viewer.hover(places[1])
    assert viewer["tooltip"].is_hidden()


def test_vtk_reads_solids_whose_names_could_not_be_file_names(tmp_path):
    solid = replace(box(HALO, HALO_CENTRE, 10), name='a/b\n"c"')
    write_multiblock(scene_of(solids=[solid]), 1.0, tmp_path / "scene.vtm")
    assert pv.read(tmp_path / "scene.vtm")[0].volume == pytest.approx(1000)
