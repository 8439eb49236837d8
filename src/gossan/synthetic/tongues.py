"""The shapes of made-up oxidation tongues. Each aquifer draws its own, so that no two are alike."""

import numpy as np

from gossan.arrays import Floats
from gossan.synthetic.aquifers import Aquifers, Strata

MOST_ROLLS = 3
"""Stacked in one aquifer."""

SWEPT_SHARE = (0.25, 0.6)
"""The range of the share of an aquifer that lies behind its front."""

FINGERED_SHARE = 0.5
"""Of the fronts. The others only wind."""


def redox_distances(strata: Strata, aquifers: Aquifers, grain: Floats) -> tuple[Floats, Floats]:
    """Each step's distance downstream of the redox boundary, and upstream of its tongue's nose.

    Both are in metres. The first is negative in a tongue. `grain` is the size of the sand, as a
    standard normal field: a tongue leads where that is coarse.
    """
    random = strata.random
    flow_bearing = random.uniform(0, 2 * np.pi)
    ahead = random.uniform(30, 90) * strata.field(150, 3) - random.uniform(15, 50) * grain
    behind_nose = np.zeros(grain.shape)
    for number in np.unique(aquifers.number):
        is_inside = aquifers.number == number
        front = _behind_front(strata, flow_bearing + random.normal(0, 0.3))
        behind = np.broadcast_to(front, grain.shape)[is_inside]
        ahead[is_inside] += _lag_of_rolls(aquifers.height[is_inside], random) - behind
        # The front is moved into the drilled ground, however few the wells are.
        advance = np.quantile(ahead[is_inside], random.uniform(*SWEPT_SHARE))
        ahead[is_inside] -= advance
        behind_nose[is_inside] = behind + advance
    return np.maximum(ahead, _into_remnants(strata)), behind_nose


def _behind_front(strata: Strata, bearing: float) -> Floats:
    """Each well's distance upstream of a front that winds, and may branch into fingers."""
    random = strata.random
    downstream = (strata.xy - strata.xy.mean(axis=0)) @ [[np.sin(bearing)], [np.cos(bearing)]]
    width = np.ptp(downstream) + 1
    winding = random.uniform(0.05, 0.2) * strata.map_field(random.uniform(250, 600))
    nose = width * winding
    if random.random() < FINGERED_SHARE:
        # The zero contours of a random field wander and fork, as buried channels do.
        in_channel = np.exp(-((strata.map_field(500) / 0.4) ** 2))
        nose += width * random.uniform(0.2, 0.5) * in_channel
    return np.asarray(nose - downstream)


def _lag_of_rolls(height: Floats, random: np.random.Generator) -> Floats:
    """How far the boundary trails the nose at each height in an aquifer, in metres.

    Each roll is a parabola, sharp or blunt. The first leads, and any others are in echelon.
    """
    count = random.integers(1, MOST_ROLLS + 1)
    middles = (random.permutation(count) + random.uniform(0.25, 0.75, count)) / count
    sharpness = count**2 * random.uniform(500, 2500, count)
    setbacks = np.append(0, random.uniform(0, 250, count - 1))
    return np.asarray((setbacks + sharpness * (height[:, None] - middles) ** 2).min(axis=1))


def _into_remnants(strata: Strata) -> Floats:
    """Metres into pods of reduced rock that the front has passed by; negative outside them."""
    threshold = strata.random.uniform(1.2, 2.4)
    return 250 * (strata.field(200, 6) - threshold)
