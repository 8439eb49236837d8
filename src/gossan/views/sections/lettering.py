"""The fonts and widths of text, and numbers as a person writes them."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags

FONT = "DejaVu Sans"
"""It comes with matplotlib, and has Greek, Cyrillic, Arabic and Hebrew."""


def number(value: float) -> str:
    """As in 8,439,200 or 12.5."""
    return f"{np.round(value, 3) + 0.0:,.3f}".rstrip("0").rstrip(".")


def text_width(text: str, size: float, bold: bool = False) -> float:
    """In the unit of `size`."""
    return size * sum(_letter_width(letter, bold) for letter in text)


def shortened(text: str, size: float, room: float) -> str:
    """Text that is too wide loses its middle, since names often differ only at their ends."""
    kept, short = min(len(text), 400), text
    while kept > 2 and text_width(short, size) > room:
        kept -= 1
        short = f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"
    return short


def fonts_for(letters: Iterable[str]) -> tuple[list[str], set[str]]:
    """Installed font families that between them have these letters; and the letters in none."""
    families = [FONT]
    missing = {letter for letter in letters if not _font(False).get_char_index(ord(letter))}
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        if not missing:
            break
        # Last Resort has a placeholder for every letter.
        if entry.style != "normal" or entry.weight != 400 or "Last Resort" in entry.name:
            continue
        try:
            font = FT2Font(entry.fname)
        except OSError, RuntimeError:
            continue
        if found := {letter for letter in missing if font.get_char_index(ord(letter))}:
            families.append(entry.name)
            missing -= found
    return families, missing


@cache
def _font(bold: bool) -> FT2Font:
    wanted = font_manager.FontProperties(family=FONT, weight="bold" if bold else "normal")
    font = FT2Font(font_manager.findfont(wanted))
    font.set_size(100, 72)
    return font


@cache
def _letter_width(letter: str, bold: bool) -> float:
    font = _font(bold)
    if not font.get_char_index(ord(letter)):
        return 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.7
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
