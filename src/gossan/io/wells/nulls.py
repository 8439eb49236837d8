"""Which numbers in a log are codes for no reading."""

import numpy as np
import pandas as pd

# A tool can also read these. Each counts as a reading where the curve beside it is this high.
_REACHABLE = {999.25: 500, 9999: 1000, 9999.25: 5000, 99999: 10_000}
_FULL_SCALE = (9999, 99999)

NULLS = (
    -999.25, -999, -999.9, -999.99, -9999, -9999.25, -9999.99, -32767, -32768, -99999, *_REACHABLE,
)  # fmt: skip


def find_nulls(
    values: np.ndarray, rows: pd.DataFrame, spikes_are_real: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The codes for no reading; and the values that look like one, but that the curve climbs to.

    `rows` has each value's hole and depth. With `spikes_are_real`, a run at a counter's full scale
    is also kept wherever it has readings on both sides, however low.
    """
    coded = np.isin(values, NULLS)
    reached = np.zeros(len(values), bool)
    if not np.isin(values[coded], list(_REACHABLE)).any():
        return coded, reached
    log = rows[["hole", "depth"]].reset_index(drop=True).assign(value=values)
    # The reading beside a run is the nearest that is no such code. A gap hides any further one.
    is_gap = np.isnan(values) | (coded & (values < 0))
    log["beside"] = np.where(is_gap, -np.inf, np.where(coded, np.nan, values))
    log = log.sort_values(["hole", "depth"])
    wells = log.groupby("hole", dropna=False)["beside"]
    above, below = wells.ffill(), wells.bfill()
    is_reading = np.fmax(above, below) >= log["value"].map(_REACHABLE)
    if spikes_are_real:
        is_reading |= log["value"].isin(_FULL_SCALE) & np.isfinite(above) & np.isfinite(below)
    reached = is_reading.sort_index().to_numpy()
    return coded & ~reached, reached
