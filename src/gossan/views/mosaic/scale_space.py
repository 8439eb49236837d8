"""The scale-space plot of one hole (figure 3 of Hill, Pearce and Stromberg, 2021)."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.spatial.mosaic import wavelets
from gossan.spatial.mosaic.sampled_runs import SampledRuns
from gossan.views.report.page import Figure, axis_suffix, axis_title, literal

DEPTHS_SHOWN = 400
PANELS_ACROSS = 7


def scale_space_figure(logs: PseudoLogs, hole: str) -> Figure:
    """A panel per signal: first-order coefficients in colour, second-order zeros as lines."""
    all_runs = logs.sampled_runs
    keys = [spelling_key(name) for name in all_runs.names]
    hole_index = keys.index(spelling_key(hole)) if spelling_key(hole) in keys else -1
    in_hole = all_runs.hole == hole_index
    if not in_hole.any():
        raise SettingsError(f"--scale-space: there is no assayed hole called '{hole}'.")
    runs = SampledRuns.of(
        all_runs.names, all_runs.hole[in_hole], all_runs.top[in_hole], all_runs.bottom[in_hole]
    )
    curves = runs.bridge(logs.signals.curves[in_hole])
    span = runs.bottom[-1] - runs.top[0]
    data: list[dict[str, Any]] = []
    for series in wavelets.resample(runs, curves, logs.model.min_scale):
        scales, levels = zip(*wavelets.transform([series], halving=False), strict=True)
        depth = series.top + (np.arange(series.points) + 0.5) * series.length / series.points
        first_order = np.vstack(levels).T
        second_order = np.gradient(first_order, axis=0)
        shown = slice(None, None, int(series.points / (DEPTHS_SHOWN * series.length / span)) + 1)
        suffix = axis_suffix(series.signal)
        grid = {
            "x": np.concatenate(scales).round(3), "y": depth[shown].round(2),
            "xaxis": f"x{suffix}", "yaxis": f"y{suffix}",
        }  # fmt: skip
        second_order = second_order[shown] / np.abs(second_order).max(axis=0).clip(1e-12)
        data += [
            {"type": "heatmap", "z": first_order[shown].round(2), "coloraxis": "coloraxis", **grid},
            {
                "type": "contour", "z": second_order.round(3), "showscale": False,
                "showlegend": False,
                "contours": {"coloring": "none", "start": 1e-4, "end": 1e-4, "size": 1},
                "line": {"color": "#000", "width": 0.5}, "hoverinfo": "skip", **grid,
            },
        ]  # fmt: skip
    depths = [runs.bottom[-1], runs.top[0]]
    return Figure(data, _layout(hole, logs.model.recipe_.names, depths, logs.holes.depth_unit))


def _layout(
    hole: str, names: Sequence[str], depths: list[float], unit: str | None
) -> dict[str, Any]:
    rows = ceil(len(names) / PANELS_ACROSS)
    across = ceil(len(names) / rows)
    layout: dict[str, Any] = {
        "title": {"text": literal(hole)},
        "height": 480 * rows,
        "grid": {
            "rows": rows,
            "columns": across,
            "pattern": "independent",
            "xgap": 0.08,
            "ygap": 0.2,
        },
        "coloraxis": {
            "colorscale": [[0, "#2166ac"], [0.5, "#ffffff"], [1, "#b2182b"]],
            "cmid": 0,
            "colorbar": {"title": {"text": "Coefficient"}},
        },
    }
    for index, name in enumerate(names):
        suffix = axis_suffix(index)
        leftmost = index % across == 0
        title = axis_title(f"{literal(name)}<br>Scale", unit)
        layout[f"xaxis{suffix}"] = {"type": "log", "dtick": 1, "title": title}
        layout[f"yaxis{suffix}"] = {
            "range": depths,
            "showticklabels": leftmost,
            "title": axis_title("Depth", unit) if leftmost else None,
        }
    return layout
