import numpy as np
import pytest
from numpy.testing import assert_allclose

from gossan.spatial.implicit.orientation import best_normal, dip_of, normal_of
from gossan.spatial.implicit.surfaces import Covariance, Slopes, SmoothSurface


def fold(plan):
    return 30 * np.sin((plan[:, 0] + 0.5 * plan[:, 1]) / 60)


def on_fold(count, seed=0):
    plan = np.random.default_rng(seed).uniform(0, 400, (count, 2))
    return np.column_stack([plan, fold(plan)])


def test_a_fold_is_followed_between_its_points():
    plan = np.random.default_rng(1).uniform(40, 360, (500, 2))
    surface = SmoothSurface.tuned(on_fold(80), Slopes())
    assert np.abs(surface.heights(plan) - fold(plan)).mean() < 0.1


def test_a_miss_is_that_of_a_fit_without_the_point():
    points = on_fold(60)
    whole = SmoothSurface(points, Slopes(), Covariance())
    without = SmoothSurface(points[1:], Slopes(), Covariance())
    expected = points[0, 2] - without.heights(points[:1, :2])[0]
    assert whole.misses[0] == pytest.approx(expected, rel=0.1)


def test_measured_slopes_alone_make_a_plane():
    slopes = Slopes(np.array([[0.0, 0], [90, 10], [30, 80]]), np.tile([0.5, -0.2], (3, 1)))
    surface = SmoothSurface(np.array([[0.0, 0, 100]]), slopes, Covariance())
    assert surface.heights(np.array([[60.0, 40]])) == pytest.approx(122, abs=0.3)


def test_a_plane_that_dips_east_faces_east():
    assert_allclose(normal_of(30, 90), [0.5, 0, np.sqrt(0.75)], atol=1e-12)
    assert_allclose(dip_of(-normal_of(72, 215)), (72, 215))


def test_points_on_one_fence_give_a_plane_across_the_holes():
    east = np.linspace(0, 300, 8)
    points = np.column_stack([east, 0 * east, -0.5 * east + np.sin(east)])
    dip, bearing = dip_of(best_normal(points, np.array([0, 0, 1.0])))
    assert (round(dip), round(bearing)) == (27, 90)
