"""Where a LAS header puts its well: the coordinates, and the height that depths start from."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError
from gossan.io.tables.las import UNKNOWN_GRID
from gossan.io.tables.las.crs import datum_of, grid_of, grid_text
from gossan.io.tables.las.header import NOT_STATED, Header, Item, Quantity, las_length_unit
from gossan.spatial.projection import in_crs_unit, moved

# The header's mnemonics for each thing, less any underscore. The earlier one wins.
_X = ("X", "XCOORD", "XWELL", "XCOO", "XLOC", "EAST", "EASTING", "UTMX", "UTME")
_Y = ("Y", "YCOORD", "YWELL", "YCOO", "YLOC", "NORTH", "NORTHING", "UTMY", "UTMN")
_LONGITUDE = ("LONG", "LON", "LONGITUDE")
_LATITUDE = ("LATI", "LAT", "LATITUDE")
_KELLY, _FLOOR, _GROUND = ("EKB", "KB"), ("EDF", "DF", "ERT"), ("EGL", "GL")
_ANY_HEIGHT = (*_KELLY, *_FLOOR, "ELEV", "Z", "ZCOORD", "RL", "ALT", *_GROUND)

# What LMF, DREF and PDAT call each level, as letters alone.
_LEVELS = {
    r"[RE]?KB|KELLY.*": _KELLY,
    r"E?DF|RT|(?:DRILL|DERRICK|RIG).*FLOOR|ROTARY.*": _FLOOR,
    r"E?GL|GROUND.*|SURFACE": _GROUND,
}
_SEA = re.compile(r"MSL|(?:MEAN)?SEA.*")

HIGHEST_RIG = 50
"""In metres. Ground at 0 under a rig floor that is higher than this was never filled in."""

MOST_APART = 0.05
"""In degrees: more than rounding or another datum could put between two positions of a well."""


@dataclass(frozen=True)
class Position:
    columns: dict[str, float | str]
    crs: str | None
    """That of x and y; without them, that of longitude and latitude."""

    doubts: list[str]


def read_position(name: str, header: Header, northing: float | None, has_height: bool) -> Position:
    """`northing` is one from the curves, if they hold x and y. Those replace the header's."""
    columns: dict[str, float | str] = {}
    datum, doubts = datum_of(header)
    degrees = _degrees(name, header, datum)
    if degrees:
        columns |= {"longitude": degrees[0], "latitude": degrees[1]}
    plan = _plan(header) if northing is None else None
    if plan:
        columns |= _column("x", plan[0]) | _column("y", plan[1])
        northing = plan[1].value
    if not has_height and (height := _near_the_ground(name, _height(header), header)):
        columns |= _column("z", height)

    if northing is None:
        return Position(columns, datum.to_string() if datum and degrees else None, doubts)
    if datum and plan and abs(plan[0].value) <= 180 and abs(northing) <= 90:
        return Position(columns, datum.to_string(), doubts)
    grid = grid_of(header, datum, northing, degrees[1] if degrees else None)
    if grid is None and (text := grid_text(header)):
        columns[UNKNOWN_GRID] = text
        doubts.append(f"'{text}' does not identify a CRS. State it with --crs.")
    if grid and plan and degrees:
        _refuse_two_places(name, plan, degrees, grid)
    return Position(columns, grid.to_string() if grid else None, doubts)


def _column(role: str, length: Quantity) -> dict[str, float]:
    unit = las_length_unit(length.unit)
    return {f"{role} ({unit})" if unit else role: length.value}


def _plan(header: Header) -> tuple[Quantity, Quantity] | None:
    """From X and Y, or from a UTM line such as `12U 500000E 6000000N`."""
    x, y = header.quantity(*_X), header.quantity(*_Y)
    if x and y and (x.value or y.value):
        return x, y
    found = [float(number) for number in re.findall(r"\d{6,8}(?:\.\d+)?", header.text("UTM"))]
    if len(found) != 2:
        return None
    # No easting reaches a million.
    if found[0] >= 1e6:
        found.reverse()
    unit = header.unit("UTM") or "m"
    return Quantity(found[0], unit), Quantity(found[1], unit)


def _degrees(name: str, header: Header, datum: Any) -> tuple[float, float] | None:
    """Longitude and latitude, negative to the west and south."""
    east, north = header.item(*_LONGITUDE), header.item(*_LATITUDE)
    if not (east and north):
        return None
    longitude, latitude = _angle(east, "EAST", "WEST"), _angle(north, "NORTH", "SOUTH")
    if longitude is None or latitude is None or longitude == latitude == 0:
        return None
    if abs(longitude) > 360 or abs(latitude) > 90:
        raise InputError(
            f"{name} has the longitude '{east.value}' and the latitude '{north.value}', which are "
            "not on the globe. Write them in degrees, as -102.5 or 102 30 00 W."
        )
    # Signs are often left out where every well has the same one.
    if datum and (area := datum.area_of_use):
        span = (area.east - area.west) % 360 or 360
        if longitude > 0 and (-longitude - area.west) % 360 <= span < (longitude - area.west) % 360:
            longitude = -longitude
        if area.north < 0 < latitude:
            latitude = -latitude
    country = re.sub(r"\W", "", header.text("CTRY").upper())
    if country in ("US", "USA", "UNITEDSTATES", "CA", "CAN", "CANADA") and 50 < longitude < 170:
        longitude = -longitude
    return longitude, latitude


