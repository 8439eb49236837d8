import numpy as np
import pytest
from manifold3d import Manifold

from gossan.errors import InputError
from gossan.spatial.meshes import Mesh
from gossan.spatial.sections.cutting import outlines, within_window
from gossan.spatial.sections.plane import Plane, heading
from tests.spatial.sections.made_up import HOME, area_of, as_mesh, box

CUBE = as_mesh(box((0, 0, 0), (10, 10, 10)))


def section(start, end):
    return Plane("A", tuple(HOME[:2] + start), tuple(HOME[:2] + end), 5)


def level(elevation, low=-500, high=500):
    return Plane("L", tuple(HOME[:2] + low), tuple(HOME[:2] + high), 5, elevation)


@pytest.mark.parametrize("bearing", [0, 37, 90, 200])
def test_a_hollow_ball_gives_a_ring_and_a_cavity(bearing):
    ball = as_mesh(Manifold.sphere(50, 200) - Manifold.sphere(30, 200))
    aside = 10 * heading(bearing + 90)
    rings = outlines(ball, section(aside - 99 * heading(bearing), aside + 99 * heading(bearing)))
    areas = sorted(area_of([ring]) for ring in rings)
    assert areas == pytest.approx([-np.pi * 800, np.pi * 2400], rel=2e-3)


@pytest.mark.parametrize("elevation", [-3.3, 0, 4.1])
def test_many_pieces_agree_with_manifold(elevation):
    centres = np.random.default_rng(1).uniform([-60, -60, -8], [60, 60, 8], (60, 3))
    solid = sum((Manifold.sphere(9, 24).translate(tuple(c)) for c in centres), Manifold())
    rings = outlines(as_mesh(solid), level(elevation))
    assert area_of(rings) == pytest.approx(solid.slice(elevation).area(), rel=1e-6)


def test_a_plane_through_vertices_and_edges_cuts_cleanly():
    assert area_of(outlines(CUBE, section((-5, -5), (15, 15)))) == pytest.approx(100 * 2**0.5)


def test_a_face_that_two_solids_share_belongs_to_one():
    above = as_mesh(box((0, 0, 10), (10, 10, 20)))
    assert outlines(CUBE, level(10)) == []
    assert area_of(outlines(above, level(10))) == pytest.approx(100)


def test_outlines_stop_at_the_limits():
    assert area_of(outlines(CUBE, section((2, 5), (6, 5)))) == pytest.approx(40)
    assert area_of(outlines(CUBE, level(5, 7, 50))) == pytest.approx(9)
    assert outlines(CUBE, section((20, 5), (60, 5))) == []


def test_triangles_need_not_share_vertices():
    loose = Mesh(CUBE.vertices[CUBE.triangles.ravel()], np.arange(36).reshape(-1, 3))
    assert area_of(outlines(loose, level(3))) == pytest.approx(100)


def test_an_empty_solid_has_no_outline_and_an_open_one_is_refused():
    assert outlines(Mesh(np.empty((0, 3)), np.empty((0, 3), int)), level(0)) == []
    is_west = (CUBE.vertices[CUBE.triangles, 0] == HOME[0]).all(axis=1)
    with pytest.raises(InputError, match="not closed"):
        outlines(Mesh(CUBE.vertices, CUBE.triangles[~is_west]), level(3))


def test_only_the_part_of_a_hole_in_the_window_is_kept():
    holes = HOME + np.array([[(20, -10, 100), (20, 10, 0)], [(20, 6, 100), (20, 6, 0)]])
    rows, parts = within_window(holes, section((0, 0), (50, 0)))
    assert rows.tolist() == [0]
    assert parts[0] == pytest.approx(np.array([[20, 75, 5], [20, 25, -5]]))
