"""A lookup table: the unit that each logged code belongs to."""

from pathlib import Path

from gossan.columns.cells import labels
from gossan.columns.labels import spelling_key
from gossan.errors import InputError
from gossan.io.tables.sheets import read_sheets


def read_lookup(path: Path) -> dict[str, str]:
    """Codes are in the first column and units in the second. A code with no unit stays as it is.

    A header does no harm, since no code is called by it.
    """
    filled = [sheet.cells.dropna(axis=1, how="all") for sheet in read_sheets(path)]
    if not filled or filled[0].shape[1] < 2:
        raise InputError(f"{path.name} needs two columns: the logged code, and then its unit.")
    pairs = filled[0].iloc[:, :2].apply(lambda column: labels(column).str.strip()).dropna()
    units: dict[str, str] = {}
    for code, unit in pairs.itertuples(index=False):
        earlier = units.setdefault(spelling_key(code), unit)
        if spelling_key(earlier) != spelling_key(unit):
            raise InputError(
                f"{path.name} puts {code} in both {earlier} and {unit}. Its first column must have "
                "the logged codes, and its second their units."
            )
    return dict(pairs.itertuples(index=False))
