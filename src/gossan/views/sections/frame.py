"""The scale of each sheet, and where its ground lies on the paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from gossan.arrays import Floats
from gossan.columns.roles import METRES_PER_UNIT
from gossan.spatial.rounding import round_up
from gossan.spatial.sections.contents import Cut

CENTRE, ROOM = np.array([181.0, 144.0]), np.array([298.0, 236.0])
"""The part of the paper that the ground may take, in millimetres."""

ABOVE, BELOW = 20.0, 6.0
"""Millimetres left free over a section, for the names of holes, and under it."""

EXAGGERATIONS = (1, 2, 5, 10, 20, 50)

LOWEST = 55.0
"""A long section is exaggerated until it is this many millimetres high."""


@dataclass(frozen=True)
class Frame:
    """How a plane's positions are put on the paper.

    Attributes
    ----------
    limits
        The least and the greatest position that is shown.
    scale
        2,000 for 1:2,000.
    exaggeration
        Of a section's heights.
    unit
        Of the coordinates. None is taken as metres.
    """

    limits: Floats
    scale: float
    exaggeration: int
    unit: str | None

    @property
    def mm_per_unit(self) -> Floats:
        """Across the paper, and up it."""
        across = _true_mm(self.unit) / self.scale
        return np.array([across, across * self.exaggeration])

    @property
    def box(self) -> Floats:
        """The bottom left and top right corners on the paper."""
        return self.to_paper(self.limits)

    def to_paper(self, positions: Floats) -> Floats:
        return np.asarray(CENTRE + (positions - self.limits.mean(axis=0)) * self.mm_per_unit)

    def from_paper(self, points: Floats) -> Floats:
        return np.asarray(self.limits.mean(axis=0) + (points - CENTRE) / self.mm_per_unit)


def frames_for(cuts: Sequence[Cut], unit: str | None) -> list[Frame]:
    """The largest round scales that fit. Sections of like size share one, to be compared."""
    sizes = [np.ptp(cut.limits, axis=0) * _true_mm(unit) for cut in cuts]
    sections = [row for row, cut in enumerate(cuts) if not cut.plane.is_level]
    section_room = ROOM - [0, ABOVE + BELOW]
    scales = [
        round_up(max(*size / (section_room if row in sections else ROOM), 1))
        for row, size in enumerate(sizes)
    ]
    usual = median_low([scales[row] for row in sections] or [0])
    for row in sections:
        if scales[row] < usual <= 2.5 * scales[row]:
            scales[row] = usual

    needed = {row: _exaggeration(sizes[row] / scales[row]) for row in sections}
    shared = median_low(list(needed.values()) or [1])
    frames = []
    for row, (cut, size, scale) in enumerate(zip(cuts, sizes, scales, strict=True)):
        limits, exaggeration = cut.limits, 1
        if row in needed:
            fits = shared * size[1] / scale <= section_room[1]
            exaggeration = shared if fits and needed[row] <= 2.5 * shared else needed[row]
            limits[:, 1] += np.array([-BELOW, ABOVE]) * scale / _true_mm(unit) / exaggeration
        frames.append(Frame(limits, scale, exaggeration, unit))
    return frames


def _true_mm(unit: str | None) -> float:
    return 1000 * METRES_PER_UNIT[unit or "m"]


def _exaggeration(size: Floats) -> int:
    width, height = size
    enough = min(LOWEST, width / 4)
    return next((times for times in EXAGGERATIONS if times * height >= enough), EXAGGERATIONS[-1])
