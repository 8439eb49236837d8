"""Getting positions onto a grid whose axes run east and north, and whose distances are true."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError, SettingsError

FARTHEST = 100_000_000

WIDEST_ZONE = 15
"""In degrees of longitude."""

FARTHEST_OUTSIDE = 6
"""Degrees by which a project may lie outside the area that its CRS is meant for."""

MOST_STRETCH = 0.01
"""Holes are not traced on a grid that stretches distances by more, as Web Mercator does."""


def project(
    points: pd.DataFrame, crs: str | None, in_degrees: bool, datum: str | None = None
) -> tuple[pd.DataFrame, str | None, str | None]:
    """`points` with x and y on a plane, its CRS, and the CRS's unit (`m` or `ft`).

    The plane is `crs` if that is fit to work on, and otherwise the UTM zone at the points' middle.
    `in_degrees` says that the headers named longitude and latitude. Their CRS is then `crs` if that
    is geographic, or else `datum`, or else WGS 84.
    """
    if crs is None and not in_degrees:
        if _look_like_degrees(points):
            raise InputError(
                "x and y look like longitude and latitude. State their CRS with --crs, as in "
                "--crs EPSG:4326, or use --crs local if they are a grid in units of length."
            )
        return points, None, None
    if crs == "local" and not in_degrees:
        return points, None, None

    stated = horizontal_part(known_crs(crs or datum or "EPSG:4326"))
    source = known_crs(datum or "EPSG:4326") if in_degrees and not stated.is_geographic else stated
    target = stated
    if points["x"].notna().any() and source.geodetic_crs:
        x, y = points["x"].to_numpy(), points["y"].to_numpy()
        if source.is_geographic and ((np.abs(x) > 360).any() or (np.abs(y) > 90).any()):
            raise InputError("The coordinates were said to be degrees, but lie outside the globe.")
        middle = np.nanmedian(x), np.nanmedian(y)
        if source.is_projected:
            _refuse_outside(*middle, source)
        if stated.is_geographic or not _is_fit_to_work_on(stated, *moved(*middle, source, stated)):
            target = plane_for(*moved(x, y, source, source.geodetic_crs))
        if target != source:
            x, y = moved(x, y, source, target)
            points = points.assign(x=x, y=y).replace([np.inf, -np.inf], np.nan)
    return points, target.to_string(), unit_of(target)


def moved(x: Any, y: Any, source: Any, target: Any) -> tuple[Any, Any]:
    """Eastings or longitudes come first. What has no place in `target` is infinite."""
    import pyproj

    if source == target:
        return x, y
    source, target = (known_crs(crs).to_2d() for crs in (source, target))
    east, north = pyproj.Transformer.from_crs(source, target, always_xy=True).transform(x, y)
    return east, north


def unit_of(crs: Any, axis: int = 0) -> Literal["m", "ft"]:
    """Every kind of foot is `ft`, as it is in a header."""
    return "ft" if "foot" in crs.axis_info[axis].unit_name.casefold() else "m"


def in_crs_unit(lengths: Any, unit: str | None, crs: Any) -> Any:
    """Coordinates in the unit of `crs`. Those in no stated `unit` already are."""
    if unit is None or crs.is_geographic:
        return lengths
    return lengths * (METRES_PER_UNIT[unit] / METRES_PER_UNIT[unit_of(crs)])


def horizontal_part(crs: Any) -> Any:
    return crs.sub_crs_list[0] if crs.is_compound else crs


def height_unit(crs: str | None) -> Literal["m", "ft"] | None:
    """The unit of a compound CRS's heights."""
    if crs in (None, "local") or not known_crs(crs).is_compound:
        return None
    return unit_of(known_crs(crs), 2)


def true_north(x: Floats, y: Floats, crs: str) -> Floats:
    """The bearing of true north at each point, in degrees clockwise from the grid's north."""
    grid = horizontal_part(known_crs(crs))
    longitude, latitude = moved(x, y, grid, grid.geodetic_crs)
    x0, y0 = moved(longitude, latitude - 1e-4, grid.geodetic_crs, grid)
    x1, y1 = moved(longitude, latitude + 1e-4, grid.geodetic_crs, grid)
    bearing = np.degrees(np.arctan2(np.subtract(x1, x0), np.subtract(y1, y0)))
    # On a grid of westings and southings, north is towards the smaller y.
    return np.asarray(bearing % 360 - 180 if _has_westings(grid) else bearing)


