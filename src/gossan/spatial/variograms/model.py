"""Nested variogram models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined
from gossan.errors import SettingsError
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.simd import WIDTH, Lanes
from gossan.spatial.ellipsoids import Triple, axes, three_angles, three_ranges, to_sphere
from gossan.spatial.points import as_points
from gossan.spatial.requirements import NOT_NEGATIVE, instance_of, one_of

StructureKind = Literal["spherical", "exponential", "gaussian"]

KINDS = ("spherical", "exponential", "gaussian")
SPHERICAL, EXPONENTIAL = KINDS.index("spherical"), KINDS.index("exponential")

MOST_ELONGATED = 50
"""A zonal structure's infinite range counts as this many of its shortest in shaping a search."""


@dataclass(frozen=True, init=False)
class Structure:
    """One of the nested structures of a `Variogram`.

    Parameters
    ----------
    kind
        "spherical", "exponential" or "gaussian".
    sill
        The partial sill, in the unit of the values squared.
    ranges
        The practical ranges, in the unit of the coordinates: major, semi-major and minor, or one
        for all three. An infinite one makes the structure zonal.
    angles
        Azimuth, dip (negative down) and rake, in degrees.

    Attributes
    ----------
    ranges, angles : tuple of float
        Always three of each.

    Examples
    --------
    >>> import gossan
    >>> gossan.Structure("spherical", sill=0.4, ranges=(120, 40), angles=30)
    Structure(kind='spherical', sill=0.4, ranges=(120.0, 40.0, 40.0), angles=(30.0, 0.0, 0.0))
    """

    kind: StructureKind
    sill: float
    ranges: Triple
    angles: Triple

    def __init__(
        self,
        kind: StructureKind,
        sill: float,
        ranges: float | Sequence[float],
        angles: float | Sequence[float] = (0, 0, 0),
    ) -> None:
        one_of(KINDS).check(kind=str(kind).lower())
        NOT_NEGATIVE.check(sill=sill)
        vars(self).update(
            kind=kind.lower(),
            sill=float(sill),
            ranges=three_ranges(ranges),
            angles=three_angles(angles),
        )


