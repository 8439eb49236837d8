"""Drawings as the pages of one PDF."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D

from gossan.views.sections.drawing import PAPER, Dots, Drawing, Label, Shape
from gossan.views.sections.lettering import fonts_for, text_width

POINTS_PER_MM = 72 / 25.4

# A user's matplotlibrc must not crop the page, which would change the scale on printing.
STYLE: Any = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "path.simplify": False,
}


def write_pdf(drawings: Sequence[Drawing], title: str, path: Path) -> set[str]:
    """Returns the letters that no installed font has, which the pages show as boxes."""
    labels = [mark for drawing in drawings for mark in drawing.marks if isinstance(mark, Label)]
    families, missing = fonts_for({letter for label in labels for letter in label.printable})
    metadata = {"Title": Label(title, 0, 0).printable, "Creator": "Gossan", "CreationDate": None}
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with PdfPages(path, metadata=metadata) as pages:
            for drawing in drawings:
                page = Figure((PAPER[0] / 25.4, PAPER[1] / 25.4))
                page.add_artist(_Page(drawing, families))
                pages.savefig(page, facecolor="white")
    return missing


class _Page(Artist):
    """Hands marks straight to the renderer, which is far quicker than an artist for each."""

    def __init__(self, drawing: Drawing, families: list[str]) -> None:
        super().__init__()
        self._drawing, self._families = drawing, families

    def draw(self, renderer: RendererBase) -> None:
        for mark in self._drawing.marks:
            match mark:
                case Shape() if len(mark.paths):
                    _draw_shape(renderer, mark)
                case Dots() if len(mark.centres):
                    stubs = np.stack([mark.centres, mark.centres + 0.001], axis=1)
                    _draw_shape(renderer, Shape(list(stubs), mark.colour, mark.diameter), True)
                case Label():
                    _draw_label(renderer, mark, self._families)


def _draw_shape(renderer: RendererBase, shape: Shape, round_ends: bool = False) -> None:
    paths = [np.vstack([ring, ring[:1]]) for ring in shape.paths] if shape.fill else shape.paths
    lengths = np.array([len(path) for path in paths])
    codes = np.full(lengths.sum(), Outline.LINETO)
    codes[np.cumsum(lengths) - lengths] = Outline.MOVETO
    if shape.fill:
        codes[np.cumsum(lengths) - 1] = Outline.CLOSEPOLY
    pen = renderer.new_gc()
    pen.set_foreground(shape.stroke or "black")
    pen.set_linewidth(shape.width * POINTS_PER_MM if shape.stroke else 0)
    pen.set_capstyle("round" if round_ends else "butt")
    fill = to_rgb(shape.fill) if shape.fill else None
    outline = Outline(np.concatenate(paths), codes)
    renderer.draw_path(pen, outline, Affine2D().scale(POINTS_PER_MM), fill)


def _draw_label(renderer: RendererBase, label: Label, families: list[str]) -> None:
    text = label.printable
    back = {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    back *= text_width(text, label.size, label.bold)
    x, y = (label.x, label.y - back) if label.upright else (label.x - back, label.y)
    weight = "bold" if label.bold else "normal"
    font = FontProperties(family=families, weight=weight, size=label.size * POINTS_PER_MM)
    pen = renderer.new_gc()
    pen.set_foreground(label.colour)
    renderer.draw_text(pen, x * POINTS_PER_MM, y * POINTS_PER_MM, text, font, 90 * label.upright)
