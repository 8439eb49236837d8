"""One well as a model sees it: on the model's step, with the model's curves in their order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.wells.resampling import Nodes

P10_TO_P90 = 2.56
"""The standard deviations between the 10th and 90th percentiles of a normal distribution."""


@dataclass(frozen=True)
class Log:
    """Arrays have a row per node, and lengths are in metres.

    Attributes
    ----------
    group
        Shared by copies of one well, which are never each other's neighbours or on two sides of a
        fold.
    curves
        Standardised as in training, most resistivities as logarithms.
    xyz
        NaN where unknown. For a model that knows no elevations, z is minus the depth.
    strata, rock
        Numbers of stratigraphic units, with a column per scheme, and of classes; -1 for none.
    rows, node
        The rows of the wells' table that have a curve, and the node nearest to each.
    """

    name: str
    group: str
    nodes: Nodes
    curves: np.ndarray
    xyz: Floats
    strata: Indices
    rock: Indices
    rows: Indices
    node: Indices
    twin: bool = False

    def __len__(self) -> int:
        return len(self.nodes.depth)

    @cached_property
    def labelled(self) -> Indices:
        return np.flatnonzero(self.rock >= 0)

    @cached_property
    def site(self) -> Floats:
        """The middle of the well in plan."""
        placed = self.xyz[~np.isnan(self.xyz[:, 0]), :2]
        return np.median(placed, axis=0) if len(placed) else np.full(2, np.nan)

    @cached_property
    def levels(self) -> tuple[np.ndarray, np.ndarray]:
        """Each curve's middle and spread in this well alone, which carry its tool's calibration."""
        middle, spread = np.full((2, self.curves.shape[1]), np.nan, np.float32)
        for index, curve in enumerate(self.curves.T):
            readings = curve[~np.isnan(curve)]
            if len(readings):
                low, middle[index], high = np.quantile(readings, [0.1, 0.5, 0.9])
                spread[index] = (high - low) / P10_TO_P90 + 0.02
        return middle, spread

    def normalised(self, values: np.ndarray) -> np.ndarray:
        """Values of all the curves, against this well's own levels."""
        return np.asarray((values - self.levels[0]) / self.levels[1])
