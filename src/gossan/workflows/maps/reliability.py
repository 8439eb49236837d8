"""How far a prospectivity map can be trusted: its scores, and the gaps in its pathfinders."""

import numpy as np
import pandas as pd

from gossan.models.maps.map import ProspectivityMap
from gossan.models.maps.scoring import MAP, Validation, occurrence_cells
from gossan.workflows.outcome import Outcome, finding, joined, note, warning

MAX_UNMEASURED_SHARE = 0.05

# What a map may have done, if it does no better than one of these baselines.
TRIVIAL_EXPLANATIONS = {"iron": "found the host rock", "sample density": "followed the sampling"}


def describe_success(
    mapped: ProspectivityMap, validation: Validation | None, scored_on: str
) -> Outcome:
    """`scored_on` says what the scores were measured on, such as "unseen blocks"."""
    left_out = _describe_distant_occurrences(mapped)
    if validation is None:
        return left_out + note("With no known occurrences on it, the map's worth is not measured.")
    baselines = pd.Series(
        {name: baseline.scores["auc"] for name, baseline in validation.baselines.items()}
    )
    return (
        left_out
        + _describe_scores(validation, baselines, scored_on)
        + _describe_weak_map(validation, baselines)
    )


def _describe_distant_occurrences(mapped: ProspectivityMap) -> Outcome:
    occurrences = mapped.evidence_layers.survey.occurrences
    distant = occurrences[occurrence_cells(mapped.evidence_layers) < 0]
    if not len(distant):
        return Outcome()
    reasons = [f"The occurrence {name} is far from the samples." for name in distant["name"]]
    total = note(
        f"{len(distant):,} of {len(occurrences):,} occurrences are far from the samples, and do "
        "not count."
    )
    return total + finding("occurrence", reasons, "dropped", "warning", distant)


def _describe_scores(validation: Validation, baselines: pd.Series, scored_on: str) -> Outcome:
    scores = validation.metrics
    if "auc_low" in scores:
        interval = f" (95% interval {scores['auc_low']:.2f} to {scores['auc_high']:.2f})"
    else:
        interval = ", from too few places to trust"
    alone = ", ".join(f"{name} scores {auc:.3f}" for name, auc in baselines.items())
    text = (
        f"On {scored_on}, the success-rate AUC is {scores['auc']:.3f}{interval}, and "
        f"{scores['top_30']:.0%} of occurrences lie in the top 30% of the area. Alone, {alone}."
    )
    return Outcome(notes=[text], metrics=scores | {"occurrences": len(validation.found)})


def _describe_weak_map(validation: Validation, baselines: pd.Series) -> Outcome:
    if validation.metrics.get("auc_low", 1) <= 0.5:
        reason = "The map is not clearly better than chance. Do not drill on it."
        return warning("validation", reason)
    best = baselines.idxmax()
    matches_the_map = baselines[best] >= validation.maps[MAP].scores["auc"]
    if matches_the_map and best in TRIVIAL_EXPLANATIONS:
        explanation = TRIVIAL_EXPLANATIONS[best]
        reason = f"The map does no better than {best}, so it may only have {explanation}."
        return warning("validation", reason)
    return Outcome()


def describe_pathfinders(mapped: ProspectivityMap) -> Outcome:
    """Warn of those that never vary, or that were not measured over part of the map."""
    evidence, reasons = mapped.evidence_layers, []
    for name in evidence.pathfinders:
        scores = evidence.scores[name][evidence.survey_mask.mask]
        unmeasured = np.isnan(scores).mean()
        if np.nanmax(np.abs(scores)) == 0:
            reasons.append(f"{name} never varies, and adds nothing.")
        elif unmeasured > MAX_UNMEASURED_SHARE:
            reasons.append(
                f"{name} was not measured over {unmeasured:.0%} of the map, which may rank low "
                "for that."
            )
    return joined(warning("pathfinder", reason) for reason in reasons)
