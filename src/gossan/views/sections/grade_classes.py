"""Ranges of a grade, each with a colour, which blocks and drill samples share on a sheet."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.rounding import round_up
from gossan.views.colour_scale import ColourScale
from gossan.views.palette import class_colours

MOST_EDGES = 9


@dataclass(frozen=True)
class GradeClasses:
    """A class runs from one of the `edges` up to the next. The first and last have no end."""

    edges: list[float]

    @classmethod
    def along(cls, scale: ColourScale, cutoff: float | None = None) -> Self:
        """Round edges that span a colour scale. A cut-off is always one of them."""
        edges = [edge for edge in _round_edges(scale) if scale.low < edge <= scale.high]
        if cutoff is not None and np.isfinite(cutoff):
            edges.append(cutoff)
        return cls(sorted({float(f"{edge:.6g}") for edge in edges or [scale.high]}))

    @property
    def colours(self) -> dict[str, str]:
        """By the name of each class, from the lowest up."""
        edges = [f"{edge:,.10f}".rstrip("0").rstrip(".") for edge in self.edges]
        ranges = [f"{low} to {high}" for low, high in pairwise(edges)]
        return class_colours([f"Below {edges[0]}", *ranges, f"{edges[-1]} and above"], ordered=True)

    def of(self, grades: Floats) -> Indices:
        """Each grade's class, counted from 0, or -1 for NaN."""
        # In single precision, a grade that was rounded to an edge is at that edge.
        classes = np.searchsorted(
            np.array(self.edges, np.float32), grades.astype(np.float32), "right"
        )
        return np.where(np.isnan(grades), -1, classes)


def _round_edges(scale: ColourScale) -> list[float]:
    if scale.low == scale.high:
        return []
    if not scale.log:
        step = round_up((scale.high - scale.low) / MOST_EDGES)
        return [
            step * count for count in range(int(scale.low // step), int(scale.high // step) + 1)
        ]
    powers = range(int(np.floor(np.log10(scale.low))), int(np.floor(np.log10(scale.high))) + 1)
    for series in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        edges = [digits * 10.0**power for power in powers for digits in series]
        if sum(scale.low < edge <= scale.high for edge in edges) <= MOST_EDGES:
            break
    return edges
