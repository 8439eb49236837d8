"""A domain's shape, for its variogram and its search to follow."""

from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats
from gossan.models.geology.fitted import nearest_areas
from gossan.models.geology.model import GeologicalModel
from gossan.spatial.ellipsoids import Triple, angles_of
from gossan.spatial.implicit.faults import block_numbers, nearest_block
from gossan.spatial.implicit.series import Series

SHEET_RATIO = 6
"""A unit that goes this much further along its frame than across is a sheet."""


@dataclass(frozen=True)
class DomainShape:
    """The unit of a geological model that a domain is."""

    model: GeologicalModel
    unit: int

    @classmethod
    def of(cls, model: GeologicalModel | None, domain: str) -> DomainShape | None:
        """None unless the domain is a sheet, a layer or cover."""
        if model is None or domain not in model.class_names_:
            return None
        shape = cls(model, model.class_names_.index(domain))
        series = shape._main_series
        return shape if series and series.frame.stretch[2, 2] >= SHEET_RATIO else None

    @property
    def _main_series(self) -> Series | None:
        """Of those that hold the unit, the one with most core in it."""
        blocks = (block for area in self.model.areas_ for block in area.blocks.values())
        holding = [one for block in blocks for one in block if self.unit in one.rule.units]
        return max(holding, key=lambda one: (one.logs.unit == self.unit).sum(), default=None)

    @property
    def axes(self) -> Floats:
        """Along the strike, up the dip, and across."""
        assert self._main_series is not None
        return self._main_series.frame.axes

    @property
    def angles(self) -> Triple:
        return angles_of(self.axes)

    def unfold(self, points: Floats) -> Floats:
        """With the folds pressed flat onto their mean plane, which keeps its direction."""
        unfolded, nearest = points.copy(), nearest_areas(self.model.areas_, points)
        for number, area in enumerate(self.model.areas_):
            in_area = np.flatnonzero(nearest == number)
            blocks = block_numbers(area.faults, points[in_area])
            for block in map(int, np.unique(blocks)):
                rows = in_area[blocks == block]
                for series in area.blocks[nearest_block(block, list(area.blocks))]:
                    if self.unit in series.rule.units:
                        unfolded[rows] -= _bend(series, points[rows])
        return unfolded


def _bend(series: Series, points: Floats) -> Floats:
    frame = series.frame
    if frame.relief is None:
        return np.zeros(3)
    mean = frame.relief.at(series.contacts @ frame.axes[:2].T).mean()
    return np.outer(frame.relief.at(points @ frame.axes[:2].T) - mean, frame.axes[2])
