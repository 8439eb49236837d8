"""Names and colours for layers, within the limits of DXF release 12."""

import colorsys
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

LONGEST_NAME = 31
RESERVED_NAMES = ("0", "defpoints")

_CYRILLIC = {
    "а": "a", "б": "b", "в": "v", "г": "g", "д": "d", "е": "e", "ж": "zh", "з": "z", "и": "i",
    "й": "y", "к": "k", "л": "l", "м": "m", "н": "n", "о": "o", "п": "p", "р": "r", "с": "s",
    "т": "t", "у": "u", "ф": "f", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch",
    "ъ": "", "ы": "y", "ь": "", "э": "e", "ю": "yu", "я": "ya", "ә": "a", "ғ": "gh", "қ": "q",
    "ң": "ng", "ө": "o", "ұ": "u", "ү": "u", "һ": "h", "і": "i", "є": "ye", "ґ": "g",
}  # fmt: skip
_LETTERS = _CYRILLIC | {"ß": "ss", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
# Grade shells differ by their signs, as "< 0.5" and "≥ 0.5" do.
_SIGNS = {"<": "_lt_", ">": "_gt_", "≤": "_le_", "≥": "_ge_", "%": "_pct_", "–": "-"}
_SPELLINGS = str.maketrans(
    {letter.upper(): latin.capitalize() for letter, latin in _LETTERS.items() if letter != "ß"}
    | _LETTERS
    | _SIGNS
)


def layer_names(units: Iterable[str]) -> dict[str, str]:
    """A name for each unit, of up to 31 ASCII letters, digits, hyphens and underscores.

    DXF ignores case, so names that would clash are numbered, as in `Ore` and `ORE_2`.
    """
    stems = {unit: _legal_name(unit) for unit in units}
    taken, names = set(RESERVED_NAMES), {}
    # A unit whose name is already legal has first claim to it.
    for unit in sorted(stems, key=lambda unit: stems[unit] != unit):
        name, numbers = stems[unit], count(2)
        while name.lower() in taken:
            ending = f"_{next(numbers)}"
            name = stems[unit][: LONGEST_NAME - len(ending)] + ending
        taken.add(name.lower())
        names[unit] = name
    return {unit: names[unit] for unit in stems}


def _legal_name(unit: str) -> str:
    # The first pass spells й, and the second letters such as ё, once their accents are split off.
    spelled = unicodedata.normalize("NFKD", unit.translate(_SPELLINGS)).translate(_SPELLINGS)
    unaccented = "".join(letter for letter in spelled if not unicodedata.combining(letter))
    return "_".join(re.findall(r"[A-Za-z0-9-]+", unaccented))[:LONGEST_NAME] or "Unit"


def colour_numbers(colours: Sequence[str]) -> list[int]:
    """The nearest AutoCAD Colour Index to each "#rrggbb". Different colours stay different."""
    palette = _palette()
    chosen: dict[str, int] = {}
    for colour in dict.fromkeys(colours):
        wanted = np.array(list(bytes.fromhex(colour[1:])))
        free = [number for number in palette if number not in chosen.values()] or list(palette)
        distances = np.linalg.norm([palette[number] - wanted for number in free], axis=1)
        chosen[colour] = free[distances.argmin()]
    return [chosen[colour] for colour in colours]


def _palette() -> dict[int, tuple[float, float, float]]:
    """From 10 to 249 are 24 hues, each in five brightnesses, strong and then pale.

    The darkest of the pale colours are left out, because readers' tables differ there.
    """
    palette = {
        10 + 10 * hue + 2 * step + is_pale: colorsys.hsv_to_rgb(hue / 24, 1 - is_pale / 2, value)
        for hue in range(24)
        for step, value in enumerate((255, 165, 127, 76, 38))
        for is_pale in (0, 1)
        if not (is_pale and value < 127)
    }
    return palette | {252: (102, 102, 102), 253: (153, 153, 153), 254: (204, 204, 204)}
