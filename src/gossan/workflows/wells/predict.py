"""gossan predict, with a log classifier."""

from pathlib import Path

import pandas as pd

from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.features.matching import aliased
from gossan.models.wells.interpretation import Interpretation, log_scores
from gossan.registry.bundle import Bundle
from gossan.spatial.wells.database import Wells
from gossan.workflows.holes.reading import files_section
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.model_notes import note_seen
from gossan.workflows.versions.settings import PredictSettings
from gossan.workflows.wells.files import section_wells, write_interpretation
from gossan.workflows.wells.ore import write_ore


def predict_wells(
    bundle: Bundle, wells: Wells, settings: PredictSettings, folder: Path, outcome: Outcome
) -> None:
    model, line = bundle.model, section_wells(wells, settings.section)
    said = model.interpret(aliased(wells, settings.alias, model.variables_))
    outcome.findings.extend(said.wells.findings)
    outcome.summary["classes"] = model.classes_
    _note_doubts(said, bundle, outcome)
    note_seen(said.seen, outcome)
    held_out = said.held_out()
    unseen = held_out[~held_out["hole"].isin(said.seen)]
    if len(unseen) and not bundle.record.without_data:
        outcome.metrics |= (scores := log_scores(unseen, model.costs_))
        outcome.notes.append(
            f"On the {unseen['hole'].nunique():,} labelled wells that it was not trained on, "
            f"accuracy is {scores['accuracy']:.3f} and weighted F1 {scores['weighted_f1']:.3f}."
            + (f" The mean penalty is {scores['penalty']:.4f}." if "penalty" in scores else "")
        )
    if isinstance(model, RozClassifier):
        write_ore(model, said, wells, settings, folder, outcome)
    write_interpretation(model, said, wells, "Predicted", line, folder, outcome)
    outcome.sections.append(files_section(wells))


def _note_doubts(said: Interpretation, bundle: Bundle, outcome: Outcome) -> None:
    wells, findings = said.wells, said.wells.findings.to_frame()
    outcome.notes += list(findings.loc[findings["check"].isin(["curve", "horizon"]), "reason"])
    doubts = findings.groupby("check")["hole"].nunique()
    if "position" in doubts and not bundle.record.without_data:
        outcome.notes.append(
            f"{doubts['position']:,} well(s) have no position near the training wells, so only "
            "their own logs were used. Expect less than the model's scores."
        )
    if "level" in doubts:
        outcome.notes.append(
            f"{doubts['level']:,} well(s) have depths or a curve far from the training wells'. "
            "Check the unit; see findings.csv."
        )
    lacking = wells.rows.groupby("hole", sort=False)[wells.columns].count() == 0
    lacking = lacking[lacking.any(axis=1)]
    reasons = [f"It has no {', '.join(row.index[row])}." for _, row in lacking.iterrows()]
    outcome.findings.add("curve", reasons, "kept", "warning", pd.DataFrame({"hole": lacking.index}))
    if len(lacking):
        listed = ", ".join(f"{name} in {n:,}" for name, n in lacking.sum().items() if n)
        outcome.notes.append(f"Missing from whole wells, which were predicted without: {listed}.")
