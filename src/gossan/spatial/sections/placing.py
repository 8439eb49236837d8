"""Where sections and level plans go: by the drilling, or where the user says."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError
from gossan.spatial.rounding import round_down, round_up
from gossan.spatial.sections.areas import (
    POINTS_PER_HOLE,
    Area,
    drilled_areas,
    nearest_area,
    share_out,
)
from gossan.spatial.sections.fences import (
    Fences,
    drilling_azimuth,
    find_fences,
    long_axis,
    offsets_across,
)
from gossan.spatial.sections.plane import Plane, heading

LEVELS_PER_AREA = 3


def along_fences(traces: pd.DataFrame, most: int = 12, bearing: float | None = None) -> list[Plane]:
    """Vertical sections along the drill fences, or evenly spaced where there are none.

    Parameters
    ----------
    traces
        hole, depth, x, y, z, as from `Traces.polylines`.
    most
        If there are more fences, those are taken that are well drilled and well spread.
    bearing
        Of the geology's dip, in degrees clockwise from north. It settles what the drilling leaves
        open, such as which way to cut a square grid.
    """
    areas = drilled_areas(traces)
    candidates = [_lines_through(area, bearing, most) for area in areas[:most]]
    wanted = [len(fences.offsets) for fences, _ in candidates]
    planes = []
    for area, (fences, half_width), count in zip(
        areas, candidates, share_out(areas[:most], wanted, most), strict=False
    ):
        for offset in fences.offsets[_well_spread(fences, count)]:
            planes.append(_section(area, fences.bearing, offset, half_width))
    return _numbered(planes)


def along_lines(traces: pd.DataFrame, lines: Sequence[Sequence[float]]) -> list[Plane]:
    """A section for each x0, y0, x1, y1, with its first point on the left."""
    areas, planes = drilled_areas(traces), []
    for number, line in enumerate(lines, 1):
        if len(line) != 4 or not np.isfinite(line).all():
            raise SettingsError(f"Section {number} needs four numbers: x0, y0, x1, y1.")
        x0, y0, x1, y1 = map(float, line)
        if (x0, y0) == (x1, y1):
            raise SettingsError(f"Section {number} starts and ends at the same point.")
        spacing = nearest_area(areas, (x0, y0), (x1, y1)).spacing
        planes.append(Plane("", (x0, y0), (x1, y1), round_up(0.45 * spacing)))
    return _numbered(planes)


def levels(traces: pd.DataFrame, most: int = 6) -> list[Plane]:
    """Up to three plans of each area, at round elevations through its best-drilled depths."""
    areas = drilled_areas(traces)
    counts = share_out(areas, [0 if a.is_scouted else LEVELS_PER_AREA for a in areas], most)
    return [
        _level(areas, area, elevation)
        for area, count in zip(areas, counts, strict=True)
        for elevation in _round_elevations(area, count)
    ]


def at_elevations(traces: pd.DataFrame, elevations: Sequence[float]) -> list[Plane]:
    """A plan of each area that was drilled at each elevation; if none was, of the largest."""
    if not np.isfinite(elevations).all():
        raise SettingsError("A level must be an elevation, such as 350.")
    areas, planes = drilled_areas(traces), []
    for elevation in dict.fromkeys(elevations):
        drilled = [
            area
            for area in areas
            if not area.is_scouted
            and area.points[:, 2].min() <= elevation <= area.points[:, 2].max()
        ]
        planes += [_level(areas, area, float(elevation)) for area in drilled or areas[:1]]
    return planes


def _lines_through(area: Area, preferred: float | None, most: int) -> tuple[Fences, float]:
    """The lines that could be sections, and the half-width of their windows."""
    axis, is_elongated = long_axis(area.points)
    fallback = 90.0 if preferred is None else preferred % 180
    width = float(np.ptp(offsets_across(area, axis)))
    if area.is_scouted or width < area.spacing / 2:
        bearing = axis if is_elongated or len(area.holes) == 2 else fallback
        offsets = offsets_across(area, bearing)
        middle = (offsets.min() + offsets.max()) / 2
        half_width = round_up(max(0.55 * np.ptp(offsets), area.spacing / 4))
        return Fences(bearing, np.array([middle]), np.ones(1)), half_width

    across = (axis + 90) % 180 if is_elongated else fallback
    fences = find_fences(area, across if preferred is None else preferred)
    if fences is None:
        azimuth = drilling_azimuth(area)
        fences = _evenly_spaced(area, across if azimuth is None else azimuth, most)
    return fences, round_down(min(fences.gap / 2, area.spacing), slack=1.15)


def _evenly_spaced(area: Area, bearing: float, most: int) -> Fences:
    offsets = offsets_across(area, bearing)
    low, high = np.quantile(offsets, [0.02, 0.98])
    count = int(np.clip(round((high - low) / area.spacing), 1, min(most, len(area.holes) // 2)))
    step = (high - low) / count
    lines = low + step * (np.arange(count) + 0.5)
    distances = np.abs(offsets - lines[:, None])
    holes = (distances <= min(step / 2, area.spacing) / 2).sum(axis=1) / POINTS_PER_HOLE
    if not holes.any():
        return Fences(bearing, offsets[[distances.min(axis=0).argmin()]], np.ones(1))
    is_drilled = (distances <= min(step / 2, area.spacing)).any(axis=1)
    return Fences(bearing, lines[is_drilled], holes[is_drilled] + 0.1)


def _well_spread(fences: Fences, count: int) -> Indices:
    """Take fences by their number of holes, marking down those near to one already taken."""
    low, high = np.quantile(
        fences.offsets, [0.02, 0.98], weights=fences.holes, method="inverted_cdf"
    )
    even_gap = max((high - low) / max(count - 1, 1), 1e-6)
    nearest = np.full(len(fences.offsets), np.inf)
    for _ in range(count):
        merit = fences.holes * np.minimum(nearest / even_gap, 1) ** 2
        nearest = np.minimum(nearest, np.abs(fences.offsets - fences.offsets[merit.argmax()]))
    return np.flatnonzero(nearest == 0)


def _section(area: Area, bearing: float, offset: float, half_width: float) -> Plane:
    distances = np.abs(offsets_across(area, bearing) - offset)
    nearby = area.points[distances <= distances.min() + 3 * half_width]
    # West is on the left; or south, on a line within a few degrees of north.
    along = heading(bearing - 180 if bearing > 175 else bearing)
    first, last = area.extent(nearby[:, :2] @ along)
    # A section is at least as long as it is deep, so that deep holes have ground beside them.
    extra = max(np.ptp(nearby[:, 2]) - (last - first), 0) / 2
    foot = offset * heading(bearing + 90)
    (x0, y0), (x1, y1) = foot + (first - extra) * along, foot + (last + extra) * along
    return Plane("", (float(x0), float(y0)), (float(x1), float(y1)), half_width)


def _numbered(sections: Sequence[Plane]) -> list[Plane]:
    return [replace(plane, name=f"Section {n:02}") for n, plane in enumerate(sections, 1)]


def _round_elevations(area: Area, count: int) -> list[float]:
    """From the top down, they divide the drilled length into about equal parts."""
    if not count:
        return []
    middles: Floats = (area.holes[:, 1:, 2] + area.holes[:, :-1, 2]).ravel() / 2
    lengths = np.repeat(area.hole_lengths + 1e-6, POINTS_PER_HOLE - 1)
    shares = [0.2, 0.8, *np.arange(1, count + 1) / (count + 1)]
    low, high, *parts = np.quantile(middles, shares, weights=lengths, method="inverted_cdf")
    step = int(round_down(max((high - low) / 5, 1)))
    return sorted({float(round(elevation / step) * step) for elevation in parts}, reverse=True)


def _level(areas: Sequence[Area], area: Area, elevation: float) -> Plane:
    (west, east), (south, north) = area.extent(area.points[:, 0]), area.extent(area.points[:, 1])
    half_thickness = round_down(max(min(area.spacing / 4, np.median(area.hole_lengths) / 15), 0.5))
    name = "Level " + np.format_float_positional(elevation + 0.0, trim="-")
    if sum(not other.is_scouted for other in areas) > 1:
        name += f", area {areas.index(area) + 1}"
    return Plane(name, (west, south), (east, north), half_thickness, elevation)
