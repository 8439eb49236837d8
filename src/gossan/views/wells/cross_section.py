"""A section through wells: predicted rock beside logged rock, along a line across the field."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.spatial.holes.traces import Traces
from gossan.views.report.page import Figure, axis_title, literal

WELLS_SHOWN = 16


def wells_along_a_line(sites: pd.DataFrame, level: pd.Series | None = None) -> list[str]:
    """Wells near a line through the middle of `sites` (x and y by name), in order along it.

    The line runs down the gradient of `level`, or else the length of the field.
    """
    placed = sites.dropna()
    if len(placed) < 3:
        return list(sites.index[:WELLS_SHOWN])
    xy = (placed - placed.mean()).to_numpy()
    heading = np.linalg.svd(xy, full_matrices=False)[2][0]
    if level is not None:
        slope = np.linalg.lstsq(xy, level.reindex(placed.index, fill_value=0).to_numpy())[0]
        heading = -slope / np.linalg.norm(slope) if slope.any() else heading
    line = pd.DataFrame(
        {"along": xy @ heading, "offset": np.abs(xy @ [-heading[1], heading[0]])}, placed.index
    )
    if len(line) > WELLS_SHOWN:
        line = line.nsmallest(max(WELLS_SHOWN, int(1.5 * np.sqrt(len(line)))), "offset")
    line = line.sort_values("along")
    evenly_spaced = np.linspace(0, len(line) - 1, WELLS_SHOWN).round().astype(int)
    return list(line.index[np.unique(evenly_spaced)])


def section(
    wells: Sequence[str],
    predicted: pd.DataFrame,
    logged: pd.DataFrame | None,
    colours: Mapping[str, str],
    traces: Traces | None,
    unit: str | None,
) -> Figure:
    """The tables have hole, from, to and rock. With `traces` the axis is elevation."""
    data, x_of_well = [], {name: index for index, name in enumerate(wells)}
    tracks = [("Predicted", predicted, -0.1, 0.5)]
    if logged is not None:
        tracks.append(("Logged", logged, 0.28, 0.2))
    in_legend: set[str] = set()
    for title, table, shift, width in tracks:
        for rock, beds in table[table["hole"].isin(wells)].groupby("rock"):
            top, bottom = (beds[end].to_numpy() for end in ("from", "to"))
            if traces:
                top, bottom = (traces.locate(beds["hole"], end)[:, 2] for end in (top, bottom))
            data.append(
                {
                    "type": "bar",
                    "name": literal(rock),
                    "legendgroup": rock,
                    "showlegend": rock not in in_legend,
                    "x": beds["hole"].map(x_of_well).to_numpy() + shift,
                    "base": top.round(3),
                    "y": (bottom - top).round(3),
                    "width": width,
                    "marker": {"color": colours[rock], "line": {"width": 0}},
                    "customdata": beds[["from", "to"]].round(2).to_numpy(),
                    "hovertemplate": f"{title}: {literal(rock)}<br>%{{customdata[0]}} to "
                    "%{customdata[1]}<extra></extra>",
                }
            )
            in_legend.add(rock)
    layout = {
        "height": 620,
        "barmode": "overlay",
        "xaxis": {
            "tickvals": list(x_of_well.values()),
            "ticktext": list(map(literal, wells)),
            "showgrid": False,
            "zeroline": False,
        },
        "yaxis": {
            "title": axis_title("Elevation" if traces else "Depth", unit),
            "autorange": True if traces else "reversed",
            "zeroline": False,
        },
    }
    return Figure(data, layout)
