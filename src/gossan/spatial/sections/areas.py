"""Each area's holes, and its share of the sections and plans."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import XYZ, Floats
from gossan.errors import InputError
from gossan.spatial.estimation.spacing import (
    Spacing,
)
from gossan.spatial.holes.areas import area_numbers
from gossan.spatial.holes.polylines import Polylines

POINTS_PER_HOLE = 9


@dataclass(frozen=True, eq=False)
class Area:
    """`holes` has, for each hole, x, y and z at even steps from its collar to its end."""

    holes: Floats

    @property
    def points(self) -> Floats:
        return self.holes.reshape(-1, 3)

    @property
    def is_scouted(self) -> bool:
        """With only a hole or two, it comes last when sheets are shared out."""
        return len(self.holes) <= 2

    @property
    def hole_lengths(self) -> Floats:
        return np.asarray(np.linalg.norm(np.diff(self.holes, axis=1), axis=2).sum(axis=1))

    @cached_property
    def spacing(self) -> float:
        """The usual distance between holes."""
        hole = pd.Series(np.repeat(np.arange(len(self.holes)), POINTS_PER_HOLE))
        return Spacing.of(self.points, hole).usual

    def extent(self, positions: Floats) -> tuple[float, float]:
        """The range of positions along an axis, with a margin and without far strays."""
        low, high = np.quantile(positions, [0.05, 0.95])
        reach = max((high - low) / 3, 3 * self.spacing)
        kept = positions[(positions >= low - reach) & (positions <= high + reach)]
        margin = max(self.spacing, np.ptp(kept) / 25)
        return float(kept.min() - margin), float(kept.max() + margin)


def drilled_areas(traces: pd.DataFrame) -> list[Area]:
    """The areas of `traces` (hole, depth, x, y, z), starting with that of most holes."""
    traces = traces.dropna(subset=["depth", *XYZ])
    if traces.empty:
        raise InputError("Sections are placed by the holes, and no hole has a position.")
    lines = Polylines.from_frame(traces)
    top, base = lines.depth[lines.starts[:-1]], lines.depth[lines.starts[1:] - 1]
    depth = np.linspace(top, base, POINTS_PER_HOLE, axis=1).ravel()
    hole = np.repeat(np.arange(len(top)), POINTS_PER_HOLE)
    holes = lines.follow(hole, depth, depth)[1][::2].reshape(-1, POINTS_PER_HOLE, 3)

    numbers = area_numbers(holes[:, :, :2].mean(axis=1), Area(holes).hole_lengths.max())
    return [Area(holes[numbers == number]) for number in np.unique(numbers)]


def nearest_area(areas: Sequence[Area], start: Sequence[float], end: Sequence[float]) -> Area:
    """The one whose holes come closest to a line in plan."""
    line = np.linspace(start, end, 200)
    return min(areas, key=lambda area: KDTree(line).query(area.holes[:, 0, :2])[0].min())


def share_out(areas: Sequence[Area], wanted: Sequence[int], most: int) -> list[int]:
    """How many of `most` sheets each area gets: one each, then more for the better drilled."""
    sizes = np.array([len(area.holes) for area in areas])
    is_scouted = np.array([area.is_scouted for area in areas])
    given = np.zeros(len(areas), int)
    for _ in range(min(most, sum(wanted))):
        claim = np.sqrt(sizes) / (given + 1)
        claim[(given == 0) & ~is_scouted] = np.inf
        given[np.argmax(np.where(given < wanted, claim, -1))] += 1
    return [int(count) for count in given]
