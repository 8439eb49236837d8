"""Figures of a block model: grade-tonnage curves and swaths."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, axis_suffix, axis_title, literal


def grade_tonnage(curves: Mapping[str, pd.DataFrame], titles: Mapping[str, str]) -> Figure:
    """Tonnes (or volume), grade and metal above each cut-off. The first curve is the main one."""
    amount = "tonnes" if "tonnes" in next(iter(curves.values())) else "volume"
    panels = {
        titles[column]: pd.DataFrame(
            {label: curve.set_index("cutoff")[column] for label, curve in curves.items()}
        )
        for column in (amount, "grade", "metal")
    }
    figure = _side_by_side([(lines, titles["cutoff"], title) for title, lines in panels.items()])
    # The waste around a thin body would press the rest of the curve flat.
    amounts = panels[titles[amount]].iloc[:, 0].to_numpy()
    if len(amounts) > 1 and amounts[0] > 10 * amounts[1] > 0:
        figure.layout["yaxis"] |= {"type": "log", "dtick": 1}
    return figure


def swaths(panels: Mapping[str, pd.DataFrame], name: str, unit: str | None) -> Figure:
    return _side_by_side(
        [(lines, axis_title(title, unit)["text"], name) for title, lines in panels.items()]
    )


def _side_by_side(panels: list[tuple[pd.DataFrame, str, str]]) -> Figure:
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"height": 380, "legend": {"orientation": "h", "y": 1.14}}
    for index, (lines, x_title, y_title) in enumerate(panels):
        suffix = axis_suffix(index)
        for (label, values), colour in zip(lines.items(), DISTINCT, strict=False):
            data.append(
                {
                    "name": label,
                    "legendgroup": label,
                    "showlegend": bool(label) and index == 0,
                    "x": lines.index,
                    "y": values,
                    "mode": "lines+markers",
                    "marker": {"size": 4},
                    "xaxis": f"x{suffix}",
                    "yaxis": f"y{suffix}",
                    "line": {"color": colour, "width": 3 if colour == DISTINCT[0] else 1.5},
                }
            )
        span = [index / len(panels), (index + 1) / len(panels) - 0.06]
        layout[f"xaxis{suffix}"] = {
            "title": {"text": literal(x_title)},
            "domain": span,
            "anchor": f"y{suffix}",
            "tickformat": ",~f",
        }
        layout[f"yaxis{suffix}"] = {
            "title": {"text": literal(y_title), "standoff": 4},
            "anchor": f"x{suffix}",
            "rangemode": "tozero",
        }
    return Figure(data, layout)
