"""Leapfrog's colour files, which give each code of a category its colour."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from gossan.io.results.csv_file import guard


def write_colour_file(colours: Mapping[str, str], path: Path) -> None:
    """`colours` are "#rrggbb". Each code is written as the tables beside it have it."""
    palette = ElementTree.Element("LeapfrogColourPalette", type="legend", version="1.0")
    codes = guard(pd.Series(list(colours), dtype="str"))
    for code, colour in zip(codes, colours.values(), strict=True):
        entry = ElementTree.SubElement(palette, "Entry")
        ElementTree.SubElement(entry, "Code").text = code
        bands = (f"{band / 255:.6f}" for band in bytes.fromhex(colour[1:]))
        ElementTree.SubElement(entry, "Colour").text = " ".join(bands)
    ElementTree.indent(palette)
    ElementTree.ElementTree(palette).write(path, encoding="utf-8", xml_declaration=True)
