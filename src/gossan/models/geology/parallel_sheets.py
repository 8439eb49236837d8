"""The plane that several veins or lenses of one unit share.

No one surface passes through such a unit. But neighbouring holes that cut the same sheet lie on one
plane, so the plane is that in which most pairs of neighbouring intercepts lie.
"""

import numpy as np
from scipy.spatial import KDTree

from gossan.arrays import Floats
from gossan.spatial.implicit.logs import UNKNOWN, Logs

FEWEST_INTERCEPTS, MOST_INTERCEPTS = 6, 400

NEIGHBOURS, TRIES = 8, 200

LEAST_CROSSING = 0.2
"""The sine of the least angle between holes and a sheet. A fence of holes is a plane too."""

WAVINESS = 0.03
"""How far a sheet may stray from its plane, for each unit of distance along it."""


def shared_plane(logs: Logs, unit: int) -> tuple[Floats, float] | None:
    """The plane's normal, and the share of the pairs that lie in it."""
    cuts = logs.intercepts
    rows = np.flatnonzero((cuts.unit == unit) & (cuts.above != UNKNOWN) & (cuts.below != UNKNOWN))
    if len(rows) < FEWEST_INTERCEPTS:
        return None
    middles, spans = (cuts.top + cuts.bottom)[rows] / 2, (cuts.bottom - cuts.top)[rows]
    some = np.arange(0, len(rows), len(rows) // MOST_INTERCEPTS + 1)
    ranks = list(range(2, min(NEIGHBOURS, len(rows) - 1) + 2))
    neighbours = KDTree(middles).query(middles[some], ranks)[1]
    steps = middles[neighbours] - middles[some, None]
    in_other_hole = cuts.group[rows][neighbours] != cuts.group[rows][some, None]

    random = np.random.default_rng(0)
    centre = random.integers(len(some), size=TRIES)
    first, second = random.integers(len(ranks), size=(2, TRIES))
    normals = np.cross(steps[centre, first], steps[centre, second])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-9)
    crossings = np.median(np.abs(normals @ (spans[some].T / cuts.length[rows][some])), axis=1)
    normals, pairs = normals[crossings > LEAST_CROSSING], steps[in_other_hole]
    if not len(normals) or not len(pairs):
        return None

    leeway = np.median(cuts.length[rows]) / 8 + WAVINESS * np.linalg.norm(pairs, axis=1)
    agreements = np.exp(-((normals @ pairs.T / leeway) ** 2))
    best = agreements[agreements.sum(axis=1).argmax()]
    normal = np.linalg.eigh((pairs.T * best) @ pairs)[1][:, 0]
    return normal, float(best.mean())
