"""The panel down the right of a sheet: the key plan, the legend and the scale."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.rounding import round_down
from gossan.spatial.sections.areas import Area, nearest_area
from gossan.spatial.sections.plane import Plane, heading
from gossan.views.palette import NO_DATA, TRACE, rgb
from gossan.views.sections.drawing import (
    INK,
    MUTED,
    WHITE,
    Dots,
    Label,
    Mark,
    Shape,
    arrow,
    line,
    rectangle,
)
from gossan.views.sections.frame import Frame
from gossan.views.sections.hatching import LOW_CONFIDENCE
from gossan.views.sections.lettering import number, shortened

LEFT, RIGHT = 343.0, 408.0
KEY_CENTRE, KEY_ROOM = np.array([375.5, 247.0]), 54.0
HIGHLIGHT = "#d55e00"
MOST_UNITS, MOST_OUTLINES = 30, 12
WORDS = LEFT + 19


def tint(colour: str) -> str:
    """The paler shade in which a unit's solid is filled, so that logs stand out on it."""
    return "#" + bytes(round(0.62 * band + 0.38 * 255) for band in rgb(colour)).hex()


def draw_key_plan(plane: Plane, planes: Sequence[Plane], areas: Sequence[Area]) -> list[Mark]:
    """The collars and the sections of the sheet's area, with this sheet picked out."""
    area = nearest_area(areas, plane.start, plane.end)
    collars = area.holes[:, 0, :2]
    shown = np.vstack([collars, plane.start, plane.end])
    middle, span = (shown.min(axis=0) + shown.max(axis=0)) / 2, np.ptp(shown, axis=0).max()

    def place(*points: Sequence[float] | Floats) -> Floats:
        return np.asarray(KEY_CENTRE + (line(*points) - middle) * KEY_ROOM / span)

    others = [place(other.start, other.end) for other in planes if not other.is_level]
    others = [ends for ends in others if np.abs(ends - KEY_CENTRE).max() < 32]
    marks: list[Mark] = [
        Label("Key plan", LEFT, 282, 3.2, bold=True),
        Shape([rectangle(LEFT, 214.5, RIGHT, 279.5)], MUTED),
        Shape(others, NO_DATA, 0.25),
        Dots(np.unique((place(*collars) * 4).round(), axis=0) / 4, 0.6, TRACE),
        *arrow(np.array([RIGHT - 3, 267.5]), np.array([RIGHT - 3, 274.5])),
        Label("N", RIGHT - 3, 275.4, anchor="middle"),
    ]
    ends = place(plane.start, plane.end)
    if plane.is_level:
        return [*marks, Shape([rectangle(*ends.ravel())], HIGHLIGHT, 0.5)]
    centre = ends.mean(axis=0)
    looking = arrow(centre, centre + 5.5 * heading(plane.view_bearing), HIGHLIGHT)
    return [*marks, Shape([ends], HIGHLIGHT, 0.7), *looking]


def draw_legend(colours: Mapping[str, str], has_other_logs: bool, is_hatched: bool) -> list[Mark]:
    """Each unit as a solid and as a log, and then the other symbols."""
    step = 5.5 if len(colours) <= 20 else 3.9
    y = 196.0
    marks = _legend_heading("Legend", "Model", "Log")
    for unit, colour in list(colours.items())[:MOST_UNITS]:
        marks += [_swatch(tint(colour), y), _log(colour, y), _entry(unit, y)]
        y -= step
    if len(colours) > MOST_UNITS:
        marks.append(Label(f"and {len(colours) - MOST_UNITS} more", WORDS, y))
        y -= step
    if has_other_logs:
        marks += [_log(NO_DATA, y), Label("Logged, not modelled", WORDS, y)]
        y -= step
    marks += [_trace(y), Label("Hole with no log", WORDS, y)]
    if is_hatched:
        y -= step
        strokes = [line((x, y - 0.7), (x + 3.3, y + 2.6)) for x in LEFT + np.arange(3) * 2.35]
        marks += [_swatch(WHITE, y), Shape(strokes, INK, 0.13)]
        marks.append(Label(f"Least sure: confidence below {LOW_CONFIDENCE}", WORDS, y, 2.5))
    return marks