def _angle(item: Item, positive: str, negative: str) -> float | None:
    """From decimal degrees, or degrees, minutes and seconds with any marks between them."""
    # 43.15.45 is degrees, minutes and seconds.
    value = re.sub(r"(\d+)\.(\d\d?)\.(?=\d)", r"\1 \2 ", item.value)
    numbers = [float(n.replace(",", ".")) for n in re.findall(r"\d+(?:[.,]\d+)?", value)]
    if not 1 <= len(numbers) <= 3 or -numbers[0] in NOT_STATED or numbers[0] in NOT_STATED:
        return None
    if len(numbers) == 1 and numbers[0] >= 10_000:
        # Packed as DDMMSS.
        numbers = [numbers[0] // 10_000, numbers[0] // 100 % 100, numbers[0] % 100]
    if any(part > 60 for part in numbers[1:]):
        return np.inf
    degrees = sum(part / 60**place for place, part in enumerate(numbers))

    # In 33d15m45s, the s is for seconds.
    written = re.sub(
        r"(\d\s*M(?:IN)?\s*[\d.,]+\s*)S(?:EC)?", r"\1", f"{item.value} {item.unit}".upper()
    )
    words = set(re.findall(r"[A-Z]+", re.sub(r"DEG(?:REES?)?", " ", written)))
    # O is west in Spanish, Portuguese and French. The dash in N-43-15-45 is no minus.
    names_negative = words & {
        negative,
        negative[0],
        *(("O", "OESTE") if negative == "WEST" else ()),
    }
    if re.match(r"\W*[-−]", item.value) or names_negative:
        return -degrees
    if words & {positive, positive[0]}:
        return degrees
    # "Degrees West" gives the side, but "West negative" and "East or West" only explain signs.
    described = item.description.upper()
    names_side = re.search(rf"\b{negative}\b|(?:\(|DEG\w* ){negative[0]}\b", described)
    explains_signs = re.search(
        rf"{positive}|\b{positive[0]}\b|NEG|MINUS|-\s*(?:VE|\)|$)", described
    )
    return -degrees if names_side and not explains_signs else degrees


def _refuse_two_places(
    name: str, plan: tuple[Quantity, Quantity], degrees: tuple[float, float], grid: Any
) -> None:
    x, y = (in_crs_unit(length.value, las_length_unit(length.unit), grid) for length in plan)
    longitude, latitude = moved(x, y, grid, grid.geodetic_crs)
    # The signs are not compared, since they may have been left out.
    apart = np.abs([longitude, latitude]) - np.abs([(degrees[0] + 180) % 360 - 180, degrees[1]])
    if not (np.abs(apart) < MOST_APART).all():
        raise InputError(
            f"{name} puts its well in two places: X and Y in {grid.name} are at longitude "
            f"{longitude:.2f} and latitude {latitude:.2f}, but it also gives {degrees[0]:.2f} and "
            f"{degrees[1]:.2f}. Correct or blank one of them."
        )


def _height(header: Header) -> Quantity | None:
    """The elevation of depth zero: the level that the log is measured from, or else the nearest
    that is given. Many programs write 0 for a level that nobody filled in."""

    def filled_in(*mnemonics: str) -> Quantity | None:
        levels = map(header.quantity, mnemonics)
        return next((level for level in levels if level and level.value), None)

    reference, base = _letters(header.text("LMF", "DREF")), _letters(header.text("PDAT"))
    if level := filled_in("EREF", *_level_named(reference)):
        return level
    if _SEA.fullmatch(reference):
        return Quantity(0, "")
    nearest = filled_in(*_ANY_HEIGHT)
    ground = header.quantity(*_GROUND)
    if ground and _level_named(reference) == _GROUND and nearest:
        return ground if abs(_converted(nearest, "m")) < HIGHEST_RIG else nearest

    permanent_datum, above = filled_in("EPD", *_level_named(base)), filled_in("APD")
    if above and _SEA.fullmatch(base):
        return above
    if above and permanent_datum and (reference or not filled_in(*_KELLY, *_FLOOR)):
        unit = permanent_datum.unit or above.unit
        return Quantity(permanent_datum.value + _converted(above, unit), unit)
    return nearest or permanent_datum or header.quantity("EREF", *_ANY_HEIGHT)


def _near_the_ground(name: str, height: Quantity | None, header: Header) -> Quantity | None:
    """A rig floor stands just above the ground. One that is given as 4.5 is measured from it."""
    ground = header.quantity(*_GROUND)
    from_the_sea = _SEA.fullmatch(_letters(header.text("LMF", "DREF")))
    # Offshore, the ground is the sea floor.
    if not (height and ground) or ground.value <= 0 or from_the_sea:
        return height
    above_ground = _converted(height, "m") - _converted(ground, "m")
    if abs(above_ground) <= HIGHEST_RIG:
        return height
    if 0 <= _converted(height, "m") <= HIGHEST_RIG:
        return Quantity(ground.value + _converted(height, ground.unit), ground.unit)
    raise InputError(
        f"{name} has its depths from a height of {height.value:g}, but the ground at "
        f"{ground.value:g}. Correct or blank one of them."
    )


def _letters(text: str) -> str:
    return re.sub("[^A-Z]", "", text.upper())


def _level_named(letters: str) -> tuple[str, ...]:
    return next((level for name, level in _LEVELS.items() if re.fullmatch(name, letters)), ())


def _converted(length: Quantity, unit: str) -> float:
    given, wanted = las_length_unit(length.unit), las_length_unit(unit)
    if not (given and wanted):
        return length.value
    return length.value * METRES_PER_UNIT[given] / METRES_PER_UNIT[wanted]
