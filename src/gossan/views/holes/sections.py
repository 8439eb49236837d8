"""Report sections that describe the drilling itself."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.spatial.holes.database import Holes, value_columns
from gossan.spatial.holes.traces import Traces
from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, Section, Table, literal


def titled(name: str, unit: str | None) -> dict[str, str]:
    return {"text": f"{name} ({unit})" if unit else name}


def drilling_sections(holes: Holes, traces: Traces) -> list[Section]:
    sections = []
    if len(traces.names):
        lines = traces.polylines(holes.ends, sag=0.1)
        sections.append(Section("Traces", [_plan_and_section(lines, holes.length_unit)]))
    values = pd.DataFrame(
        [
            _statistics(table, name)
            for table in holes.tables.values()
            for name in value_columns(table)
        ]
    )
    if len(values):
        note = "Means are weighted by length, with results below detection at half their limit."
        sections.append(Section("Values", [note, Table(values)]))
    return sections


def length_histogram(tables: Mapping[str, pd.DataFrame], unit: str | None) -> Figure:
    lengths = {name: (table["to"] - table["from"]).round(6) for name, table in tables.items()}
    longest = 1.1 * max(each.quantile(0.99) for each in lengths.values() if len(each))
    edges = np.linspace(0, longest, 61)
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(each, edges)[0],
            "marker": {"color": colour},
        }
        for (name, each), colour in zip(lengths.items(), DISTINCT, strict=False)
    ]
    layout = {"xaxis": {"title": titled("Length", unit)}, "yaxis": {"title": {"text": "Count"}}}
    return Figure(bars, layout | {"height": 340})


def _statistics(table: pd.DataFrame, name: str) -> dict[str, object]:
    values = table[name].dropna()
    length = (table["to"] - table["from"])[values.index]
    said = table.get(name + CENSORED, pd.Series(dtype="str"))
    return {
        "Variable": name,
        "Values": len(values),
        "Blank": len(table) - len(values),
        "Below detection": int(said.str.startswith("<").sum()),
        "Above range": int(said.str.startswith(">").sum()),
        "Minimum": values.min(),
        "Median": values.median(),
        "Mean": np.average(values, weights=length) if len(values) else np.nan,
        "Maximum": values.max(),
    }


def _plan_and_section(lines: pd.DataFrame, unit: str | None) -> Figure:
    """Every trace in plan, and projected on an east-west section, both true to scale."""
    collars = lines.drop_duplicates("hole").round(2)
    # Points along a straight stretch add nothing at this size.
    band = (lines["depth"] // max(lines["depth"].max() / 60, 1e-9)).groupby(lines["hole"]).diff()
    lines = lines[(band != 0) | (lines["hole"] != lines["hole"].shift(-1))].round(1)
    breaks = np.flatnonzero(lines["hole"] != lines["hole"].shift())
    path = {axis: np.insert(lines[axis].to_numpy(), breaks, np.nan) for axis in "xyz"}
    data = []
    for panel, upright in (("", "y"), ("2", "z")):
        axes = {"xaxis": f"x{panel}", "yaxis": f"y{panel}", "showlegend": not panel}
        data += [
            {
                "name": "Trace", "x": path["x"], "y": path[upright], "mode": "lines",
                "line": {"color": "#59636e", "width": 1}, "hoverinfo": "skip", **axes,
            },
            {
                "name": "Collar", "x": collars["x"], "y": collars[upright], "mode": "markers",
                "text": collars["hole"].map(literal), "hoverinfo": "text+x+y",
                "marker": {"color": "#9a3f16", "size": 6}, **axes,
            },
        ]  # fmt: skip
    whole = {"tickformat": ",~f", "hoverformat": ",.1f"}
    layout = {
        "height": 520,
        "xaxis": {"title": titled("Easting", unit), "domain": [0, 0.45], **whole},
        "yaxis": {"title": titled("Northing", unit), "scaleanchor": "x", **whole},
        "xaxis2": {"title": titled("Easting", unit), "domain": [0.54, 1], "anchor": "y2", **whole},
        "yaxis2": {
            "title": titled("Elevation", unit),
            "anchor": "x2",
            "scaleanchor": "x2",
            **whole,
        },
    }
    return Figure(data, layout)