def draw_grade_legend(
    variable: str, classes: Mapping[str, str], solids: Mapping[str, str]
) -> list[Mark]:
    """Each class of grade as a block and as a sample, highest first; then the solids' outlines."""
    marks = _legend_heading(shortened(variable, 3.6, RIGHT - LEFT), "Blocks", "Holes")
    step, y = 4.8, 196.0
    for name, colour in reversed(list(classes.items())):
        marks += [_swatch(colour, y), _log(colour, y), _entry(name, y)]
        y -= step
    marks += [_trace(y), _entry("Hole with no assay", y)]
    for name, colour in list(solids.items())[:MOST_OUTLINES]:
        y -= step
        marks += outline([rectangle(LEFT, y - 0.5, LEFT + 8, y + 2.4)], colour)
        marks.append(_entry(f"Outline of {name}", y))
    if len(solids) > MOST_OUTLINES:
        marks.append(_entry(f"and {len(solids) - MOST_OUTLINES} more", y - step))
    return marks


def outline(paths: Sequence[Floats], colour: str) -> list[Shape]:
    """A solid's edge, on a white line so that it shows over blocks of any colour."""
    return [Shape(paths, WHITE, 0.45), Shape(paths, colour, 0.25)]


def _legend_heading(title: str, over_swatches: str, over_logs: str) -> list[Mark]:
    return [
        Label(title, LEFT, 207, 3.2, bold=True),
        Label(over_swatches, LEFT + 4, 201.5, 2.2, "middle", MUTED),
        Label(over_logs, LEFT + 13, 201.5, 2.2, "middle", MUTED),
    ]


def _swatch(fill: str, y: float) -> Shape:
    return Shape([rectangle(LEFT, y - 0.7, LEFT + 8, y + 2.6)], INK, 0.15, fill)


def _log(colour: str, y: float) -> Shape:
    return Shape([rectangle(LEFT + 10, y + 0.2, LEFT + 16, y + 1.7)], INK, 0.15, colour)


def _trace(y: float) -> Shape:
    return Shape([line((LEFT + 10, y + 1), (LEFT + 16, y + 1))], INK, 0.25)


def _entry(text: str, y: float) -> Label:
    return Label(shortened(text, 2.6, RIGHT - WORDS), WORDS, y)


def describe_scale(frame: Frame) -> list[str]:
    lines = [f"Scale 1:{number(frame.scale)} at A3"]
    if frame.exaggeration > 1:
        lines.append(f"Vertical exaggeration ×{frame.exaggeration}")
    return lines


def draw_scale(frame: Frame, remarks: Sequence[str]) -> list[Mark]:
    """The scale in words and as a bar, with small `remarks` under it."""
    length = round_down(52 / frame.mm_per_unit[0], slack=1)
    parts = 4 if f"{length:e}".startswith("2.0") else 5
    edges = LEFT + np.linspace(0, length * frame.mm_per_unit[0], parts + 1)
    marks: list[Mark] = [
        Label(text, LEFT, 52 - 4.8 * row, 3.2, bold=True)
        for row, text in enumerate(describe_scale(frame))
    ]
    for part, (start, end) in enumerate(pairwise(edges)):
        marks.append(Shape([rectangle(start, 41, end, 42.8)], fill=WHITE if part % 2 else INK))
    marks += [
        Label("0", LEFT, 37.3, anchor="middle"),
        Label(f"{number(length)} {frame.unit or 'm'}", edges[-1], 37.3, anchor="middle"),
    ]
    for row, text in enumerate(remarks):
        text = shortened(text, 2.3, RIGHT - LEFT)
        marks.append(Label(text, LEFT, 31 - 3.7 * row, 2.3, colour=MUTED))
    return marks
