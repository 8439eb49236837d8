import numpy as np
import pytest
from numpy.testing import assert_allclose

from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.shares import HOLES, ShareField, Smoothing

SMOOTHING = Smoothing(window=0.5, noise=0.05)


def crooked_holes(count=30, each=20, seed=0):
    random = np.random.default_rng(seed)
    steps = random.normal((0, 0, -5), (2, 2, 1), (count, each + 1, 3))
    nodes = random.uniform(0, 200, (count, 1, 3)) * (1, 1, 0) + steps.cumsum(axis=1)
    hole = np.arange(count).repeat(each)
    top, bottom = nodes[:, :-1].reshape(-1, 3), nodes[:, 1:].reshape(-1, 3)
    return Logs(top, bottom, random.integers(3, size=len(hole)), hole, hole)


def test_every_segment_is_wholly_its_own_unit():
    logs = crooked_holes()
    shares = ShareField(logs, 3).at(logs.middles, SMOOTHING)
    assert_allclose(shares.T, np.eye(3)[logs.unit], atol=1e-4)


def test_shares_are_shares_and_do_not_depend_on_the_order_of_the_points():
    field = ShareField(crooked_holes(), 3)
    points = np.random.default_rng(1).uniform(-100, 300, (3000, 3))
    shares = field.at(points, SMOOTHING)
    assert shares.min() >= 0
    assert_allclose(shares.sum(axis=0), 1)
    assert_allclose(field.at(points[::-1], SMOOTHING)[:, ::-1], shares, atol=1e-9)


def test_only_the_nearest_holes_have_a_share():
    logs = crooked_holes()
    by_hole = Logs(logs.top, logs.bottom, logs.hole, logs.hole, logs.hole)
    points = np.random.default_rng(2).uniform((0, 0, -100), (200, 200, 0), (200, 3))
    shares = ShareField(by_hole, 30).at(points, SMOOTHING)

    step = logs.bottom - logs.top
    offsets = points[:, None] - logs.top
    along = ((offsets * step).sum(axis=2) / logs.lengths**2).clip(0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * step, axis=2).reshape(200, 30, -1)
    ranks = distances.min(axis=2).argsort(axis=1).argsort(axis=1)
    assert (shares.T[ranks >= HOLES] == 0).all() and (shares.T[ranks == 0] > 0).all()


def test_a_contact_runs_straight_between_two_holes():
    top = np.array([[0, 0, 0], [0, 0, -20], [100, 0, 0], [100, 0, -24]], float)
    bottom = np.array([[0, 0, -20], [0, 0, -90], [100, 0, -24], [100, 0, -90]], float)
    hole = np.array([0, 0, 1, 1])
    field = ShareField(Logs(top, bottom, np.array([0, 1, 0, 1]), hole, hole), 2)
    east = np.linspace(10, 90, 9)
    on_line = np.column_stack([east, 0 * east, -20 - east / 25])
    assert_allclose(field.at(on_line, Smoothing(1.0, 0.0)), 0.5, atol=1e-6)


def test_shares_have_no_step_where_one_hole_replaces_another():
    field = ShareField(crooked_holes(each=1), 3)
    line = np.linspace((-20, 70, -3), (220, 110, -3), 24_001)
    assert np.abs(np.diff(field.at(line, SMOOTHING), axis=1)).max() < 0.005


@pytest.mark.parametrize("hole", [0, 17])
def test_skipping_a_hole_is_fitting_without_it(hole):
    logs = crooked_holes()
    points = logs.middles[logs.hole == hole]
    skipping = ShareField(logs, 3).at(points, SMOOTHING, np.full(len(points), hole))
    assert_allclose(
        skipping, ShareField(logs[logs.hole != hole], 3).at(points, SMOOTHING), atol=1e-9
    )
