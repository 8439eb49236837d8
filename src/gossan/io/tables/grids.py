"""Which of a table's coordinates to use, and the CRS that its headers or its cells state."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.columns.cells import labels, numbers
from gossan.columns.grammar import StatedGrid, grid_of, is_only_a_grid, readings, source_of, splits
from gossan.columns.roles import coordinate_pairs, heights_for, key, length_unit
from gossan.columns.vocabulary import spaced_words
from gossan.errors import InputError
from gossan.io.tables.reader import Table
from gossan.spatial.datums import geographic_crs, grid_crs
from gossan.spatial.projection import degrees_outside, known_crs, metres_apart

SAME_PLACE = 5
"""Two CRSs that put a point within this many metres are one, as GDA94 and WGS 84 are."""

SAME_PROJECT = 20_000

LARGEST_LOCAL = 100_000
"""A mine's own grid has smaller coordinates than this."""

_NAMES_A_GRID = frozenset({"grid", "datum", "crs", "srs", "srid", "epsg", "projection", "coordsys"})


def on_one_grid(
    table: Table, roles: Mapping[str, str], chosen: Mapping[str, str], crs: str | None
) -> dict[str, str]:
    """The roles, with those of the table's coordinates that are filled in and lie in `crs`."""
    roles = dict(roles)
    if "x" not in roles or chosen.keys() & {"x", "y"}:
        return roles
    headers = list(table.cells)
    pairs = [(x.text, y.text) for x, y in coordinate_pairs(headers)]
    pairs.sort(key=lambda pair: pair[0] != roles["x"])
    has_degrees = "longitude" in roles
    if len(pairs) + has_degrees < 2:
        return roles
    middles = {pair: _middle(table, *pair) for pair in pairs}
    pairs = [pair for pair in pairs if not np.isnan(middles[pair]).any()]
    if has_degrees and _has_several_grids(table, roles["x"]):
        pairs = []
    elif crs == "local":
        pairs.sort(key=lambda pair: _grid_kind(pair[0]) == "national")
    elif crs and known_crs(crs).is_projected:
        misfit = {pair: _misfit(pair[0], middles[pair], crs) for pair in pairs}
        pairs = sorted(pairs, key=misfit.__getitem__)
        if has_degrees:
            pairs = [pair for pair in pairs if not any(misfit[pair][:2])]
    elif crs and has_degrees:
        pairs = []
    if pairs:
        roles["x"], roles["y"] = pairs[0]
    elif has_degrees:
        del roles["x"], roles["y"]
    heights = [
        z.text for z in heights_for(roles.get("x", ""), headers) if table.cells[z.text].count()
    ]
    if heights and "z" not in chosen:
        roles["z"] = heights[0]
    return roles


def other_coordinates(table: Table, roles: Mapping[str, str]) -> list[dict[str, str]]:
    """x, y and z by other means on the same grid, such as the planned beside the surveyed."""
    headers, used = list(table.cells), _middle(table, roles["x"], roles["y"])
    found = []
    for x, y in coordinate_pairs(headers):
        is_alike = x.grid == _grid(roles["x"]) and x.unit == length_unit(roles["x"])
        is_near = np.hypot(*np.subtract(_middle(table, x.text, y.text), used)) < SAME_PROJECT
        if x.text != roles["x"] and is_alike and is_near:
            heights = [z.text for z in heights_for(x.text, headers) if z.labels == x.labels]
            found.append({"x": x.text, "y": y.text} | dict(zip("z", heights, strict=False)))
    return found


def stated_crs(table: Table, roles: Mapping[str, str], given: str | None) -> str | None:
    """The CRS that a table states for the coordinates in `roles`. It must agree with `given`."""
    is_projected = "x" in roles
    x, y = (roles["x"], roles["y"]) if is_projected else (roles["longitude"], roles["latitude"])
    grid = _grid_stated(table, x, is_projected)
    if not is_projected:
        return geographic_crs(grid.datum) or (table.crs if _is_geographic(table.crs) else None)
    in_file = f"EPSG:{grid.epsg}" if grid.epsg else grid_crs(grid.datum, grid.zone, grid.hemisphere)
    middle = _middle(table, x, y)
    if given in (None, "local") or np.isnan(middle).any() or not known_crs(given).is_projected:
        return table.crs or in_file
    if grid.kind == "local" and degrees_outside(*middle, given):
        raise InputError(
            f"{table.name}: {x} and {y} are on a local grid, and not in {given}. Leave out --crs, "
            "or name the right columns with --column x=HEADER,y=HEADER."
        )
    if in_file and metres_apart(*middle, in_file, given) > SAME_PLACE:
        raise InputError(
            f"{table.name} says that {x} is in {in_file}, but --crs says {given}. Leave out "
            "--crs, or mend the file."
        )
    return table.crs or in_file


def grid_kind(table: Table, roles: Mapping[str, str], crs: str | None) -> str | None:
    """Whether a table's coordinates are `local` or `national`. None if nothing says."""
    if "x" not in roles:
        return "national"
    if kind := _grid_kind(roles["x"]):
        return kind
    is_large = min(map(abs, _middle(table, roles["x"], roles["y"]))) > LARGEST_LOCAL
    return "national" if is_large or crs not in (None, "local") else None


