"""Holes, or a frame of samples, as the positions and codes that a geological model needs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.arrays import XYZ, Floats
from gossan.columns.labels import hole_codes
from gossan.errors import InputError
from gossan.models.labels import labels_of
from gossan.models.samples import in_hole_order
from gossan.models.validation import twin_groups
from gossan.spatial.blocks.ground import is_at_underground_station
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import cut_up
from gossan.spatial.holes.traces import Traces
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.points import coordinate_columns

SEGMENTS_IN_A_HOLE = 16


@dataclass(frozen=True)
class Drilling:
    """Holes that have a position.

    Attributes
    ----------
    codes
        hole, from, to, code, in order down each hole.
    ends
        The length of each hole, logged or not.
    examined
        The holes that someone has looked at, as against those that are only planned.
    knows_ends
        Whether anything but the codes says how long the holes are.
    lone_samples
        The holes of which only one point is known.
    """

    traces: Traces
    codes: pd.DataFrame
    ends: pd.Series
    examined: pd.Index
    knows_ends: bool
    lone_samples: pd.Index
    depth_unit: str | None = None
    length_unit: str | None = None

    @classmethod
    def of(cls, data: Holes | pd.DataFrame, target: str | ArrayLike | None) -> Drilling:
        drilling = _of_holes(data, target) if isinstance(data, Holes) else _of_samples(data, target)
        placed = drilling.traces.names
        if not len(placed):
            raise InputError("A geological model needs positions, and no hole has coordinates.")
        return drilling.only(placed)

    def only(self, holes: pd.Index) -> Drilling:
        return replace(
            self,
            codes=self.codes[self.codes["hole"].isin(holes)],
            ends=self.ends[self.ends.index.isin(holes) & (self.ends > 0)],
            examined=self.examined[self.examined.isin(holes)],
        )

    @property
    def examined_ends(self) -> pd.Series:
        return self.ends[self.ends.index.isin(self.examined)]

    def polylines(self) -> pd.DataFrame:
        lines = self.traces.polylines(self.ends, sag=0.5)
        return lines[lines["hole"].isin(self.ends.index)]

    def surface_collars(self) -> pd.DataFrame:
        """x, y and z of each hole that is not underground, and whose trace is known."""
        lines = self.polylines()
        collars = lines.groupby("hole", sort=False)[XYZ].first()
        return collars[~is_at_underground_station(lines) & ~collars.index.isin(self.lone_samples)]

    def middles(self, intervals: pd.DataFrame) -> Floats:
        depths = np.asarray((intervals["from"] + intervals["to"]) / 2)
        return self.traces.locate(intervals["hole"], depths)

    def segments(self, intervals: pd.DataFrame, names: list[str]) -> tuple[Logs, pd.Index]:
        """The logs of `intervals`, which have a `unit`; and the names of their holes."""
        usual_hole = intervals.groupby("hole")["to"].max().median()
        pieces = cut_up(intervals, usual_hole / SEGMENTS_IN_A_HOLE)
        pieces = pieces[pieces["to"] > pieces["from"]]
        hole, holes = hole_codes(pieces["hole"])
        top, bottom = (
            self.traces.locate(pieces["hole"], pieces[end].to_numpy()) for end in ("from", "to")
        )
        logs = Logs(top, bottom, pd.Index(names).get_indexer(pieces["unit"]), hole, hole)
        return replace(logs, group=_with_twins(logs, pieces["hole"])), holes


def spacing_of(logs: Logs) -> float:
    return Spacing.of(logs.middles, pd.Series(logs.group)).usual


def _with_twins(logs: Logs, holes: pd.Series) -> np.ndarray:
    if holes.nunique() < 3:
        return logs.hole
    within = min(float(np.median(logs.lengths)), spacing_of(logs) / 5)
    return np.asarray(pd.factorize(twin_groups(logs.middles, holes, within))[0])


def _of_holes(holes: Holes, target: str | ArrayLike | None) -> Drilling:
    if target is None:
        codes = pd.DataFrame(columns=[*INTERVAL, "code"])
    elif isinstance(target, str):
        codes = holes.labelled(target).set_axis([*INTERVAL, "code"], axis=1)
    else:
        raise InputError("With Holes, y is the name of a column.")
    # A hole with no row in any table is barren if the log is the only table, and else undrilled.
    examined = holes.ends.index
    if len(holes.tables) > 1:
        listed = pd.concat(table["hole"].drop_duplicates() for table in holes.tables.values())
        examined = examined[examined.isin(listed)]
    units = holes.depth_unit, holes.length_unit
    knows_ends = bool(
        len(holes.tables) > 1 or holes.collars["end"].count() or codes["code"].isna().any()
    )
    return Drilling(
        holes.traces(), codes, holes.ends, examined, knows_ends, _lone(holes.points), *units
    )


def _of_samples(samples: pd.DataFrame, target: str | ArrayLike | None) -> Drilling:
    ordered = in_hole_order(samples)
    rows = ordered.rows.assign(code=None if target is None else labels_of(samples, target))
    rows[XYZ] = positions_of(samples)
    rows = rows.iloc[ordered.order].reset_index(drop=True)
    if ((rows["hole"] == rows["hole"].shift()) & (rows["from"] < rows["to"].shift() - 1e-6)).any():
        raise InputError("Some samples overlap. gossan.read_holes(samples) settles such rows.")
    points = rows.assign(depth=(rows["from"] + rows["to"]) / 2).dropna(subset=XYZ)
    traces = Traces.from_points(points, samples.attrs.get("depth_scale", 1.0))
    ends = rows.groupby("hole")["to"].max()
    codes, length_unit = rows[[*INTERVAL, "code"]], samples.attrs.get("length_unit")
    knows_ends = bool(codes["code"].isna().any())
    return Drilling(
        traces, codes, ends, ends.index, knows_ends, _lone(points), ordered.depth_unit, length_unit
    )


def _lone(points: pd.DataFrame) -> pd.Index:
    return pd.Index(points["hole"].drop_duplicates(keep=False))


def positions_of(places: pd.DataFrame | ArrayLike) -> Floats:
    """x, y and z of each row; NaN in a row that has no position."""
    if isinstance(places, pd.DataFrame):
        places = coordinate_columns(places)
    try:
        points = np.atleast_2d(np.array(places, float))
    except TypeError, ValueError:
        points = np.empty((0, 0))
    if points.shape[1:] != (3,):
        raise InputError(
            "A geological model needs positions: three columns of numbers, x, y and z."
        )
    points[~np.isfinite(points).all(axis=1)] = np.nan
    return points
