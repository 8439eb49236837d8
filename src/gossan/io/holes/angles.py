"""A table's azimuths and dips in degrees, and the north that its azimuths are measured from."""

import pandas as pd

from gossan.columns.cells import labels
from gossan.columns.grammar import Header, North, StatedGrid, grid_of, north_of, source_of, splits
from gossan.columns.roles import DEGREES_PER_UNIT, angle_unit, candidates
from gossan.columns.vocabulary import spaced_words, words
from gossan.errors import InputError
from gossan.io.holes.recognition import RecognisedTable
from gossan.io.tables.reader import Table
from gossan.io.tables.records import RecordReader

ANGLES = ("azimuth", "dip", "inclination")

_ABOUT_NORTH = frozenset({
    "azimuth", "azi", "az", "azim", "bearing", "north", "ref", "reference", "grid", "datum",
})  # fmt: skip
_LETTERS = {"m": "magnetic", "t": "true", "g": "grid"}


def with_degrees(rows: pd.DataFrame, source: RecognisedTable, reader: RecordReader) -> pd.DataFrame:
    """The rows with their angles in degrees, and `north`: what each azimuth is measured from.

    That is `true`, `magnetic`, `local`, `national`, or `grid` for whichever the coordinates are on.
    """
    present = [role for role in ANGLES if role in source.roles]
    rows = rows.assign(**{role: _in_degrees(rows[role], source.roles[role]) for role in present})
    if not any(angle_unit(source.roles[role]) for role in present):
        _refuse_other_units(rows[present], source)
    if "azimuth" not in source.roles:
        return rows
    header = source.roles["azimuth"]
    known = {other.text: other for other in candidates(list(source.table.cells), "azimuth")}
    north = _north_by_row(source.table, known.get(header))
    if "azimuth" in source.corrected:
        # The user vouches for its grid, though not for its north.
        north = north.mask(north.isin(["local", "national"]), "grid")
    azimuth = rows["azimuth"]
    # A hole that the first column leaves blank throughout may have its azimuths in another.
    for other in [] if "azimuth" in source.corrected else [h for h in known if h != header]:
        lacking = azimuth.groupby(rows["hole"]).transform("count") == 0
        if lacking.any():
            more = reader.located(source.table, {"azimuth": other})["azimuth"]
            azimuth = azimuth.mask(lacking, _in_degrees(more, other))
            north = north.mask(lacking, _north_by_row(source.table, known[other]))
    return rows.assign(azimuth=azimuth, north=north)


def _in_degrees(angles: pd.Series, header: str) -> pd.Series:
    unit = angle_unit(header) or "degrees"
    if "grad" in words(header):
        raise InputError(
            f"'grad' in '{header}' could mean degrees or gon. Write deg or gon in its place."
        )
    if unit == "degrees":
        return angles
    degrees = angles * DEGREES_PER_UNIT[unit]
    # A right angle written as 1.571 radians is a little more than one.
    return degrees.mask((degrees.abs() - 90).abs() < 0.05, degrees.round())


def _refuse_other_units(angles: pd.DataFrame, source: RecognisedTable) -> None:
    if "azimuth" not in angles or angles.shape[1] < 2:
        return
    azimuth, dip = angles["azimuth"].abs(), angles.iloc[:, 1].dropna().abs()
    in_radians = azimuth.max() < 6.3 and dip.max() < 1.6 and (dip != dip.round(1)).any()
    past_vertical = (
        dip.between(90, 100, "right").mean() > 0.2 or azimuth.between(361, 400).mean() > 0.05
    )
    in_gon = "dip" in angles and len(dip) > 2 and past_vertical and 90 < dip.max() <= 100
    if in_radians or in_gon:
        unit, ending = ("radians", "rad") if in_radians else ("gon", "gon")
        headers = [source.roles[role] for role in angles]
        raise InputError(
            f"{source.table.name}: {' and '.join(headers)} look like {unit}. Put their unit in "
            f"their headers, as in {headers[0]}_{ending} or {headers[0]}_deg."
        )


def _north_by_row(table: Table, header: Header | None) -> pd.Series:
    """From the azimuth's header, or else from a column such as `Azimuth_Type`."""
    stated = _north(header.north, header.grid) if header else None
    source = source_of(tuple(spaced_words(header.text))) if header else frozenset()
    for name in [] if stated else table.cells.select_dtypes("str"):
        parts = tuple(spaced_words(name))
        # `Orig_Grid_ID` speaks of `Orig_Azimuth`, and not of `Azimuth`.
        if _ABOUT_NORTH.intersection(parts) and source_of(parts) == source:
            cells = labels(table.cells[name])
            meanings = _norths_named(list(cells.dropna().unique()[:50]))
            if any(meanings.values()):
                return cells.map(meanings).fillna("grid").astype("str")
    return pd.Series(stated or "grid", table.cells.index, dtype="str")


def _norths_named(texts: list[str]) -> dict[str, str | None]:
    """Beside F or False, T and True are no north."""
    plain = [text.strip().casefold() for text in texts]
    if {"f", "false"}.intersection(plain):
        return {}
    meanings = {}
    for text, letter in zip(texts, plain, strict=True):
        # A bare number would read as a zone.
        parts = next(splits(text), ()) if any(map(str.isalpha, text)) else ()
        meanings[text] = _north(north_of(parts), grid_of(parts))
        if set(plain) <= _LETTERS.keys():
            meanings[text] = _LETTERS[letter]
    return meanings


def _north(north: North | None, grid: StatedGrid) -> str | None:
    return grid.kind if north == "grid" and grid.kind else north