def _is_geographic(crs: str | None) -> bool:
    return crs is not None and bool(known_crs(crs).is_geographic)


def _middle(table: Table, x: str, y: str) -> tuple[float, float]:
    east, north = (
        pd.Series(numbers(table.cells[header].dropna().head(1000), table.decimal or ".").exact)
        for header in (x, y)
    )
    if not east.count() or not north.count() or not (east.any() or north.any()):
        return float("nan"), float("nan")
    return east.median(), north.median()


def _grid(header: str) -> StatedGrid:
    return next((reading.grid for reading in readings(header).values()), StatedGrid())


def _grid_kind(header: str) -> str | None:
    return _grid(header).kind


def _misfit(easting: str, middle: tuple[float, float], crs: str) -> tuple[bool, bool, bool]:
    """Reasons to think that some coordinates are not in `crs`, the strongest first."""
    grid = _grid(easting)
    in_header = grid_crs(grid.datum, grid.zone, grid.hemisphere)
    is_other_crs = bool(in_header and metres_apart(*middle, in_header, crs) > SAME_PLACE)
    datum = geographic_crs(grid.datum)
    is_other_datum = bool(datum and known_crs(datum) != known_crs(crs).geodetic_crs)
    is_outside = degrees_outside(*middle, crs) > 1
    return is_outside or is_other_crs, grid.kind == "local", is_other_datum


def _has_several_grids(table: Table, easting: str) -> bool:
    try:
        _grid_stated(table, easting, is_projected=True)
    except InputError:
        return True
    return False


def _grid_stated(table: Table, easting: str, is_projected: bool) -> StatedGrid:
    """From the header, and from columns such as `Grid_ID`, `Datum` and `Zone`."""
    facts = [_grid(easting)]
    source = source_of(tuple(spaced_words(easting)))
    for header in table.cells:
        parts = spaced_words(header)
        if is_projected and (zone := _zone(table, header)):
            facts.append(StatedGrid(zone=zone))
        elif _NAMES_A_GRID.intersection(parts) and source_of(tuple(parts)) == source:
            is_about_other = {"azimuth", "azi", "az", "vertical", "rl", "elevation"} & set(parts)
            if not is_about_other and not readings(header) and (grid := _one_grid(table, header)):
                facts.append(grid)
    first = {
        fact: next(
            (getattr(grid_fact, fact) for grid_fact in facts if getattr(grid_fact, fact)), None
        )
        for fact in ("kind", "datum", "zone", "hemisphere", "epsg")
    }
    return StatedGrid(**first)


def _one_grid(table: Table, header: str) -> StatedGrid | None:
    """The grid that a column names in every row. Other names, as of a prospect, are no grids."""
    is_code = bool({"epsg", "srid"}.intersection(spaced_words(header)))
    named: dict[StatedGrid, str] = {}
    for text in labels(table.cells[header]).dropna().unique()[:20]:
        parts = next(splits(f"epsg {text}" if is_code and text.isdecimal() else text), ())
        grid = grid_of(parts)
        if grid.kind == "local" or grid.datum or grid.epsg:
            named.setdefault(grid, text)
    if len({_identity(grid) for grid in named}) > 1:
        raise InputError(
            f"{table.name} has coordinates on more than one grid: {header} is "
            f"{' and '.join(list(named.values())[:3])}. Bring them onto one."
        )
    return next(iter(named), None)


def _identity(grid: StatedGrid) -> tuple[object, ...]:
    """GDA94, GDA2020, NAD83 and the like are all within two metres of WGS 84."""
    datum = geographic_crs(grid.datum)
    old_datum = datum if datum and re.match(r"a[gm]|nad27|p?sad|ed", grid.datum or "") else None
    return grid.kind, old_datum, grid.zone, grid.epsg


def _zone(table: Table, header: str) -> int | None:
    """The UTM zone in a column of zones. A plain `Zone` of 1, 2 and 3 is more likely the ore's."""
    parts = next(splits(re.sub(r"(?i)zon[ea]|fuso|huso|projection", " utm ", header)), ())
    if not re.search(r"(?i)zon[ea]|fuso|huso", header) or not is_only_a_grid(parts):
        return None
    texts = pd.Series(labels(table.cells[header]).dropna().unique(), dtype="str")
    zones = texts.str.extract(r"^\s*(\d\d?)\s*[A-Za-z]?\s*$")[0].astype(float)
    is_named = key(header) not in ("zone", "zona") or (zones.min() > 6 and zones.nunique() < 4)
    if not is_named or zones.hasnans or zones.empty:
        return None
    if 0 < zones.max() - zones.min() < 6:
        raise InputError(
            f"{table.name} has coordinates in UTM zones {zones.min():g} to {zones.max():g}. "
            f"Bring them into one, or give longitude and latitude; or if {header} is no such "
            "thing, rename it."
        )
    return int(zones.iat[0]) if zones.nunique() == 1 else None
