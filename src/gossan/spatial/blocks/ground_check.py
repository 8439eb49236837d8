"""A topography against the collars. Both give the height of the ground, so they must agree."""

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.spatial.blocks.ground import Surface, is_at_underground_station

NEARLY_ALL = 0.9
"""Of the collars."""

# In metres.
NEAR = 10.0
FAR = 50.0
DEEPEST_MINE = 4000.0
LEAST_RELIEF = 5.0

_UNIT_MISTAKES = {
    "in feet, and the holes in metres": 0.3048,
    "in metres, and the holes in feet": 1 / 0.3048,
    "in decimetres": 0.1,
    "in centimetres": 0.01,
    "in millimetres": 0.001,
}
_ON_ONE_DATUM = "Bring both to one datum; a mine grid often adds a constant to its elevations."


def disagreement(ground: Surface, traces: pd.DataFrame, metres_per_unit: float) -> str | None:
    """Why this cannot be the ground that the holes were drilled in; None if it can.

    `traces` is hole, depth, x, y, z from each collar down. Collars may be below the ground, in a
    mine, or above it, where a pit has been dug since.
    """
    tops = traces.groupby("hole", sort=False).first()
    collars = tops[XYZ].to_numpy()
    is_compared = ground.spans(collars) & (tops["depth"] * metres_per_unit < NEAR).to_numpy()
    if not is_compared.any():
        return None
    collar_z, ground_z = collars[is_compared, 2], ground.heights(collars[is_compared])
    is_in_mine = is_at_underground_station(traces)[is_compared].mean() > 0.5
    cause = _cause(
        collar_z * metres_per_unit,
        ground_z * metres_per_unit,
        ground.highest * metres_per_unit,
        is_in_mine,
    )
    if cause is None:
        return None
    return (
        f"the ground is at about {np.median(ground_z):,.0f} where the collars are at about "
        f"{np.median(collar_z):,.0f}. {cause}"
    )


def _cause(collar_z: Floats, ground_z: Floats, highest: float, is_in_mine: bool) -> str | None:
    cover = ground_z - collar_z
    if not _nearly_all(np.abs(cover) > NEAR):
        return None
    if is_in_mine and _nearly_all((cover > 0) & (cover < DEEPEST_MINE)):
        return None
    if mistake := _unit_mistake(collar_z, ground_z):
        return (
            f"They would agree if its heights were {mistake}. Convert them, or state the units: "
            "in a raster's band or a table's header, and with --coordinate-unit for the holes."
        )
    if _nearly_all(cover > DEEPEST_MINE):
        return f"No mine is so deep. {_ON_ONE_DATUM}"
    if _nearly_all(collar_z > highest + FAR):
        return f"The collars would be in the air, above all the ground nearby. {_ON_ONE_DATUM}"
    follows_the_relief = (
        len(cover) >= 5 and collar_z.std() > LEAST_RELIEF and cover.std() < collar_z.std() / 4
    )
    if follows_the_relief and _nearly_all(np.abs(cover) > FAR):
        return f"The collars follow its relief, at a constant distance. {_ON_ONE_DATUM}"
    return None


def _unit_mistake(collar_z: Floats, ground_z: Floats) -> str | None:
    """The change of unit, if any, that takes away nine tenths of the misfit."""
    misfit = np.median(np.abs(ground_z - collar_z))
    # A small factor brings any ground close to low collars, so their own height limits it too.
    allowed = min(misfit, max(np.median(np.abs(collar_z)), 2 * NEAR)) / 10
    for mistake, factor in _UNIT_MISTAKES.items():
        if np.median(np.abs(ground_z * factor - collar_z)) < allowed:
            return mistake
    return None


def _nearly_all(is_so: np.ndarray) -> bool:
    return bool(is_so.mean() >= NEARLY_ALL)
