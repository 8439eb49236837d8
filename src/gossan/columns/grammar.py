"""A header read as a role and its qualifiers: `MGA94_51_East_m` is an easting, on a national grid,
in metres. The words and the rules are in headers.toml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product
from typing import Literal

from gossan.columns.chemistry import ELEMENTS, concentration_unit
from gossan.columns.vocabulary import KNOWN, words

North = Literal["grid", "true", "magnetic"]
Words = tuple[str, ...]

LONGEST_HEADER = 60

LENGTH_UNITS = {word: unit for unit, text in KNOWN["length_units"].items() for word in text.split()}
ANGLE_UNITS = {word: unit for unit, text in KNOWN["angle_units"].items() for word in text.split()}

# Metres east, metres north and metres above sea level. Alone, these would be other things.
_UNITS = LENGTH_UNITS | ANGLE_UNITS | dict.fromkeys(["me", "mn", "masl", "msnm"], "m")

_WORDS: dict[str, list[str]] = {kind: text.split() for kind, text in KNOWN["words"].items()} | {
    "length_unit": [word for word in _UNITS if word not in ANGLE_UNITS],
    "angle_unit": list(ANGLE_UNITS),
}
_KINDS = {
    word: frozenset(kind for kind in _WORDS if word in _WORDS[kind])
    for word in chain(*_WORDS.values())
}
_ZONE = re.compile(r"(?:zone|zona|z)(\d\d?)([a-z])?|(\d\d)([a-z])?|(?:epsg)?\d{4,5}")
_NUMBERED = re.compile(r"\b(gda|mga|agd|amg|wgs|nad|sirgas|psad|sad|etrs|zone|zona|epsg) (?=\d)")

_GRID_KINDS = frozenset({"national", "local", "grid", "datum", "zone"})
_SOURCE_KINDS = ("best", "original", "planned")
_ID_KINDS = ("name", "number", "code")
_SYMBOLS = frozenset(symbol.casefold() for symbol in ELEMENTS)


@dataclass(frozen=True)
class StatedGrid:
    """What some words say of the grid that coordinates or azimuths are on."""

    kind: Literal["national", "local"] | None = None
    datum: str | None = None
    zone: int | None = None
    hemisphere: str | None = None
    epsg: int | None = None


@dataclass(frozen=True)
class Header:
    """One reading of a header. Of two with one role, that with the lower `rank` is preferred.

    `labels` are the words that tell one set of coordinates from another, such as `mga94` or `gps`.
    """

    text: str
    role: str
    form: str
    rank: tuple[int, ...]
    labels: frozenset[str]
    grid: StatedGrid
    north: North | None
    unit: str | None


@lru_cache(16384)
def readings(header: str) -> dict[str, Header]:
    """The roles that a header could play. `End depth` could close an interval, or a hole."""
    found: dict[str, Header] = {}
    if len(header) <= LONGEST_HEADER and concentration_unit(header) is None:
        for parts in splits(header):
            for role in KNOWN["roles"]:
                if role not in found and (reading := _as_role(header, parts, role)):
                    found[role] = reading
    return found


def splits(text: str) -> Iterator[Words]:
    """The ways to read a text as nothing but known words."""
    given = _NUMBERED.sub(r"\1", " ".join(words(text))).split()
    if "".join(given) in _KINDS:
        yield ("".join(given),)
    options = product(*(_split_word(word) for word in given))
    yield from (tuple(chain(*option)) for option in islice(options, 50) if option)


def grid_of(parts: Words) -> StatedGrid:
    kinds = set(chain(*map(_kinds, parts)))
    datum = next((word for word in parts if "datum" in _kinds(word)), None)
    zone = hemisphere = epsg = None
    for match in filter(None, map(_ZONE.fullmatch, parts)):
        if number := match[1] or match[3]:
            zone, hemisphere = int(number), match[2] or match[4]
        elif match[0].startswith("epsg"):
            epsg = int(match[0].removeprefix("epsg"))
    if "local" in kinds:
        return StatedGrid("local")
    is_national = bool(kinds & {"national", "datum", "zone"})
    return StatedGrid("national" if is_national else None, datum, zone, hemisphere, epsg)


def is_only_a_grid(parts: Words) -> bool:
    return bool(parts) and all(_kinds(word) & _GRID_KINDS for word in parts)


def north_of(parts: Words) -> North | None:
    kinds = set(chain(*map(_kinds, parts)))
    if "magnetic" in kinds:
        return "magnetic"
    if "true" in kinds:
        return "true"
    return "grid" if kinds & _GRID_KINDS else None


def source_of(parts: Words) -> frozenset[str]:
    """The words that say how something was got, such as `orig` or `gps`."""
    return frozenset(word for word in parts if _kinds(word).intersection(_SOURCE_KINDS))


def _kinds(word: str) -> frozenset[str]:
    return _KINDS.get(word) or frozenset({"zone"} if _ZONE.fullmatch(word) else ())


@lru_cache(16384)
def _split_word(word: str) -> list[Words]:
    if word in _SYMBOLS:
        return [(word,)] if word in _KINDS else []
    return list(islice(_run_together(word, ""), 20))


def _run_together(rest: str, previous: str) -> Iterator[Words]:
    if not rest:
        yield ()
    for end in range(len(rest), 0, -1):
        word, following = rest[:end], rest[end:]
        if _kinds(word) and _may_run_on(word, previous, following):
            yield from ((word, *more) for more in _run_together(following, word))


def _may_run_on(word: str, previous: str, following: str) -> bool:
    """Single letters would make a role of almost any word, so they join only where people join
    them: `XCOLLAR`, `UTME`, `FromM`, `mRL`."""
    if len(word) > 1 or word in "xyz" or not (previous or following):
        return True
    if word in "en":
        return bool(_kinds(previous) & _GRID_KINDS)
    if word == "m":
        measures = previous in ("from", "to", "depth", "x", "y", "z", "rl") and not following
        return measures or (not previous and following in ("from", "to", "rl"))
    return False


def _as_role(header: str, parts: Words, role: str) -> Header | None:
    rules = KNOWN["roles"][role]
    forms, qualifiers = rules["forms"], set(rules["qualifiers"].split())
    kinds = [_kinds(word) for word in parts]
    for order, form in enumerate(forms):
        needed = form.split()
        if all(word_kinds & qualifiers.union(needed) for word_kinds in kinds) and _has_each(
            kinds, needed
        ):
            first = _WORDS[needed[0]]
            word_order = min(first.index(word) for word in parts if word in first)
            return _header(header, parts, role, form, order, word_order)
    alone = rules.get("alone", "").split()
    if parts[0] in alone and all(word in _UNITS for word in parts[1:]):
        return _header(header, parts, role, parts[0], len(forms), alone.index(parts[0]))
    return None


def _has_each(kinds: list[frozenset[str]], needed: list[str]) -> bool:
    return len(kinds) >= len(needed) and all(
        any(kind in word_kinds for word_kinds in kinds) for kind in needed
    )


def _header(text: str, parts: Words, role: str, form: str, order: int, word_order: int) -> Header:
    kinds = set(chain(*map(_kinds, parts)))
    source = max((n for n, kind in enumerate(_SOURCE_KINDS, 1) if kind in kinds), default=0)
    id_order = max((n for n, kind in enumerate(_ID_KINDS, 1) if kind in kinds), default=0)
    labels = source_of(parts) | {word for word in parts if _kinds(word) & _GRID_KINDS}
    is_azimuth = role == "azimuth"
    if is_azimuth and "corrected" in kinds:
        source = -1
    units = [_UNITS[w] for w in parts if w in _UNITS and not (is_azimuth and w == "mn")]
    return Header(
        text,
        role,
        form,
        (order, source, id_order, word_order, len(parts)),
        labels,
        grid_of(parts),
        north_of(parts) if is_azimuth else None,
        units[-1] if units else None,
    )
