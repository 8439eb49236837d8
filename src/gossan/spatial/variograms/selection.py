"""Choosing among variograms by how well they predict samples that are left out."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

MOST_TARGETS = 4000

HOLE_SHARE = 0.7
"""Blocks lie between holes, so predicting a whole hole counts for more than a gap in one."""

STANDARD_ERRORS = 1.5
"""By which anisotropy must beat the best isotropic model."""


def best_predictor(
    models: Sequence[Variogram], points: Floats, values: Floats, hole: Indices | None
) -> int:
    """The index of the model with the least squared error.

    An isotropic model is preferred unless it is clearly worse.
    """
    is_drilling = hole is not None and 3 <= hole.max() < len(hole) / 2
    rows = np.arange(0, len(values), len(values) // MOST_TARGETS + 1)
    kriging = Kriging(models[0], Search(max_samples=20, max_per_hole=8 if is_drilling else None))
    kriging.fit(points, values, hole)
    validations = [(1 - HOLE_SHARE, kriging.leave_one_out)]
    if is_drilling:
        validations.append((HOLE_SHARE, kriging.leave_one_hole_out))
    errors = np.zeros((len(models), len(rows)))
    for share, validate in validations:
        squares = []
        for model in models:
            kriging.model = model
            estimates = validate(rows)["estimate"].fillna(values.mean()).to_numpy()
            squares.append((estimates - values[rows]) ** 2)
        errors += share * np.array(squares) / max(np.mean(squares), 1e-300)

    ranked = np.argsort(errors.mean(axis=1).round(9), kind="stable").tolist()
    best: int = ranked[0]
    isotropic: int = next((index for index in ranked if _is_isotropic(models[index])), best)
    # The errors in one hole are alike, so its samples count as one group.
    group = hole[rows] if is_drilling and hole is not None else np.arange(len(rows))
    gain = errors[isotropic] - errors[best]
    standard_error = np.sqrt(np.sum(np.bincount(group, gain - gain.mean()) ** 2))
    return best if gain.sum() > STANDARD_ERRORS * standard_error else isotropic


def _is_isotropic(model: Variogram) -> bool:
    return all(np.ptp(structure.ranges) == 0 for structure in model.structures)
