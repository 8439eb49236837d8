"""Where the holes are: from collar and survey tables, or from columns of the interval tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.roles import length_unit
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.recognition import NAMED, RecognisedTable, TableKind
from gossan.io.holes.rows import Unit, converted, stated_unit
from gossan.io.tables.grids import grid_kind, stated_crs
from gossan.io.tables.reader import NO_ROWS
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.checks.strays import without_stray_points
from gossan.spatial.projection import height_unit, project, refuse_unearthly

_NUMBERS = [
    "from", "to", "depth", "end", *XYZ, "longitude", "latitude", "azimuth", "dip", "declination",
]  # fmt: skip
_DIRECTION = ["azimuth", "dip", "north", "declination"]


@dataclass(frozen=True)
class Positions:
    """Unchecked collars and surveys, or else the samples' own points.

    Coordinates are in `crs` and `unit`. Directions are still as the files gave them, whose own
    coordinates were in `given_crs`, on a grid whose `grid_kind` is local, national or unknown.
    """

    collars: pd.DataFrame
    surveys: pd.DataFrame
    points: pd.DataFrame
    crs: str | None
    given_crs: str | None
    grid_kind: str | None
    unit: str | None


def find_positions(
    found: Sequence[RecognisedTable],
    rows: Sequence[pd.DataFrame],
    crs: str | None,
    depth_unit: Unit | None,
    coordinate_unit: Unit | None,
    earlier_unit: Unit | None,
    findings: Findings,
) -> Positions:
    def stacked(kind: TableKind, *needed: str) -> pd.DataFrame:
        parts = [
            _uniform(frame)
            for source, frame in zip(found, rows, strict=False)
            if source.kind == kind and (not needed or source.roles.keys() & needed)
        ]
        return pd.concat([_uniform(rows[0][:0]), *parts], ignore_index=True)

    collars, surveys = stacked("collar"), stacked("survey")
    placed = stacked("intervals", "x", "longitude")
    # Where there are collars, they say whether the coordinates are degrees.
    placing = [source for source in found if source.roles.keys() & {"x", "longitude"}]
    leading = [source for source in placing if source.kind == "collar"] or placing
    in_degrees = bool(leading) and not any("x" in source.roles for source in leading)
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

    sites = points if len(points) else collars
    files = set(sites["file"].unique())
    sources = [source for source in placing if source.table.name in files] or leading
    own_crs = _one_crs(sources, crs)
    given_crs = crs if in_degrees else crs or own_crs
    stated = stated_unit(sources, ("x", "y"))
    for axis in "xy":
        sites = sites.assign(**{axis: _in_unit(sites, sources, axis, None, stated)})
    sites, crs, crs_unit = project(sites, given_crs, in_degrees, own_crs if in_degrees else None)
    unit = _coordinate_unit(stated or coordinate_unit, crs_unit, crs) or earlier_unit
    heights = height_unit(given_crs)
    check_coordinate_unit(sites, unit, depth_unit)
    check_coordinate_unit(sites, unit, stated_unit(sources, ("z",)), "heights")
    wanted = unit or depth_unit or stated_unit(sources, ("z",))
    sites = sites.assign(z=_in_unit(sites, sources, "z", heights, wanted))
    points, collars = (sites, collars) if len(points) else (points, sites)
    refuse_unearthly(points)
    return Positions(
        collars[[*PLACE, "hole", *XYZ, "end", *_DIRECTION]],
        surveys[[*PLACE, "hole", "depth", *_DIRECTION]],
        _one_point_per_depth(points, findings),
        crs,
        given_crs,
        _one_kind_of_grid(sources, given_crs),
        unit,
    )


def _one_crs(sources: Sequence[RecognisedTable], given: str | None) -> str | None:
    """The CRS that the files state."""
    stated = {
        stated_crs(source.table, source.roles, given): source.table.name for source in sources
    }
    stated.pop(None, None)
    if len(stated) > 1:
        listed = " and ".join(f"{name} is in {crs}" for crs, name in stated.items())
        raise InputError(f"{listed}. Bring them onto one grid, or read them separately.")
    return next(iter(stated), None)


def _in_unit(
    sites: pd.DataFrame,
    sources: Sequence[RecognisedTable],
    axis: str,
    unstated: str | None,
    wanted: str | None,
) -> pd.Series:
    """One coordinate, from the unit in each file's header, or else from `unstated`."""
    units = {
        source.table.name: length_unit(source.roles.get(axis, "")) or unstated for source in sources
    }
    values = sites[axis]
    for file, unit in units.items():
        if unit and wanted and unit != wanted:
            values = values.mask(sites["file"] == file, converted(values, unit, wanted))
    return values


