"""A zoomable map of rasters, with targets, faults, occurrences and samples to switch on and off."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely

from gossan.spatial.maps.lattice import Lattice
from gossan.spatial.maps.survey import Survey
from gossan.views.exports.qgis import FAULT, OCCURRENCE, SAMPLE, TARGET, ramp_stops
from gossan.views.palette import RAMP
from gossan.views.report.page import Figure, literal

# A larger raster is drawn from one cell in several. The GeoTIFFs have them all.
FIRST_RASTER_PIXELS, OTHER_RASTER_PIXELS = 300_000, 100_000

SAMPLES_DRAWN, TARGETS_NUMBERED = 8000, 20


@dataclass(frozen=True)
class ShownRaster:
    """A raster as it is shown: every `step`th cell, to three figures."""

    values: np.ndarray
    step: int
    stops: list[float]

    @classmethod
    def of(cls, raster: np.ndarray, first: bool) -> ShownRaster:
        pixels = FIRST_RASTER_PIXELS if first else OTHER_RASTER_PIXELS
        step = int(np.ceil(np.sqrt(raster.size / pixels)))
        values = raster[step // 2 :: step, step // 2 :: step].astype(float)
        stops = ramp_stops(raster)
        decimals = 2 - int(np.floor(np.log10(stops[-1] - stops[0] or 1)))
        return cls(values.round(decimals), step, stops)


def zoomable_figure(
    rasters: Mapping[str, ShownRaster],
    lattice: Lattice,
    survey: Survey,
    targets: tuple[pd.DataFrame, np.ndarray] | None = None,
) -> Figure:
    """A menu picks the raster, and the legend switches the rest."""
    data: list[dict[str, Any]] = [
        _heatmap(name, raster, lattice) | {"visible": index == 0}
        for index, (name, raster) in enumerate(rasters.items())
    ]
    samples = survey.samples.iloc[:: len(survey.samples) // SAMPLES_DRAWN + 1]
    data.append(
        _markers("Samples", samples, {"color": SAMPLE, "size": 3}) | {"visible": "legendonly"}
    )
    if survey.area is not None:
        data.append(
            _lines("Study area", survey.area.boundary, lattice, {"color": SAMPLE, "dash": "dash"})
        )
    if len(survey.faults):
        data.append(_lines("Faults", survey.faults, lattice, {"color": FAULT, "width": 1}))
    if targets is not None and len(targets[0]):
        table, outlines = targets
        best = table.head(TARGETS_NUMBERED)
        data.append(
            _lines("Targets", shapely.boundary(outlines), lattice, {"color": TARGET, "width": 1.5})
        )
        data.append(
            _markers(
                "Target ranks",
                best,
                {"color": "white", "size": 17, "line": {"color": TARGET, "width": 1}},
            )
            | {
                "mode": "markers+text",
                "text": best["rank"].to_numpy(),
                "textfont": {"size": 10},
                "hovertext": list(map(literal, best["elements"])),
            }
        )
    known = survey.occurrences
    if len(known):
        style = {
            "color": OCCURRENCE,
            "symbol": "diamond",
            "size": 7,
            "line": {"color": FAULT, "width": 1},
        }
        data.insert(
            len(rasters),
            _markers("Known occurrences", known, style)
            | {"hovertext": [literal(str(name)) for name in known["name"]]},
        )
    return Figure(data, _layout(list(rasters), lattice, survey))


def _layout(rasters: list[str], lattice: Lattice, survey: Survey) -> dict[str, Any]:
    buttons = [
        {
            "label": literal(name),
            "method": "restyle",
            "args": [{"visible": [name == other for other in rasters]}, list(range(len(rasters)))],
        }
        for name in rasters
    ]
    left, bottom, right, top = lattice.bounds
    unit = " (m)" if survey.crs and survey.metre == 1 else ""
    axis = {"tickformat": ",.0f", "showgrid": False, "constrain": "domain"}
    return {
        "height": 570,
        "dragmode": "pan",
        "margin": {"t": 60},
        "xaxis": axis | {"title": {"text": f"Easting{unit}"}, "range": [left, right]},
        "yaxis": axis
        | {"title": {"text": f"Northing{unit}"}, "range": [bottom, top], "scaleanchor": "x"},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1.01, "yanchor": "bottom"},
        "showlegend": True,
        "updatemenus": [
            {"buttons": buttons, "x": 0, "xanchor": "left", "y": 1.01, "yanchor": "bottom"}
        ],
    }


def _heatmap(name: str, drawn: ShownRaster, lattice: Lattice) -> dict[str, Any]:
    x, y = lattice.centres(np.array([drawn.step // 2 * (lattice.columns + 1)]))[0]
    low, high, size = drawn.stops[0], drawn.stops[-1], drawn.step * lattice.cell
    places = (
        np.subtract(drawn.stops, low) / (high - low) if high > low else np.linspace(0, 1, len(RAMP))
    )
    return {
        "type": "heatmap",
        "z": drawn.values,
        "x0": x,
        "dx": size,
        "y0": y,
        "dy": -size,
        "zmin": low,
        "zmax": high,
        "colorscale": [list(stop) for stop in zip(places, RAMP, strict=True)],
        "colorbar": {"title": {"text": literal(name), "side": "right"}, "thickness": 14},
        "hoverongaps": False,
        "hovertemplate": "%{z}<br>%{x:,.0f}, %{y:,.0f}<extra></extra>",
    }


def _markers(name: str, table: pd.DataFrame, style: Mapping[str, Any]) -> dict[str, Any]:
    x, y = (table[axis].round(1).to_numpy() for axis in "xy")
    return {"name": name, "mode": "markers", "x": x, "y": y, "marker": style, "hoverinfo": "text"}


def _lines(name: str, lines: Any, lattice: Lattice, style: Mapping[str, Any]) -> dict[str, Any]:
    lines = shapely.simplify(
        shapely.clip_by_rect(lines, *shapely.box(*lattice.bounds).buffer(lattice.cell).bounds),
        lattice.cell / 5,
    )
    points, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    x, y = np.insert(points, np.flatnonzero(np.diff(line)) + 1, np.nan, axis=0).round(1).T
    return {"name": name, "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}
