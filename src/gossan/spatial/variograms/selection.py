"""Choosing among variograms by how well they predict samples that are left out."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

TARGETS = 4000

HOLE_SHARE = 0.7
"""Blocks lie between holes, so predicting a whole hole counts for more than a gap in one."""

STANDARD_ERRORS = 1.5
"""By which anisotropy must beat the best isotropic model."""


def best_predictor(
    models: Sequence[Variogram], points: Floats, values: Floats, hole: Indices | None
) -> int:
    """The index of the model with the least squared error; an isotropic one unless it is clearly
    worse."""
    several = hole is not None and 3 <= hole.max() < len(hole) / 2
    rows = np.arange(0, len(values), len(values) // TARGETS + 1)
    kriging = Kriging(models[0], Search(max_samples=20, max_per_hole=8 if several else None))
    kriging.fit(points, values, hole)
    errors = np.zeros((len(models), len(rows)))
    for share, leaving in (
        (1 - HOLE_SHARE, kriging.leave_one_out),
        (HOLE_SHARE, kriging.leave_one_hole_out),
    )[: 1 + several]:
        squares = []
        for model in models:
            kriging.model = model
            estimates = leaving(rows)["estimate"].fillna(values.mean()).to_numpy()
            squares.append((estimates - values[rows]) ** 2)
        errors += share * np.array(squares) / max(np.mean(squares), 1e-300)

    ranked = np.argsort(errors.mean(axis=1).round(9), kind="stable")
    sphere = next(
        (i for i in ranked if all(np.ptp(one.ranges) == 0 for one in models[i].structures)), None
    )
    if sphere is None:
        return int(ranked[0])
    group = hole[rows] if several and hole is not None else np.arange(len(rows))
    loss = errors[sphere] - errors[ranked[0]]
    error = np.sqrt(np.sum(np.bincount(group, loss - loss.mean()) ** 2))
    return int(ranked[0] if loss.sum() > STANDARD_ERRORS * error else sphere)
