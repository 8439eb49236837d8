"""Model names, and references to their versions: NAME, NAME/3 and NAME@champion."""

import re
from dataclasses import dataclass

from gossan.errors import SettingsError

CHAMPION = "champion"

NAME = r"\w(?:[\w .-]{0,98}\w)?"
ALIAS = r"[A-Za-z0-9_-]{1,64}"


@dataclass(frozen=True)
class Reference:
    name: str
    version: int | None
    alias: str | None

    @classmethod
    def parse(cls, text: object) -> Reference:
        parts = re.fullmatch(rf"({NAME})(?:/([0-9]{{1,9}})|@({ALIAS}))?", str(text))
        if parts is None:
            raise SettingsError(f"'{text}' is not a model. Write NAME, NAME/3 or NAME@champion.")
        return cls(parts[1], int(parts[2]) if parts[2] else None, parts[3])


def checked_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise SettingsError(
            f"'{name}' cannot name a model. Use up to 100 letters, digits, spaces, dots and dashes."
        )
    return name


def checked_alias(alias: str) -> str:
    if not re.fullmatch(ALIAS, alias) or re.fullmatch(r"latest|v\d+", alias, re.IGNORECASE):
        raise SettingsError(
            f"'{alias}' cannot be an alias. Use letters, digits and dashes, and not latest or v1."
        )
    return alias


def name_from(text: str, kind: str) -> str:
    """A default name, from that of the data."""
    return "-".join([*re.findall(r"\w+", text[:60]), kind])
