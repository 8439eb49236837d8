"""Australian statutory reports: lines that begin with H describe the data, and those with D are
it."""

import re

import pandas as pd

from gossan.columns.cells import BELOW_WORDS
from gossan.spatial.datums import grid_crs


def is_statutory(cells: pd.DataFrame) -> bool:
    return bool((cells.iloc[:300, 0].str.strip().str.upper() == "H1000").any())


def lines(cells: pd.DataFrame, code: str) -> pd.DataFrame:
    return cells.iloc[:, 1:][cells.iloc[:, 0].str.strip().str.upper() == code]


def data(cells: pd.DataFrame) -> pd.DataFrame:
    """A result that is only said to be below detection gains its limit from line H1003."""
    rows = lines(cells, "D")
    for column, limit in lines(cells, "H1003").head(1).T.stack().dropna().droplevel(1).items():
        if re.fullmatch(r"[\d.]+", limit.strip()):
            below = rows[column].str.strip().str.casefold().isin([*BELOW_WORDS, "x"])
            rows[column] = rows[column].mask(below, f"<{limit.strip()}")
    return rows


def stated_crs(cells: pd.DataFrame, headers: list[str]) -> str | None:
    """From the datum in line H0501 and the zone in H0531, where the coordinates are the map
    grid's."""
    datum, zone, system = (
        " ".join(lines(cells, code).iloc[:, 1:2].stack().dropna()).upper()
        for code in ("H0501", "H0531", "H0503")
    )
    number = re.search(r"\b\d\d\b", zone)
    on_grid = re.search("UTM|MGA|AMG", system) and "local" not in " ".join(headers).casefold()
    if not (number and on_grid):
        return None
    return grid_crs(re.sub(r"\W", "", datum).casefold(), int(number[0]))
