"""A sheet as a list of shapes and labels, from which both its SVG and its PDF page are written.

Positions and sizes are millimetres, from the bottom left corner of the paper.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gossan.arrays import Floats

PAPER = (420, 297)
"""A3, on its side."""

INK, MUTED, GRID, WHITE = "#1f2328", "#59636e", "#d9dde2", "#ffffff"


@dataclass(frozen=True)
class Shape:
    """Lines or, with a `fill`, closed rings. A ring that runs the other way makes a hole."""

    paths: Sequence[Floats]
    stroke: str | None = INK
    width: float = 0.2
    fill: str | None = None


@dataclass(frozen=True)
class Dots:
    centres: Floats
    diameter: float
    colour: str = INK


@dataclass(frozen=True)
class Label:
    """One line of plain text. `x` and `y` are on its baseline. An `upright` one reads upwards."""

    text: str
    x: float
    y: float
    size: float = 2.6
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = INK
    upright: bool = False
    bold: bool = False

    @property
    def printable(self) -> str:
        """The text with a space for each control character, which XML cannot hold."""
        return "".join(
            " " if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter
            for letter in self.text
        )


type Mark = Shape | Dots | Label


@dataclass(frozen=True)
class Drawing:
    """Later marks cover earlier ones."""

    title: str
    marks: Sequence[Mark]


def line(*points: Sequence[float] | Floats) -> Floats:
    return np.array(points, float)


def rectangle(left: float, bottom: float, right: float, top: float) -> Floats:
    return line((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


def arrow(tail: Floats, tip: Floats, colour: str = INK) -> list[Mark]:
    along = (tip - tail) / np.linalg.norm(tip - tail)
    neck, aside = tip - 2.4 * along, 0.9 * np.array([-along[1], along[0]])
    head = line(tip, neck + aside, neck - aside)
    return [Shape([line(tail, neck)], colour, 0.35), Shape([head], None, fill=colour)]
