"""How a variable's grade and metal are named, measured and written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gossan.columns.chemistry import PPM_PER_UNIT, analyte
from gossan.columns.quantities import GRAMS_PER_WEIGHT, grade_unit

PRECIOUS = re.compile(r"(?:Au|Ag|Pt|Pd|Rh|Ru|Ir|Os)(?:_?Eq)?(?![a-z])|PG[EM]|[2-7]E", re.IGNORECASE)


@dataclass(frozen=True)
class Metal:
    """A variable: its `header`, such as Cu_pct, its short `name`, Cu, and its grade's `unit`."""

    header: str
    name: str
    unit: str | None

    @property
    def is_precious(self) -> bool:
        assay = analyte(self.header)
        return bool(PRECIOUS.match(assay.element if assay else self.name))

    @property
    def weight_unit(self) -> str:
        return "oz" if self.is_precious else "t"

    @property
    def shown_unit(self) -> str | None:
        return "g/t" if self.unit == "ppm" and self.is_precious else self.unit

    @property
    def per_grade_tonne(self) -> float:
        """The metal in a tonne of rock whose grade is 1, or 1 if the grade's unit is unknown."""
        return PPM_PER_UNIT[self.unit] / GRAMS_PER_WEIGHT[self.weight_unit] if self.unit else 1.0

    def grade_text(self, grade: float) -> str:
        """As in "0.45% Cu"."""
        return f"{with_unit(grade, self.shown_unit)} {self.name}"


def metals_of(headers: Sequence[str]) -> list[Metal]:
    """Each is named by its element or oxide, unless two would then share a name."""
    names = [assay.species if (assay := analyte(header)) else header for header in headers]
    return [
        Metal(header, name if names.count(name) == 1 else header, grade_unit(header))
        for header, name in zip(headers, names, strict=True)
    ]


def three_figures(amount: float) -> float:
    """No estimate deserves more."""
    return float(f"{amount:.3g}")


def with_unit(number: float, unit: str | None) -> str:
    """As a person writes it: 2,180 ppm, or 0.5%."""
    if abs(number) >= 1e5:
        text = f"{number:,.0f}"
    else:
        text = f"{number:,.6g}" if abs(number) >= 1e-3 else _small(number)
    return f"{text}%" if unit == "%" else f"{text} {unit or ''}".rstrip()


def _small(number: float) -> str:
    return np.format_float_positional(number, 6, fractional=False, trim="-")
