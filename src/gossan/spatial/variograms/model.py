"""Nested variogram models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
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

MOST_ELONGATED = 50
"""A zonal structure's endless range counts as this many of its shortest in shaping a search."""


@dataclass(frozen=True, init=False)
class Structure:
    """One structure, with its partial sill and practical ranges.

    `ranges` are major, semi-major and minor, or one for all three; an infinite one makes the
    structure zonal. `angles` are azimuth, dip (negative down) and rake, in degrees.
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
    """A nugget and any number of structures. Call it with separations to get their gamma."""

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
        """The greatest that is not a sphere, whose angles would say nothing; else the greatest."""
        return max(
            self.structures,
            key=lambda one: (one.sill > 0 and len(set(one.ranges)) > 1, one.sill),
            default=None,
        )

    @property
    def angles(self) -> Triple:
        """Those of the main structure."""
        return self.main_structure.angles if self.main_structure else (0, 0, 0)

    def __call__(self, separations: ArrayLike) -> Floats:
        """Gamma for each row of (dx, dy) or (dx, dy, dz). It is 0 at no separation."""
        apart = np.array(as_points(separations))
        kinds, sills, matrices = self.arrays()
        gamma = self.nugget + sills @ unit_gammas(kinds, matrices, apart)
        return np.where(apart.any(axis=1), gamma, 0.0)

    def arrays(self) -> tuple[Indices, Floats, Floats]:
        """Each structure's kind, sill, and matrix to the unit sphere, for compiled code."""
        return (
            np.array([KINDS.index(one.kind) for one in self.structures], np.intp),
            np.array([one.sill for one in self.structures], float),
            np.reshape([to_sphere(one.ranges, one.angles) for one in self.structures], (-1, 3, 3)),
        )

    def scaled(self, factor: float) -> "Variogram":
        structures = [
            Structure(s.kind, s.sill * factor, s.ranges, s.angles) for s in self.structures
        ]
        return Variogram(self.nugget * factor, structures)

    def anisotropy(self) -> tuple[Floats, Floats]:
        """The ranges, longest first, and axes (as rows) of the structures' geometric mean, by
        sill."""
        logs, total = np.zeros((3, 3)), self.sill - self.nugget
        finite = [one for one in self.structures if one.sill and np.isfinite(min(one.ranges))]
        for one in finite:
            ranges = np.minimum(one.ranges, MOST_ELONGATED * min(one.ranges))
            logs += (
                one.sill / total * axes(one.angles).T @ np.diag(np.log(ranges)) @ axes(one.angles)
            )
        # Where every structure has the same axes they are kept, even if two ranges are equal.
        rows = axes(finite[0].angles if finite else (0, 0, 0))
        turned = rows @ logs @ rows.T
        if not np.allclose(turned, np.diag(np.diag(turned)), atol=1e-12):
            rows = np.linalg.eigh(logs)[1].T
        ranges = np.exp(np.diag(rows @ logs @ rows.T))
        order = np.argsort(-ranges.round(9), kind="stable")
        return ranges[order], rows[order]

    def to_dict(self) -> dict[str, Any]:
        return {"nugget": self.nugget, "structures": [asdict(one) for one in self.structures]}

    @classmethod
    def from_dict(cls, written: Mapping[str, Any]) -> "Variogram":
        return cls(written["nugget"], [Structure(**one) for one in written["structures"]])

    def to_gstools(self, dimensions: int = 3) -> Any:
        """The same model in GSTools. Its kriging needs `exact=True` to honour data, as ours
        does."""
        from gossan.spatial.variograms.exchange import to_gstools

        return to_gstools(self, dimensions)

    @classmethod
    def from_gstools(cls, model: Any) -> "Variogram":
        from gossan.spatial.variograms.exchange import from_gstools

        return from_gstools(model)


@inlined
def correlation(kind: int, squared: Lanes) -> Lanes:
    """One minus a unit structure's gamma, at a squared distance in units of its range."""
    if kind == 0:
        distance = simd.sqrt(simd.least(squared, 1.0))
        return (1.0 - distance) * (1.0 - distance) * (1.0 + 0.5 * distance)
    return simd.exp(-3.0 * (simd.sqrt(squared) if kind == 1 else squared))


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
