"""Figures of a block model: grade-tonnage curves and swaths."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gossan.views.holes.sections import titled
from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, literal


def grade_tonnage(curves: Mapping[str, pd.DataFrame], titles: Mapping[str, str]) -> Figure:
    """Tonnes (or volume), grade and metal above each cut-off. The first curve is the main one."""
    amount = "tonnes" if "tonnes" in next(iter(curves.values())) else "volume"
    panels = {
        titles[column]: pd.DataFrame(
            {label: one.set_index("cutoff")[column] for label, one in curves.items()}
        )
        for column in (amount, "grade", "metal")
    }
    return _side_by_side([(lines, titles["cutoff"], title) for title, lines in panels.items()])


def swaths(panels: Mapping[str, pd.DataFrame], name: str, unit: str | None) -> Figure:
    return _side_by_side(
        [(lines, titled(title, unit)["text"], name) for title, lines in panels.items()]
    )


def _side_by_side(panels: list[tuple[pd.DataFrame, str, str]]) -> Figure:
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"height": 380, "legend": {"orientation": "h", "y": 1.14}}
    for index, (lines, across, up) in enumerate(panels):
        number = str(index + 1) if index else ""
        for (label, values), colour in zip(lines.items(), DISTINCT, strict=False):
            data.append(
                {
                    "name": label,
                    "legendgroup": label,
                    "showlegend": bool(label) and not index,
                    "x": lines.index,
                    "y": values,
                    "mode": "lines+markers",
                    "marker": {"size": 4},
                    "xaxis": f"x{number}",
                    "yaxis": f"y{number}",
                    "line": {"color": colour, "width": 3 if colour == DISTINCT[0] else 1.5},
                }
            )
        span = [index / len(panels), (index + 1) / len(panels) - 0.06]
        layout[f"xaxis{number}"] = {
            "title": {"text": literal(across)},
            "domain": span,
            "anchor": f"y{number}",
            "tickformat": ",~f",
        }
        layout[f"yaxis{number}"] = {
            "title": {"text": literal(up), "standoff": 4},
            "anchor": f"x{number}",
            "rangemode": "tozero",
        }
    return Figure(data, layout)
