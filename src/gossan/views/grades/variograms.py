"""Variogram models against their experimental points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gossan.models.grades.composites import Grades
from gossan.spatial.ellipsoids import axes
from gossan.spatial.variograms.experimental import downhole_variogram, variogram_map
from gossan.spatial.variograms.fitting import VariogramFit
from gossan.spatial.variograms.model import Variogram
from gossan.views.palette import DISTINCT, RAMP
from gossan.views.report.page import Figure, Section, Table, axis_suffix, axis_title, literal

AXES = ("Major", "Semi-major", "Minor")
WELL_MEASURED_PAIRS = 30

Panel = tuple[str, pd.DataFrame, np.ndarray]
"""A title, its measured points, and the directions along which the model is drawn."""


def describe(model: Variogram) -> str:
    parts = [f"nugget {model.nugget:.3g}"]
    for structure in model.structures:
        if np.ptp(structure.ranges) == 0:
            shape = f"{structure.ranges[0]:.4g}"
        else:
            ranges = "/".join(f"{length:.4g}" for length in structure.ranges)
            angles = "/".join(f"{angle:.0f}" for angle in structure.angles)
            shape = f"{ranges} at {angles}"
        parts.append(f"{structure.kind} {structure.sill:.3g}, range {shape}")
    return " + ".join(parts)


def variogram_section(
    entries: Sequence[tuple[Grades, Variogram, VariogramFit | None]],
    length: float,
    unit: str | None,
    maps: bool = False,
    title: str = "Variograms",
) -> Section:
    rows = []
    for grades, model, _ in entries:
        rows.append([grades.title, "nugget", model.nugget])
        rows += [
            ["", structure.kind, structure.sill, *structure.ranges, *structure.angles]
            for structure in model.structures
        ]
    headers = ["", "Structure", "Partial sill", *AXES, "Azimuth", "Dip", "Rake"]
    blocks: list[str | Table | Figure] = [
        "variograms.json holds these models. Edit it, and pass it back with --variogram. The "
        "panels show the measured directions nearest to each axis; the grey bars are the numbers "
        "of pairs.",
        Table(
            pd.DataFrame(
                [row + [np.nan] * (len(headers) - len(row)) for row in rows], columns=headers
            )
        ),
    ]
    for grades, model, fit in entries:
        if fit is None:
            continue
        if not fit.structured:
            blocks.append(f"No spatial structure was found in {grades.title}.")
        blocks.append(_fit_figure(grades, model, fit, length, unit))
        if maps:
            blocks.append(_variogram_maps(grades, _farthest_shown(model, fit.points), unit))
    return Section(title, blocks)


def _farthest_shown(model: Variogram, points: pd.DataFrame) -> float:
    """Far enough to see the sill, and no further."""
    longest = max((max(structure.ranges) for structure in model.structures), default=np.inf)
    return float(min(2.5 * longest, points["distance"].max()))


def _nearest_cones(model: Variogram, points: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """For each axis of the model, the measured direction nearest to it, with a title."""
    cones = dict(list(points[points["pairs"] >= 5].groupby(["azimuth", "dip"])))
    well_measured = {
        key: cone
        for key, cone in cones.items()
        if (cone["pairs"] >= WELL_MEASURED_PAIRS).sum() >= 4
    }
    cones = well_measured or cones
    chosen = []
    for name, axis in zip(AXES, model.anisotropy()[1], strict=True):
        if cones:
            alignment = {angles: abs(axes((*angles, 0))[0] @ axis) for angles in cones}
            azimuth, dip = max(alignment, key=alignment.__getitem__)
            chosen.append((f"{name}: {azimuth:03.0f}°, dip {dip:.0f}°", cones.pop((azimuth, dip))))
    return chosen


def down_hole_panel(grades: Grades, fit: VariogramFit, length: float) -> Panel:
    """Lags are of `length`, unless this variable's composites are much longer."""
    table = grades.composites
    median_length = float((table["to"] - table["from"]).median())
    length = median_length if median_length > 1.5 * length else length
    down = downhole_variogram(
        table["hole"],
        (table["from"] + table["to"]) / 2,
        grades.values,
        length,
        13,
        estimator="correlogram" if fit.standardised else "classical",
    ).dropna()
    same_hole_as_last = (table["hole"] == table["hole"].shift()).to_numpy()[1:]
    heading = np.diff(grades.points, axis=0)[same_hole_as_last]
    heading = heading[:: len(heading) // 50 + 1]
    heading = heading / np.linalg.norm(heading, axis=1, keepdims=True).clip(1e-12)
    return "Down the hole", down, heading


def _fit_figure(
    grades: Grades, model: Variogram, fit: VariogramFit, length: float, unit: str | None
) -> Figure:
    panels = [down_hole_panel(grades, fit, length), *_cone_panels(model, fit.points)]
    measure = "Gamma, from the correlogram" if fit.standardised else "Gamma"
    return _panels_figure(model, panels, grades.title, measure, unit)


def edited_figure(model: Variogram, down: Panel, points: pd.DataFrame) -> Figure:
    """Any model against the measured points."""
    return _panels_figure(model, [down, *_cone_panels(model, points)], "", "Gamma", None)


def _cone_panels(model: Variogram, points: pd.DataFrame) -> list[Panel]:
    panels = []
    for name, cone in _nearest_cones(model, points):
        mean = cone[["dx", "dy", "dz"]].to_numpy().sum(axis=0)
        near = cone["distance"] <= _farthest_shown(model, points)
        panels.append(
            (name, cone[near] if near.sum() >= 3 else cone, mean[None] / np.linalg.norm(mean))
        )
    return panels


def _panels_figure(
    model: Variogram, panels: Sequence[Panel], title: str, measure: str, unit: str | None
) -> Figure:
    panels = [panel for panel in panels if len(panel[1])]
    highest_gamma = 1.15 * max(
        [model.sill, *(points["gamma"].quantile(0.9) for _, points, _ in panels)]
    )
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {
        "height": 340,
        "title": {"text": literal(title), "x": 0, "font": {"size": 15}},
        "showlegend": False,
    }
    for index, (name, points, directions) in enumerate(panels):
        # A panel has one x axis, and two y axes: for the bars of pairs, and for gamma.
        x, bars, y = axis_suffix(index), axis_suffix(2 * index), axis_suffix(2 * index + 1)
        distances = np.linspace(1e-3, points["distance"].max(), 80)
        curve = np.mean([model(np.outer(distances, direction)) for direction in directions], axis=0)
        gamma_axes = {"xaxis": f"x{x}", "yaxis": f"y{y}"}
        data += [
            {
                "type": "bar",
                "x": points["distance"].round(2),
                "y": points["pairs"],
                "width": distances[-1] / 60,
                "marker": {"color": "#d9dde2"},
                "xaxis": f"x{x}",
                "yaxis": f"y{bars}",
                "hovertemplate": "%{y:,} pairs<extra></extra>",
            },
            {
                "x": distances.round(2),
                "y": curve,
                "mode": "lines",
                "line": {"color": DISTINCT[5]},
                "name": "Model",
                **gamma_axes,
            },
            {
                "x": points["distance"].round(2),
                "y": points["gamma"],
                "customdata": points["pairs"],
                "mode": "markers",
                "marker": {"color": DISTINCT[0]},
                "hovertemplate": "%{y:.3g} at %{x}, %{customdata:,} pairs<extra></extra>",
                **gamma_axes,
            },
        ]
        span = [index / len(panels), (index + 1) / len(panels) - 0.045]
        layout[f"xaxis{x}"] = {
            "title": axis_title(f"{name}<br>Distance", unit),
            "domain": span,
            "anchor": f"y{bars}",
            "rangemode": "tozero",
        }
        layout[f"yaxis{bars}"] = {
            "anchor": f"x{x}",
            "side": "right",
            "range": [0, 3 * points["pairs"].max()],
            "showgrid": False,
            "tickvals": [points["pairs"].max()],
            "tickformat": ".2~s",
            "tickfont": {"color": "#59636e"},
        }
        layout[f"yaxis{y}"] = {
            "anchor": f"x{x}",
            "overlaying": f"y{bars}",
            "range": [0, highest_gamma],
            "showticklabels": index == 0,
            "tickmode": "auto",
            "title": {"text": "" if index else measure},
        }
    return Figure(data, layout)


def _variogram_maps(grades: Grades, reach: float, unit: str | None) -> Figure:
    """Gamma by direction and distance, in plan and in two sections."""
    planes = {
        "Plan": ((0, 0, 0), "NESW"),
        "Looking north": ((90, 0, 90), ["E", "Down", "W", "Up"]),
        "Looking west": ((0, 0, 90), ["N", "Down", "S", "Up"]),
    }
    rows, lag = slice(None, None, len(grades.values) // 12_000 + 1), reach / 12
    data: list[dict[str, Any]] = []
    scale = [[step / (len(RAMP) - 1), colour] for step, colour in enumerate(RAMP)]
    layout: dict[str, Any] = {
        "height": 360,
        "showlegend": False,
        "annotations": [],
        "margin": {"t": 50, "b": 30},
    }
    layout["coloraxis"] = {
        "colorscale": scale,
        "cmin": 0,
        "cmax": 1.2 * grades.values.var(),
        "colorbar": {"title": {"text": "Gamma"}},
    }
    for index, (name, (plane, compass)) in enumerate(planes.items()):
        cells = variogram_map(
            grades.points[rows], grades.values[rows], lag, 8, plane=plane, estimator="correlogram"
        )
        cells = cells.assign(base=cells.groupby("angle").cumcount() * lag).query("pairs >= 10")
        cells = pd.concat([cells, cells.assign(angle=cells["angle"] + 180)])
        polar = f"polar{axis_suffix(index)}"
        data.append(
            {
                "type": "barpolar",
                "subplot": polar,
                "theta": cells["angle"],
                "base": cells["base"],
                "r": [lag] * len(cells),
                "width": 15,
                "marker": {"color": cells["gamma"], "coloraxis": "coloraxis", "line": {"width": 0}},
                "customdata": cells["pairs"],
                "hovertemplate": "%{marker.color:.3g}, %{customdata:,} pairs<extra></extra>",
            }
        )
        layout[polar] = {
            "domain": {"x": [index / 3 + 0.03, (index + 1) / 3 - 0.03]},
            "barmode": "overlay",
            "angularaxis": {
                "direction": "clockwise",
                "rotation": 0 if index else 90,
                "tickvals": [0, 90, 180, 270],
                "ticktext": list(compass),
            },
            "radialaxis": {"range": [0, 8 * lag], "visible": False},
        }
        text = f"{name}, out to {8 * lag:,.0f} {unit or ''}"
        layout["annotations"].append(
            {
                "text": text,
                "x": (index + 0.5) / 3,
                "y": 1.17,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "center",
                "showarrow": False,
            }
        )
    return Figure(data, layout)
