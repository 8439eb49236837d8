"""Tables that do not meet, or that contradict one another."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.errors import InputError
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.database import category_columns


def refuse_unlinked(collars: pd.DataFrame, tables: Sequence[pd.DataFrame]) -> None:
    """`007` and `7` are two holes, but not when one has only a collar and the other only rows."""
    collared = set(collars["hole"])
    if not collared:
        return
    for table in tables:
        first = table.drop_duplicates("hole")
        bare = {_loosely(hole): hole for hole in sorted(collared.difference(first["hole"]))}
        for file, row, hole in first.loc[
            ~first["hole"].isin(collared), ["file", "row", "hole"]
        ].to_numpy():
            if twin := bare.get(_loosely(hole)):
                raise InputError(
                    f"{file}, row {row}: hole '{hole}' has no collar, and the collar '{twin}' has "
                    "no rows here. If they are one hole, spell them alike; if not, add its "
                    "collar."
                )


def _loosely(hole: str) -> tuple[str, ...]:
    """Without the zeros that a spreadsheet drops, or the dashes that people do."""
    parts = re.findall(r"\d+|[^\W\d_]+", re.sub(r"^(\d+)\.0$", r"\1", hole.casefold()))
    return tuple(part.lstrip("0") for part in parts)


def refuse_rivals(tables: Sequence[pd.DataFrame], keys: list[str]) -> None:
    """Two files that cover the same ground and disagree: one is an old copy, and only its owner
    knows which."""
    if len(tables) < 2:
        return
    places = pd.concat([table[["file", *keys]] for table in tables], ignore_index=True)
    twin = places.duplicated(keys, keep=False).to_numpy()
    parts = np.split(twin, np.cumsum([len(table) for table in tables])[:-1])
    rows = pd.concat(
        [t[is_twin] for t, is_twin in zip(tables, parts, strict=True)], ignore_index=True
    )
    values = rows.select_dtypes("float").drop(columns=keys, errors="ignore")
    for name in values:
        # A result that was only bounded does not contradict its re-assay.
        values[name] = values[name].mask(rows.get(name + CENSORED, values[name] * np.nan).notna())
    groups = [rows[key] for key in keys]
    first = rows["file"].groupby(groups).transform("first")
    differs = ((values - values.groupby(groups).transform("first")).abs() > 1e-6).any(axis=1)
    if not values.shape[1] and len(codes := category_columns(rows.drop(columns=PLACE))):
        spelt = rows[codes].apply(lambda column: column.str.strip().str.casefold())
        differs = (spelt.notna() & (spelt != spelt.groupby(groups).transform("first"))).any(axis=1)
    differs &= rows["file"] != first
    for file, other in sorted({*zip(rows["file"][differs], first[differs], strict=True)}):
        shared = ((rows["file"] == file) & (first == other)).sum()
        if 2 * shared > places["file"].value_counts()[[file, other]].min():
            row = rows[differs & (rows["file"] == file)].iloc[0]
            raise InputError(
                f"{file}, row {row['row']}: this file and {other} cover the same ground and "
                f"disagree, as in hole {row['hole']}. Remove the one that is out of date."
            )
