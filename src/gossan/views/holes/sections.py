"""Report sections that describe the drilling itself."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.spatial.holes.database import Holes, value_columns
from gossan.spatial.holes.traces import Traces
from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, Section, Table, axis_title, literal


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
    longest = 1.1 * max(
        table_lengths.quantile(0.99) for table_lengths in lengths.values() if len(table_lengths)
    )
    edges = np.linspace(0, longest, 61)
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(table_lengths, edges)[0],
            "marker": {"color": colour},
        }
        for (name, table_lengths), colour in zip(lengths.items(), DISTINCT, strict=False)
    ]
    layout = {"xaxis": {"title": axis_title("Length", unit)}, "yaxis": {"title": {"text": "Count"}}}
    return Figure(bars, layout | {"height": 340})


def _statistics(table: pd.DataFrame, name: str) -> dict[str, object]:
    values = table[name].dropna()
    length = (table["to"] - table["from"])[values.index]
    censored = table.get(name + CENSORED, pd.Series(dtype="str"))
    return {
        "Variable": name,
        "Values": len(values),
        "Blank": len(table) - len(values),
        "Below detection": int(censored.str.startswith("<").sum()),
        "Above range": int(censored.str.startswith(">").sum()),
        "Minimum": values.min(),
        "Median": values.median(),
        "Mean": np.average(values, weights=length) if len(values) else np.nan,
        "Maximum": values.max(),
    }


def _plan_and_section(lines: pd.DataFrame, unit: str | None) -> Figure:
    """Every trace in plan, and projected on an east-west section, both true to scale."""
    collars = lines.drop_duplicates("hole").round(2)
    # Points along a straight stretch add nothing at this size.
    depth_band = lines["depth"] // max(lines["depth"].max() / 60, 1e-9)
    starts_band = depth_band.groupby(lines["hole"]).diff() != 0
    ends_hole = lines["hole"] != lines["hole"].shift(-1)
    lines = lines[starts_band | ends_hole].round(1)
    breaks = np.flatnonzero(lines["hole"] != lines["hole"].shift())
    path = {axis: np.insert(lines[axis].to_numpy(), breaks, np.nan) for axis in "xyz"}
    data = []
    for panel, vertical in (("", "y"), ("2", "z")):
        axes = {"xaxis": f"x{panel}", "yaxis": f"y{panel}", "showlegend": not panel}
        data += [
            {
                "name": "Trace", "x": path["x"], "y": path[vertical], "mode": "lines",
                "line": {"color": "#59636e", "width": 1}, "hoverinfo": "skip", **axes,
            },
            {
                "name": "Collar", "x": collars["x"], "y": collars[vertical], "mode": "markers",
                "text": collars["hole"].map(literal), "hoverinfo": "text+x+y",
                "marker": {"color": "#9a3f16", "size": 6}, **axes,
            },
        ]  # fmt: skip
    number_format = {"tickformat": ",~f", "hoverformat": ",.1f"}
    layout = {
        "height": 520,
        "xaxis": {"title": axis_title("Easting", unit), "domain": [0, 0.45], **number_format},
        "yaxis": {"title": axis_title("Northing", unit), "scaleanchor": "x", **number_format},
        "xaxis2": {
            "title": axis_title("Easting", unit),
            "domain": [0.54, 1],
            "anchor": "y2",
            **number_format,
        },
        "yaxis2": {
            "title": axis_title("Elevation", unit),
            "anchor": "x2",
            "scaleanchor": "x2",
            **number_format,
        },
    }
    return Figure(data, layout)
