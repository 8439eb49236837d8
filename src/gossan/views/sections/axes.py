"""The grid and the coordinates around a section or a plan."""

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.rounding import round_up
from gossan.spatial.sections.plane import Plane
from gossan.views.sections.drawing import GRID, MUTED, Label, Mark, Shape, line, rectangle
from gossan.views.sections.frame import Frame
from gossan.views.sections.lettering import number

AXIS_NAMES = ("Easting", "Northing", "Elevation")
COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW"


def compass_point(bearing: float) -> str:
    return COMPASS.split()[round(bearing / 22.5) % 16]


def draw_axes(plane: Plane, frame: Frame) -> tuple[Shape, list[Mark]]:
    """The grid, which goes under the geology; and the border with its coordinates."""
    (left, bottom), (right, top) = frame.box
    middle = (left + right) / 2
    first, last = plane.locate(frame.limits)
    names = [f"{name} ({frame.unit})" if frame.unit else name for name in AXIS_NAMES]
    # An oblique section has the coordinate that changes faster below it, and the other above.
    below = int(abs(plane.axes[0, 1]) > abs(plane.axes[0, 0]))
    side = 1 if plane.is_level else 2
    marks: list[Mark] = [
        Label(names[below], middle, bottom - 10.5, 3, "middle"),
        Label(names[side], left - 17, (bottom + top) / 2, 3, "middle", upright=True),
    ]
    grid, ticks = [], []
    for value, x in _ticks(first[below], last[below], left, right, 24):
        grid.append(line((x, bottom), (x, top)))
        ticks.append(line((x, bottom), (x, bottom - 1.5)))
        marks.append(Label(number(value), x, bottom - 5, anchor="middle"))
    for value, y in _ticks(first[side], last[side], bottom, top, 24 if plane.is_level else 13):
        grid.append(line((left, y), (right, y)))
        ticks += [line((left, y), (left - 1.5, y)), line((right, y), (right + 1.5, y))]
        marks.append(Label(number(value), left - 2.3, y - 0.9, anchor="end"))
    if not plane.is_level:
        marks += [
            Label(compass_point(plane.bearing + 180), left, top + 7, 4, "middle", bold=True),
            Label(compass_point(plane.bearing), right, top + 7, 4, "middle", bold=True),
        ]
        above = 1 - below
        if abs(plane.axes[0, above]) > 0.1 and right - left > 45:
            marks.append(Label(names[above], middle, top + 7, 2.6, "middle", MUTED))
            for value, x in _ticks(first[above], last[above], left, right, 30):
                ticks.append(line((x, top), (x, top + 1.5)))
                marks.append(Label(number(value), x, top + 2.6, 2.4, "middle", MUTED))
    border = Shape([rectangle(left, bottom, right, top), *ticks], width=0.3)
    return Shape(grid, GRID, 0.15), [border, *marks]


def _ticks(first: float, last: float, start: float, end: float, apart: float) -> Floats:
    """Round values from `first` to `last`, at least `apart` on paper, each with its place."""
    step = round_up(abs(last - first) * min(apart / (end - start), 1))
    low, high = sorted([first, last])
    values = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    return np.column_stack([values, start + (values - first) / (last - first) * (end - start)])
