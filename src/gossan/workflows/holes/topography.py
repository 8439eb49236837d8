"""The ground over some holes, from a file."""

from pathlib import Path

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError
from gossan.io.meshes.topography import read_topography
from gossan.spatial.blocks.ground import Surface
from gossan.spatial.blocks.ground_check import disagreement
from gossan.spatial.holes.database import Holes


def load_topography(
    path: Path, low: Floats, high: Floats, holes: Holes, traces: pd.DataFrame
) -> Surface:
    """Only the part from `low` to `high` is read, since an elevation model may be vast."""
    ground = Surface(read_topography(path, low, high, crs=holes.crs, length_unit=holes.length_unit))
    if reason := disagreement(ground, traces, METRES_PER_UNIT[holes.length_unit or "m"]):
        raise InputError(f"In {path.name}, {reason}")
    return ground


def load_ground(path: Path | None, holes: Holes) -> Floats | None:
    """x, y and z of the topography, well beyond the holes."""
    if path is None:
        return None
    traces = holes.traces().polylines(holes.ends)
    drilled = traces[XYZ].to_numpy()
    room = np.ptp(drilled, axis=0).max() / 4
    low, high = drilled.min(axis=0) - room, drilled.max(axis=0) + room
    surface = load_topography(path, low, high, holes, traces)
    return np.asarray(surface.points + surface.origin)
