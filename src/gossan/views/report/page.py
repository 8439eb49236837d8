"""The one report builder: sections of text, tables and figures, in a page that works offline."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from gossan import __version__
from gossan.views.embedding import plotly_script, render

FINDINGS_SHOWN = 25
"""The most findings of each kind that the report lists. findings.csv has them all."""


@dataclass(frozen=True)
class Table:
    """`colours` puts a swatch beside matching cells of the first column.

    Small numbers are rounded to `figures` significant digits, and large ones to whole numbers.
    """

    frame: pd.DataFrame
    colours: Mapping[str, str] = field(default_factory=dict)
    figures: int = 3

    @property
    def numeric(self) -> list[bool]:
        return [pd.api.types.is_numeric_dtype(kind) for kind in self.frame.dtypes]

    @property
    def rows(self) -> list[list[str]]:
        return [[self._text(cell) for cell in row] for row in self.frame.itertuples(index=False)]

    def _text(self, cell: Any) -> str:
        if pd.isna(cell):
            return ""
        if isinstance(cell, float) and abs(cell) < 10 ** (self.figures - 1):
            return np.format_float_positional(cell, self.figures, fractional=False, trim="-")
        return cell if isinstance(cell, str) else f"{cell:,.0f}"


@dataclass(frozen=True)
class Figure:
    """A plotly figure as plain data. Users' text in it must have passed through `literal`."""

    data: list[dict[str, Any]]
    layout: dict[str, Any]

    @property
    def spec(self) -> Any:
        """The figure as JSON types, with null for NaN."""
        text = json.dumps([self.data, self.layout], default=lambda array: array.tolist())
        return json.loads(text, parse_constant=lambda _: None)


@dataclass(frozen=True)
class StripLogs:
    """Down-hole tracks, drawn one hole at a time. `StripBuilder` makes them."""

    spec: dict[str, Any]


@dataclass(frozen=True)
class Links:
    targets: Mapping[str, str]


@dataclass(frozen=True)
class Picture:
    source: str
    description: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table | Figure | StripLogs | Links | Picture]


def literal(text: str) -> str:
    """Text that plotly shows as it is, and does not read as its subset of HTML."""
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("%{", "&#37;{")
    )


def axis_title(name: str, unit: str | None) -> dict[str, str]:
    return {"text": f"{name} ({unit})" if unit else name}


def axis_suffix(index: int) -> str:
    """plotly's axes are x, x2, x3 and so on. This is the ending for an index from 0."""
    return str(index + 1) if index else ""


def readable_headers(table: pd.DataFrame) -> pd.DataFrame:
    """The table with headers such as "Weighted F1", and three decimals."""
    headers = {name: str(name).replace("_", " ").capitalize().replace("f1", "F1") for name in table}
    return table.round(3).rename(columns=headers)


def links_to(files: Mapping[str, str], written: Collection[str]) -> Links:
    """Links to those of the `files`, by label, that were written."""
    return Links({label: file for label, file in files.items() if file in written})


def findings_section(findings: pd.DataFrame) -> Section:
    if findings.empty:
        return Section("Findings", ["Nothing was dropped, changed or doubted."])
    by_kind = findings.groupby(["severity", "check", "action"], sort=False)
    shown = by_kind.head(FINDINGS_SHOWN)[["severity", "file", "row", "hole", "reason", "action"]]
    shown["row"] = shown["row"].astype("str")
    return Section(
        "Findings",
        [
            Table(by_kind.size().reset_index(name="count").rename(columns=str.capitalize)),
            f"The first {FINDINGS_SHOWN} of each kind follow; findings.csv has them all.",
            Table(shown.rename(columns=str.capitalize)),
        ],
    )


def write_report(
    title: str, notes: Sequence[str], sections: Sequence[Section], settings: str, path: Path
) -> None:
    plotly = ""
    if any(isinstance(block, Figure) for section in sections for block in section.blocks):
        plotly = Markup(plotly_script().read_text(encoding="utf-8"))
    page = render(
        "report/page.html",
        title=title,
        notes=notes,
        sections=sections,
        settings=settings,
        plotly=plotly,
        version=__version__,
        kind=lambda block: type(block).__name__,
    )
    path.write_text(page, encoding="utf-8")
