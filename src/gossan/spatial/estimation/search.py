"""Which samples an estimate may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import axes, three_angles, three_ranges
from gossan.spatial.intervals import Floats
from gossan.spatial.variograms.model import Variogram

MOST_SAMPLES = 1000


@dataclass(frozen=True)
class Search:
    """A moving ellipsoid, and the nearest samples in it. Nearness is measured by the ellipsoid.

    Parameters
    ----------
    ranges
        One number is the longest range of an ellipsoid with the variogram's anisotropy. Three are
        the major, semi-major and minor ranges. By default there is no limit.
    angles
        Azimuth, dip and rake. By default, those of the variogram's greatest structure.
    min_samples
        With fewer there is no estimate, or the next of several searches is tried.
    max_per_hole, max_per_octant
        Each hole offers only its nearest samples, and each octant of the ellipsoid (quadrant in
        2D) the nearest of those.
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
        limits = self.max_per_hole, self.max_per_octant, self.min_samples, self.max_samples
        if not all(
            limit is None or (isinstance(limit, Integral) and limit >= 1) for limit in limits
        ):
            raise SettingsError("The numbers of samples in a search must be whole, and at least 1.")
        if not self.min_samples <= self.max_samples:
            raise SettingsError("A search's min_samples cannot exceed its max_samples.")

    def ellipsoid(self, model: Variogram | None, dimensions: int) -> tuple[Floats, float]:
        """The matrix that makes the ellipsoid a sphere, and the radius of that sphere."""
        structures = model.structures if model else ()
        greatest = max(structures, key=lambda one: one.sill, default=None)
        if np.ndim(self.ranges):
            shape = np.array(three_ranges(self.ranges))
            rows = axes(greatest.angles if greatest else (0, 0, 0))
        else:
            shape, rows = model.anisotropy() if model else (np.ones(3), axes((0, 0, 0)))
        if self.angles is not None:
            rows = axes(three_angles(self.angles))
        matrix = rows / shape[:, None]
        # The longest range that there is room for: in 2D, the longest in the plane.
        longest = 1 / np.linalg.svd(matrix[:, :dimensions], compute_uv=False).min()
        return matrix * longest, float(longest if np.ndim(self.ranges) else np.max(self.ranges))
