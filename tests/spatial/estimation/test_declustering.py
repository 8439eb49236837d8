import numpy as np
import pytest
from numpy.testing import assert_allclose

from gossan.spatial.ellipsoids import axes
from gossan.spatial.estimation.declustering import cell_weights


def grid(counts, steps):
    return np.indices(counts).reshape(3, -1).T * np.array(steps, float)


def drilled(collars, samples=10, direction=(0, 0, -1)):
    points = collars[:, None] + np.outer(2.0 * np.arange(samples), direction)
    return points.reshape(-1, 3), np.arange(len(collars)).repeat(samples)


def grade(points):
    return 1 + 8 * np.exp(-((points[:, 0] - 180) ** 2 + (points[:, 1] - 260) ** 2) / 7200)


@pytest.mark.parametrize("azimuth", [0, 30])
@pytest.mark.parametrize(
    ("counts", "steps"),
    [((9, 9, 1), (50, 50, 1)), ((30, 6, 1), (10, 100, 1)), ((6, 5, 4), (10, 20, 5))],
)
def test_the_samples_of_a_regular_grid_weigh_the_same(counts, steps, azimuth):
    points = grid(counts, steps) @ axes((azimuth, 0, 0)) + 7e6
    assert_allclose(cell_weights(points, 20), 1 / len(points), rtol=1e-4)


@pytest.mark.parametrize("dip", [-90, -60, -45])
@pytest.mark.parametrize("counts", [(5, 5, 1), (6, 1, 1), (1, 1, 1)])
def test_the_samples_of_regular_holes_weigh_the_same(counts, dip):
    collars = grid(counts, (25, 100, 1)) @ axes((30, 0, 0))
    points, holes = drilled(collars, 30, axes((120, dip, 0))[0])
    for given in (holes, None):
        assert_allclose(cell_weights(points, 50, given), 1 / len(points), rtol=1e-4)


def clustered(pattern):
    rng, regular = np.random.default_rng(0), grid((10, 10, 1), (50, 50, 1)) + np.array([25, 25, 0])
    richest = regular[np.argsort(-grade(regular))[:10]]
    more = {
        "infill": grid((16, 16, 1), (10, 10, 1)) + np.array([105, 185, 0]),
        "crowd": rng.normal((180, 260, 0), (8, 8, 0), (400, 3)),
        "scatter": rng.normal((180, 260, 0), (40, 40, 0), (300, 3)),
        "twins": richest + np.array([0.7, 0.7, 0]),
        "repeats": richest,
    }
    return np.vstack([regular, more[pattern]])


@pytest.mark.parametrize("pattern", ["infill", "crowd", "scatter", "twins", "repeats"])
def test_drilling_that_crowds_into_ore_gives_the_mean_of_the_ground(pattern):
    truth, collars = grade(grid((250, 250, 1), (2, 2, 1)) + 1).mean(), clustered(pattern)
    assert grade(collars).mean() > 1.2 * truth
    points, holes = drilled(collars)
    for places, given in ((collars, None), (points, holes), (points, None)):
        assert cell_weights(places, 20, given) @ grade(places) == pytest.approx(truth, rel=0.04)


def test_the_ends_of_a_short_hole_take_no_ground_beyond_them():
    points, holes = drilled(grid((5, 5, 1), (50, 50, 1)), 60)
    kept = (holes != 12) | (points[:, 2] > -20)
    weights = cell_weights(points[kept], 100, holes[kept])
    assert_allclose(weights[holes[kept] == 12], weights[0], rtol=1e-4)


def test_a_distant_scout_counts_for_a_few_holes_and_the_row_order_for_nothing():
    points = np.vstack([grid((8, 8, 1), (50, 50, 1)), [(5000, 200, 0)]])
    weights = cell_weights(points, 100)
    assert_allclose(weights[:-1], weights[0], rtol=1e-4)
    assert 1 < weights[-1] / weights[0] < 4
    assert_allclose(cell_weights(points[::-1], 100)[::-1], weights)
