"""The highest readings above and below each node.

A tongue of oxidised rock lies between two wings of ore, which may be many metres apart. A mean
over so long a window loses them.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d

from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import MAIN_CURVES, Features
from gossan.spatial.runs import run_bounds, run_starts

REACHES = (40, 150, 600)
"""In steps, each way."""

SMOOTHING = np.array([(-2, 2)])


def peaks_around(log: Log) -> Features:
    """The lesser and the greater of the peaks on either side, against the well's own levels.

    The lesser is high only between two peaks. No window crosses a gap.
    """
    smoothed = log.nodes.means(log.curves, np.arange(len(log)), SMOOTHING)[:, 0]
    readings = np.arcsinh(log.normalised(smoothed)[:, :MAIN_CURVES])
    is_blank = np.isnan(readings)
    readings[is_blank] = -np.inf
    peaks = np.empty((len(log), len(REACHES), 2, readings.shape[1]), np.float32)
    for first, stop in zip(*run_bounds(run_starts(log.nodes.first)), strict=True):
        for index, reach in enumerate(REACHES):
            above, below = (
                maximum_filter1d(readings[first:stop], reach + 1, 0, mode="nearest", origin=origin)
                for origin in (reach // 2, -reach // 2)
            )
            peaks[first:stop, index, 0] = np.minimum(above, below)
            peaks[first:stop, index, 1] = np.maximum(above, below)
    return Features.of(np.where(is_blank[:, None, None], np.nan, peaks))
