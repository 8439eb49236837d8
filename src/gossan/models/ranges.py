"""The values that a model has seen, and whether new ones lie among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.columns.cells import ABOVE, BELOW, Numbers
from gossan.columns.chemistry import concentration_unit
from gossan.errors import InputError

OTHER_UNIT = 100
"""A median this many times beyond the fitted one, and outside the range, is in another unit."""


@dataclass(frozen=True)
class Ranges:
    """Each variable's lowest, median and highest value."""

    limits: dict[str, tuple[float, float, float]]

    @classmethod
    def of(cls, columns: Mapping[str, Numbers]) -> Ranges:
        limits = {}
        for header, column in columns.items():
            low, median, high = np.nanquantile(column.values, [0, 0.5, 1]).tolist()
            # A result below detection may have been anything down to zero.
            limits[header] = (0.0 if (column.state == BELOW).any() else low, median, high)
        return cls(limits)

    @property
    def schema(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "unit": concentration_unit(name), "lowest": low, "highest": high}
            for name, (low, _, high) in self.limits.items()
        ]

    def outside(self, columns: Mapping[str, Numbers]) -> pd.DataFrame:
        """A column per variable that is true where the value is certainly outside the range."""
        flags = {}
        for header, (low, _, high) in self.limits.items():
            values, state = columns[header].values, columns[header].state
            under = (values < low - 1e-9 * abs(low)) & (state != ABOVE)
            flags[header] = under | ((values > high + 1e-9 * abs(high)) & (state != BELOW))
        return pd.DataFrame(flags)

    def refuse_other_units(
        self, columns: Mapping[str, Numbers], sources: Mapping[str, str]
    ) -> None:
        """Stop where a header gives no unit and its values are plainly in another.

        `sources` is the header in the data that each variable came from.
        """
        for header, (low, median, high) in self.limits.items():
            source, values = sources[header], columns[header].values
            positive = values[values > 0]
            units_are_stated = concentration_unit(header) and concentration_unit(source)
            if units_are_stated or not is_concentration(header) or not len(positive) or median <= 0:
                continue
            new_median, floor = float(np.median(positive)), median / OTHER_UNIT
            far_above = new_median > max(OTHER_UNIT * median, high)
            far_below = new_median < floor and positive.max() < (low or floor)
            if far_above or far_below:
                remedy = (
                    f"State its unit in its header, as in {source}_ppm."
                    if concentration_unit(header)
                    else "Convert it to the unit that the model was fitted in."
                )
                raise InputError(
                    f"{source} seems to be in another unit: its median is {new_median:.3g}, and "
                    f"that of the model's {header} was {median:.3g}. {remedy}"
                )
