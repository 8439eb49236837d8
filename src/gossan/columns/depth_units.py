"""The units that the depths of well logs come in, which are more than those of drill holes."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from gossan.columns.roles import METRES_PER_UNIT, find_roles, length_unit
from gossan.columns.vocabulary import words

type Scale = tuple[Literal["m", "ft"], float]
"""The unit that depths are converted to, and the factor that does it."""

# `bgl` is below ground level, `bsf` below the sea floor and `rkb` below the kelly bushing.
_BELOW = r"\s*(?:bgl|bgs|bsf|brt|r?kb|md)?"
_SCALES: dict[str, Scale] = {
    rf"(?:m|метер){_BELOW}": ("m", 1),
    r"dm|дм": ("m", 0.1),
    rf"cm{_BELOW}": ("m", 0.01),
    r"km|км": ("m", 1000),
    rf"ft{_BELOW}|f|'|usft|ftus": ("ft", 1),
    r"in|inch|inches": ("ft", 1 / 12),
    r"0?\.1\s*(?:in|inch)": ("ft", 1 / 120),
}


def depth_scale(unit: str) -> Scale | None:
    """None for anything but a unit of length."""
    for spellings, scale in _SCALES.items():
        if re.fullmatch(spellings, unit.strip().casefold()):
            return scale
    length = length_unit(unit) if len(words(unit)) == 1 else None
    if length is None:
        return None
    return ("ft", 1) if length == "ft" else ("m", METRES_PER_UNIT[length])


def split_depth_unit(header: str) -> tuple[str, Scale | None]:
    """`Depth (in)` is `Depth`, in inches."""
    for mark in re.finditer(r"[\s_,(\[]+", header):
        if mark.start() and (scale := depth_scale(header[mark.end() :].rstrip(")] "))):
            return header[: mark.start()], scale
    return header, depth_scale(length_unit(header) or "")


def find_log_roles(headers: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """As `find_roles`, with a depth in any of these units."""
    roles = find_roles(headers, chosen)
    if "depth" not in roles and chosen.get("depth") != "":
        names = {split_depth_unit(h)[0]: h for h in headers if h not in roles.values()}
        if name := find_roles(list(names)).get("depth"):
            roles["depth"] = names[name]
    return roles
