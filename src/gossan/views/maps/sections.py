"""The report sections of a prospectivity map."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.models.maps.faults import FaultLaw
from gossan.models.maps.scoring import MAP, Validation
from gossan.models.maps.success import SHARES, Success
from gossan.models.maps.validation_blocks import ValidationBlocks
from gossan.views.palette import DISTINCT
from gossan.views.report.page import Figure, Section, Table, readable_headers

TARGETS_LISTED = 25
SHARES_DRAWN = np.linspace(0, 1, 201)

NAMES = {MAP: "This map", "ganomaly": "GANomaly", "weights-of-evidence": "Weights of evidence"}


def name_of(member: str) -> str:
    return NAMES.get(member, member.capitalize())


def targets_section(targets: pd.DataFrame, top: float) -> Section:
    guide = (
        f"The patches of the top {top:g}% of the map, ranked by their best ground; x and y are "
        "the peak. Spread is how far the members disagree, in percentiles. Elements are the "
        f"pathfinders that are high there. targets.csv has all {len(targets):,}."
    )
    headers = {"area_km2": "Area (km²)", "distance_km": "Distance (km)", "x": "x", "y": "y"}
    shown = targets.drop(columns="mean_score").round({"spread": 0, "distance_km": 1})
    blocks: list[str | Table] = [
        guide,
        Table(readable_headers(shown.head(TARGETS_LISTED).rename(columns=headers))),
    ]
    has_occurrence = targets.get("occurrences", pd.Series()).astype(bool)
    if has_occurrence.any() and not has_occurrence.all():
        new = shown[shown["occurrences"] == 0].drop(columns="occurrences").head(10)
        blocks += [
            "The best with no known occurrence:",
            Table(readable_headers(new.rename(columns=headers))),
        ]
    return Section("Targets", blocks)


def success_curves(validation: Validation) -> Figure:
    curves = {MAP: validation.maps[MAP]} | validation.baselines
    data = [
        {
            "name": name_of(name), "mode": "lines", "x": 100 * SHARES_DRAWN,
            "y": (100 * success.curve(SHARES_DRAWN)).round(1),
            "line": {"color": colour, "width": 3 if name == MAP else 1.5},
        }
        for (name, success), colour in zip(curves.items(), DISTINCT, strict=False)
    ]  # fmt: skip
    data.append(
        {
            "name": "Chance",
            "mode": "lines",
            "x": [0, 100],
            "y": [0, 100],
            "line": {"color": "#999999", "dash": "dot"},
        }
    )
    layout = {
        "height": 440,
        "xaxis": {"title": {"text": "Area, from the most prospective (%)"}, "range": [0, 100]},
        "yaxis": {"title": {"text": "Occurrences (%)"}, "range": [0, 101]},
    }
    return Figure(data, layout)


def validation_section(
    validation: Validation, score: np.ndarray, blocks: ValidationBlocks | None, km: float
) -> Section:
    """`blocks` is None when the occurrences are all new to the model, so none was held out."""
    members = {
        f"Member: {name_of(name)}": success
        for name, success in validation.maps.items()
        if name != MAP
    }
    baselines = {f"Baseline: {name}": success for name, success in validation.baselines.items()}
    rows = [
        {"Map": name} | _score_cells(success)
        for name, success in ({"This map": validation.maps[MAP]} | members | baselines).items()
    ]
    method = "The model saw none of these occurrences."
    if blocks:
        method = (
            "Every cell, with ore or without, was scored without the occurrences in its "
            f"{blocks.size / km:g} km block or the {blocks.buffer / km:g} km around that."
        )
    guide = (
        f"{method} The {len(validation.found):,} cells with one count once each. The intervals are "
        "95%, from resampling blocks. If iron does as well as the map, it may only have found the "
        "host rock; if sample density does, the survey followed the known ore."
    )
    return Section(
        "Validation",
        [
            guide,
            Table(pd.DataFrame(rows)),
            success_curves(validation),
            *_prediction_area(validation.maps[MAP], score),
        ],
    )


def _score_cells(success: Success) -> dict[str, str]:
    scores = success.scores

    def cell(name: str, form: str) -> str:
        text = form.format(scores[name])
        if f"{name}_low" in scores:
            low, high = (form.format(scores[f"{name}_{end}"]) for end in ("low", "high"))
            text += f" ({low} to {high})"
        return text

    tops = {f"In the top {share:.0%}": cell(f"top_{share * 100:.0f}", "{:.0%}") for share in SHARES}
    return {"AUC": cell("auc", "{:.3f}")} | tops


def _prediction_area(success: Success, score: np.ndarray) -> tuple[str, Figure]:
    share_found, thresholds = (
        success.curve(SHARES_DRAWN),
        np.quantile(score, 1 - SHARES_DRAWN).round(5),
    )
    crossing = int(np.argmax(share_found >= 1 - SHARES_DRAWN))
    data = [
        {
            "name": "Occurrences above the score",
            "x": thresholds,
            "y": 100 * share_found,
            "line": {"color": DISTINCT[0]},
        },
        {
            "name": "Area above the score",
            "x": thresholds,
            "y": 100 * SHARES_DRAWN,
            "yaxis": "y2",
            "line": {"color": DISTINCT[1]},
        },
    ]
    layout = {
        "height": 380,
        "legend": {"orientation": "h", "y": 1.12},
        "xaxis": {"title": {"text": "Score"}},
        "yaxis": {"title": {"text": "Occurrences (%)"}, "range": [0, 100]},
        "yaxis2": {
            "title": {"text": "Area (%)"},
            "range": [100, 0],
            "overlaying": "y",
            "side": "right",
            "showgrid": False,
        },
    }
    caption = (
        f"The prediction-area curves cross at a score of {thresholds[crossing]:.3g}, above which "
        f"{SHARES_DRAWN[crossing]:.0%} of the area holds {share_found[crossing]:.0%} "
        "of the occurrences."
    )
    return caption, Figure([trace | {"mode": "lines"} for trace in data], layout)


def fault_verdict(law: FaultLaw) -> str:
    if law.high is None:
        return f"α is stated as {law.alpha:g}, and not fitted: faults are " + (
            "assumed to control ore." if law.holds else "left out."
        )
    fitted = f"α is {law.alpha:.2f} (95% interval {law.low:.2f} to {law.high:.2f})"
    if law.holds:
        return f"{fitted}, clearly below 3: occurrences crowd towards the faults."
    return (
        f"{fitted}, which is not clearly below 3. These faults do not predict the occurrences, "
        "perhaps because they are patchily mapped, so the fault term is off."
    )


def faults_section(law: FaultLaw, cell: float, km: float) -> Section:
    if law.table is None:
        return Section("Faults", [fault_verdict(law)])
    rings, area = law.table.index, law.table["cells"] * (cell / km) ** 2

    def span(ring: int) -> str:
        return f"{ring * law.width / km:g} to {(ring + 1) * law.width / km:g}"

    names = [span(ring) if ring < law.rings else "Beyond" for ring in rings]
    table = {
        "Distance (km)": names,
        "Area (km²)": area,
        "Occurrences": law.table["occurrences"],
        "Per 100 km²": 100 * law.table["occurrences"] / area,
    }
    return Section(
        "Faults",
        [f"Density is fitted as ρ = C·d^(α−3). {fault_verdict(law)}", Table(pd.DataFrame(table))],
    )


def members_section(member_weights: Mapping[str, float], weights: pd.DataFrame | None) -> Section:
    if weights is not None:
        guide = (
            "Each layer is cut where its studentised contrast is greatest; elements are "
            "z-scores. The score is the sum of the weights. Pathfinders are seldom independent, "
            "so it is a ranking, and not a probability."
        )
        return Section(
            "Weights of evidence",
            [
                guide,
                Table(
                    readable_headers(
                        weights.assign(used=weights["used"].map({True: "yes", False: "no"}))
                    )
                ),
            ],
        )
    table = pd.DataFrame(
        {
            "Member": map(name_of, member_weights),
            "Weight": np.divide(list(member_weights.values()), sum(member_weights.values())).round(
                2
            ),
        }
    )
    return Section(
        "Members", ["The score is the weighted mean of the members' percentiles.", Table(table)]
    )


def loss_curves(losses: pd.DataFrame) -> Figure:
    window, step = max(len(losses) // 60, 1), len(losses) // 600 + 1
    smooth = losses.rolling(window, min_periods=1).mean().iloc[::step]
    data = [
        {
            "name": name.capitalize(),
            "mode": "lines",
            "x": smooth.index.to_numpy() + 1,
            "y": smooth[name].to_numpy(float).round(5),
            "line": {"color": colour},
        }
        for name, colour in zip(smooth, DISTINCT, strict=False)
    ]
    axes = {
        "xaxis": {"title": {"text": "Step"}},
        "yaxis": {
            "title": {"text": "Loss"},
            "type": "log",
            "dtick": "D2",
            "minorloglabels": "complete",
        },
    }
    return Figure(data, axes | {"height": 340})


def comparison_table(compared: pd.DataFrame) -> pd.DataFrame:
    names = {"auc": "AUC", "auc_low": "From", "auc_high": "To"} | {
        f"top_{percent}": f"In the top {percent}%" for percent in (10, 20, 30)
    }
    return readable_headers(compared[["domain", "fault_term"]]).join(
        compared.filter(names).round(3).rename(columns=names)
    )
