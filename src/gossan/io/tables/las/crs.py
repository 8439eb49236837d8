"""The CRS that a LAS header states, in GDAT, HZCS, UTM or ZONE."""

import re
from functools import cache
from typing import Any

import pyproj
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import UTMConversion
from pyproj.database import query_crs_info
from pyproj.enums import PJType

from gossan.io.tables.las.header import Header

_DATUM = ("GDAT", "DATUM", "HDAT")
_GRID = ("HZCS", "CRS", "EPSG", "PROJ", "UTM", "UTMZ", "UTMZONE", "ZONE")

# Datums under the names of their map grids, or spelt out.
_DATUM_NAMES = {
    r"mga(94|2020)": r"gda\1",
    r"amg(66|84)": r"agd\1",
    r"northamerican(?:datum)?(?:of)?(?:19)?|nad19": "nad",
    r"worldgeodeticsystem(?:of)?(?:19)?|wgs19": "wgs",
    r"geocentricdatumofaustralia(?:19)?|gda19": "gda",
    r"europeandatum(?:19)?|ed19": "ed",
}
_DATUM_IN_GRID = re.compile(
    r"(?i)(?<![a-z])(?:nad|wgs|gda|agd|mga|amg|ed|p?sad|etrs|sirgas)[ _-]?(?:19|20)?[0-9]{2}"
)
_ZONE = re.compile(r"(?<![\d.])(\d\d?)(?![\d.])[ ,]*(NORTH|SOUTH|[C-X](?![A-Z]))?")
_ABOUT_THE_ZONE = re.compile(
    r"(?i)(?<![a-z\d])(?:(?:utm|mga|amg|zone|z)*\d\d?[a-z]?|utm|mga|amg|zone|universal|transverse"
    r"|mercator|(?:north|south)(?:ern)?|hemisphere|met(?:re|er)s?|grid|[a-z])(?![a-z\d])|[^\w ]|_"
)

_BAND_S = (3_540_000, 4_440_000)
"""The northings at which an S may be the latitude band from 32° to 40° north, and not south."""


def datum_of(header: Header) -> tuple[Any, list[str]]:
    """The geographic CRS, or None; and a doubt if GDAT is not known."""
    stated = header.text(*_DATUM)
    in_grid = _DATUM_IN_GRID.findall(f"{stated} {_all_grid_text(header)}")
    for text in (stated, *in_grid, _beside_the_zone(header)):
        if crs := _named(text, PJType.GEOGRAPHIC_2D_CRS):
            return crs.geodetic_crs, []
    return None, [f"The datum '{stated}' is not known, and was taken for WGS 84."] if stated else []


def grid_text(header: Header) -> str:
    """The header's words for its grid, less any coordinates among them."""
    stated = header.text("HZCS", "CRS", "EPSG", "UTM", "UTMZ", "UTMZONE")
    return _without_coordinates(stated).strip(" ,;")


def grid_of(header: Header, datum: Any, northing: float, latitude: float | None) -> Any:
    """The projected CRS of x and y; None where the header does not settle it."""
    for text in (header.text("HZCS", "CRS", "EPSG"), header.text(*_DATUM)):
        crs = _named(text, PJType.PROJECTED_CRS)
        if crs and crs.is_projected:
            return crs
    text = _DATUM_IN_GRID.sub(" ", _without_coordinates(_all_grid_text(header))).upper()
    zone = _ZONE.search(text)
    if not zone or not 1 <= int(zone[1]) <= 60:
        return None
    # State planes, Gauss-Krüger grids and ore bodies have zones too.
    named_utm = re.search("(?i)UTM|MGA|AMG|UNIVERSAL", _all_grid_text(header))
    only_zone_and_letter = zone[2] and zone[0] == text.strip()
    if not (named_utm or only_zone_and_letter or header.item("UTM", "UTMZ", "UTMZONE")):
        return None
    south = _is_south(zone[2] or "", text, datum, northing, latitude)
    has_unknown_datum = datum is None and re.search("(?i)[a-z]", _beside_the_zone(header))
    if south is None or has_unknown_datum:
        return None
    return _utm(int(zone[1]), south, datum.to_string() if datum else "EPSG:4326")


def _all_grid_text(header: Header) -> str:
    return " ; ".join(filter(None, map(header.text, _GRID)))


def _beside_the_zone(header: Header) -> str:
    """What else the grid's name says: `Arc 1950`, in `UTM Zone 35S Arc 1950`."""
    return _ABOUT_THE_ZONE.sub(" ", _without_coordinates(_all_grid_text(header))).strip()


def _without_coordinates(text: str) -> str:
    return re.sub(r"(?i)(?:\b[ENXY]\s*[:=]?\s*)?\d{6,}(?:\.\d+)?(?:\s*m?[EN]\b)?", " ", text)


def _is_south(
    letter: str, text: str, datum: Any, northing: float, latitude: float | None
) -> bool | None:
    area = datum.area_of_use if datum else None
    if area and area.south * area.north > 0:
        return bool(area.north < 0)
    if re.search("SOUTH|MGA|AMG", text):
        return True
    if letter == "S" and not _BAND_S[0] < northing < _BAND_S[1]:
        return True
    if letter not in ("", "S"):
        return letter < "N"
    if "NORTH" in text:
        return False
    if not latitude:
        return None
    # The latitude may lack its sign, but then it fits the northing in one hemisphere alone.
    from_equator = abs(latitude) * 111_000
    return latitude < 0 or abs(1e7 - northing - from_equator) < abs(northing - from_equator) - 5e4


@cache
def _utm(zone: int, south: bool, datum: str) -> Any:
    conversion = UTMConversion(str(zone), "S" if south else "N")
    base = pyproj.CRS(datum)
    crs = ProjectedCRS(conversion, f"{base.name} / {conversion.name}", geodetic_crs=base)
    code = crs.to_epsg()
    return pyproj.CRS.from_epsg(code) if code else pyproj.CRS(crs.to_wkt())


def _named(text: str, kind: PJType) -> Any:
    """By EPSG code or by its whole name. PROJ's own search would find some CRS for any word."""
    if code := re.search(r"(?i)EPSG\D{0,7}(\d{4,5})\b|^(\d{4,5})$", text):
        try:
            return pyproj.CRS.from_epsg(code[1] or code[2])
        except pyproj.exceptions.CRSError:
            return None
    if not text:
        return None
    found = _codes_by_name(kind).get(_plain(text))
    return pyproj.CRS.from_epsg(found) if found else None


@cache
def _codes_by_name(kind: PJType) -> dict[str, str]:
    return {_plain(crs.name): crs.code for crs in query_crs_info("EPSG", kind)}


def _plain(name: str) -> str:
    plain = re.sub(r"[\W_]", "", name.casefold())
    for pattern, usual in _DATUM_NAMES.items():
        plain = re.sub(f"^(?:{pattern})", usual, plain)
    return plain
