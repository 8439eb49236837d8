"""Figures that show what the classes are made of, and how they meet the logged rocks."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.views.report.page import Figure, axis_suffix, literal

POINTS_SHOWN = 4000
ROCKS_SHOWN = 30


def profiles(logs: PseudoLogs, colours: Mapping[str, str]) -> Figure:
    """A line per class through its standardised signals."""
    medians = _assayed_signals(logs).groupby(logs.sample_classes).median()
    lines = [
        {
            "name": literal(name), "x": list(map(literal, medians.columns)),
            "y": medians.loc[name].round(2), "mode": "lines+markers", "line": {"color": colour},
        }
        for name, colour in colours.items()
        if name in medians.index
    ]  # fmt: skip
    title = {"text": "Class median (standard deviations from the mean)"}
    return Figure(
        lines, {"yaxis": {"title": title, "zeroline": True}, "xaxis": {"type": "category"}}
    )


def scatter_plots(logs: PseudoLogs, colours: Mapping[str, str]) -> list[Figure]:
    """Samples by class, on up to three pairs of the variables that best separate the classes."""
    recipe = logs.model.recipe_
    values = pd.DataFrame(logs.signals.values, columns=recipe.variables)
    pairs = _best_pairs(values, logs)
    if not pairs:
        return []
    shown = values.sample(min(POINTS_SHOWN, len(values)), random_state=0)
    data: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"height": 400, "legend": {"itemsizing": "constant"}}
    for panel, pair in enumerate(pairs, 1):
        suffix = axis_suffix(panel - 1)
        for axis, name in zip("xy", pair, strict=True):
            layout[f"{axis}axis{suffix}"] = {
                "title": {"text": literal(name), "standoff": 4},
                "minorloglabels": "complete",
                "anchor": f"{'y' if axis == 'x' else 'x'}{suffix}",
                **(
                    {"type": "log", "dtick": _log_tick_step(shown[name])}
                    if name in recipe.parts
                    else {}
                ),
            }
        layout[f"xaxis{suffix}"]["domain"] = [(panel - 1) / len(pairs), panel / len(pairs) - 0.07]
        for name, colour in colours.items():
            points = shown.loc[logs.sample_classes[shown.index] == name, list(pair)].dropna()
            x, y = ([float(f"{value:.4g}") for value in points[column]] for column in pair)
            data.append(
                {
                    "name": literal(name), "legendgroup": name, "showlegend": panel == 1,
                    "x": x, "y": y, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "mode": "markers",
                    "marker": {"color": colour, "size": 4, "opacity": 0.7},
                }
            )  # fmt: skip
    return [Figure(data, layout)]


def _best_pairs(values: pd.DataFrame, logs: PseudoLogs) -> list[tuple[str, str]]:
    """Pairs of the variables whose ranks vary least within the classes."""
    ranks = values.rank(pct=True)
    within_classes = ranks - ranks.groupby(logs.sample_classes).transform("mean")
    unexplained = within_classes.var() / ranks.var()
    best = list(unexplained.dropna().sort_values().index[:6])
    if len(best) == 3:
        return list(combinations(best, 2))
    return list(zip(best[::2], best[1::2], strict=False))


def against_logged(shared: pd.DataFrame, classes: Sequence[str]) -> Figure:
    """How each logged rock's length divides among the classes."""
    table = shared.pivot_table("weight", "class", "truth", "sum", 0).reindex(classes, fill_value=0)
    return shares_of_columns(table, "Logged rock", "rock")


def shares_of_columns(
    table: pd.DataFrame, title: str, noun: str, measure: str = "length"
) -> Figure:
    """How the `measure` of each column, which is a `noun`, divides among the rows."""
    table = table[table.sum().nlargest(ROCKS_SHOWN).index]
    heatmap = {
        "type": "heatmap",
        "x": [f"{literal(rock)} ({length:,.0f})" for rock, length in table.sum().items()],
        "y": list(map(literal, table.index)),
        "z": (100 * table / table.sum()).round().to_numpy(),
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[0, "#ffffff"], [1, "#9a3f16"]],
        "colorbar": {"title": {"text": f"% of {noun}"}},
        "texttemplate": "%{z}",
        "hovertemplate": "%{z}% of %{x} is %{y}<extra></extra>",
    }
    layout = {
        "height": 190 + 28 * len(table),
        "xaxis": {"title": {"text": f"{title} ({measure})"}, "type": "category", "showgrid": False},
        "yaxis": {
            "type": "category",
            "autorange": "reversed",
            "showgrid": False,
        },
    }
    return Figure([heatmap], layout)


def _assayed_signals(logs: PseudoLogs) -> pd.DataFrame:
    signals = pd.DataFrame(logs.signals.features, columns=logs.model.recipe_.names)
    return signals.where(logs.signals.assayed)


def _log_tick_step(values: pd.Series) -> int | str:
    """Ticks for a log axis: whole decades where it has several, and otherwise 1, 2 and 5."""
    return 1 if np.log10(values.max() / values.min()) > 1.8 else "D2"
