"""Directions as each table gives them, to azimuths from grid north and negative dips down."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np
import pandas as pd

from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.io.holes.positions import Positions
from gossan.io.holes.recognition import RecognisedTable
from gossan.spatial.holes.checks.dips import (
    CollarHeights,
    Dip,
    check_holes_in_the_air,
    dip_conventions,
    negative_down,
)
from gossan.spatial.projection import horizontal_part, known_crs, moved, true_north

DipSetting = Dip | Mapping[str, Dip] | None
"""Which way is down: in every table, or in those that are named."""


def settled_directions(
    found: Sequence[RecognisedTable],
    positions: Positions,
    collars: pd.DataFrame,
    ground: CollarHeights,
    dip: DipSetting,
    declination: float | None,
    findings: Findings,
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Dip]]:
    """The collars and the surveys, and the convention of each table's dips, surveys first."""
    surveys = positions.surveys
    stations = pd.concat(
        [surveys.assign(is_collar=False), collars.assign(depth=0.0, is_collar=True)],
        ignore_index=True,
    )
    inclinations = {source.table.name for source in found if "inclination" in source.roles}
    for_all, by_table = (None, dip) if isinstance(dip, Mapping) else (dip, {})
    stated = _by_file(found, by_table)
    if for_all not in (None, *get_args(Dip)):
        raise _unknown(for_all)
    conventions = dip_conventions(stations, inclinations, for_all, stated, ground)
    for file, convention in conventions.items():
        selected = stations["file"] == file
        stations.loc[selected, "dip"] = negative_down(stations.loc[selected, "dip"], convention)

    surveyed = stations.loc[~stations["is_collar"] & stations["dip"].notna(), "hole"]
    used = stations[~(stations["is_collar"] & stations["hole"].isin(surveyed))]
    check_holes_in_the_air(used, conventions if for_all else stated, ground, findings)
    stations.loc[used.index, "azimuth"] = _from_grid_north(
        used, collars, positions, declination, findings
    )

    def part(rows: pd.DataFrame, is_collar: bool) -> pd.DataFrame:
        selected = stations[stations["is_collar"] == is_collar]
        rows = rows.assign(azimuth=selected["azimuth"].to_numpy(), dip=selected["dip"].to_numpy())
        return rows.drop(columns=["north", "declination"])

    in_order = {
        file: conventions[file] for file in stations["file"].unique() if file in conventions
    }
    return part(collars, True), part(surveys, False), in_order


def _by_file(found: Sequence[RecognisedTable], by_table: Mapping[str, Dip]) -> dict[str, Dip]:
    angled = [source.table for source in found if source.roles.keys() & {"dip", "inclination"}]
    stated: dict[str, Dip] = {}
    for name, convention in by_table.items():
        if convention not in get_args(Dip):
            raise _unknown(convention)
        meant = [table.name for table in angled if table.is_called(name)]
        if not meant:
            listed = ", ".join(table.name for table in angled) or "none"
            raise SettingsError(f"--dip {name}={convention}: the tables with dips are {listed}.")
        stated |= dict.fromkeys(meant, convention)
    return stated


def _unknown(way: object) -> SettingsError:
    return SettingsError(f"--dip is one of {', '.join(get_args(Dip))}, and not '{way}'.")


def _from_grid_north(
    stations: pd.DataFrame,
    collars: pd.DataFrame,
    positions: Positions,
    declination: float | None,
    findings: Findings,
) -> pd.Series:
    """The stations' azimuths, on the grid that the collars are now on."""
    crs, given_crs, grid_kind = positions.crs, positions.given_crs, positions.grid_kind
    azimuth, north = stations["azimuth"], stations["north"]
    # A vertical hole's azimuth means nothing.
    matters = azimuth.notna() & (stations["dip"].abs() != 90)
    matters &= stations["hole"].isin(collars["hole"])

    def first(wanted: pd.Series) -> str:
        return "{file}, row {row}".format_map(stations[wanted & matters].iloc[0])

    for kind, other in (("local", "national"), ("national", "local")):
        if grid_kind == other and (matters & (north == kind)).any():
            raise InputError(
                f"{first(north == kind)}: the azimuth is on a {kind} grid, and the coordinates are "
                f"on a {other} one. Name columns of one grid with --column x=HEADER,y=HEADER, or "
                "if the grids are parallel, with --column azimuth=HEADER."
            )
    magnetic = matters & (north == "magnetic")
    if magnetic.any():
        east = stations["declination"].fillna(np.nan if declination is None else declination)
        if (magnetic & east.isna()).any():
            raise InputError(
                f"{first(magnetic & east.isna())}: the azimuth is magnetic. Give the declination "
                "at the time of the survey, in degrees east, as in --declination 3.5 (west is "
                "negative), or add a column called Declination."
            )
        azimuth = azimuth.mask(magnetic, azimuth + east)
        _note(findings, stations, magnetic, "magnetic", east, "true")

    is_true = magnetic | (matters & (north == "true"))
    on_given_grid = matters & ~is_true
    if crs is None:
        if is_true.any() and grid_kind and given_crs != "local":
            raise InputError(
                f"{first(is_true)}: the azimuth is not from grid north, and the grid is not known. "
                "State it with --crs, or use --crs local if its north is true north."
            )
        return azimuth
    at = collars.set_index("hole").reindex(stations["hole"])
    x, y = at["x"].to_numpy(), at["y"].to_numpy()
    given = horizontal_part(known_crs(given_crs or crs))
    was_moved = given.is_projected and given != known_crs(crs)
    if is_true.any() or (was_moved and on_given_grid.any()):
        turn = pd.Series(true_north(x, y, crs), stations.index)
        azimuth = azimuth.mask(is_true, azimuth + turn)
        _note(findings, stations, is_true, "true", turn, "grid")
        if was_moved:
            turn -= true_north(*moved(x, y, crs, given), str(given_crs))
            azimuth = azimuth.mask(on_given_grid, azimuth + turn)
    return azimuth


def _note(
    findings: Findings,
    stations: pd.DataFrame,
    which: pd.Series,
    was: str,
    turn: pd.Series,
    now: str,
) -> None:
    for file, turns in turn[which].groupby(stations["file"][which]):
        reason = (
            f"{len(turns):,} azimuth(s) from {was} north were turned by {turns.median():+.2f}° to "
            f"{now} north."
        )
        findings.add("azimuth", reason, "changed", "note", file=file)
