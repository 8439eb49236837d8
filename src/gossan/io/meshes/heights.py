"""What the numbers of an elevation model mean: their unit, and which of them are voids."""

import re
from typing import Any

import numpy as np

from gossan.arrays import Floats
from gossan.columns.roles import METRES_PER_UNIT, length_unit
from gossan.errors import InputError
from gossan.io.maps.rasters import UNDECLARED
from gossan.spatial.projection import unit_of

METRES_PER_HEIGHT_UNIT = METRES_PER_UNIT | {"dm": 0.1, "km": 1000.0}

VOID_CODES = (*UNDECLARED, -999, -999.25, 32767, 65535, 99999, 999999)
LARGEST_HEIGHT = 1e9
"""Beyond this lie the limits of 32-bit numbers, which are codes too."""

DOUBTFUL_CODES = (9999, -99, -1, 0, 255)
"""Each is a void in some rasters and a height in others."""

TALLEST_STEP = 100
"""A doubtful code with no other height within this of it is no part of the ground."""

# A datum is often joined to the unit, as in masl and mAHD.
_DATUM = r"(?:a?sl|a?msl|ahd|rl|a?od|snm|nh?n|nap|ngf|navd|ngvd)?"
_SPELLINGS = {
    rf"(?:us)?(?:ft|foot|feet)(?:us)?{_DATUM}|fasl|famsl": "ft",
    r"mm|millimet\w+": "mm",
    r"cm|centimet\w+": "cm",
    r"dm|decimet\w+": "dm",
    r"km|kilomet\w+": "km",
    rf"m{_DATUM}": "m",
}
_OTHER_QUANTITIES = re.compile(
    r"nt|nanoteslas?|m?gal|pp[mb]|%|percent|deg(?:rees?)?|rad(?:ians?)?|cps|ohmm?|ms|mv|db"
)


def without_voids(heights: Floats) -> Floats:
    """Files often fail to declare their code for no data."""
    is_code = np.isin(heights, VOID_CODES) | (np.abs(heights) > LARGEST_HEIGHT)
    return np.where(is_code, np.nan, heights)


def raster_without_voids(stored: Floats) -> Floats:
    """A raster samples the ground so closely that a doubtful code shows as a step in it."""
    heights = without_voids(stored)
    for code in DOUBTFUL_CODES:
        others = heights[np.isfinite(heights) & (heights != code)]
        if len(others) and np.abs(others - code).min() > TALLEST_STEP:
            heights[heights == code] = np.nan
    return heights


def raster_height_unit(file_name: str, band_unit: str | None, crs: Any) -> str | None:
    """The unit of the band, or else of the CRS's vertical axis. A band's unit is free text, and
    may name no unit at all, as `elevation` does."""
    words = re.findall(r"[^\W\d_]+|%", (band_unit or "").casefold())
    if any(map(_OTHER_QUANTITIES.fullmatch, words)):
        raise InputError(
            f"{file_name} has its values in '{band_unit}', which is not a unit of height."
        )
    for spelling, unit in _SPELLINGS.items():
        if any(re.fullmatch(spelling, word) or length_unit(word) == unit for word in words):
            return unit
    return unit_of(crs, axis=2) if crs and len(crs.axis_info) > 2 else None
