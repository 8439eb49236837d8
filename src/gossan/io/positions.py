"""Where the holes are: from collar and survey tables, or from columns of the interval tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gossan.io.recognition import Kind, Recognised
from gossan.spatial.checks.rows import PLACE
from gossan.spatial.checks.surveys import Dip, dip_convention, negative_down
from gossan.spatial.projection import project
from gossan.spatial.traces import XYZ

_NUMBERS = ["from", "to", "depth", "end", *XYZ, "longitude", "latitude", "azimuth", "dip"]


@dataclass(frozen=True)
class Positions:
    """Unchecked collars and surveys, or else the samples' own points. Dips are negative down."""

    collars: pd.DataFrame
    surveys: pd.DataFrame
    points: pd.DataFrame
    dip: Dip | None
    crs: str | None
    unit: str | None


def find_positions(
    found: Sequence[Recognised],
    rows: Sequence[pd.DataFrame],
    dip: Dip | None,
    crs: str | None,
) -> Positions:
    def stacked(kind: Kind, *needed: str) -> pd.DataFrame:
        parts = [
            _uniform(frame)
            for one, frame in zip(found, rows, strict=True)
            if one.kind == kind and (not needed or one.roles.keys() & needed)
        ]
        return pd.concat([_uniform(rows[0])[:0], *parts], ignore_index=True)

    collars, surveys = stacked("collar"), stacked("survey")
    placed = stacked("intervals", "x", "longitude")
    in_degrees = not any("x" in one.roles for one in found) and bool(len(collars) + len(placed))
    if in_degrees:
        collars, placed = (f.assign(x=f["longitude"], y=f["latitude"]) for f in (collars, placed))
    placed = placed.dropna(subset=XYZ)
    points = placed[:0]
    if _repeats_collar(placed):
        extra = placed[~placed["hole"].isin(collars["hole"])].drop_duplicates(["hole", *XYZ])
        collars = pd.concat([collars, extra.assign(end=float("nan"))], ignore_index=True)
    elif len(placed) and not (len(collars) and (len(surveys) or collars["dip"].notna().any())):
        points, collars, surveys = placed, collars[:0], surveys[:0]
    if len(collars) and not len(surveys):
        surveys = _stations_among(stacked("intervals", "azimuth"), collars)

    stations = pd.concat([surveys, collars[~collars["hole"].isin(surveys["hole"])].assign(depth=0)])
    if stations["dip"].notna().any():
        dip = dip or dip_convention(stations, not any("dip" in one.roles for one in found))
        collars, surveys = (f.assign(dip=negative_down(f["dip"], dip)) for f in (collars, surveys))
    if len(points):
        points, crs, unit = project(points, crs, in_degrees)
    else:
        collars, crs, unit = project(collars, crs, in_degrees)
    return Positions(
        collars[[*PLACE, "hole", *XYZ, "end", "azimuth", "dip"]],
        surveys[[*PLACE, "hole", "depth", "azimuth", "dip"]],
        _one_point_per_depth(points),
        dip,
        crs,
        unit,
    )


def _uniform(rows: pd.DataFrame) -> pd.DataFrame:
    numbers = rows.rename(columns={"inclination": "dip"}).reindex(columns=_NUMBERS).astype(float)
    return pd.concat([rows[[*PLACE, "hole"]], numbers], axis=1)


def _repeats_collar(placed: pd.DataFrame) -> bool:
    """Whether the coordinates on interval rows are their hole's collar, not their own position."""
    if not len(placed):
        return False
    holes = placed.groupby("hole")
    several = holes["from"].nunique() > 1
    fixed = (holes[XYZ].nunique() == 1).all(axis=1)
    return bool(fixed[several].mean() > 0.5)


def _stations_among(intervals: pd.DataFrame, collars: pd.DataFrame) -> pd.DataFrame:
    """The survey that some exports repeat on every assay row: a station at each row's top."""
    stations = intervals[intervals["hole"].isin(collars["hole"])].dropna(subset=["from", "dip"])
    stations = stations.assign(depth=stations["from"]).sort_values(["hole", "depth", "to"])
    return stations[stations["depth"] >= 0].drop_duplicates(["hole", "depth"])


def _one_point_per_depth(points: pd.DataFrame) -> pd.DataFrame:
    points = points[points["to"] > points["from"]]
    points = points.assign(depth=(points["from"] + points["to"]) / 2)
    return points.groupby(["hole", "depth"], as_index=False)[XYZ].mean()
