"""Holes on a section or a plan: their traces, their logged units and their names."""

from collections.abc import Mapping

import numpy as np
import shapely

from gossan.arrays import Floats
from gossan.spatial.runs import run_bounds, run_starts
from gossan.spatial.sections.contents import Cut, Segments
from gossan.views.palette import NO_DATA
from gossan.views.sections.drawing import INK, WHITE, Dots, Label, Mark, Shape, rectangle
from gossan.views.sections.frame import Frame
from gossan.views.sections.lettering import shortened, text_width

NAME_SIZE, LONGEST_NAME = 2.0, 19.0


def draw_holes(
    cut: Cut, frame: Frame, colours: Mapping[str, str], on_dark: bool = False
) -> list[Mark]:
    """Logs have a dark edge, so that they show against a solid of their own unit.

    `on_dark` makes that edge white, and gives the traces one too.
    """
    is_crowded = cut.hole_count > (300 if cut.plane.is_level else 30)
    width = 0.8 if is_crowded else 1.3
    logs = {
        unit: _joined(cut.logs.ends[cut.logs.labels == unit], frame)
        for unit in dict.fromkeys(cut.logs.labels)
    }
    edge = WHITE if on_dark else INK
    traces = _joined(cut.traces.ends, frame)
    marks: list[Mark] = [
        *([Shape(traces, WHITE, 0.55)] if on_dark else []),
        Shape(traces, INK, 0.25),
        Shape(_joined(cut.logs.ends, frame), edge, width + 0.3),
        *(Shape(paths, colours.get(unit, NO_DATA), width) for unit, paths in logs.items()),
    ]
    if cut.plane.is_level:
        # A steep hole that stops short of the level would otherwise leave no mark.
        tops = cut.traces.ends[run_starts(cut.traces.labels), 0, :2]
        marks.insert(0, Dots(frame.to_paper(tops), 0.7))
        centres = frame.to_paper(_pierce_points(cut.traces)[0])
        marks += [Dots(centres, width + 1.1, edge), Dots(centres, width + 0.7, WHITE)]
        positions, units = _pierce_points(cut.logs)
        for unit in logs:
            centres = frame.to_paper(positions[units == unit])
            marks.append(Dots(centres, width + 0.7, colours.get(unit, NO_DATA)))
    return marks


def name_holes(cut: Cut, frame: Frame) -> tuple[Shape, list[Label]]:
    """White plates, and the names on them. Each is at an end of its hole's trace.

    A name that could only cover another name or a trace is left out.
    """
    ends = frame.to_paper(cut.traces.ends[:, :, :2])
    first, after = run_bounds(run_starts(cut.traces.labels))
    # A steep hole is only a dot on a plan, so the ends count as well as the lines.
    traces = shapely.STRtree([*shapely.linestrings(ends), *shapely.points(ends[first, 0])])
    upright = not cut.plane.is_level
    low, high = frame.box
    taken, labels = np.empty((0, 4)), []
    lengths = np.linalg.norm(ends[after - 1, 1] - ends[first, 0], axis=1)
    for hole in np.argsort(-lengths.round(), kind="stable"):
        name = shortened(cut.traces.labels[first[hole]], NAME_SIZE, LONGEST_NAME)
        width = text_width(name, NAME_SIZE) + 0.4
        corners = np.array(_places(ends[first[hole], 0], ends[after[hole] - 1, 1], width, upright))
        far_corners = corners + ([NAME_SIZE, width] if upright else [width, NAME_SIZE])
        is_apart = (corners[:, None] >= taken[:, 2:]) | (far_corners[:, None] <= taken[:, :2])
        is_free = is_apart.any(axis=2).all(axis=1)
        is_free &= ((corners >= low) & (far_corners <= high)).all(axis=1)
        with_margin = shapely.box(*(corners - 0.5).T, *(far_corners + 0.5).T)
        is_free[traces.query(with_margin, predicate="intersects")[0]] = False
        if is_free.any():
            corner = corners[is_free.argmax()]
            taken = np.vstack([taken, [*corner, *far_corners[is_free.argmax()]]])
            x, y = corner + ([0.85 * NAME_SIZE, 0.2] if upright else [0.2, 0.15 * NAME_SIZE])
            labels.append(Label(name, x, y, NAME_SIZE, upright=upright))
    return Shape([rectangle(*box)[:4] for box in taken], None, fill=WHITE), labels


def _places(top: Floats, toe: Floats, width: float, upright: bool) -> list[Floats]:
    """Where the bottom left corner of a name could go, from the best place to the worst."""
    half = NAME_SIZE / 2
    if upright:
        beyond_toe = toe + np.array([-half, 0.8 if toe[1] > top[1] else -0.8 - width])
        above_top = [top + np.array([shift - half, 0.8]) for shift in (0, 2.1, -2.1, 4.2, -4.2)]
        beside_toe = [beyond_toe + np.array([shift, 0]) for shift in (2.1, -2.1)]
        return [above_top[0], beyond_toe, *above_top[1:3], *beside_toe, *above_top[3:]]
    shifts = [(1.5, -half), (-1.5 - width, -half), (-width / 2, 1.4), (-width / 2, -1.4 - 2 * half)]
    return [end + shift for end in (top, toe) for shift in shifts]


def _joined(segments: Floats, frame: Frame) -> list[Floats]:
    """Segments that follow on from one another as single lines on the paper."""
    if not len(segments):
        return []
    ends = frame.to_paper(segments[:, :, :2])
    starts = np.abs(ends[:, 0] - np.roll(ends[:, 1], 1, axis=0)).max(axis=1) > 1e-4
    starts[0] = True
    is_kept = np.column_stack([starts, np.ones_like(starts)])
    number = np.repeat(np.cumsum(starts) - 1, 1 + starts)
    lines = shapely.linestrings(ends[is_kept], indices=number)
    lines = shapely.simplify(lines[shapely.length(lines) > 0.03], 0.03, preserve_topology=False)
    return [shapely.get_coordinates(one) for one in lines]


def _pierce_points(segments: Segments) -> tuple[Floats, np.ndarray]:
    """Where segments pass through the plane itself, and their labels."""
    start, end = segments.ends[:, 0], segments.ends[:, 1]
    crosses = (start[:, 2] > 0) != (end[:, 2] > 0)
    start, end = start[crosses], end[crosses]
    share = start[:, 2:] / (start[:, 2:] - end[:, 2:])
    return (start + share * (end - start))[:, :2], segments.labels[crosses]
