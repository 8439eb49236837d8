"""The report sections of a rock classifier and its predictions."""

from collections.abc import Collection, Mapping

import pandas as pd

from gossan.columns.assays import CENSORED, as_reported
from gossan.models.rocks.scoring import CONFIDENT, OVERALL, Validation, reliability
from gossan.models.validation import class_scores, classification_scores
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL
from gossan.views.mosaic.class_figures import shares_of_columns
from gossan.views.palette import DISTINCT, class_colours
from gossan.views.report.page import Figure, Section, Table, links_to, literal
from gossan.views.report.strips import StripBuilder

DOUBTS_SHOWN = 50
ROCKS_SHOWN = 10
CURVES_SHOWN = 8

_SCORES = {
    "weighted_f1": "Weighted F1",
    "macro_f1": "Macro F1",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "kappa": "Kappa",
}

_MODELS = {
    "prediction": "This model",
    "down-hole": "This model, without position or other holes",
    "blocks": "This model, for blocks: without the hole's own assays",
    "baseline": "A plain forest on the assays",
}

_FILES = {
    "Open the 3D scene": "scene.html",
    "Held-out predictions (CSV)": "held_out.csv",
    "Predictions (CSV)": "predictions.csv",
    "Beds (CSV)": "intervals.csv",
    "LAS files": "las",
    "Blocks (CSV)": "blocks.csv",
    "Blocks (Parquet)": "blocks.parquet",
    "Tables for Leapfrog": "leapfrog",
    "GeoPackage for QGIS": "rocks.gpkg",
}


def confusion(held_out: pd.DataFrame) -> Figure:
    counts = held_out.pivot_table("weight", "prediction", "truth", "sum", 0)
    rocks = counts.sum().sort_values(ascending=False, kind="stable").index
    figure = shares_of_columns(
        counts.reindex(rocks, fill_value=0), "Logged rock", "rock", "samples"
    )
    figure.layout["yaxis"]["title"] = {"text": "Predicted", "standoff": 20}
    return figure


def score_sections(validation: Validation, paper: pd.DataFrame | None) -> list[Section]:
    held_out = validation.held_out
    scores = {
        title: classification_scores(held_out.dropna(subset=column), column)
        for column, title in _MODELS.items()
        if column in held_out
    }
    by_class = class_scores(held_out).round(3).rename(columns={"weight": "samples"})
    commonest = by_class.index[0]
    scores[f'Always answering "{commonest}"'] = classification_scores(
        held_out.assign(prediction=commonest)
    )
    overall = pd.DataFrame(scores).T.round(3).rename(columns=_SCORES).reset_index(names="Model")
    by_class.insert(1, "holes", held_out.groupby("truth")["hole"].nunique())
    by_class["plain forest's F1"] = class_scores(held_out, "baseline")["f1"].round(3)
    by_class = by_class.reset_index(names="rock").rename(
        columns=lambda name: name[0].upper() + name[1:]
    )
    method = (
        f"The holes were dealt into {held_out['fold'].nunique()} folds, and each fold was "
        "predicted by a model that saw none of its labels. Every sample counts once."
    )
    colours = class_colours(list(validation.probabilities))
    sections = [
        Section(
            "Scores on unseen holes",
            [method, Table(overall), Table(by_class, colours), confusion(held_out)],
        ),
        Section(
            "Can the probabilities be believed?",
            [
                "On the diagonal, a prediction is right as often as it claims to be.",
                _reliability(held_out),
            ],
        ),
    ]
    if paper is not None:
        guide = (
            "The same folds of whole holes. M4 to M6 are scored on complete rows only, so compare "
            "them with each other. No blank is filled in. The optimistic figure is the forest's "
            "out-of-bag accuracy, where a sample's neighbours in its own hole are in training: it "
            "is what a random split of rows would claim. comparison.csv has the tuned settings."
        )
        sections.append(Section("The paper's models", [guide, Table(paper_table(paper))]))
    return sections


def paper_table(paper: pd.DataFrame) -> pd.DataFrame:
    names = {
        name: name.capitalize() for name in ("model", "features", "rows", "samples", "learner")
    }
    names |= _SCORES | {"optimistic_accuracy": "Random rows (optimistic)"}
    return paper.filter(names).round(3).rename(columns=names)


def _reliability(held_out: pd.DataFrame) -> Figure:
    bins = reliability(held_out)
    observed = {
        "x": bins["confidence"].to_numpy(), "y": bins["right"].to_numpy(), "mode": "lines+markers",
        "text": [f"{count:,} samples" for count in bins["samples"]], "name": "Unseen holes",
        "marker": {"size": 5 + 20 * (bins["samples"] / len(held_out)).to_numpy() ** 0.5},
        "line": {"color": DISTINCT[0]},
    }  # fmt: skip
    ideal = {
        "x": [0, 1],
        "y": [0, 1],
        "mode": "lines",
        "name": "Ideal",
        "line": {"color": "#999999", "dash": "dot"},
    }
    axes = {"xaxis": "Confidence", "yaxis": "Share right"}
    layout = {axis: {"title": {"text": title}, "range": [0, 1.02]} for axis, title in axes.items()}
    return Figure([ideal, observed], layout | {"height": 360})


