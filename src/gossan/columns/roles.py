"""Which column is the hole id, the depth or the easting, by the headers that people write."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from gossan.columns.chemistry import analyte, concentration_unit
from gossan.columns.grammar import ANGLE_UNITS, LENGTH_UNITS, Header, readings
from gossan.columns.vocabulary import KNOWN, folded, words
from gossan.errors import SettingsError

PLACING_ROLES = tuple(KNOWN["roles"])
"""The roles that say where a row is."""

ROLES = (*PLACING_ROLES, "rock")

METRES_PER_UNIT = {"m": 1.0, "ft": 0.3048, "cm": 0.01, "mm": 0.001}
DEGREES_PER_UNIT = {"degrees": 1.0, "radians": 57.29577951308232, "gon": 0.9}

_UNIT_WORDS = LENGTH_UNITS | ANGLE_UNITS

_NORTH_ORDER = ("grid", None, "true", "magnetic")

# Beside `from` or `to`, these words show that the header is no depth.
_NOT_DEPTHS = frozenset({"date", "time", "x", "y", "z", "rl", "elev", "elevation", "no", "id"})

_ROCK = re.compile(r"lith|lito|rock|roca|rocha|roche|geolog|facies|пород|литолог")
_ABOUT_ROCK = re.compile(
    r"geologist|colou?r|dens|grain|textur|desc|comment|logge[dr]|strength|hard|quality|pct|percent"
    r"|mass|weight|[2-9]"
)
_NAMES_A_SAMPLE = re.compile(
    r"^(?:samp(?:le)?|muestra|amostra|echantillon|проба|lab|batch|lote?|job|certificate|serial)"
    r"(?:id|no|num|number|name|code|tag|ticket)?$|^(?:unique|row|record|object|field|f)?id$|^unnamed|^index$"
)
_SAMPLE_WORDS = ("samp", "muestra", "amostra", "echantillon", "проба")
_CODED = re.compile(
    r"code|class|zone|domain|dominio|alteration|weather|strat|formation|type|tipo|flag|date|year"
    r"|fecha|^unit$|^alt$|qaqc"
)


def key(header: str) -> str:
    """A header as it is compared: its words run together, less a unit of length or angle."""
    parts = words(re.sub(r"(?i)^(from|to|depth)(ft|m)$", r"\1 \2", header))
    return "".join(parts[:-1] if len(parts) > 1 and parts[-1] in _UNIT_WORDS else parts)


def _unit(header: str) -> str | None:
    """Anywhere in a header that plays a role, and otherwise at its end."""
    for reading in readings(header).values():
        return reading.unit
    parts = words(header)
    return _UNIT_WORDS.get(parts[-1]) if parts else None


def length_unit(header: str) -> str | None:
    """`m`, `ft`, `cm` or `mm`, if the header states one."""
    return unit if (unit := _unit(header)) in METRES_PER_UNIT else None


def angle_unit(header: str) -> str | None:
    """`degrees`, `radians` or `gon`, if the header states one."""
    return unit if (unit := _unit(header)) in DEGREES_PER_UNIT else None


def working_unit(header: str) -> Literal["m", "ft"] | None:
    """The unit that such a column is converted to."""
    unit = length_unit(header)
    return None if unit is None else "ft" if unit == "ft" else "m"


def is_unit(text: str) -> bool:
    """Whether a cell holds nothing but a unit, as in the row under a laboratory's header."""
    parts = words(text)
    return "".join(parts) in _UNIT_WORDS or (len(parts) < 3 and bool(concentration_unit(text)))


def names_rock(header: str) -> bool:
    return bool(_ROCK.search(key(header))) and not _ABOUT_ROCK.search(key(header))


def names_sample(header: str) -> bool:
    """Whether a column identifies a sample or a batch, and so says nothing of the ground."""
    return bool(_NAMES_A_SAMPLE.search(key(header)))


def names_one_sample(header: str) -> bool:
    """Whether a column has each sample's own number, and not that of its row or its batch."""
    return names_sample(header) and key(header).startswith(_SAMPLE_WORDS)


def holds_labels(header: str) -> bool:
    """Whether a column is text even when it is written in digits."""
    coded = names_rock(header) or names_sample(header) or _CODED.search(key(header))
    return bool(coded) and concentration_unit(header) is None


def header_named(wanted: str, headers: Sequence[str]) -> str | None:
    """The header that a user means, in any case, and with or without its unit. `A|B` is
    whichever of the two there is."""
    for name in dict.fromkeys([wanted.strip(), *map(str.strip, wanted.split("|"))]):
        found = (
            [header for header in headers if header == name]
            or [header for header in headers if header.casefold() == name.casefold()]
            or [header for header in headers if _unit(header) and key(header) == key(name)]
        )
        if name and found:
            return found[0]
    return None


