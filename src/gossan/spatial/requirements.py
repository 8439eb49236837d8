"""What a setting may be. Estimators and functions refuse impossible settings with these.

>>> POSITIVE.or_none.check(cell=None, reach=-1)
Traceback (most recent call last):
gossan.errors.SettingsError: reach=-1 is not a number above zero.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from gossan.errors import SettingsError


@dataclass(frozen=True)
class Requirement:
    """`description` completes the sentence "It is not ..."."""

    description: str
    accepts: Callable[[Any], bool]

    def check(self, **settings: object) -> None:
        """Raise a `SettingsError` that names the first of `settings` that is not accepted."""
        for name, value in settings.items():
            if not self.accepts(value):
                shown = repr(value) if isinstance(value, str) else str(value)
                raise SettingsError(f"{name}={shown} is not {self.description}.")

    @property
    def or_none(self) -> Requirement:
        return Requirement(self.description, lambda value: value is None or self.accepts(value))

    def listed(self, fewest: int = 0, most: float = math.inf) -> Requirement:
        """A list, tuple or array of such values."""

        def accepts(values: Any) -> bool:
            is_list = isinstance(values, Collection) and not isinstance(values, str | Mapping)
            return is_list and fewest <= len(values) <= most and all(map(self.accepts, values))

        if most == math.inf:
            count = f" of {fewest} or more" if fewest else ""
        else:
            count = f" of {fewest}" if fewest == most else f" of {fewest} to {most}"
        return Requirement(f"a list{count}, each {self.description}", accepts)

    def alone_or_listed(self, most: float = math.inf) -> Requirement:
        several = self.listed(1, most)
        limit = "several" if most == math.inf else f"up to {most}"
        return Requirement(
            f"{self.description}, or a list of {limit}",
            lambda value: self.accepts(value) or several.accepts(value),
        )


def one_of(choices: Collection[str]) -> Requirement:
    return Requirement(
        f"one of {', '.join(choices)}", lambda value: isinstance(value, str) and value in choices
    )


def instance_of(kind: type) -> Requirement:
    return Requirement(f"a {kind.__name__}", lambda value: isinstance(value, kind))


def number_between(low: float, high: float) -> Requirement:
    """Both ends are allowed."""
    return _number(f"a number from {low:g} to {high:g}", lambda value: low <= value <= high)


def whole_number(low: int, high: int | None = None) -> Requirement:
    limits = f"of {low} or more" if high is None else f"from {low:,} to {high:,}"
    return Requirement(
        f"a whole number {limits}",
        lambda value: (
            isinstance(value, Integral) and low <= int(value) and (high is None or value <= high)
        ),
    )


def _number(description: str, is_allowed: Callable[[float], bool]) -> Requirement:
    return Requirement(
        description, lambda value: isinstance(value, Real) and is_allowed(float(value))
    )


FINITE = _number("a finite number", math.isfinite)
POSITIVE = _number("a number above zero", lambda value: 0 < value < math.inf)
NOT_NEGATIVE = _number("a number of zero or more", lambda value: 0 <= value < math.inf)
COUNT = whole_number(1, 2**31 - 1)
SEED = whole_number(0, 2**32 - 1)
TRUE_OR_FALSE = Requirement(
    "True or False", lambda value: isinstance(value, Integral | np.bool_) and value in (0, 1)
)
