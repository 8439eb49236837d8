"""A made-up ore body in plan and in section, drawn from its true solids."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gossan.arrays import XYZ, Floats
from gossan.spatial.holes.database import Holes
from gossan.synthetic.bodies import OreBody
from gossan.synthetic.geology import Plane
from gossan.synthetic.solids import outlines, slices
from gossan.views.palette import LOGGED, TRACE, class_colours
from gossan.views.report.page import Figure, axis_title

ORE_COLOUR = "#b2182b"
INK = "#1f2328"
_NUMBERS = {"tickformat": ",~f", "hoverformat": ",.1f"}


def unit_colours(body: OreBody) -> dict[str, str]:
    hosts = [unit for unit in body.units if unit != body.ore]
    colours = class_colours(hosts, palette=[LOGGED[index] for index in (1, 3, 8, 5)])
    return {unit: colours.get(unit, ORE_COLOUR) for unit in body.units}


def section_plane(body: OreBody) -> Plane:
    """The vertical section that shows most: across the fault, across the folds, or down the dip.

    Its first axis runs from left to right, and its second points down.
    """
    across = body.fault or body.plane
    turn = 0 if body.kind == "fold" else -90
    return Plane(across.point * (1, 1, 0), 90, (across.dip_direction + turn) % 360)


def plan_figure(body: OreBody, holes: Holes) -> Figure:
    """The ore seen from above, with the holes and the line of the section."""
    ore = outlines(body.solids()[body.ore], Plane(body.plane.point, 0, 0))
    data = [_area(f"{body.ore}, from above", [ring[:, :2] for ring in ore], ORE_COLOUR)]
    data[0]["opacity"] = 0.35
    traces = _traces(holes)
    data.append(_lines("Trace", [trace[:, :2] for trace in traces], TRACE))
    log, collar = body.tables["lithology"], body.tables["collar"]
    cuts_ore = collar["hole"].isin(log.loc[log["lithology"] == body.ore, "hole"])
    for name, rows, symbol in (
        ("Hole with ore", collar[cuts_ore], "circle"),
        ("Barren hole", collar[~cuts_ore], "circle-open"),
    ):
        data.append(
            {
                "name": name, "x": rows["x"], "y": rows["y"], "text": rows["hole"],
                "mode": "markers", "marker": {"color": INK, "size": 6, "symbol": symbol},
                "hoverinfo": "text+x+y",
            }
        )  # fmt: skip
    plane = section_plane(body)
    cut = np.vstack([ring for solid in body.solids().values() for ring in slices(solid, plane)])
    along = plane.to_local(cut)[:, 0]
    line = _lines("Section", [cut[[along.argmin(), along.argmax()], :2]], INK, dash="dash")
    labels = {"mode": "lines+text", "text": ["A", "B"], "textposition": "top center"}
    return Figure([*data, line | labels], _true_to_scale("Easting", "Northing", 620))


def section_figure(body: OreBody, holes: Holes) -> Figure:
    """The true units on the section, with the holes that pass near it."""
    plane = section_plane(body)

    def on_section(paths: Sequence[Floats]) -> list[Floats]:
        return [np.column_stack([plane.to_local(path)[:, 0], path[:, 2]]) for path in paths]

    solids, colours = body.solids(), unit_colours(body)
    data = [
        _area(unit, on_section(slices(solids[unit], plane)), colours[unit]) for unit in body.units
    ]
    reach = body.pattern.fence_spacing / 2
    near = [trace for trace in _traces(holes) if abs(plane.to_local(trace)[:, 2].mean()) < reach]
    data.append(_lines(f"Holes within {reach:.0f} m", on_section(near), TRACE))
    if fault := body.fault:
        down_dip = fault.axes[1]
        lengths = (np.array(body.bounds)[:, 2] - fault.point[2]) / down_dip[2]
        ends = fault.point + np.outer(lengths, down_dip)
        data.append(_lines("Fault", on_section([ends]), INK, dash="dash"))
    return Figure(data, _true_to_scale("Distance along section A-B", "Elevation", 520))


def _traces(holes: Holes) -> list[Floats]:
    lines = holes.traces().polylines(holes.ends, sag=0.2)
    return [line[XYZ].to_numpy() for _, line in lines.groupby("hole")]


def _lines(name: str, paths: Sequence[Floats], colour: str, dash: str = "solid") -> dict[str, Any]:
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([np.vstack([path, gap]) for path in paths] or [gap]).round(1).T
    line = {"color": colour, "width": 1, "dash": dash}
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "name"}


def _area(name: str, rings: Sequence[Floats], colour: str) -> dict[str, Any]:
    return _lines(name, rings, colour) | {"fill": "toself", "fillcolor": colour}


def _true_to_scale(across: str, up: str, height: int) -> dict[str, Any]:
    return {
        "height": height,
        "xaxis": {"title": axis_title(across, "m"), **_NUMBERS},
        "yaxis": {"title": axis_title(up, "m"), "scaleanchor": "x", **_NUMBERS},
    }
