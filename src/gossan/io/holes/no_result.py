"""Core that was sampled and has no result. It is of unknown grade, and never barren."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.columns.cells import MISSING_WORDS
from gossan.columns.roles import names_one_sample
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.database import INTERVAL, value_columns

EVERY_VARIABLE = ""


def without_result(
    read: Mapping[str, pd.DataFrame],
    checked: Sequence[pd.DataFrame],
    cells: Mapping[str, Mapping[str, pd.Index]],
) -> pd.DataFrame:
    """hole, from, to and variable, from the tables as they were `read`.

    `cells` has, by table and header, the rows whose cell said so or could not be used.
    """
    parts = [pd.DataFrame({"hole": pd.Series(dtype="str"), "from": 0.0, "to": 0.0, "variable": ""})]
    for name, rows in read.items():
        assays = list(filter(is_concentration, value_columns(rows.drop(columns=PLACE))))
        for header, numbers in cells.get(name, {}).items():
            if is_concentration(header):
                parts.append(rows.loc[rows.index.isin(numbers), INTERVAL].assign(variable=header))
        if assays:
            whole = [
                _numbered_but_blank(rows, assays),
                _lost_with_their_row(name, rows, assays, checked),
            ]
            parts += [part.assign(variable=EVERY_VARIABLE) for part in whole]
    found = pd.concat(parts, ignore_index=True)
    found[["from", "to"]] = found[["from", "to"]].round(6)
    return found[found["to"] > found["from"]].reset_index(drop=True)


def _numbered_but_blank(rows: pd.DataFrame, assays: list[str]) -> pd.DataFrame:
    """A sample with a number went to the laboratory."""
    number = next(filter(names_one_sample, rows.select_dtypes("str")), None)
    if number is None:
        return rows[INTERVAL][:0]
    blank = rows[rows[assays].isna().all(axis=1) & rows[number].notna()]
    ids = blank[number].str.casefold().str.replace(r"[.\s_]", "", regex=True)
    return blank.loc[~ids.isin(MISSING_WORDS), INTERVAL]


def _lost_with_their_row(
    name: str, rows: pd.DataFrame, assays: list[str], checked: Sequence[pd.DataFrame]
) -> pd.DataFrame:
    """A sample's length from each end of a row that was dropped: one of the two may be right."""
    kept = pd.concat([table.loc[table["file"] == name, "row"] for table in checked])
    dropped = rows[~rows["row"].isin(kept)].dropna(subset=assays, how="all")
    if dropped.empty:
        return dropped[INTERVAL]
    usual = (rows["to"] - rows["from"]).median()
    given = dropped["to"] - dropped["from"]
    dropped = dropped.loc[~given.between(0, 2 * usual, "right"), INTERVAL]
    below_top = dropped.assign(to=dropped["from"] + usual)
    above_bottom = dropped.assign(**{"from": (dropped["to"] - usual).clip(lower=0)})
    return pd.concat([below_top, above_bottom])
