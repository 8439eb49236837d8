"""The scale-space plot of one hole (figure 3 of Hill, Pearce and Stromberg, 2021)."""

from typing import Any

import numpy as np

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.spatial.mosaic import wavelets
from gossan.spatial.mosaic.sampled_runs import SampledRuns
from gossan.views.holes.sections import titled
from gossan.views.report.page import Figure, literal

DEPTHS_SHOWN = 400
PANELS_ACROSS = 7


def scale_space_figure(logs: PseudoLogs, hole: str) -> Figure:
    """A panel per signal: first-order coefficients in colour, second-order zeros as lines."""
    all_holes = logs.stretches
    keys = [spelling_key(name) for name in all_holes.names]
    own = all_holes.hole == (keys.index(spelling_key(hole)) if spelling_key(hole) in keys else -1)
    if not own.any():
        raise SettingsError(f"--scale-space: there is no assayed hole called '{hole}'.")
    stretches = SampledRuns.of(
        all_holes.names, all_holes.hole[own], all_holes.top[own], all_holes.bottom[own]
    )
    curves, names = stretches.bridge(logs.signals.curves[own]), logs.model.recipe_.names
    span = stretches.bottom[-1] - stretches.top[0]
    data: list[dict[str, Any]] = []
    for series in wavelets.resample(stretches, curves, logs.model.min_scale):
        scales, levels = zip(*wavelets.transform([series], halving=False), strict=True)
        depth = series.top + (np.arange(series.points) + 0.5) * series.length / series.points
        first = np.vstack(levels).T
        second = np.gradient(first, axis=0)
        shown = slice(None, None, int(series.points / (DEPTHS_SHOWN * series.length / span)) + 1)
        number = str(series.signal + 1) if series.signal else ""
        grid = {
            "x": np.concatenate(scales).round(3), "y": depth[shown].round(2),
            "xaxis": f"x{number}", "yaxis": f"y{number}",
        }  # fmt: skip
        second = second[shown] / np.abs(second).max(axis=0).clip(1e-12)
        data += [
            {"type": "heatmap", "z": first[shown].round(2), "coloraxis": "coloraxis", **grid},
            {
                "type": "contour", "z": second.round(3), "showscale": False, "showlegend": False,
                "contours": {"coloring": "none", "start": 1e-4, "end": 1e-4, "size": 1},
                "line": {"color": "#000", "width": 0.5}, "hoverinfo": "skip", **grid,
            },
        ]  # fmt: skip
    rows = -(-len(names) // PANELS_ACROSS)
    across = -(-len(names) // rows)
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
    unit = logs.holes.depth_unit
    for index, name in enumerate(names):
        number, leftmost = str(index + 1) if index else "", index % across == 0
        title = titled(f"{literal(name)}<br>Scale", unit)
        layout[f"xaxis{number}"] = {"type": "log", "dtick": 1, "title": title}
        layout[f"yaxis{number}"] = {
            "range": [stretches.bottom[-1], stretches.top[0]],
            "showticklabels": leftmost,
            "title": titled("Depth", unit) if leftmost else None,
        }
    return Figure(data, layout)
