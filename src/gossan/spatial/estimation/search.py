"""Which samples an estimate may use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import axes, three_angles, three_ranges
from gossan.spatial.requirements import COUNT, instance_of, whole_number
from gossan.spatial.variograms.model import Variogram

MOST_SAMPLES = 1000

MOST_ELONGATED = 1e9
"""A longer ellipsoid reaches no more samples, and round-off would lose its shape."""


@dataclass(frozen=True)
class Search:
    """A moving ellipsoid, and the nearest samples in it. Nearness is measured by the ellipsoid.

    Parameters
    ----------
    ranges
        In the unit of the coordinates. One number is the longest range of an ellipsoid with the
        variogram's anisotropy. Three lie along the same axes as the variogram's three. By default
        there is no limit.
    max_samples
        How many of the nearest samples are used, up to 1,000.
    min_samples
        With fewer there is no estimate, or the next of several searches is tried.
    angles
        Azimuth, dip (negative down) and rake, in degrees. By default, the variogram's.
    max_per_hole
        Each hole offers only this many of its nearest samples.
    max_per_octant
        Each octant of the ellipsoid (quadrant in 2D) offers only this many of those.

    Examples
    --------
    >>> import gossan
    >>> passes = [gossan.Search(25, min_samples=2), gossan.Search(100)]
    >>> estimator = gossan.InverseDistance(passes).fit([(0, 0), (30, 0)], [1.0, 4.0])
    >>> estimator.predict([(15, 0), (120, 0)])[["estimate", "samples", "pass"]].round(2)
       estimate  samples  pass
    0       2.5        2     1
    1       4.0        1     2
    """

    ranges: float | Sequence[float] = np.inf
    max_samples: int = 24
    min_samples: int = 1
    angles: float | Sequence[float] | None = None
    max_per_hole: int | None = None
    max_per_octant: int | None = None

    def __post_init__(self) -> None:
        ranges = three_ranges(self.ranges)
        if np.ndim(self.ranges) and not np.isfinite(ranges).all():
            raise SettingsError("The three ranges of a search must be finite.")
        if self.angles is not None:
            three_angles(self.angles)
        whole_number(1).check(min_samples=self.min_samples, max_samples=self.max_samples)
        COUNT.or_none.check(max_per_hole=self.max_per_hole, max_per_octant=self.max_per_octant)
        if not self.min_samples <= self.max_samples:
            raise SettingsError("A search's min_samples cannot exceed its max_samples.")

    def ellipsoid(self, model: Variogram | None, dimensions: int) -> tuple[Floats, float]:
        """The matrix that makes the ellipsoid a sphere, and the radius of that sphere."""
        has_shape = np.ndim(self.ranges) > 0
        if has_shape:
            shape = np.array(three_ranges(self.ranges))
            directions = axes(model.angles if model else (0, 0, 0))
        else:
            shape, directions = model.anisotropy() if model else (np.ones(3), axes((0, 0, 0)))
        if self.angles is not None:
            directions = axes(three_angles(self.angles))
        shortest = float(shape.min())
        matrix = directions / np.minimum(shape / shortest, MOST_ELONGATED)[:, None]
        # The longest range, in units of the shortest. In 2D it is the longest in the plane.
        longest = 1 / np.linalg.svd(matrix[:, :dimensions], compute_uv=False).min()
        radius = float(longest) * shortest if has_shape else float(np.max(self.ranges))
        return matrix * longest, radius


SEARCHES = instance_of(Search).alone_or_listed().or_none
"""What an estimator's `search` may be."""
