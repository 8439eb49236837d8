"""Figures that show what the classes are made of, and how they meet the logged rocks."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.cells import ABOVE, BELOW, Numbers
from gossan.models.grades.metals import three_figures, with_unit
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.views.report.page import Figure, axis_suffix, literal

POINTS_SHOWN = 4000
ROCKS_SHOWN = 30


def with_signs(column: Numbers) -> list[str]:
    """Each value as a person writes it, with `<` or `>` before one that is only a limit."""
    signs = {BELOW: "<", ABOVE: ">"}
    return [
        "" if np.isnan(value) else signs.get(state, "") + with_unit(three_figures(value), None)
        for value, state in zip(column.values, column.state, strict=True)
    ]


def profiles(logs: PseudoLogs, colours: Mapping[str, str]) -> Figure:
    """A line per class through its standardised signals, with a ring where most are censored."""
    medians = _assayed_signals(logs).groupby(logs.sample_classes).median()
    states = [logs.class_medians[source].state for source in logs.model.recipe_.sources]
    is_censored = pd.DataFrame(np.column_stack(states) != 0, list(logs.mosaic.classes))
    lines = [
        {
            "name": literal(name), "x": list(map(literal, medians.columns)),
            "y": medians.loc[name].round(2), "mode": "lines+markers", "line": {"color": colour},
            "marker": {"symbol": np.where(is_censored.loc[name], "circle-open", "circle")},
            "text": np.where(is_censored.loc[name], "Mostly censored, so this is an estimate", ""),
        }
        for name, colour in colours.items()
        if name in medians.index
    ]  # fmt: skip
    title = {"text": "Class median (standard deviations from the mean)"}
    return Figure(
        lines, {"yaxis": {"title": title, "zeroline": True}, "xaxis": {"type": "category"}}
    )


def scatter_plots(logs: PseudoLogs, colours: Mapping[str, str]) -> list[Figure]:
    """Samples by class, on up to three pairs of the variables that best separate the classes.

    A censored result is a cross, at its limit.
    """
    recipe = logs.model.recipe_
    values = pd.DataFrame({name: column.values for name, column in logs.measured.items()})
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
            in_class = _points([logs.measured[header] for header in pair], points.index, colour)
            data.append(
                {
                    "name": literal(name), "legendgroup": name, "showlegend": panel == 1,
                    "xaxis": f"x{suffix}", "yaxis": f"y{suffix}", **in_class,
                }
            )  # fmt: skip
    return [Figure(data, layout)]


def _points(pair: Sequence[Numbers], rows: pd.Index, colour: str) -> dict[str, Any]:
    x, y = (Numbers(column.values[rows], column.state[rows]) for column in pair)
    points: dict[str, Any] = {
        "x": [float(f"{value:.4g}") for value in x.values],
        "y": [float(f"{value:.4g}") for value in y.values],
        "mode": "markers",
        "marker": {"color": colour, "size": 4, "opacity": 0.7},
    }
    is_censored = (x.state != 0) | (y.state != 0)
    if is_censored.any():
        points["marker"]["symbol"] = np.where(is_censored, "x-thin-open", "circle")
        pairs = zip(with_signs(x), with_signs(y), strict=True)
        points["text"] = [literal(f"({first}, {second})") for first, second in pairs]
        points["hoverinfo"] = "text+name"
    return points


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
    """How each class's length divides among the logged rocks."""
    table = shared.pivot_table("weight", "class", "truth", "sum", 0)
    table = table.loc[[name for name in classes if name in table.index]]
    shares = table.div(table.sum(axis=1), axis=0)[table.sum().nlargest(ROCKS_SHOWN).index]
    shares.index = [f"{name} ({length:,.0f})" for name, length in table.sum(axis=1).items()]
    return _heatmap(shares, "Logged rock", "class", "%{z}% of %{y} is logged as %{x}")


def shares_of_columns(
    table: pd.DataFrame, title: str, noun: str, measure: str = "length"
) -> Figure:
    """How the `measure` of each column, which is a `noun`, divides among the rows."""
    table = table[table.sum().nlargest(ROCKS_SHOWN).index]
    shares = table / table.sum()
    shares.columns = [f"{name} ({length:,.0f})" for name, length in table.sum().items()]
    return _heatmap(shares, f"{title} ({measure})", noun, "%{z}% of %{x} is %{y}")


def _heatmap(shares: pd.DataFrame, title: str, noun: str, tooltip: str) -> Figure:
    heatmap = {
        "type": "heatmap",
        "x": list(map(literal, shares.columns)),
        "y": list(map(literal, shares.index)),
        "z": (100 * shares).round().to_numpy(),
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[0, "#ffffff"], [1, "#9a3f16"]],
        "colorbar": {"title": {"text": f"% of {noun}"}},
        "texttemplate": "%{z}",
        "hovertemplate": f"{tooltip}<extra></extra>",
    }
    layout = {
        "height": 190 + 28 * len(shares),
        "xaxis": {"title": {"text": title}, "type": "category", "showgrid": False},
        "yaxis": {"type": "category", "autorange": "reversed", "showgrid": False},
    }
    return Figure([heatmap], layout)


def _assayed_signals(logs: PseudoLogs) -> pd.DataFrame:
    signals = pd.DataFrame(logs.signals.features, columns=logs.model.recipe_.names)
    return signals.where(logs.signals.assayed)


def _log_tick_step(values: pd.Series) -> int | str:
    """Ticks for a log axis: whole decades where it has several, and otherwise 1, 2 and 5."""
    return 1 if np.log10(values.max() / values.min()) > 1.8 else "D2"
