"""Moving coordinates from one CRS, and its unit, to another."""

from typing import Any

from gossan.columns.roles import METRES_PER_UNIT


def unit_of(crs: Any, axis: int = 0) -> str:
    """`m` or `ft`. Every kind of foot is `ft`, as it is in a header."""
    return "ft" if "foot" in crs.axis_info[axis].unit_name.casefold() else "m"


def in_crs_unit(lengths: Any, unit: str | None, crs: Any) -> Any:
    """Coordinates in the unit of `crs`. Those in no stated `unit` already are."""
    if unit is None or crs.is_geographic:
        return lengths
    return lengths * (METRES_PER_UNIT[unit] / METRES_PER_UNIT[unit_of(crs)])


def moved(x: Any, y: Any, source: Any, target: Any) -> tuple[Any, Any]:
    """Eastings or longitudes come first. What has no place in `target` is infinite."""
    import pyproj

    if source == target:
        return x, y
    move = pyproj.Transformer.from_crs(source.to_2d(), target.to_2d(), always_xy=True)
    return move.transform(x, y)
