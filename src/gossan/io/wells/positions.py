"""Where each reading is: from its own columns, its file's header, or collar and survey tables."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.roles import METRES_PER_UNIT, key
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.holes.positions import check_coordinate_unit
from gossan.io.holes.rows import converted
from gossan.io.tables.las import UNKNOWN_GRID
from gossan.io.wells.nulls import NULLS
from gossan.io.wells.rows import PLACING
from gossan.spatial.projection import (
    height_unit,
    in_crs_unit,
    known_crs,
    moved,
    plane_for,
    project,
    refuse_unearthly,
    unit_of,
)

_PLAN, _DEGREES = ["x", "y"], ["longitude", "latitude"]


def on_one_grid(
    logs: Sequence[pd.DataFrame],
    stated: Sequence[str | None],
    crs: str | None,
    unit: str | None,
    findings: Findings,
) -> tuple[list[pd.DataFrame], str | None, str | None]:
    """The logs with x and y in one CRS; that CRS; and their unit, if it is known.

    `stated` is each file's own CRS, and `crs` the user's, which serves for files that have none.
    The result is in `crs` if that is projected, and otherwise in the grid that most files have.
    """
    if crs is None:
        _refuse_unknown_grids(logs, stated)
    logs = [
        _without_null_positions(log.drop(columns=UNKNOWN_GRID, errors="ignore")) for log in logs
    ]
    given = None if crs in (None, "local") else known_crs(crs)
    file_crs = [known_crs(log_crs) if log_crs and crs != "local" else None for log_crs in stated]
    gridded = [_has(log, _PLAN) for log in logs]
    in_degrees = [_has(log, _DEGREES) and not xy for log, xy in zip(logs, gridded, strict=True)]
    grids = [
        log_crs
        for log_crs, xy in zip(file_crs, gridded, strict=True)
        if log_crs and xy and log_crs.is_projected
    ]
    lacking = [
        log for log, log_crs, xy in zip(logs, file_crs, gridded, strict=True) if xy and not log_crs
    ]

    if lacking and not (given or grids):
        for log in compress(logs, in_degrees):
            reason = "Its longitude and latitude cannot join the others' x and y without --crs."
            findings.add("position", reason, "dropped", "warning", file=log["file"].iat[0])
        return logs, crs, unit
    if not any(file_crs) and not (lacking and any(in_degrees)):
        return logs, crs, unit
    if lacking and not given and len(set(grids)) > 1:
        raise InputError(
            f"{lacking[0]['file'].iat[0]} states no CRS, and the other logs have several. State "
            "its CRS with --crs."
        )
    target = given if given and given.is_projected else max(grids, key=grids.count, default=None)
    sites: dict[int, tuple[Any, ...]] = {}
    for at, log in enumerate(logs):
        if gridded[at]:
            source = _source(log, file_crs[at], given, findings) or target
            sites[at] = (*in_crs_unit(log[_PLAN].to_numpy().T, unit, source), source)
        elif in_degrees[at]:
            source = file_crs[at] or (
                given if given and given.is_geographic else known_crs("EPSG:4326")
            )
            sites[at] = (*log[_DEGREES].to_numpy().T, source.geodetic_crs)
    if not sites:
        return logs, crs, unit
    if target is None:
        target = plane_for(*np.hstack([site[:2] for site in sites.values()]))
    for at, (x, y, source) in sites.items():
        xy = np.array(moved(x, y, source, target))
        x, y = np.where(np.isinf(xy), np.nan, xy)
        logs[at] = logs[at].assign(x=x, y=y)
    return logs, target.to_string(), unit_of(target)


def _has(log: pd.DataFrame, pair: list[str]) -> bool:
    return pair[0] in log and bool(log[pair[0]].count())


def _without_null_positions(log: pd.DataFrame) -> pd.DataFrame:
    for pair in (_PLAN, _DEGREES):
        if set(pair) <= set(log):
            nowhere = (log[pair] == 0).all(axis=1) | log[pair].isin(NULLS).any(axis=1)
            log.loc[nowhere, pair] = np.nan
    return log


def _refuse_unknown_grids(logs: Sequence[pd.DataFrame], stated: Sequence[str | None]) -> None:
    """One grid that is not understood does no harm, but it cannot be joined to another."""
    unknown = {key(log[UNKNOWN_GRID].iat[0]): log for log in logs if UNKNOWN_GRID in log}
    if len(unknown) > 1 or (unknown and any(stated)):
        file, grid = next(iter(unknown.values()))[["file", UNKNOWN_GRID]].iloc[0]
        raise InputError(
            f"{file} is on the grid '{grid}', which does not identify a CRS, and other logs are on "
            "another. Put its EPSG code in HZCS, or state it with --crs."
        )


def _source(log: pd.DataFrame, file_crs: Any, given: Any, findings: Findings) -> Any:
    """The CRS of a log's x and y. Headers often give a UTM zone with no datum or a wrong one, so
    within that zone the user's CRS is believed."""
    if not (file_crs and given) or (file_crs == given):
        return file_crs or given
    if file_crs.is_geographic or _zone(file_crs) != _zone(given):
        return file_crs
    reason = f"Its header was read as {file_crs.name}, but --crs says {given.name}, which was used."
    findings.add("position", reason, "changed", "warning", file=log["file"].iat[0])
    return given


def _zone(crs: Any) -> list[float] | None:
    return crs.coordinate_operation and [
        parameter.value for parameter in crs.coordinate_operation.params
    ]


def own_positions(
    rows: pd.DataFrame, crs: str | None, units: tuple[str | None, str | None], findings: Findings
) -> tuple[pd.DataFrame, str | None, str | None]:
    """x, y and z of every row, the CRS, and their unit. `units` are of depth and position.

    A z that is the same all down a well is its collar's, and the well is then taken as vertical.
    """
    places = rows.reindex(columns=["hole", "depth", *PLACING])
    places.loc[(places["z"] == NULLS[0]) & places["x"].isna(), "z"] = np.nan
    if in_degrees := not places["x"].count() and bool(places["longitude"].count()):
        places = places.assign(x=places["longitude"], y=places["latitude"])
    heights = height_unit(crs)
    places, crs, crs_unit = project(places, crs, in_degrees)
    refuse_unearthly(places)
    check_coordinate_unit(places, units[1] or crs_unit, units[0])
    unit = units[1] or crs_unit or units[0]
    down = places["depth"] * METRES_PER_UNIT[units[0] or unit or "m"] / METRES_PER_UNIT[unit or "m"]

    places["z"] = converted(places["z"], heights, unit).fillna(
        places["height"] / METRES_PER_UNIT[unit or "m"]
    )
    wells = places.groupby("hole", sort=False)
    fall = wells["z"].transform("first") - wells["z"].transform("last")
    if (below_datum := fall < 0).any():
        reason = "z grows with depth, so it was read as depth below the datum."
        findings.add(
            "position", reason, "changed", "note", places[below_datum].drop_duplicates("hole")
        )
    # The height of the collar, were the well vertical, changes slowly enough to fill gaps with.
    places["z"] = places["z"].where(fall == 0, places["z"].mask(below_datum, -places["z"]) + down)
    places = places[XYZ].groupby(places["hole"]).ffill().groupby(places["hole"]).bfill()
    return places.assign(z=(places["z"] - down).round(6)), crs, unit