def candidates(headers: Sequence[str], role: str) -> list[Header]:
    """The headers that could play a role, the likeliest first."""
    found = [readings(header)[role] for header in headers if role in readings(header)]
    if role == "azimuth":
        return sorted(
            found, key=lambda h: (h.grid.kind == "local", _NORTH_ORDER.index(h.north), h.rank)
        )
    return sorted(found, key=lambda header: (header.grid.kind == "local", header.rank))


def coordinate_pairs(headers: Sequence[str]) -> list[tuple[Header, Header]]:
    """Each easting with the northing of the same grid, the likeliest first."""
    eastings, northings = candidates(headers, "x"), candidates(headers, "y")
    partner = {"x": "y", "east": "north", "e": "n"}
    pairs = []
    for x in eastings:
        matching = [y for y in northings if y.labels == x.labels]
        if len(eastings) > 1:
            matching = [y for y in matching if y.form == partner[x.form]] or matching
        if matching:
            pairs.append((x, matching[0]))
            northings.remove(matching[0])
    if pairs:
        return sorted(
            pairs, key=lambda p: (p[0].grid.kind == "local", p[0].rank[1], bool(p[0].labels))
        )
    # Only one of the two names the grid, as in `Easting_MGA` and `Northing`.
    return [(x, y) for x in eastings for y in northings if not (x.labels and y.labels)][:1]


def heights_for(easting: str, headers: Sequence[str]) -> list[Header]:
    """The elevations, with those on the grid of `easting` first."""
    x = readings(easting).get("x")
    is_local, labels = (x.grid.kind == "local", x.labels) if x else (False, frozenset())
    return sorted(
        candidates(headers, "z"),
        key=lambda z: ((z.grid.kind == "local") != is_local, z.labels != labels),
    )


def spare_coordinates(headers: Sequence[str]) -> set[str]:
    """Every set of coordinates, used or not. Beside `xb`, `yb` is no ytterbium."""
    by_text = {folded(header): header for header in headers}
    found = {axis_header.text for pair in coordinate_pairs(headers) for axis_header in pair}
    for text, header in by_text.items():
        for match in re.finditer(r"(?<![a-z])x", text):
            siblings = [text[: match.start()] + axis + text[match.end() :] for axis in "yz"]
            # A plain Y beside a plain X is settled by the pairs above.
            if text != "x" and siblings[0] in by_text and not concentration_unit(header):
                found |= {header, *(by_text[name] for name in siblings if name in by_text)}
    return found


def find_roles(headers: Sequence[str], chosen: Mapping[str, str] | None = None) -> dict[str, str]:
    """The header that plays each role. `chosen` settles a role wherever its header is present,
    and an empty header says that no column has the role."""
    roles, chosen = {}, chosen or {}
    for role, wanted in chosen.items():
        if role not in ROLES:
            raise SettingsError(f"'{role}' is not a column role. The roles are {', '.join(ROLES)}.")
        if header := header_named(wanted, headers):
            roles[role] = header
    settled = set(roles)

    def free() -> list[str]:
        return [header for header in headers if header not in roles.values()]

    if not settled & {"x", "y"} and "" not in (chosen.get("x"), chosen.get("y")):
        roles |= _likeliest_position(free())
    for role in PLACING_ROLES:
        if role in roles or chosen.get(role) == "":
            continue
        # `End depth` closes an interval where one has begun, and otherwise a hole.
        if (role == "to" and "from" not in roles) or (role in "xy" and not settled & {"x", "y"}):
            continue
        found = heights_for(roles.get("x", ""), free()) if role == "z" else candidates(free(), role)
        if found:
            roles[role] = found[0].text
    if "from" not in roles and chosen.get("from") != "":
        roles = _any_interval(free()) | roles
    # A lone `Top` is nothing.
    for pair in ({"x", "y"}, {"longitude", "latitude"}, {"from", "to"}):
        if not pair <= roles.keys():
            for role in pair - settled:
                roles.pop(role, None)
    return {role: roles[role] for role in ROLES if role in roles}


def _likeliest_position(headers: Sequence[str]) -> dict[str, str]:
    pairs, heights = coordinate_pairs(headers), candidates(headers, "z")
    # A mine grid's height is not that of the national grid: positions come from one or the other.
    if heights and heights[0].grid.kind == "local":
        pairs.sort(key=lambda pair: pair[0].grid.kind != "local")
    return {"x": pairs[0][0].text, "y": pairs[0][1].text} if pairs else {}


def _any_interval(headers: Sequence[str]) -> dict[str, str]:
    """Headers with `from` and `to` among words that are not known, such as `Weath_From`."""
    usable = [h for h in reversed(headers) if not _NOT_DEPTHS & {*words(h)} and not analyte(h)]
    return {word: header for header in usable for word in words(header) if word in ("from", "to")}
