"""Where new holes lie among those that a rock classifier was trained on."""

import pandas as pd

from gossan.models.rocks.applying import ClassifiedHoles
from gossan.registry.bundle import Bundle
from gossan.workflows.outcome import Outcome, finding, warning
from gossan.workflows.versions.model_notes import describe_seen_holes


def training_holes_among(classified: ClassifiedHoles, bundle: Bundle) -> set[str]:
    """A hole that has a training hole's name, but lies elsewhere, is not one of them."""
    samples = classified.samples
    same_name = set(bundle.record.groups).intersection(samples["hole"].unique())
    return same_name - set(classified.model.namesakes(samples))


def describe_positions(classified: ClassifiedHoles, bundle: Bundle) -> Outcome:
    """Which samples are far from the training holes, and which holes are training holes."""
    namesakes = pd.DataFrame({"hole": classified.model.namesakes(classified.samples)})
    reason = "The model was trained on a hole of this name elsewhere. This one is taken as new."
    return (
        _describe_distant_samples(classified, bundle)
        + finding("position", reason, severity="warning", rows=namesakes)
        + describe_seen_holes(training_holes_among(classified, bundle))
    )


def _describe_distant_samples(classified: ClassifiedHoles, bundle: Bundle) -> Outcome:
    uses_position = bool(classified.model.spacing_)
    distant = int((~classified.near).sum())
    if not (uses_position and distant):
        return Outcome()
    return warning(
        "position",
        f"{distant:,} samples have no position near the holes that the model was trained on, so "
        "only their own holes' assays were used. Among those holes, that scored a weighted F1 "
        f"of {bundle.record.metrics['down_hole_weighted_f1']:.2f}.",
    )
