"""How numbers are spread along the colour bar."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.views.palette import RAMP, rgb


@dataclass(frozen=True)
class ColourScale:
    low: float
    high: float
    log: bool

    @classmethod
    def spanning(cls, *sets: Floats) -> Self:
        """The 2nd to 98th percentile, on a log scale when the values bunch at its low end.

        Sets count equally whatever their size, so that a million blocks don't drown the samples.
        """
        finite = [values[np.isfinite(values)] for values in sets]
        finite = [values for values in finite if len(values)]
        if not finite:
            return cls(0, 0, False)
        if len(finite) > 1:
            finite = [np.quantile(values, np.linspace(0, 1, 1001)) for values in finite]
        values = np.concatenate(finite)
        low, median, high = np.percentile(values, [2, 50, 98])
        if low == high:
            low, high = values.min(), values.max()
        is_skewed = median - low < 0.15 * (high - low)
        if low >= 0 and is_skewed:
            floor = np.percentile(values[values > 0], 2)
            if high >= 10 * floor:
                return cls(float(floor), float(high), True)
        return cls(float(low), float(high), False)

    def places(self, values: Floats) -> Floats:
        """From 0 to 1 along the bar."""
        if self.low == self.high:
            return np.full(len(values), 0.5)
        clipped = np.clip(values, self.low, self.high)
        if self.log:
            return np.asarray(np.log(clipped / self.low) / np.log(self.high / self.low))
        return (clipped - self.low) / (self.high - self.low)

    def value_at(self, place: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** place)
        return self.low + place * (self.high - self.low)


def shades(places: Floats) -> NDArray[np.uint8]:
    """Red, green and blue for places from 0 to 1 along the bar."""
    bands = np.array([rgb(colour) for colour in RAMP]).T
    stops = np.linspace(0, 1, len(RAMP))
    blended = np.column_stack([np.interp(places, stops, band) for band in bands])
    return np.asarray(blended.round(), np.uint8)