def relogging_section(doubts: pd.DataFrame) -> Section:
    guide = (
        f"Where a model that never saw the hole is at least {CONFIDENT:.0%} sure of another rock. "
        "It is often the model that is wrong, so look at the core. The longest come first, and "
        f"relogging.csv has all {len(doubts):,}."
    )
    shown = doubts.head(DOUBTS_SHOWN).rename(columns=str.capitalize)
    return Section("Candidates for relogging", [guide, Table(shown, figures=6)])


def importance_section(validation: Validation) -> Section:
    rocks = [OVERALL, *validation.probabilities.columns[:ROCKS_SHOWN]]
    groups = (
        validation.permutation.sort_values(OVERALL, ascending=False)
        .sort_index(level=0, sort_remaining=False)
        .index
    )
    return Section(
        "What the model relies on",
        [
            "Permutation importance: the points of accuracy, or of a rock's recall, that are "
            "lost on unseen holes when a family of features, or all those of one variable, are "
            "shuffled.",
            _heatmap(validation.permutation.loc[groups].filter(rocks), "points"),
            "Gini importance: the share of the impurity that they remove, in a random forest on "
            "the same features. It is measured in training, and flatters large families. "
            "importance.csv has every rock and every feature.",
            _heatmap(validation.gini.loc[groups].filter(rocks), "%"),
        ],
    )


def _heatmap(table: pd.DataFrame, unit: str) -> Figure:
    # Adding zero turns -0 into 0.
    percent = (100 * table).round().to_numpy() + 0
    heatmap = {
        "type": "heatmap", "x": list(map(literal, table.columns)),
        "y": [literal(name) for _, name in table.index], "z": percent,
        "zmin": 0, "zmax": max(100 * table.max(axis=None), 1), "texttemplate": "%{z}",
        "colorscale": [[0, "#ffffff"], [1, "#9a3f16"]], "colorbar": {"title": {"text": unit}},
        "hovertemplate": "%{y}, %{x}: %{z}<extra></extra>",
    }  # fmt: skip
    axis = {"type": "category", "showgrid": False}
    layout = {
        "height": 150 + 22 * len(table),
        "xaxis": axis,
        "yaxis": axis | {"autorange": "reversed"},
    }
    return Figure([heatmap], layout)


def logs_section(
    samples: pd.DataFrame,
    logs: Collection[str],
    predicted: pd.DataFrame,
    logged: pd.DataFrame | None,
    colours: Mapping[str, str],
    title: str,
    unit: str | None,
    files: Collection[str],
) -> Section:
    """`logs` are the variables to draw on log scales."""
    strips = StripBuilder(samples, unit)
    names = samples.columns.drop([*INTERVAL, "confidence"])
    reported = {name: as_reported(samples, name) for name in names if not name.endswith(CENSORED)}
    censored = {name: column.state for name, column in reported.items()}
    values = pd.DataFrame({name: column.values for name, column in reported.items()}, samples.index)
    values = values.mask((values <= 0) & values.columns.isin(list(logs)))
    for first in range(0, values.shape[1], CURVES_SHOWN):
        curves = values.iloc[:, first : first + CURVES_SHOWN].join(samples["confidence"])
        listed = ", ".join(curves.columns[:-1])
        strips.add_curves(listed, curves, dict.fromkeys(logs, True), censored)
    strips.add_legend("Rock", colours)
    strips.add_rocks(title, predicted)
    if logged is not None:
        strips.add_rocks("Logged", logged)
    return Section("Logs", [links_to(_FILES, files), strips.build()])


def blocks_section(blocks: Blocks, unit: str | None, colours: Mapping[str, str]) -> Section:
    rock = blocks.values["rock"]
    names = list(rock.cat.categories)
    groups = blocks.values.groupby("rock", observed=False)
    cubed = f" ({unit}³)" if unit else ""
    expected = blocks.values[[f"p_{name}" for name in names]].astype(float).sum().to_numpy()
    table = {
        "Rock": names,
        f"Volume where likeliest{cubed}": groups.size().to_numpy() * blocks.grid.volume,
        f"Expected volume{cubed}": expected * blocks.grid.volume,
        "Mean confidence": groups["confidence"].mean().to_numpy(float).round(2),
    }
    guide = (
        "A minor rock is seldom the likeliest in any one block. Its expected volume, the sum of "
        "its probabilities, is the fairer measure of how much there is."
    )
    return Section("Blocks", [Table(pd.DataFrame(table), colours), guide])
