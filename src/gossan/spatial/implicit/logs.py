"""Logged holes as chains of straight segments, each in one unit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.spatial.runs import run_bounds, run_starts, runs_of

UNKNOWN = -1


@dataclass(frozen=True)
class Logs:
    """Segments in order down each hole. Core that tells nothing has no segment.

    Attributes
    ----------
    top, bottom
        x, y, z of each segment's ends.
    unit, hole
        Numbers from 0.
    group
        A number that a hole shares with its twins, which are held out with it.
    """

    top: Floats
    bottom: Floats
    unit: Indices
    hole: Indices
    group: Indices

    def __len__(self) -> int:
        return len(self.unit)

    def __getitem__(self, rows: NDArray[np.bool_] | Indices) -> Logs:
        return Logs(**{name: getattr(self, name)[rows] for name in self.__dataclass_fields__})

    def __add__(self, other: Logs) -> Logs:
        names = self.__dataclass_fields__
        return Logs(**{n: np.concatenate([getattr(self, n), getattr(other, n)]) for n in names})

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(np.linalg.norm(self.bottom - self.top, axis=1))

    @cached_property
    def middles(self) -> Floats:
        return (self.top + self.bottom) / 2

    @cached_property
    def ends(self) -> Floats:
        return np.vstack([self.top, self.bottom])

    def along(self, step: float) -> tuple[Indices, Floats]:
        """The middles of pieces no longer than `step`: each one's segment, and its position."""
        counts = np.ceil(self.lengths / step).astype(np.intp)
        segment, place = runs_of(counts)
        within = ((place + 0.5) / counts[segment])[:, None]
        return segment, self.top[segment] * (1 - within) + self.bottom[segment] * within

    def thickness(self, unit: int, normal: Floats) -> float:
        """The unit's usual extent along `normal`; infinite if no hole passes right through it."""
        cuts = self.intercepts
        is_whole = (cuts.unit == unit) & (cuts.above != UNKNOWN) & (cuts.below != UNKNOWN)
        extents = np.abs((cuts.bottom - cuts.top)[is_whole] @ normal)
        return float(np.median(extents)) if len(extents) else np.inf

    @cached_property
    def intercepts(self) -> Intercepts:
        first, stop = run_bounds(run_starts(self.hole, self.unit))
        last, hole, unit = stop - 1, self.hole[first], self.unit[first]
        begins_hole = run_starts(hole)
        return Intercepts(
            top=self.top[first],
            bottom=self.bottom[last],
            length=np.add.reduceat(self.lengths, first),
            unit=unit,
            group=self.group[first],
            above=np.where(begins_hole, UNKNOWN, np.roll(unit, 1)),
            below=np.where(np.roll(begins_hole, -1), UNKNOWN, np.roll(unit, -1)),
        )


@dataclass(frozen=True)
class Intercepts:
    """Each passage of a hole through a unit, with the units up and down the hole from it."""

    top: Floats
    bottom: Floats
    length: Floats
    unit: Indices
    group: Indices
    above: Indices
    below: Indices
