"""Checked well logs."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.roles import METRES_PER_UNIT, key
from gossan.errors import SettingsError
from gossan.findings import Findings
from gossan.spatial.holes.database import Holes
from gossan.spatial.wells.resampling import edges

READING = ["hole", "depth"]

STATIONS = 50
"""A well's path is drawn through one reading in this many."""


@dataclass(frozen=True, repr=False)
class Wells:
    """Checked well logs, as `read_wells` returns them.

    Attributes
    ----------
    rows : DataFrame
        hole, depth, x, y, z, then curves as numbers and labels as text. They are sorted down each
        well, and no depth is repeated. z is the elevation of the reading, not of the collar.
    listed : DataFrame
        hole and depth of every row as it was read, and its `row` in `rows`: -1 if it was not used.
    units : mapping
        The unit of each curve that has one.
    findings : Findings
        What was corrected, dropped or doubted in reading.
    crs : str or None
        The coordinate system of x and y.
    depth_unit, length_unit : str or None
        The units of depth and of the coordinates, where they are known.
    assumptions : mapping
        How the files were read.

    Examples
    --------
    >>> import gossan
    >>> wells = gossan.read_wells(gossan.synthetic_wells(wells=3, length=20))
    >>> wells.names
    ['S001', 'S002', 'S003']
    >>> wells.curves, wells.units["SP"]
    (['AR', 'SP', 'GR'], 'mV')
    >>> len(wells.without(["S003"]).rows)
    400
    """

    rows: pd.DataFrame
    listed: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)
    crs: str | None = None
    depth_unit: str | None = None
    length_unit: str | None = None
    assumptions: Mapping[str, Any] = field(default_factory=dict)
    given_dtypes: Mapping[str, Any] = field(default_factory=dict)
    """By the key of its header, the type of each column of numbers that came in a frame."""

    @property
    def names(self) -> list[str]:
        return list(self.rows["hole"].unique())

    @property
    def columns(self) -> list[str]:
        return [name for name in self.rows if name not in (*READING, *XYZ)]

    @property
    def curves(self) -> list[str]:
        return [name for name in self.columns if pd.api.types.is_numeric_dtype(self.rows[name])]

    @property
    def metres(self) -> float:
        """In one unit of depth. Depths with no unit are taken as metres."""
        return METRES_PER_UNIT[self.depth_unit or "m"]

    @property
    def depth_scale(self) -> float:
        """Units of the coordinates in one unit of depth."""
        return self.metres / METRES_PER_UNIT[self.length_unit or self.depth_unit or "m"]

    def column(self, name: str) -> str:
        """The column of this name, in any letter case or spacing."""
        found = [column for column in self.columns if column == name or key(column) == key(name)]
        if not found:
            raise SettingsError(
                f"There is no column called '{name}'. Found: {', '.join(self.columns)}."
            )
        return name if name in found else found[0]

    def each(self) -> Iterator[tuple[str, slice]]:
        """Each well's name, and its part of `rows`."""
        hole, names = pd.factorize(self.rows["hole"])
        starts = np.searchsorted(hole, np.arange(len(names) + 1))
        return zip(names, map(slice, starts[:-1], starts[1:], strict=True), strict=True)

    def intervals(self) -> pd.DataFrame:
        """hole, from, to: the ground that each row stands for."""
        depth = self.rows["depth"].to_numpy()
        spans = np.hstack([edges(depth[rows], 0.1 / self.metres) for _, rows in self.each()])
        return self.rows[["hole"]].assign(**{"from": spans[0], "to": spans[1]})

    def only(self, kept: np.ndarray) -> Wells:
        """With just the rows for which `kept` is true."""
        new_row = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        listed = self.listed.assign(row=new_row[self.listed["row"]])
        return replace(self, rows=self.rows[kept].reset_index(drop=True), listed=listed)

    def without(self, names: Collection[str]) -> Wells:
        return self.only(~self.rows["hole"].isin(names).to_numpy())

    def as_holes(self) -> Holes:
        """The wells as drill holes with paths. A well of unknown height is hung from zero."""
        placed = self.rows[[*READING, *XYZ]].dropna(subset=["x", "y"])
        placed = placed.fillna({"z": -self.depth_scale * placed["depth"]})
        wells = placed.groupby("hole", sort=False)
        points = placed[(wells.cumcount() % STATIONS == 0) | (wells.cumcount(ascending=False) == 0)]
        return Holes(
            collars=points.iloc[:0][["hole", *XYZ]].assign(end=0.0),
            surveys=points.iloc[:0][READING].assign(azimuth=0.0, dip=0.0),
            points=points.reset_index(drop=True),
            tables={"logs": self.intervals()},
            crs=self.crs,
            depth_unit=self.depth_unit,
            length_unit=self.length_unit,
            depth_scale=self.depth_scale,
        )

    def __repr__(self) -> str:
        return (
            f"<Wells: {len(self.names):,} wells, {len(self.rows):,} rows of "
            f"{', '.join(self.columns)}; {len(self.findings):,} findings>"
        )
