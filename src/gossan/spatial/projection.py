"""Getting positions onto a grid on which distances mean something."""

import numpy as np
import pandas as pd

from gossan.errors import InputError, SettingsError


def project(
    points: pd.DataFrame, crs: str | None, in_degrees: bool
) -> tuple[pd.DataFrame, str | None, str | None]:
    """`points` with x and y on a plane, its CRS, and the CRS's unit (`m` or `ft`).

    Longitude and latitude go to the UTM zone at their middle, or to `crs` if that is projected.
    `in_degrees` says that the headers named them so; they are then WGS 84 unless `crs` is
    geographic.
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

    import pyproj

    try:
        stated = pyproj.CRS.from_user_input(crs or "EPSG:4326")
    except pyproj.exceptions.CRSError:
        raise SettingsError(f"--crs {crs} is not a known CRS. Try the form EPSG:32640.") from None
    target = stated
    if (in_degrees or stated.is_geographic) and points["x"].notna().any():
        longitude, latitude = points["x"].to_numpy(), points["y"].to_numpy()
        if (np.abs(longitude) > 360).any() or (np.abs(latitude) > 90).any():
            raise InputError("The coordinates were said to be degrees, but lie outside the globe.")
        if stated.is_geographic:
            zone = int((points["x"].quantile(0.5, "lower") + 180) % 360 // 6) + 1
            target = pyproj.CRS.from_epsg((32600 if points["y"].median() >= 0 else 32700) + zone)
        source = stated if stated.is_geographic else "EPSG:4326"
        x, y = pyproj.Transformer.from_crs(source, target, always_xy=True).transform(
            longitude, latitude
        )
        points = points.assign(x=x, y=y).replace([np.inf, -np.inf], np.nan)
    unit = "ft" if "foot" in target.axis_info[0].unit_name.casefold() else "m"
    return points, target.to_string(), unit


def _look_like_degrees(points: pd.DataFrame) -> bool:
    """Within the globe, clear of a local grid's origin, and too close together to be lengths."""
    xy = points[["x", "y"]].dropna().to_numpy(float)
    if not len(xy) or (np.abs(xy) > (180, 90)).any():
        return False
    return bool(0 < np.ptp(xy, axis=0).max() < 1 and np.abs(xy).max() > 2)