def _coordinate_unit(stated: str | None, crs_unit: str | None, crs: str | None) -> str | None:
    if stated and crs_unit and stated != crs_unit:
        raise InputError(
            f"The coordinates are said to be in {stated}, but {crs} is in {crs_unit}. Give the CRS "
            "that has their unit, or leave out --crs."
        )
    return stated or crs_unit


def _one_kind_of_grid(sources: Sequence[RecognisedTable], crs: str | None) -> str | None:
    kinds = {grid_kind(source.table, source.roles, crs): source.table.name for source in sources}
    if "local" in kinds and "national" in kinds:
        raise InputError(
            f"{kinds['local']} is on a local grid, and {kinds['national']} on a national one. "
            "Bring them onto one."
        )
    return next(filter(None, kinds), None)


def refuse_emptied(
    found: Sequence[RecognisedTable], positions: Positions, findings: Findings
) -> None:
    """A collar or survey file that gives nothing is a failed export more often than it is meant."""
    collars, surveys = positions.collars, positions.surveys
    unread = findings.to_frame().loc[lambda table: table["reason"] == NO_ROWS, "file"]
    stations = pd.concat([surveys[["azimuth", "dip"]], collars[["azimuth", "dip"]]])
    aimed = (stations.notna().all(axis=1) | (stations["dip"].abs() == 90)).any()
    # A survey may have no rows, or one that is blank, where the holes are vertical.
    for kind, gives, fewest, consequence in (
        ("collar", collars[XYZ].notna().all(axis=1).any(), 0, "position"),
        ("survey", aimed, 2, "direction"),
    ):
        names = [
            source.table.name
            for source in found
            if source.kind == kind and len(source.table.cells) >= fewest
        ]
        names += [name for name in unread if NAMED[kind].search(name) and "[" not in name]
        if names and not gives and not len(positions.points):
            raise InputError(
                f"{names[0]} gives no hole a {consequence}: it is empty, or its ids or numbers are "
                "blank or unreadable. Mend it, or remove it to go on without."
            )


def check_coordinate_unit(
    sites: pd.DataFrame, unit: str | None, other_unit: str | None, others: str = "depths"
) -> None:
    like_utm = 1e5 < sites["x"].median() < 9e5 and 1e6 < sites["y"].median() < 1e7
    if unit is None and other_unit == "ft" and like_utm:
        raise InputError(
            f"The {others} are in feet, and the coordinates could be in metres. Say which with "
            "--coordinate-unit m or --coordinate-unit ft."
        )


def _uniform(rows: pd.DataFrame) -> pd.DataFrame:
    numbers = rows.rename(columns={"inclination": "dip"}).reindex(columns=_NUMBERS).astype(float)
    north = rows["north"] if "azimuth" in rows else "grid"
    return pd.concat([rows[[*PLACE, "hole"]], numbers], axis=1).assign(north=north)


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


def _one_point_per_depth(points: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    points = points[points["to"] > points["from"]]
    points = points.assign(depth=(points["from"] + points["to"]) / 2)
    merged = {"file": "first", "row": "first"} | dict.fromkeys(XYZ, "mean")
    points = points.groupby(["hole", "depth"], as_index=False).agg(merged)
    return without_stray_points(points, findings).drop(columns=PLACE).reset_index(drop=True)
