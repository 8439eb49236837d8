"""A table of bare x, y and z, read as holes of one sample each."""

from dataclasses import replace
from typing import Any

import pandas as pd

from gossan.io.holes.reader import read_holes
from gossan.io.tables.reader import Source, read_tables
from gossan.spatial.holes.database import Holes

POSITION = ("x", "y", "z", "longitude", "latitude")
DOWN_HOLE = ("from", "to", "depth", "end")


def read_holes_or_points(source: Source, like: dict[str, Any], **options: Any) -> Holes:
    """Points get the assumption `bare_points`, since their holes and depths are made up."""
    chosen = like.get("column", {}) | options.get("columns", {})
    tables = read_tables(source, chosen)
    roles = tables[0].roles(options.get("columns")) if len(tables) == 1 else {}
    if "z" not in roles or roles.keys() & DOWN_HOLE:
        return read_holes(source, like=like, **options)
    (table,) = tables
    headers = {role: roles[role] for role in POSITION if role in roles}
    cells = table.cells[list(headers.values())]
    made_up = pd.DataFrame({"hole": cells.index.astype("str"), "from": "0", "to": "1"}, cells.index)
    # A row of units, or a blank one, must still look like what it is.
    has_number = cells.astype("str").apply(lambda column: column.str.contains(r"\d")).any(axis=1)
    points = replace(table, cells=cells.join(made_up[has_number]))
    options["columns"] = headers
    holes = read_holes([points], **options)
    return replace(holes, assumptions={**holes.assumptions, "bare_points": True})
