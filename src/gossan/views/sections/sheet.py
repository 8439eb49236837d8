"""Putting together the sheet of a section or a level plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from gossan.arrays import Floats
from gossan.spatial.sections.areas import Area
from gossan.spatial.sections.contents import Cut
from gossan.spatial.sections.plane import Plane
from gossan.views.palette import NO_DATA
from gossan.views.sections.axes import compass_point, draw_axes
from gossan.views.sections.drawing import INK, MUTED, Drawing, Label, Mark, Shape, line, rectangle
from gossan.views.sections.frame import Frame
from gossan.views.sections.hatching import Confidence, hatch_lines
from gossan.views.sections.holes import draw_holes, name_holes
from gossan.views.sections.lettering import number, shortened, text_width
from gossan.views.sections.panel import (
    draw_grade_legend,
    draw_key_plan,
    draw_legend,
    draw_scale,
    outline,
    tint,
)

FINEST = 0.04
"""Millimetres. Finer detail in an outline cannot be printed, and is left out."""


@dataclass(frozen=True)
class GradeLegend:
    """The colour of each class of a variable, from the lowest up."""

    variable: str
    colours: Mapping[str, str]


@dataclass(frozen=True)
class SheetSet:
    """What the sheets of one result share. `credit` names the model that they show.

    With `grades`, the blocks and the holes are in those classes, and solids are only outlined.
    """

    title: str
    credit: str
    colours: Mapping[str, str]
    planes: Sequence[Plane]
    areas: Sequence[Area]
    confidence: Confidence | None = None
    grades: GradeLegend | None = None


def draw_sheet(cut: Cut, frame: Frame, sheet_set: SheetSet) -> Drawing:
    plane = cut.plane
    grid, axes = draw_axes(plane, frame)
    solids = {unit: _on_paper(rings, frame) for unit, rings in cut.outlines.items()}
    colours = {unit: sheet_set.colours.get(unit, NO_DATA) for unit in [*sheet_set.colours, *solids]}
    if sheet_set.grades is None:
        rock, holes, legend = _draw_units(cut, frame, solids, colours, sheet_set.confidence)
    else:
        rock, holes, legend = _draw_grades(cut, frame, solids, colours, sheet_set.grades)
    plates, names = name_holes(cut, frame)
    marks: list[Mark] = [
        grid,
        *rock,
        plates,
        *holes,
        *names,
        *axes,
        Shape([rectangle(8, 8, 412, 289), line((339, 8), (339, 289))], width=0.4),
        Shape([line((339, 58), (412, 58))]),
        *_heading(plane, frame, sheet_set.title),
        *draw_key_plan(plane, sheet_set.planes, sheet_set.areas),
        *legend,
        *draw_scale(frame, [*_remarks(cut, frame, len(names)), sheet_set.credit]),
    ]
    return Drawing(plane.name, marks)


def _draw_units(
    cut: Cut,
    frame: Frame,
    solids: Mapping[str, list[Floats]],
    colours: Mapping[str, str],
    confidence: Confidence | None,
) -> tuple[list[Shape], list[Mark], list[Mark]]:
    """The solids, the logged holes and the legend."""
    rock = [Shape(rings, MUTED, 0.15, tint(colours[unit])) for unit, rings in solids.items()]
    if confidence is not None:
        every_ring = [ring for rings in solids.values() for ring in rings]
        rock.append(Shape(hatch_lines(every_ring, cut.plane, frame, confidence), INK, 0.13))
    logged = set(cut.logs.labels)
    present = {unit: colour for unit, colour in colours.items() if unit in solids or unit in logged}
    legend = draw_legend(present, bool(logged - set(colours)), confidence is not None)
    return rock, draw_holes(cut, frame, colours), legend


def _draw_grades(
    cut: Cut,
    frame: Frame,
    solids: Mapping[str, list[Floats]],
    colours: Mapping[str, str],
    grades: GradeLegend,
) -> tuple[list[Shape], list[Mark], list[Mark]]:
    """The blocks under the solids' outlines, the assayed holes and the legend."""
    rock = []
    for name, rings in cut.blocks.items():
        ends = np.cumsum([len(ring) for ring in rings])
        on_paper = frame.to_paper(np.concatenate(rings))
        paths = [on_paper[start:end] for start, end in pairwise([0, *ends])]
        rock.append(Shape(paths, None, fill=grades.colours[name]))
    for unit, rings in solids.items():
        rock += outline([np.vstack([ring, ring[:1]]) for ring in rings], colours[unit])
    outlined = {unit: colours[unit] for unit in solids}
    legend = draw_grade_legend(grades.variable, grades.colours, outlined)
    return rock, draw_holes(cut, frame, grades.colours, on_dark=True), legend


def describe_view(plane: Plane) -> str:
    if plane.is_level:
        return "Plan, with north at the top"
    return f"Looking {compass_point(plane.view_bearing)} ({round(plane.view_bearing) % 360:03}°)"


def _on_paper(rings: Sequence[Floats], frame: Frame) -> list[Floats]:
    closed = [shapely.linestrings(frame.to_paper(ring[[*range(len(ring)), 0]])) for ring in rings]
    simple = shapely.simplify(closed, FINEST, preserve_topology=False)
    return [shapely.get_coordinates(ring)[:-1] for ring in simple if len(ring.coords) > 3]


def _heading(plane: Plane, frame: Frame, title: str) -> list[Mark]:
    view = describe_view(plane)
    if not plane.is_level:
        start, end = (f"{x:,.0f} E {y:,.0f} N" for x, y in (plane.start, plane.end))
        view += f", from {start} to {end}"
    elif plane.elevation is not None:
        view += f", at an elevation of {number(plane.elevation)} {frame.unit or ''}".rstrip()
    room = 310 - text_width(plane.name, 6, bold=True)
    return [
        Label(plane.name, 13, 280, 6, bold=True),
        Label(view, 13, 274.5, 3),
        Label(shortened(title, 4, room), 334, 280, 4, "end", MUTED),
    ]


def _remarks(cut: Cut, frame: Frame, named: int) -> list[str]:
    holes = f"{cut.hole_count:,} hole{'' if cut.hole_count == 1 else 's'}"
    window = f"{number(cut.plane.half_width)} {frame.unit or 'm'}"
    remarks = [f"{holes} within {window} of the {'level' if cut.plane.is_level else 'section'}."]
    if cut.plane.is_level:
        remarks.append("Dots show the log at the level; white has none.")
    if named < cut.hole_count:
        remarks.append(f"There is no room to name {cut.hole_count - named:,} of the holes.")
    if frame.unit is None:
        remarks.append("The data states no unit; metres are assumed.")
    return remarks
