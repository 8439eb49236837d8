"""What the names in an expression mean, and their values on any intervals of the holes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED, find_variable, matching_headers
from gossan.columns.chemistry import concentration_unit, conversion
from gossan.columns.expressions.expression import Expression
from gossan.columns.expressions.operations import Value, as_value
from gossan.errors import SettingsError
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import Overlay

POSITIONS = (*XYZ, "from", "to", "depth")


@dataclass(frozen=True)
class NamedColumn:
    """A column that an expression uses.

    Attributes
    ----------
    varies_by
        Whether it has a value for each hole, each position, or each row of its interval `table`.
    factor
        From the column's unit to the one that the name states, as from `Zn_pct` to `Zn_ppm`.
    """

    header: str
    varies_by: Literal["hole", "position", "row"]
    table: str = ""
    factor: float = 1.0

    def on(self, intervals: pd.DataFrame, holes: Holes) -> Value:
        """Its value on each interval. One that spans rows takes that of the longest piece."""
        if self.header == "depth" and self.varies_by == "position":
            return as_value((intervals["from"] + intervals["to"]) / 2)
        if self.header in INTERVAL:
            return as_value(intervals[self.header])
        if self.varies_by == "position":
            return as_value(holes.located(intervals)[self.header])
        if self.varies_by == "hole":
            values = as_value(holes.collar_columns[self.header].reindex(intervals["hole"]))
        else:
            values = self._from_rows(self.header, intervals, holes)
        return values if self.factor == 1 else values * self.factor

    def censored(self, intervals: pd.DataFrame, holes: Holes) -> tuple[np.ndarray, np.ndarray]:
        """Whether the value on each interval is below detection, and whether it is above range."""
        signs = np.full(len(intervals), "")
        if self.varies_by == "row" and self.header + CENSORED in holes.tables[self.table]:
            signs = self._from_rows(self.header + CENSORED, intervals, holes).astype("U1")
        return signs == "<", signs == ">"

    def _from_rows(self, header: str, intervals: pd.DataFrame, holes: Holes) -> Value:
        table = holes.tables[self.table]
        rows = Overlay.of(intervals, table).longest()
        return as_value(table[header].reset_index(drop=True).reindex(rows))


def available_columns(holes: Holes) -> dict[str, NamedColumn]:
    """By header. A collar's column hides an interval table's, since it covers the whole hole."""
    columns = {
        header: NamedColumn(header, "row", name)
        for name, table in holes.tables.items()
        for header in table.columns.drop(INTERVAL)
        if not header.endswith(CENSORED)
    }
    columns |= {
        header: NamedColumn(header, "hole")
        for header in holes.collar_columns
        if header.casefold() not in ("hole", *POSITIONS)
    }
    columns["hole"] = NamedColumn("hole", "hole")
    return columns | {header: NamedColumn(header, "position") for header in POSITIONS}


def columns_of(expression: Expression, holes: Holes) -> Mapping[str, NamedColumn]:
    """The column that each name means: its header in any case, or its element's only column."""
    available = available_columns(holes)
    headers, columns = list(available), {}
    for name in expression.names:
        if not matching_headers(name, headers):
            raise SettingsError(
                f"In \"{expression.text}\", there is no column '{name}'. If it is a label, put it "
                f"in quotes. Found: {', '.join(headers)}."
            )
        found = available[find_variable(name, headers)]
        factor = conversion(found.header, name) if concentration_unit(name) else None
        columns[name] = NamedColumn(found.header, found.varies_by, found.table, factor or 1.0)
    return columns
