"""Solids and drill holes in one file of the Open Mining Format, version 1."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.io.meshes.omf_elements import (
    GREY,
    ORIGIN,
    add_classes,
    add_element,
    add_numbers,
    add_surfaces,
    finish_project,
)
from gossan.io.meshes.omf_file import OmfFile
from gossan.spatial.holes.polylines import Polylines
from gossan.spatial.meshes import Mesh


def write_omf(
    path: Path,
    title: str,
    crs: str | None,
    length_unit: str | None,
    solids: Mapping[str, Mesh],
    colours: Mapping[str, str],
    traces: pd.DataFrame,
    intervals: pd.DataFrame,
) -> None:
    """Write a surface for each solid that is not empty, and the holes as one line set.

    Parameters
    ----------
    crs
        Version 1 has no field for it, so it is stated in the project's description.
    colours
        Each unit's "#rrggbb", in the legend's order. Any other unit is grey.
    traces
        hole, depth, x, y, z, sorted by hole and then depth.
    intervals
        hole, from, to, unit, without overlaps. Parts that are on no trace are left out.
    """
    with path.open("wb") as file:
        omf = OmfFile(file)
        elements = add_surfaces(omf, solids, colours)
        lines = Polylines.from_frame(traces)
        if len(lines.segments):
            elements.append(_add_holes(omf, lines, intervals, colours))
        finish_project(omf, title, crs, length_unit, elements)


def _add_holes(
    omf: OmfFile, lines: Polylines, intervals: pd.DataFrame, colours: Mapping[str, str]
) -> str:
    """Each hole is one chain of segments, with a vertex at every bend and every contact."""
    logs = _logs_on(lines, intervals)
    hole, depth = _vertices(lines, logs)
    # An interval of no length has two points, both at its depth.
    xyz = lines.follow(hole, depth, depth)[1][::2]
    upper = np.flatnonzero(np.diff(hole) == 0)
    tops, bases = depth[upper], depth[upper + 1]

    geometry = omf.add(
        "LineSetGeometry",
        origin=ORIGIN,
        vertices=omf.add_array("Vector3Array", xyz),
        segments=omf.add_array("Int2Array", np.column_stack([upper, upper + 1])),
    )
    units = list(dict.fromkeys([*colours, *logs["unit"]]))
    unit = pd.Index(units).get_indexer(_units_below(logs, hole[upper], tops))
    unit_colours = [colours.get(name, GREY) for name in units]
    data = [
        add_classes(omf, "unit", "segments", unit, units, unit_colours),
        add_classes(omf, "hole", "segments", hole[upper], lines.names, [GREY] * len(lines.names)),
        add_numbers(omf, "from", "segments", tops),
        add_numbers(omf, "to", "segments", bases),
    ]
    return add_element(omf, "LineSetElement", "Drill holes", "borehole", geometry, data)


def _logs_on(lines: Polylines, intervals: pd.DataFrame) -> pd.DataFrame:
    """The intervals that have a unit, cut to the traces, with each hole as its number."""
    logs = intervals.assign(hole=lines.index(intervals["hole"]))
    logs = logs[(logs["hole"] >= 0) & logs["unit"].notna()]
    logs = logs[["hole", "from", "to", "unit"]].astype({"from": float, "to": float, "unit": str})
    first, last = (
        lines.depth[rows][logs["hole"]] for rows in (lines.starts[:-1], lines.starts[1:] - 1)
    )
    logs = logs.assign(**{end: logs[end].clip(first, last) for end in ("from", "to")})
    return logs[logs["to"] > logs["from"]]


def _vertices(lines: Polylines, logs: pd.DataFrame) -> tuple[Indices, Floats]:
    """The hole and depth of each bend and each end of an interval, in order."""
    holes = np.concatenate([lines.hole, logs["hole"], logs["hole"]])
    depths = np.concatenate([lines.depth, logs["from"], logs["to"]])
    order = np.lexsort((depths, holes))
    holes, depths = holes[order], depths[order]
    is_new = (np.diff(holes, prepend=-1) != 0) | (np.diff(depths, prepend=np.nan) != 0)
    return holes[is_new], depths[is_new]


def _units_below(logs: pd.DataFrame, hole: Indices, depth: Floats) -> pd.Series:
    """The unit just below each depth, or a blank where the hole is not logged."""
    places = pd.DataFrame({"hole": hole, "from": depth}).reset_index()
    found = pd.merge_asof(
        places.sort_values("from"), logs.sort_values("from"), on="from", by="hole"
    )
    found = found.sort_values("index")
    return found["unit"].where(found["from"] < found["to"])
