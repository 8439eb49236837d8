"""Classes of confidence, from the spacing of the drilling and the slope of regression.

They are a guide to where more holes are needed, and not a classification under any code.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import XYZ, Floats
from gossan.models.grades.composites import Grades
from gossan.models.grades.empty_blocks import BLOCKS_AT_ONCE, EmptyBlocks
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

CLASSES = HIGH, MEDIUM, LOW, BEYOND_RANGE = "high", "medium", "low", "beyond range"

RANGES_BEYOND = 1.5
"""How many ranges from the nearest composite a block is beyond range."""

SHARE_OF_SILL = 0.95


@dataclass(frozen=True)
class ClassRule:
    """The widest `spacings` and the least `slopes`, of the high class and then the medium one."""

    spacings: Sequence[float]
    slopes: Sequence[float]


def practical_range(model: Variogram) -> float:
    """How far along its longest axis the variogram takes to come near its sill."""
    if not model.structures:
        return 0.0
    lags = np.geomspace(0.1, 1e5, 300)
    gammas = model(np.outer(lags, model.anisotropy()[1][0]))
    return float(lags[np.argmax(gammas >= SHARE_OF_SILL * gammas[-1])])


def usual_spacings(model: Variogram, hole_spacing: float) -> list[float]:
    """Half the range, and the range. A range of many spacings is too little known to be trusted."""
    limit = min(practical_range(model), 2 * hole_spacing)
    return [float(f"{limit / 2:.2g}"), float(f"{limit:.2g}")]


def drill_distances(blocks: EmptyBlocks, by_domain: Sequence[Grades]) -> tuple[Floats, Floats]:
    """From each row to the nearest composite; and the drill spacing there, which is that of the
    square grid that would put three holes as near as the nearest three are."""
    composites = pd.concat([grades.composites for grades in by_domain])
    samples = composites[XYZ].to_numpy(), np.zeros(len(composites)), composites["hole"]
    nearest = NearestNeighbour().fit(*samples)
    three_holes = InverseDistance(Search(max_samples=3, max_per_hole=1)).fit(*samples)
    distances = np.empty((2, len(blocks)), np.float32)
    for rows in parallel.slices(len(blocks), BLOCKS_AT_ONCE):
        centres = blocks.centres(rows)
        distances[0, rows] = nearest.predict(centres)["mean_distance"]
        distances[1, rows] = three_holes.predict(centres)["mean_distance"] * np.sqrt(2)
    if composites["hole"].nunique() < 3:
        distances[1] = np.inf
    return distances[0], distances[1]


def classify(
    spacings: Floats, slopes: Floats, is_beyond_range: np.ndarray, rule: ClassRule
) -> pd.Categorical:
    codes = np.full(len(spacings), CLASSES.index(LOW), np.int8)
    for code in (1, 0):
        codes[(spacings <= rule.spacings[code]) & (slopes >= rule.slopes[code])] = code
    codes[is_beyond_range] = CLASSES.index(BEYOND_RANGE)
    return pd.Categorical.from_codes(codes, CLASSES, ordered=True)
