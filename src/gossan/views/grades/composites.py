"""Report sections on the composites: their distributions, and how well kriging predicts them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gossan.models.grades.composites import Grades
from gossan.views.palette import DISTINCT, class_colours
from gossan.views.report.page import Figure, Section, Table, literal

PERCENTS = (0.1, 1, 5, 20, 50, 80, 95, 99, 99.9)
POINTS_SHOWN = 2500


def composite_sections(grades: Sequence[Grades]) -> list[Section]:
    table = pd.DataFrame([domain_grades.statistics() for domain_grades in grades]).astype(
        {"top_cut": float, "cv": float}
    )
    table["metal_cut"] *= 100
    table.columns = [
        "Variable",
        "Domain",
        "Composites",
        "Holes",
        "Mean",
        "CV",
        "Maximum",
        "Top-cut",
        "Composites cut",
        "Metal removed (%)",
        "Declustered mean, cut",
    ]
    colours = class_colours(list(dict.fromkeys(domain_grades.domain for domain_grades in grades)))
    plots = [
        _probability_plot(
            [domain_grades for domain_grades in grades if domain_grades.variable == name], colours
        )
        for name in dict.fromkeys(domain_grades.variable for domain_grades in grades)
    ]
    return [Section("Composites and top-cuts", [Table(table), *plots])]


def _probability_plot(grades: Sequence[Grades], colours: Mapping[str, str]) -> Figure:
    data, top_cut_lines = [], []
    for domain_grades in grades:
        order = np.argsort(domain_grades.composites["value"].to_numpy())
        normal_scores = ndtri(
            np.cumsum(domain_grades.weights[order]) - domain_grades.weights[order] / 2
        )
        even_scores = np.linspace(normal_scores[0], normal_scores[-1], 200)
        shown = np.unique(np.searchsorted(normal_scores, even_scores).clip(max=len(order) - 1))
        style = {"color": colours[domain_grades.domain]}
        data.append(
            {
                "name": literal(domain_grades.domain),
                "x": domain_grades.composites["value"].iloc[order[shown]],
                "y": normal_scores[shown].round(3),
                "mode": "lines+markers",
                "marker": {"size": 4},
                "line": style,
                "hoverinfo": "x+name",
            }
        )
        if domain_grades.top_cut:
            top_cut_lines.append(
                {
                    "x": [domain_grades.top_cut] * 2,
                    "y": [-3.5, 4],
                    "mode": "lines",
                    "line": style | {"dash": "dash"},
                    "name": f"Top-cut, {literal(domain_grades.domain)}",
                }
            )
    positive = all((domain_grades.values >= 0).all() for domain_grades in grades)
    layout = {
        "xaxis": {
            "title": {"text": literal(grades[0].variable)},
            "type": "log" if positive else "linear",
            "minorloglabels": "complete",
        },
        "yaxis": {
            "title": {"text": "Declustered share below (%)"},
            "tickvals": ndtri(np.array(PERCENTS) / 100),
            "ticktext": [f"{p:g}" for p in PERCENTS],
        },
    }
    return Figure(data + top_cut_lines, layout)


def validation_section(
    validated: Sequence[tuple[Grades, Mapping[str, Any], pd.DataFrame]],
) -> Section:
    headers = {
        "composites": "Composites",
        "rmse_holes_out": "Kriging",
        "rmse_inverse_distance": "Inverse distance",
        "rmse_mean_alone": "The mean alone",
        "bias": "Kriging's bias",
        "correlation": "Correlation",
        "slope": "Slope",
        "rmse_samples_out": "Kriging, one composite out",
    }
    table = pd.DataFrame({grades.title: scores for grades, scores, _ in validated}, dtype=float).T
    blocks: list[str | Table | Figure] = [
        "Root-mean-square errors in predicting each composite from the other holes, which is "
        "harder than predicting a block between them. Leaving out one composite is far easier, "
        "since its neighbours stay. The variogram was fitted to all the holes.",
        Table(table.reindex(columns=headers).rename(columns=headers).reset_index(names="")),
    ]
    for name in dict.fromkeys(grades.variable for grades, _, _ in validated):
        pairs = pd.concat(
            [held_out for grades, _, held_out in validated if grades.variable == name]
        ).dropna()
        if len(pairs) > 10:
            blocks.append(_against_truth(pairs, name))
    return Section("Cross-validation", blocks)


def _against_truth(pairs: pd.DataFrame, name: str) -> Figure:
    shown = pairs.sample(min(POINTS_SHOWN, len(pairs)), random_state=0)
    # Twelve bands of the estimate. Cubing the rank makes the high-grade bands the narrowest.
    ranks = pairs["holes_out"].rank(pct=True, method="first")
    bands = pairs.groupby((ranks**3 * 11.99).astype(int)).mean()
    limits = [pairs["truth"].min(), pairs["truth"].quantile(0.997)]
    data = [
        {
            "name": "Composite",
            "x": shown["holes_out"].astype(np.float32),
            "y": shown["truth"].astype(np.float32),
            "mode": "markers",
            "marker": {"color": DISTINCT[0], "size": 3, "opacity": 0.4},
        },
        {
            "name": "Equal",
            "x": limits,
            "y": limits,
            "mode": "lines",
            "line": {"color": "#59636e", "dash": "dot"},
        },
        {
            "name": "Mean, by estimate",
            "x": bands["holes_out"],
            "y": bands["truth"],
            "mode": "lines+markers",
            "line": {"color": DISTINCT[5]},
        },
    ]
    layout = {
        "xaxis": {
            "title": {"text": f"{literal(name)}, kriged from the other holes"},
            "range": limits,
            "domain": [0, 0.5],
        },
        "yaxis": {"title": {"text": f"{literal(name)}, measured"}, "range": limits},
        "legend": {"x": 0.52},
    }
    return Figure(data, layout)
