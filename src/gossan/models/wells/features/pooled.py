"""What a log model knows of its training wells once their positions and logs are taken out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gossan.models.wells.features.neighbours import SHORT_UNIT, Neighbours


@dataclass(frozen=True)
class PooledNeighbours(Neighbours):
    """One well with no position, holding all the wells' shares of the classes in each unit.

    A new well gets the same features from it as it would if it were far from the training wells.
    """

    fitted_spacing: np.ndarray

    @classmethod
    def pooling(cls, wells: Neighbours) -> PooledNeighbours:
        thickness = wells.units.sum(axis=2, keepdims=True)
        return cls(
            groups=np.array(["(all training wells)"]),
            sites=np.full((1, 2), np.nan),
            starts=np.zeros(2, np.intp),
            level=np.empty(0, np.float32),
            rock=np.empty(0, np.int8),
            units=(wells.units / (thickness + SHORT_UNIT)).sum(axis=0, keepdims=True),
            step=wells.step,
            fitted_spacing=np.array(wells.spacing),
        )

    @cached_property
    def spacing(self) -> float:
        """That of the training wells, since it decides which features the learners expect."""
        return float(self.fitted_spacing)
