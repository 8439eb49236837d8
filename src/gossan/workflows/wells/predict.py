"""gossan predict, with a model of well logs: lithology, or oxidation zones and their ore."""

import pandas as pd

from gossan.models.wells.features.matching import aliased
from gossan.models.wells.interpretation import Interpretation, log_scores
from gossan.registry.bundle import Bundle
from gossan.spatial.wells.database import Wells
from gossan.workflows.outcome import Outcome, finding, note
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.headline import describe_commonest_and_missed
from gossan.workflows.versions.model_notes import describe_seen_holes
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings
from gossan.workflows.wells.files import section_wells, write_interpretation
from gossan.workflows.wells.input_settings import OreSettings
from gossan.workflows.wells.ore import describe_ore, estimate_ore, write_ore
from gossan.workflows.wells.tongue import describe_tongue, model_tongue, write_tongue


def run_lithology(
    bundle: Bundle, wells: Wells, settings: PredictSettings, destination: Destination
) -> Outcome:
    model, line = bundle.model, section_wells(wells, settings.section)
    interpretation = model.interpret(aliased(wells, settings.alias, model.variables_))

    written = write_interpretation(model, interpretation, wells, "Predicted", line, destination)
    return _describe_interpretation(interpretation, bundle) + written


def run_roz(
    bundle: Bundle, wells: Wells, settings: PredictSettings, destination: Destination
) -> Outcome:
    model, line = bundle.model, section_wells(wells, settings.section)
    interpretation = model.interpret(aliased(wells, settings.alias, model.variables_))
    ore = estimate_ore(model, interpretation, wells, settings)
    tongue = model_tongue(model, interpretation)

    written = write_interpretation(
        model, interpretation, wells, "Predicted", line, destination, tongue.solids
    )
    written += write_ore(ore, destination) + write_tongue(tongue, destination)
    return (
        _describe_interpretation(interpretation, bundle)
        + describe_ore(ore, settings)
        + describe_tongue(tongue)
        + written
    )


def _describe_interpretation(interpretation: Interpretation, bundle: Bundle) -> Outcome:
    return (
        Outcome(summary={"classes": bundle.model.class_names_})
        + _describe_matching(interpretation.wells, bundle)
        + _describe_missing_curves(interpretation.wells)
        + describe_seen_holes(interpretation.seen)
        + _describe_score(interpretation, bundle)
    )


def _describe_matching(wells: Wells, bundle: Bundle) -> Outcome:
    """What was found in matching the wells to the model's curves, depths and training wells."""
    findings = wells.findings.to_frame()
    notes = list(findings.loc[findings["check"].isin(["curve", "horizon"]), "reason"])
    well_counts = findings.groupby("check")["hole"].nunique()
    if "position" in well_counts and not bundle.record.without_data:
        notes.append(
            f"{well_counts['position']:,} well(s) have no position near the training wells, so "
            "only their own logs were used. Expect less than the model's scores."
        )
    if "level" in well_counts:
        notes.append(
            f"{well_counts['level']:,} well(s) have depths or a curve far from the training "
            "wells'. Check the unit; see findings.csv."
        )
    return Outcome(notes=notes, findings=wells.findings)


def _describe_missing_curves(wells: Wells) -> Outcome:
    is_missing = wells.rows.groupby("hole", sort=False)[wells.columns].count() == 0
    is_missing = is_missing[is_missing.any(axis=1)]
    if is_missing.empty:
        return Outcome()
    listed = ", ".join(f"{name} in {count:,}" for name, count in is_missing.sum().items() if count)
    reasons = [f"It has no {', '.join(well.index[well])}." for _, well in is_missing.iterrows()]
    total = note(f"Missing from whole wells, which were predicted without: {listed}.")
    holes = pd.DataFrame({"hole": is_missing.index})
    return total + finding("curve", reasons, severity="warning", rows=holes)


def _describe_score(interpretation: Interpretation, bundle: Bundle) -> Outcome:
    """The score against the labels of any wells that the model was not trained on."""
    labelled = interpretation.held_out()
    unseen = labelled[~labelled["hole"].isin(interpretation.seen)]
    if unseen.empty or bundle.record.without_data:
        return Outcome()
    scores = log_scores(unseen, bundle.model.costs_)
    text = (
        f"On the {unseen['hole'].nunique():,} labelled wells that it was not trained on, "
        f"accuracy is {scores['accuracy']:.3f}, weighted F1 {scores['weighted_f1']:.3f} and macro "
        f"F1 {scores['macro_f1']:.3f}."
    )
    if "penalty" in scores:
        text += f" The mean penalty is {scores['penalty']:.4f}."
    return Outcome(notes=[text], metrics=scores) + describe_commonest_and_missed(unseen)


LITHOLOGY = Predictor("a model of well logs", ["section", "labels", "collars"], run_lithology)

ROZ = Predictor(
    "a model of oxidation zones, from `train roz`",
    [*LITHOLOGY.options, *OreSettings.model_fields],
    run_roz,
)