@dataclass(frozen=True, init=False)
class Variogram:
    """A variogram model: a nugget and any number of structures.

    Call it with separations, as rows of (dx, dy) or (dx, dy, dz), to get their gamma.

    Parameters
    ----------
    nugget
        In the unit of the values squared.
    structures
        The nested structures, whose gammas add up.

    Attributes
    ----------
    sill : float
        The total, nugget included.
    angles : tuple of float
        The azimuth, dip and rake of the main structure, in degrees.

    Examples
    --------
    >>> import gossan
    >>> model = gossan.Variogram(0.2, [gossan.Structure("spherical", sill=0.8, ranges=100)])
    >>> model.sill
    1.0
    >>> model([(0, 0), (50, 0), (0, 300)]).round(2).tolist()
    [0.0, 0.75, 1.0]
    """

    nugget: float
    structures: tuple[Structure, ...]

    def __init__(self, nugget: float = 0.0, structures: Sequence[Structure] = ()) -> None:
        structures = tuple(structures) if isinstance(structures, Iterable) else structures
        NOT_NEGATIVE.check(nugget=nugget)
        instance_of(Structure).listed().check(structures=structures)
        vars(self).update(nugget=float(nugget), structures=structures)
        if self.sill == 0:
            raise SettingsError("A variogram needs a nugget or a sill above zero.")

    @property
    def sill(self) -> float:
        """The total, nugget included."""
        return self.nugget + sum(structure.sill for structure in self.structures)

    @property
    def main_structure(self) -> Structure | None:
        """The structure with the greatest sill. Spheres come last, as they have no orientation."""

        def rank(structure: Structure) -> tuple[bool, float]:
            is_anisotropic = structure.sill > 0 and len(set(structure.ranges)) > 1
            return is_anisotropic, structure.sill

        return max(self.structures, key=rank, default=None)

    @property
    def angles(self) -> Triple:
        """Those of the main structure."""
        return self.main_structure.angles if self.main_structure else (0, 0, 0)

    def __call__(self, separations: ArrayLike) -> Floats:
        """Gamma for each row of (dx, dy) or (dx, dy, dz). It is 0 at no separation."""
        vectors = np.array(as_points(separations))
        kinds, sills, matrices = self.arrays()
        gamma = self.nugget + sills @ unit_gammas(kinds, matrices, vectors)
        return np.where(vectors.any(axis=1), gamma, 0.0)

    def arrays(self) -> tuple[Indices, Floats, Floats]:
        """Each structure's kind, sill, and matrix to the unit sphere, for compiled code."""
        return (
            np.array([KINDS.index(part.kind) for part in self.structures], np.intp),
            np.array([part.sill for part in self.structures], float),
            np.reshape(
                [to_sphere(part.ranges, part.angles) for part in self.structures], (-1, 3, 3)
            ),
        )

    def scaled(self, factor: float) -> Variogram:
        """The model with its nugget and sills multiplied by `factor`."""
        structures = [replace(part, sill=part.sill * factor) for part in self.structures]
        return Variogram(self.nugget * factor, structures)

    def anisotropy(self) -> tuple[Floats, Floats]:
        """The ranges, longest first, and the axes (as rows) of the structures' mean ellipsoid.

        The mean is geometric, and weighted by sill.
        """
        log_ranges, structured_sill = np.zeros((3, 3)), self.sill - self.nugget
        finite = [part for part in self.structures if part.sill and np.isfinite(min(part.ranges))]
        for part in finite:
            ranges = np.minimum(part.ranges, MOST_ELONGATED * min(part.ranges))
            rows = axes(part.angles)
            log_ranges += part.sill / structured_sill * rows.T @ np.diag(np.log(ranges)) @ rows
        # Where every structure has the same axes they are kept, even if two ranges are equal.
        rows = axes(finite[0].angles if finite else (0, 0, 0))
        rotated = rows @ log_ranges @ rows.T
        if not np.allclose(rotated, np.diag(np.diag(rotated)), atol=1e-12):
            rows = np.linalg.eigh(log_ranges)[1].T
        ranges = np.exp(np.diag(rows @ log_ranges @ rows.T))
        order = np.argsort(-ranges.round(9), kind="stable")
        return ranges[order], rows[order]

    def to_dict(self) -> dict[str, Any]:
        return {"nugget": self.nugget, "structures": [asdict(part) for part in self.structures]}

    @classmethod
    def from_dict(cls, written: Mapping[str, Any]) -> Variogram:
        return cls(written["nugget"], [Structure(**part) for part in written["structures"]])

    def to_gstools(self, dimensions: int = 3) -> Any:
        """The same model in GSTools, whose kriging needs `exact=True` to honour the samples."""
        # GSTools is slow to import, and few callers need it.
        from gossan.spatial.variograms.exchange import to_gstools

        return to_gstools(self.to_dict(), dimensions)

    @classmethod
    def from_gstools(cls, model: Any) -> Variogram:
        """The same model as a spherical, exponential or Gaussian one of GSTools, or a sum."""
        from gossan.spatial.variograms.exchange import from_gstools

        return cls.from_dict(from_gstools(model))


@inlined
def correlation(kind: int, squared: Lanes) -> Lanes:
    """One minus a unit structure's gamma, at a squared distance in units of its range."""
    if kind == SPHERICAL:
        distance = simd.sqrt(simd.least(squared, 1.0))
        return (1.0 - distance) * (1.0 - distance) * (1.0 + 0.5 * distance)
    return simd.exp(-3.0 * (simd.sqrt(squared) if kind == EXPONENTIAL else squared))


@compiled
def unit_gammas(kinds: Indices, matrices: Floats, separations: Floats) -> Floats:
    """A row per structure: its gamma at each separation, were its sill 1."""
    count = len(separations)
    gammas = np.zeros((len(kinds), count + WIDTH))
    for structure in range(len(kinds)):
        row, matrix = gammas[structure], matrices[structure]
        for at in range(count):
            x, y, z = separations[at, 0], separations[at, 1], separations[at, 2]
            for axis in range(3):
                row[at] += (matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z) ** 2
        for at in range(0, count, WIDTH):
            simd.store(row, at, 1.0 - correlation(kinds[structure], simd.load(row, at)))
    return gammas[:, :count]
