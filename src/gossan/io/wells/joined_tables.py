"""Labels and positions from interval, collar and survey tables, joined to well logs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.labels import spelling_key
from gossan.columns.roles import METRES_PER_UNIT, key
from gossan.errors import InputError
from gossan.io.tables.reader import Table
from gossan.io.wells.rows import as_codes
from gossan.spatial.holes.database import Holes, category_columns
from gossan.spatial.holes.intervals import TOLERANCE, Overlay
from gossan.spatial.projection import in_crs_unit, known_crs, moved
from gossan.spatial.wells.database import Wells

SAME_GRID = 20_000
"""Wells and collars that are within this of each other are on one grid."""


def with_tables(
    wells: Wells,
    tables: Sequence[Table],
    chosen: Mapping[str, str],
    read: Callable[[list[Table]], Holes],
) -> Wells:
    """What the tables say takes the place of what the logs do.

    They are read in two sets, since the unit of a table of labels says nothing of the collars'.
    """
    intervals, placing, heights = [], [], True
    for table in tables:
        roles = table.roles(chosen).keys()
        if "from" in roles and "azimuth" not in roles:
            intervals.append(table)
        elif roles & {"x", "longitude"} and "z" not in roles:
            placing.append(replace(table, cells=table.cells.assign(z=0.0)))
            heights = False
        else:
            placing.append(table)
    if intervals:
        wells = _labelled(wells, read(intervals))
    return _placed(wells, read(placing), heights) if placing else wells


def _matched(wells: Wells, holes: Holes) -> tuple[Wells, pd.Series, pd.Series]:
    """The wells with the tables accounted for; and each row's hole and depth, as they have them."""
    spelt = {spelling_key(name): name for name in holes.ends.index}
    name_in_tables = {n: n if n in holes.ends else spelt.get(spelling_key(n)) for n in wells.names}
    if not any(name_in_tables.values()):
        raise InputError(
            f"No well of the logs ({', '.join(wells.names[:3])}) is in the tables of collars or "
            f"labels ({', '.join(holes.ends.index[:3])}). If the files' names match them, use "
            "--names file."
        )
    wells.findings.extend(holes.findings)
    unlogged = pd.DataFrame(
        {"hole": holes.ends.index.difference(list(filter(None, name_in_tables.values())))}
    )
    wells.findings.add("hole", "It is in a table, but has no log.", "dropped", "warning", unlogged)
    scale = METRES_PER_UNIT[wells.depth_unit or holes.depth_unit or "m"]
    depth = (wells.rows["depth"] * scale / METRES_PER_UNIT[holes.depth_unit or "m"]).round(6)
    facts = {
        **wells.assumptions,
        "files": [*wells.assumptions["files"], *holes.assumptions["files"]],
    }
    wells = replace(wells, rows=wells.rows.copy(deep=False), assumptions=facts)
    return wells, wells.rows["hole"].map(name_in_tables).astype("str"), depth


def _labelled(wells: Wells, holes: Holes) -> Wells:
    wells, hole, depth = _matched(wells, holes)
    _refuse_other_scale(hole, depth, holes)
    # A reading on a contact belongs to the bed below, unless there is none.
    at = pd.DataFrame({"hole": hole, "from": depth - TOLERANCE, "to": depth + 4 * TOLERANCE})
    rows = wells.rows
    for table in holes.tables.values():
        interval = Overlay.of(at, table).longest()
        for name in category_columns(table):
            labels = pd.Series(as_codes(table[name]).array.take(interval, allow_fill=True))
            name = next((column for column in wells.columns if key(column) == key(name)), name)
            rows[name] = labels.fillna(rows[name]) if name in rows.select_dtypes("str") else labels
    return wells


def _refuse_other_scale(hole: pd.Series, depth: pd.Series, holes: Holes) -> None:
    """Logs in centimetres are converted to metres, but labels that state no unit are not."""
    ratio = (holes.ends / depth.groupby(hole).max()).median()
    if 50 < ratio < np.inf:
        raise InputError(
            f"The labels go {ratio:,.0f} times as deep as the logs. Put the unit in the headers of "
            "both, as in `From (cm)`."
        )


def _placed(wells: Wells, holes: Holes, heights: bool) -> Wells:
    """Where the collars have no `heights`, the logs keep whatever elevations they had."""
    if not len(holes.collars):
        raise InputError("There is a survey table, but no collar table for it to start from.")
    wells, hole, depth = _matched(wells, holes)
    located, from_logs = holes.traces().locate(hole, depth.to_numpy()), wells.rows[XYZ].to_numpy()
    from_logs = (
        from_logs
        * METRES_PER_UNIT[wells.length_unit or "m"]
        / METRES_PER_UNIT[holes.length_unit or wells.length_unit or "m"]
    )
    if wells.crs and holes.crs and wells.crs != holes.crs:
        source, target = known_crs(wells.crs), known_crs(holes.crs)
        x, y = in_crs_unit(wells.rows[["x", "y"]].to_numpy().T, wells.length_unit, source)
        from_logs[:, :2] = np.transpose(moved(x, y, source, target))
        from_logs[:, :2] /= in_crs_unit(1.0, holes.length_unit, target)
    elif wells.crs != holes.crs and not _agree(from_logs, located):
        from_logs[:, :2] = np.nan
    located[:, 2] *= 1 if heights else np.nan
    wells.rows[XYZ] = np.where(np.isnan(located), from_logs, located)
    return replace(wells, crs=holes.crs, length_unit=holes.length_unit or wells.length_unit)


def _agree(from_logs: np.ndarray, located: np.ndarray) -> bool:
    """Whether the logs' own positions lie among those from the collars."""
    middles = [pd.DataFrame(points[:, :2]).median() for points in (from_logs, located)]
    return bool(np.hypot(*(middles[0] - middles[1])) < SAME_GRID)
