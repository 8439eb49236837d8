"""Colours that colour-blind readers can separate. A class keeps its colour in every view."""

import colorsys
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

# Okabe and Ito's set, then colours from Paul Tol's muted set.
DISTINCT = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#332288",
    "#882255", "#999933", "#44aa99", "#661100", "#ddcc77", "#aa4499", "#117733", "#555555",
)  # fmt: skip

# Paul Tol's light set, then darker tones, for logged rocks.
LOGGED = (
    "#77aadd", "#eedd88", "#ee8866", "#44bb99", "#ffaabb", "#99ddff", "#aaaa00", "#bbcc33",
    "#8c7bb8", "#a6761d", "#225555", "#663333", "#222255", "#666633",
)  # fmt: skip

# Viridis, from low to high.
RAMP = (
    "#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30",
    "#fde725",
)  # fmt: skip

NO_DATA = "#c4c8cc"
TRACE = "#6b7280"


def class_colours(
    classes: Sequence[str], ordered: bool = False, palette: Sequence[str] = DISTINCT
) -> dict[str, str]:
    """A colour for each class: a ramp for ordered ones, such as grade domains."""
    if ordered:
        stops = np.array([rgb(colour) for colour in RAMP])
        places = np.linspace(0, len(RAMP) - 1, len(classes))
        shades = np.column_stack([np.interp(places, range(len(RAMP)), band) for band in stops.T])
        return {name: _hex(shade) for name, shade in zip(classes, shades, strict=True)}
    return {name: _distinct(index, palette) for index, name in enumerate(classes)}


def completed(
    known: Mapping[str, str], classes: Sequence[str], palette: Sequence[str] = DISTINCT
) -> dict[str, str]:
    """A colour for each class: its `known` one, or else the next that no known class has."""
    unused = (
        colour for index in count() if (colour := _distinct(index, palette)) not in known.values()
    )
    return {name: known[name] if name in known else next(unused) for name in classes}


def shade_unlike(base: str, taken: Sequence[str]) -> str:
    """`base`, or if that is `taken`, the shade of it that is least like any taken colour."""
    if base not in taken:
        return base
    hue, _, saturation = colorsys.rgb_to_hls(*(band / 255 for band in rgb(base)))
    shades = 255 * np.array(
        [
            colorsys.hls_to_rgb((hue + turn) % 1, lightness, saturation * strength)
            for lightness in np.linspace(0.2, 0.78, 15)
            for turn in (0, -0.035, 0.035)
            for strength in (1, 0.45)
        ]
    )
    distances = np.linalg.norm(shades[:, None] - np.array(list(map(rgb, taken))), axis=2)
    return _hex(shades[distances.min(axis=1).argmax()])


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def _distinct(index: int, palette: Sequence[str]) -> str:
    if index < len(palette):
        return palette[index]
    # Steps of the golden ratio keep any number of hues apart.
    shade = colorsys.hls_to_rgb(index * 0.618034 % 1, (0.72, 0.32, 0.55)[index % 3], 0.55)
    return _hex([255 * band for band in shade])


def _hex(shade: Sequence[float]) -> str:
    return "#" + bytes(round(band) for band in shade).hex()
