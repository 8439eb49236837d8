"""Smooth random fields, which can be read at any point, any number of times."""

from collections.abc import Callable

import gstools
import numpy as np
from scipy import ndimage

from gossan.arrays import Floats

Field = Callable[[Floats], Floats]
"""A value for each row of coordinates. The coordinates are metres from the site's origin."""

SURFACE_REACH = 800.0
"""A random surface varies up to this many metres from the origin, and is level beyond."""


def random_field(deviation: float, ranges: tuple[int, ...], random: np.random.Generator) -> Field:
    """A Gaussian random field, in as many dimensions as there are `ranges`."""
    model = gstools.Gaussian(dim=len(ranges), var=deviation**2, len_scale=list(ranges))
    field = gstools.SRF(model, seed=int(random.integers(2**31)), mode_no=60, sampling="inversion")
    return lambda points: np.asarray(field(points[:, : len(ranges)].T))


def random_surface(deviation: float, extent: int, random: np.random.Generator) -> Field:
    """A field of the first two coordinates, tabulated so that millions of points are quick.

    `extent` is its range in metres, and should be 50 or more.
    """
    axis = np.linspace(-SURFACE_REACH, SURFACE_REACH, 65)
    coarse = random_field(deviation, (extent, extent), random)(grid_nodes(axis, axis))
    table = ndimage.zoom(coarse.reshape(len(axis), -1), 5, order=3)
    cell = 2 * SURFACE_REACH / (len(table) - 1)

    def surface(points: Floats) -> Floats:
        index = (points[:, :2].T + SURFACE_REACH) / cell
        return np.asarray(ndimage.map_coordinates(table, index, order=1, mode="nearest"))

    return surface


def grid_nodes(first: Floats, second: Floats) -> Floats:
    """A row for each pair of values, with the second changing faster."""
    return np.column_stack([np.repeat(first, len(second)), np.tile(second, len(first))])
