"""The two ways to write `--where`: an expression, or `COLUMN=WORD,WORD` for short."""

import re

from gossan.columns.expressions.expression import Expression, quoted
from gossan.errors import SettingsError

_PAIR = re.compile(r"([^=,]+)=([^=]+)")


def short_form(text: str) -> dict[str, list[str]] | None:
    """The words for each column in `type=DD,RC,deposit=North`; None for an expression."""
    if re.search(r"""[<>!`"]|=\s*'""", text):
        return None
    pairs = [_PAIR.fullmatch(part) for part in re.split(r",(?=[^=,]+=)", text)]
    if not all(pairs):
        return None
    return {pair[1].strip(): [w.strip() for w in pair[2].split(",")] for pair in pairs if pair}


def as_expression(text: str) -> str:
    """In the short form, each column must equal one of its words."""
    if (wanted := short_form(text)) is None:
        return text
    tests = []
    for column, labels in wanted.items():
        listed = ", ".join(f'"{label}"' for label in labels)
        tests.append(f"{quoted(column)} in ({listed})")
    return " and ".join(tests)


def all_of(conditions: list[str]) -> str:
    """One condition that holds where all of these do."""
    if len(conditions) == 1 or all(map(short_form, conditions)):
        return ",".join(conditions)
    return " and ".join(f"({as_expression(text)})" for text in conditions)


def parse_condition(text: str) -> Expression:
    condition = Expression.parse(as_expression(text))
    if not condition.is_condition:
        raise SettingsError(f'"{text}" is not a condition, as Cu > 0.3 and type=DD are.')
    return condition
