"""A block model against its composites and against nearest neighbour, slice by slice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.models.grades.composites import Grades, variables_of
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.spatial.blocks.summaries import swath_edges, swath_means
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search

BIAS = 0.05
"""The share by which the mean may differ from that of nearest neighbour without remark."""

MOST_BLOCKS_SLICED = 1_000_003


@dataclass(frozen=True)
class Swaths:
    """One variable's mean grades: overall, and in `slices` along easting, northing and elevation.

    `nearest_mean` is NaN if nearest neighbour reached no block.
    """

    variable: str
    slices: dict[str, pd.DataFrame]
    block_mean: float
    nearest_mean: float
    declustered_mean: float

    @property
    def is_biased(self) -> bool:
        return abs(self.block_mean - self.nearest_mean) > BIAS * abs(self.nearest_mean)


def measure_swaths(
    blocks: EmptyBlocks,
    estimates: pd.DataFrame,
    all_grades: Sequence[Grades],
    widest_searches: Sequence[Search],
    counted: np.ndarray,
) -> list[Swaths]:
    """Over the `counted` blocks. Each of the grades has a search for its nearest neighbours."""
    predictors = [
        NearestNeighbour(search).fit(grades.points, grades.values).predict
        for grades, search in zip(all_grades, widest_searches, strict=True)
    ]
    nearest = blocks.estimates(all_grades, predictors)
    return [
        _swaths_of(
            [grades for grades in all_grades if grades.variable == name],
            blocks,
            estimates[name].where(counted),
            nearest[name].where(counted),
        )
        for name in variables_of(all_grades)
    ]


def _swaths_of(
    by_domain: Sequence[Grades], blocks: EmptyBlocks, estimates: pd.Series, nearest: pd.Series
) -> Swaths:
    points = np.vstack([grades.composites[XYZ] for grades in by_domain])
    values = np.concatenate([grades.values for grades in by_domain])
    # A domain's composites together weigh as much as its blocks.
    volumes = [blocks.volumes[blocks.domain == one.domain].sum() for one in by_domain]
    shares = np.divide(volumes, sum(volumes)) if any(volumes) else np.full(len(volumes), np.nan)
    weights = np.concatenate(
        [one.weights * share for one, share in zip(by_domain, shares, strict=True)]
    )

    rows = slice(None, None, len(blocks) // MOST_BLOCKS_SLICED + 1)
    centres = blocks.centres(rows)
    slices = {}
    for axis, title in enumerate(("Easting", "Northing", "Elevation")):
        along = centres[:, axis]
        edges = swath_edges(along, blocks.grid.size[axis])
        means = {
            "Blocks": swath_means(
                along, estimates.iloc[rows].to_numpy(float), edges, blocks.volumes[rows]
            ),
            "Nearest neighbour": swath_means(
                along, nearest.iloc[rows].to_numpy(float), edges, blocks.volumes[rows]
            ),
            "Declustered composites": swath_means(points[:, axis], values, edges, weights),
        }
        slices[title] = pd.DataFrame(means, (edges[1:] + edges[:-1]) / 2)
    return Swaths(
        by_domain[0].variable,
        slices,
        block_mean=_mean(estimates, blocks),
        nearest_mean=_mean(nearest, blocks),
        declustered_mean=float(weights @ values),
    )


def _mean(grades: pd.Series, blocks: EmptyBlocks) -> float:
    known = grades.notna().to_numpy()
    return (
        float(np.average(grades[known], weights=blocks.volumes[known])) if known.any() else np.nan
    )
