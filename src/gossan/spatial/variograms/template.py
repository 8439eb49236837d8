"""A structure of which only some numbers are given, and the rest are to be fitted."""

from collections.abc import Sequence
from dataclasses import dataclass

from gossan.spatial.ellipsoids import RANGE
from gossan.spatial.requirements import FINITE, NOT_NEGATIVE, one_of
from gossan.spatial.variograms.model import KINDS, StructureKind

PartialTriple = Sequence[float | None] | float | None
"""Up to three ranges or angles, with None for those to be fitted."""

PARTIAL_ANGLES = FINITE.or_none.alone_or_listed(3)


@dataclass(frozen=True)
class Template:
    """A structure for `fit_variogram` to fit. What is given is fixed, and each None is fitted.

    Parameters
    ----------
    kind
        "spherical", "exponential" or "gaussian". None chooses between the first two.
    sill
        The partial sill, in the unit of the values squared.
    ranges
        Major, semi-major and minor, in the unit of the coordinates, or one for all three.
    angles
        Azimuth, dip (negative down) and rake, in degrees.

    Examples
    --------
    >>> import gossan
    >>> import numpy as np
    >>> xy = np.random.default_rng(0).uniform(0, 500, (200, 2))
    >>> template = gossan.Template("spherical", ranges=(150, None), angles=90)
    >>> fit = gossan.fit_variogram(xy, np.sin(xy[:, 1] / 25), structures=[template])
    >>> (structure,) = fit.model.structures
    >>> structure.kind, structure.ranges[0], structure.angles
    ('spherical', 150.0, (90.0, 0.0, 0.0))
    """

    kind: StructureKind | None = None
    sill: float | None = None
    ranges: PartialTriple = None
    angles: PartialTriple = None

    def __post_init__(self) -> None:
        one_of(KINDS).or_none.check(kind=self.kind)
        NOT_NEGATIVE.or_none.check(sill=self.sill)
        RANGE.or_none.alone_or_listed(3).check(ranges=self.ranges)
        PARTIAL_ANGLES.check(angles=self.angles)
