"""A drawing as a small SVG file that prints to scale, and whose text stays text."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

import numpy as np

from gossan.arrays import Floats
from gossan.views.sections.drawing import PAPER, Dots, Drawing, Label, Mark, Shape
from gossan.views.sections.lettering import FONT

UNITS_PER_MM = 20
"""Positions are whole numbers of these, which keeps the files small."""


def as_svg(drawing: Drawing) -> str:
    width, height = (side * UNITS_PER_MM for side in PAPER)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{PAPER[0]}mm" height="{PAPER[1]}mm" '
            f'viewBox="0 0 {width} {height}" font-family="{FONT},Verdana,sans-serif" '
            'stroke-linejoin="round">',
            f"<title>{escape(drawing.title)}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            *filter(None, map(_element, drawing.marks)),
            "</svg>\n",
        ]
    )


def _element(mark: Mark) -> str:
    match mark:
        case Shape() if len(mark.paths):
            data = _path_data(mark.paths, "z" if mark.fill else "")
            stroke = _stroke(mark.stroke, mark.width) if mark.stroke else ""
            return f'<path d="{data}" fill="{escape(mark.fill or "none")}"{stroke}/>'
        case Dots() if len(mark.centres):
            data = "".join(f"M{x} {y}h0" for x, y in _whole(mark.centres))
            return f'<path d="{data}" stroke-linecap="round"{_stroke(mark.colour, mark.diameter)}/>'
        case Label():
            return _text(mark)
    return ""


def _stroke(colour: str, width: float) -> str:
    return f' stroke="{escape(colour)}" stroke-width="{width * UNITS_PER_MM:.3g}"'


def _whole(points: Floats) -> list[list[int]]:
    flipped = points * [1, -1] + [0, PAPER[1]]
    return list(np.rint(flipped * UNITS_PER_MM).astype(int).tolist())


def _path_data(paths: Sequence[Floats], ending: str) -> str:
    points, parts, first = _whole(np.concatenate(paths)), [], 0
    for path in paths:
        own = points[first : first + len(path)]
        steps = " ".join(f"{x1 - x0} {y1 - y0}" for (x0, y0), (x1, y1) in pairwise(own))
        parts.append(f"M{own[0][0]} {own[0][1]}l{steps}{ending}")
        first += len(path)
    return "".join(parts).replace(" -", "-")


def _text(label: Label) -> str:
    [[x, y]] = _whole(np.array([[label.x, label.y]]))
    style = f'font-size="{label.size * UNITS_PER_MM:.3g}" fill="{label.colour}"'
    if label.anchor != "start":
        style += f' text-anchor="{label.anchor}"'
    if label.upright:
        style += f' transform="rotate(-90 {x} {y})"'
    if label.bold:
        style += ' font-weight="bold"'
    return f'<text x="{x}" y="{y}" {style}>{escape(label.printable)}</text>'
