"""The spreadsheet number formats that change what a number means: `0.0%`, `"<"0.00` and the like.
Those that only round it or group its digits are ignored."""

import operator
import re
from dataclasses import dataclass, field
from functools import cache

from gossan.columns.cells import as_text

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+(?:[eE][-+]?\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
    "<>": operator.ne,
}  # fmt: skip
_CENSORING = ("<", ">", "≤", "≥")


@dataclass
class _Section:
    """One of the parts, between semicolons, that each serve a range of numbers."""

    condition: tuple[str, float] | None = None
    has_digits: bool = False
    has_fixed_digits: bool = False
    is_percentage: bool = False
    before_digits: list[str] = field(default_factory=list)

    @property
    def prefix(self) -> str:
        return "".join(self.before_digits).strip()

    @property
    def changes_meaning(self) -> bool:
        # A dash or a blank in place of zero is only a way of writing it.
        is_word = not self.has_digits and any(map(str.isalpha, self.prefix))
        return self.is_percentage or is_word or self.prefix.startswith(_CENSORING)


@cache
def changes_meaning(code: str) -> bool:
    return any(section.changes_meaning for section in _sections(code))


def as_shown(number: float, code: str) -> str:
    """`number` with any per-cent sign, `<` or word that the format gives it, but not rounded."""
    sections = _sections(code)
    section = _section_for(number, sections)
    if not section.changes_meaning:
        return as_text(number)
    if not section.has_digits:
        return section.prefix
    is_censored = section.prefix.startswith(_CENSORING)
    if is_censored and len(sections) > 1:
        comparison, limit = section.condition or ("", 0)
        if section.has_fixed_digits and comparison[:1] == section.prefix[0]:
            # `[<0.01]"<"0.01` shows every smaller number as that limit.
            number = limit
        # The section for negative numbers shows its own sign in place of the minus.
        number = abs(number)
    digits = f"{100 * number:.12g}%" if section.is_percentage else as_text(number)
    return section.prefix[0] + digits if is_censored else digits


def _section_for(number: float, sections: tuple[_Section, ...]) -> _Section:
    """With no conditions, they are for positive numbers, negative ones and zero."""
    usual = [(">=", 0.0)] if len(sections) == 2 else [(">", 0.0), ("<", 0.0)]
    for section, fallback in zip(sections[:-1], usual, strict=False):
        comparison, limit = section.condition or fallback
        if _COMPARISONS[comparison](number, limit):
            return section
    last = sections[-1]
    applies = not last.condition or _COMPARISONS[last.condition[0]](number, last.condition[1])
    return last if applies else _Section(has_digits=True)


@cache
def _sections(code: str) -> tuple[_Section, ...]:
    sections = [_Section()]
    for token in _TOKEN.findall(code):
        section = sections[-1]
        if token == ";":
            sections.append(_Section())
        elif condition := _CONDITION.fullmatch(token):
            section.condition = condition[1], float(condition[2])
        elif token in set("123456789"):
            section.has_digits = section.has_fixed_digits = True
        elif token == "%":
            section.is_percentage = True
        elif token.casefold() in ("general", *"0#?@ymdhs"):
            section.has_digits = True
        elif not section.has_digits and token[0] not in "[_*":
            section.before_digits.append(token.strip('"').removeprefix("\\"))
    # A fourth is for text.
    return tuple(sections[:3])
