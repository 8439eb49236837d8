"""Contact plots."""

from collections.abc import Mapping

import pandas as pd

from gossan.views.palette import DISTINCT, TRACE
from gossan.views.report.page import Figure, Section, axis_title, literal


def contacts_section(
    profiles: Mapping[tuple[str, str], pd.DataFrame], variable: str, unit: str | None
) -> Section:
    guide = (
        "The mean grade down the holes on either side of each contact. A step suits the hard "
        "boundary that is the default. A steady slope suits --soft, or no domains at all."
    )
    figures = [_figure(pair, table, variable, unit) for pair, table in profiles.items()]
    return Section("Contacts", [guide, *figures])


def _figure(pair: tuple[str, str], table: pd.DataFrame, variable: str, unit: str | None) -> Figure:
    sides = table[table["distance"] < 0], table[table["distance"] > 0]
    lines = [
        {
            "name": literal(name),
            "x": side["distance"].to_numpy(),
            "y": side["grade"].to_numpy(),
            "customdata": side["count"].to_numpy(),
            "mode": "lines+markers",
            "line": {"color": colour},
            "hovertemplate": "%{y:.3g}, from %{customdata:,} composites<extra></extra>",
        }
        for name, side, colour in zip(pair, sides, DISTINCT, strict=False)
    ]
    layout = {
        "height": 280,
        "xaxis": {"title": axis_title("Distance from the contact", unit), "zerolinecolor": TRACE},
        "yaxis": {"title": {"text": literal(variable)}, "rangemode": "tozero"},
    }
    return Figure(lines, layout)
