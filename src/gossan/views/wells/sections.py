"""The report sections of a log classifier."""

from collections.abc import Mapping

import pandas as pd

from gossan.models.validation import class_scores
from gossan.models.wells.experiments import scores_by
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.ore import Ore
from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, Section, Table, literal, readable_headers
from gossan.views.rocks.sections import confusion

WELLS_LISTED = 15


def _well_headers(table: pd.DataFrame) -> pd.DataFrame:
    return readable_headers(table).rename(columns={"Hole": "Well"})


def score_sections(
    held_out: pd.DataFrame, costs: pd.DataFrame | None, colours: Mapping[str, str]
) -> list[Section]:
    models = {"prediction": "This model", "baseline": "Plain XGBoost, row by row"}
    classes = class_scores(held_out).rename(columns={"weight": "rows"})
    models["commonest"] = f'Always "{classes.index[0]}"'
    answers = held_out.assign(commonest=classes.index[0])
    overall = [
        {"model": title} | log_scores(answers, costs, column) for column, title in models.items()
    ]
    classes.insert(1, "wells", held_out.groupby("truth")["hole"].nunique())
    wells = scores_by(held_out, "hole", costs).nsmallest(WELLS_LISTED, "accuracy")
    method = (
        f"The wells were dealt into {held_out['fold'].nunique()} folds, and each fold was "
        "predicted by a model that saw none of its labels. Every labelled row counts once. "
        "Precision and recall are weighted by each class's rows."
    )
    if costs is not None:
        method += " The penalty is the mean cost of a row; less is better."
    return [
        Section(
            "Scores on unseen wells",
            [
                method,
                Table(_well_headers(pd.DataFrame(overall))),
                Table(_well_headers(classes.reset_index(names="rock")), colours),
                confusion(held_out),
            ],
        ),
        Section(
            "By fold and by well",
            [
                Table(_well_headers(scores_by(held_out, "fold", costs))),
                "The wells that were predicted worst. Look at their calibration and their labels. "
                "wells.csv has every well.",
                Table(_well_headers(wells)),
            ],
        ),
    ]


def comparison_table(compared: pd.DataFrame) -> pd.DataFrame:
    return _well_headers(compared[compared["fold"] == "all"].drop(columns=["fold", "rows"]))


def comparison_section(compared: pd.DataFrame) -> Section:
    guide = (
        "The papers' floating windows, in steps above and below, on the same folds and with no "
        "smoothing into beds. A learner that would take too long was shown only a share of the "
        "rows. comparison.csv has every fold."
    )
    return Section("Learners and windows", [guide, Table(comparison_table(compared))])


def twins_section(table: pd.DataFrame) -> Section:
    guide = (
        "A twin has a real well's logged layers, with curves drawn from each rock's own readings "
        "and passed through a model of the probe. Its labels are beyond doubt and its rocks do not "
        "vary from place to place, so its score is a ceiling. The gap is what doubtful labels, "
        "calibration and the geology's own variation cost."
    )
    return Section("Synthetic twins", [guide, Table(_well_headers(table.drop(columns="rows")))])


def bands_section(matrix: pd.DataFrame, learner: str) -> Section:
    guide = (
        f"Wells that are up to 5%, 5 to 50% and over 50% oxidised are low, medium and high. "
        f"{learner} learnt from one band in half of the folds, and scored each band in the "
        "other half. A model must have seen wells like those that it is used on."
    )
    tables = []
    for score, name in {"weighted_f1": "Weighted F1", "macro_f1": "Macro F1"}.items():
        table = matrix.pivot_table(score, "trained_on", "scored_on", sort=False)
        title = f"{name}, trained on"
        tables.append(Table(table.round(3).add_prefix("Scored on ").reset_index(names=title)))
    return Section("Low, medium and high oxidation", [guide, *tables])


def ore_section(ore: Ore, guide: str, unit: str) -> Section:
    wells = ore.wells[ore.wells["gamma_alone"] > 0].sort_values("gamma_alone", ascending=False)
    shown = wells.head(60)
    names = {
        "leachable": "Leachable ore",
        "overestimate_avoided": "In predicted oxidised rock",
        "impermeable": "In predicted impermeable rock",
    }
    x = list(map(literal, shown["hole"]))
    data = [
        {
            "type": "bar",
            "name": title,
            "x": x,
            "y": shown[column].to_numpy(),
            "marker": {"color": colour},
        }
        for (column, title), colour in zip(names.items(), DISTINCT, strict=False)
    ]
    if "logged" in shown:
        data.append(
            {
                "mode": "markers",
                "name": "Leachable by the logged zones",
                "x": x,
                "y": shown["logged_leachable"].to_numpy(),
                "marker": {"color": "#222222", "symbol": "diamond"},
            }
        )
    layout = {
        "height": 400,
        "barmode": "stack",
        "xaxis": {"type": "category", "title": {"text": "The wells with the most gamma ore"}},
        "yaxis": {"title": {"text": f"Grade-thickness ({unit})"}},
    }
    worst = wells.nlargest(WELLS_LISTED, "overestimate_avoided")
    worst = worst.drop(columns=["logged_impermeable", "ungauged_in_ore"], errors="ignore")
    return Section(
        "Ore, with and without the oxidised zones",
        [guide, Figure(data, layout), Table(_well_headers(worst))],
    )
