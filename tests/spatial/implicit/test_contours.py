import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.interpolate import interpn

from gossan.spatial.implicit.contours import FrameGrid, as_mesh
from gossan.spatial.implicit.frames import Frame, Relief
from gossan.spatial.implicit.grids import PointConstraints, graded_axis, nodes_of
from gossan.spatial.implicit.limit import Limit
from gossan.spatial.implicit.orientation import axes_across, normal_of

AXES = [np.linspace(-60, 60, 61)] * 3


def test_a_sphere_keeps_its_volume_in_a_folded_frame():
    relief = Relief(np.array([-60.0, -60]), 2, 10 * np.sin(nodes_of(AXES[:2])[..., 0] / 20))
    grid = FrameGrid.of(Frame(axes_across(normal_of(50, 130)), relief), AXES, np.empty((0, 3)))
    mesh = as_mesh([grid.solid(1 - np.linalg.norm(nodes_of(AXES), axis=-1) / 50)])
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * 50**3, rel=0.003)


def test_noise_with_exact_zeros_makes_a_closed_mesh():
    values = np.random.default_rng(0).integers(-2, 3, (20, 20, 20)) / 2
    grid = FrameGrid.of(Frame(), [np.arange(20.0) + 7e6] * 3, np.empty((0, 3)))
    mesh = as_mesh([grid.solid(values)])
    assert trimesh.Trimesh(mesh.vertices, mesh.triangles).is_volume


def test_pins_give_points_their_values():
    points = np.random.default_rng(0).uniform(-55, 55, (40, 3))
    values, wanted = np.zeros((61, 61, 61)), np.linspace(-1, 1, 40)
    PointConstraints(AXES, points).hold(values, wanted, wanted)
    assert_allclose(interpn(AXES, values, points), wanted, atol=1e-6)


def test_an_axis_is_fine_only_near_its_places():
    axis = graded_axis(0, 1000, np.array([300.0]), step=1, largest=40)
    steps = np.diff(axis)
    assert (axis[0], axis[-1]) == (0, 1000)
    assert steps[np.searchsorted(axis, 300) - 1] < 1.3 and 38 < steps.max() <= 40


def test_the_limit_fills_between_fences_and_stops_soon_beyond_them():
    top = nodes_of([np.array([0.0, 100, 200]), np.arange(0.0, 201, 25), np.zeros(1)]).reshape(-1, 3)
    limit = Limit.around(top, top - (0, 0, 200), gap=100, margin=12)
    within = np.array([[50, 100, -100], [205, 100, -100], [100, 100, -205.0]])
    beyond = np.array([[225, 100, -100], [100, 100, -225], [50, 230, -100.0]])
    assert (limit.depth_at(within) > 0).all() and (limit.depth_at(beyond) < 0).all()