def degrees_outside(x: float, y: float, crs: Any) -> float:
    """How far a point lies from the area that a projected CRS is meant for."""
    grid = horizontal_part(known_crs(crs))
    if grid.area_of_use is None or grid.geodetic_crs is None:
        return 0
    longitude, latitude = moved(x, y, grid, "EPSG:4326")
    if not np.isfinite(longitude + latitude):
        return 180
    west, south, east, north = grid.area_of_use.bounds
    past_east = (longitude - west) % 360 - ((east - west) % 360 or 360)
    across = min(past_east, (west - longitude) % 360) * np.cos(np.radians(latitude))
    return float(max(across, south - latitude, latitude - north, 0))


def metres_apart(x: float, y: float, first: str, second: str) -> float:
    """The distance between the places that two projected CRSs give to the same numbers."""
    there = moved(x, y, first, second)
    unit = known_crs(second).axis_info[0].unit_conversion_factor
    return float(np.hypot(there[0] - x, there[1] - y) * unit)


def refuse_unearthly(points: pd.DataFrame) -> None:
    wild = (points[["x", "y", "z"]].abs() > FARTHEST).any(axis=1)
    if wild.any():
        raise InputError(
            f"Hole {points.loc[wild, 'hole'].iat[0]} has a coordinate past the limit of "
            f"{FARTHEST:,}. Look for a lost decimal mark."
        )


@lru_cache(32)
def known_crs(text: str) -> Any:
    import pyproj

    try:
        return pyproj.CRS.from_user_input(text)
    except pyproj.exceptions.CRSError:
        raise SettingsError(f"--crs {text} is not a known CRS. Try the form EPSG:32640.") from None


def plane_for(longitude: Floats, latitude: Floats) -> Any:
    """The UTM zone in the middle of these points; or, if they are too wide for one, an equal-area
    projection that is centred on them."""
    longitude, latitude = (
        degrees[np.isfinite(longitude + latitude)] for degrees in (longitude, latitude)
    )
    middle, north = np.quantile(longitude, 0.5, method="lower"), np.median(latitude)
    west, east = np.quantile((longitude - middle + 180) % 360 - 180, [0.02, 0.98])
    if east - west > WIDEST_ZONE or abs(north) > 84:
        centre = f"+lon_0={(middle + (west + east) / 2 + 180) % 360 - 180:.0f} +lat_0={north:.0f}"
        return known_crs(f"+proj=laea {centre} +datum=WGS84 +units=m")
    return known_crs(
        f"EPSG:{(32600 if north >= 0 else 32700) + int((middle + 180) % 360 // 6) + 1}"
    )


def _has_westings(crs: Any) -> bool:
    return any(axis.direction == "west" for axis in crs.axis_info)


def _is_fit_to_work_on(crs: Any, x: float, y: float) -> bool:
    import pyproj

    scales = pyproj.Proj(crs).get_factors(*moved(x, y, crs, crs.geodetic_crs))
    stretch = max(abs(scales.meridional_scale - 1), abs(scales.parallel_scale - 1))
    return bool(stretch <= MOST_STRETCH) and not _has_westings(crs)


def _refuse_outside(x: float, y: float, crs: Any) -> None:
    if degrees_outside(x, y, crs) <= FARTHEST_OUTSIDE:
        return
    advice = (
        "They would if x and y were swapped: name them with --column x=HEADER,y=HEADER."
        if degrees_outside(y, x, crs) < 1
        else "Give their own CRS, or leave out --crs if they are on a local grid."
    )
    raise InputError(
        f"Coordinates such as {x:,.0f} and {y:,.0f} do not lie in the area of {crs.name}. {advice}"
    )


def _look_like_degrees(points: pd.DataFrame) -> bool:
    """Within the globe, clear of a local grid's origin, and too close together to be lengths."""
    xy = points[["x", "y"]].dropna().to_numpy(float)
    if not len(xy) or (np.abs(xy) > (180, 90)).any():
        return False
    return bool(0 < np.ptp(xy, axis=0).max() < 1 and np.abs(xy).max() > 2)
