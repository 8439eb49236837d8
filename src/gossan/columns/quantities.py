"""Grades and prices as a person types them: `0.5%`, `1 g/t` and `$4.20/lb`."""

import re

from gossan.columns.chemistry import analyte, concentration_unit, qualifiers

GRAMS_PER_WEIGHT = {"t": 1e6, "kg": 1e3, "lb": 453.59237, "oz": 31.1034768, "g": 1.0}
"""The ounce is the troy ounce."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"


def split_grade(text: str) -> tuple[float, str | None]:
    """The number, and its unit if it has one. Raises ValueError for anything else."""
    if parts := re.fullmatch(rf"\s*([-+]?{_NUMBER})\s*(.*?)\s*", text):
        number, spelling = float(parts[1]), parts[2]
        if not spelling:
            return number, None
        if (unit := concentration_unit(spelling)) and not qualifiers(spelling):
            return number, unit
    raise ValueError(f"'{text}' is not a grade such as 0.5, 0.5%, 5000ppm or 1g/t")


def split_price(text: str) -> tuple[float, str | None]:
    """The number, and the weight that it buys. A number with no weight is a factor."""
    weights = "|".join(GRAMS_PER_WEIGHT)
    parts = re.fullmatch(rf"(?:\$(?=.*/))?({_NUMBER})\s*(?:/\s*({weights}))?", text.strip().lower())
    if parts is None or not float(parts[1]):
        raise ValueError(
            f"'{text}' is neither a positive factor nor a price such as 9500/t, 4.2/lb or 2400/oz"
        )
    return float(parts[1]), parts[2]


def grade_unit(header: str) -> str | None:
    """The unit that a header states. An oxide with none is in per cent."""
    assay = analyte(header)
    is_oxide = assay is not None and assay.species != assay.element
    return concentration_unit(header) or ("%" if is_oxide else None)
