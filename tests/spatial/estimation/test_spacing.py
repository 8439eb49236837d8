import numpy as np
import pandas as pd
import pytest

from gossan.spatial.estimation.spacing import Spacing, distances_between_sites, nearest_spacings


def vertical_holes(sites):
    """Ten samples, 2 m apart, below each site."""
    points = np.array([(x, y, -depth) for x, y in sites for depth in range(0, 20, 2)], float)
    return points, np.arange(len(sites)).repeat(10)


GRID = np.indices((7, 7)).reshape(2, -1).T * 40.0


def test_every_measure_of_a_square_grid_is_its_spacing():
    points, holes = vertical_holes(GRID)
    spacing = Spacing.of(points, pd.Series(holes))
    assert (spacing.usual, spacing.wide) == pytest.approx((40, 40))
    assert nearest_spacings(points, holes) == pytest.approx((2, 40))
    assert np.median(distances_between_sites(GRID, rank=4)) == 40


def test_twin_holes_shorten_the_lags_more_than_the_spacing():
    points, holes = vertical_holes([*GRID, *(GRID + np.array([4, 0]))])
    assert nearest_spacings(points, holes)[1] == pytest.approx(4)
    assert Spacing.of(points, pd.Series(holes)).usual == pytest.approx((4 + 36) / 2)


def test_one_or_two_holes_have_a_spacing_from_their_length():
    points, holes = vertical_holes([(0, 0), (1000, 0)])
    assert Spacing.of(points, pd.Series(holes)).usual == 18
    assert Spacing.of(points[:10], pd.Series(holes[:10])).usual == 1.8
    assert nearest_spacings(points[:10], holes[:10]) == nearest_spacings(points, None) == (2, 2)
