"""gossan models compare: what differs between versions, and whether one is better."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.paired_comparison import PairedComparison
from gossan.progress import step
from gossan.registry.comparison import Comparison
from gossan.registry.registry import Registry
from gossan.registry.version import Version
from gossan.views.versions.comparison import overview_sections, paired_comparison_section
from gossan.workflows.grades.changes import write_changes
from gossan.workflows.outcome import Outcome, note
from gossan.workflows.versions.model_inputs import describe_model_input, load_model_input
from gossan.workflows.versions.registering import stored_at
from gossan.workflows.versions.settings import CompareSettings


def run(settings: CompareSettings, folder: Path) -> Outcome:
    registry = Registry(settings.store)
    versions = [registry.resolve(model) for model in settings.models]
    data, reading = None, Outcome()
    if settings.on is not None:
        first = registry.show(versions[0])
        data = load_model_input(first, settings.on, settings)
        reading = describe_model_input(first, data, settings)

    with step("Comparing"):
        comparison = registry.compare(
            *versions, on=data, alias=settings.alias, cutoff=settings.cutoff
        )

    pairs = _WRITERS[comparison.compared_by](comparison.contests, folder)
    return (
        _describe_versions(versions, settings.models, stored_at(registry))
        + reading
        + _describe_scoring(comparison, settings.on)
        + _describe_comparison(comparison)
        + pairs
    )


def _describe_versions(versions: Sequence[Version], asked: Sequence[str], store: str) -> Outcome:
    labels = [str(version) for version in versions]
    meant = [version.as_meant_by(text) for version, text in zip(versions, asked, strict=True)]
    return Outcome(
        title=f"Comparing {', '.join(labels)}",
        notes=[f"Models: {', '.join(meant)}."],
        summary={"models": labels},
        chosen={"models": labels, "store": store},
    )


def _describe_scoring(comparison: Comparison, scored_on: Path | None) -> Outcome:
    if scored_on is None:
        return Outcome()
    return note(
        f"Scored on {scored_on}, leaving out {len(comparison.left_out):,} holes that a version was "
        "fitted to."
    )


def _describe_comparison(comparison: Comparison) -> Outcome:
    return Outcome(
        notes=comparison.verdicts,
        table=comparison.table,
        summary={"holes_left_out": comparison.left_out},
        metrics={label: scores.dropna().to_dict() for label, scores in comparison.metrics.items()},
        sections=overview_sections(
            comparison.differences, comparison.metrics, comparison.class_scores
        ),
    )


def _write_disagreements(contests: Sequence[PairedComparison], folder: Path) -> Outcome:
    disagreements = pd.concat(
        pair.disagreements.assign(first_model=pair.first, second_model=pair.second)
        for pair in contests
    )
    write_csv(disagreements, folder / "disagreements.csv")
    pairs = [
        {
            "first": pair.first,
            "second": pair.second,
            "comparable": pair.difference is not None,
            "difference": None if pair.difference is None else asdict(pair.difference),
            "better": pair.better,
            "agreement": pair.agreement,
        }
        for pair in contests
    ]
    sections = list(map(paired_comparison_section, contests))
    return Outcome(summary={"comparisons": pairs}, sections=sections)


# By a kind's `compared_by`. Each writes the files for the pairs, and describes them.
_WRITERS: dict[str, Callable[[Sequence[Any], Path], Outcome]] = {
    "predictions": _write_disagreements,
    "tonnes and grades": write_changes,
}
