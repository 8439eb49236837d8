"""gossan models compare: what differs between versions, and whether one is better."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.progress import step
from gossan.registry.registry import Registry
from gossan.views.versions.comparison import contest_section, overview_sections
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.model_inputs import open_for
from gossan.workflows.versions.registering import stored_at
from gossan.workflows.versions.settings import CompareSettings


def run(settings: CompareSettings, folder: Path) -> Outcome:
    registry = Registry(settings.store)
    versions = [registry.resolve(model) for model in settings.models]
    holes, outcome = None, Outcome("")
    if settings.on is not None:
        holes, outcome = open_for(registry.show(versions[0]), settings.on, settings, "")
    with step("Comparing"):
        comparison = registry.compare(*versions, on=holes, alias=settings.alias)

    meant = [one.as_meant_by(model) for one, model in zip(versions, settings.models, strict=True)]
    outcome.title = f"Comparing {', '.join(map(str, versions))}"
    outcome.notes.insert(0, f"Models: {', '.join(meant)}.")
    if holes is not None:
        outcome.notes.append(
            f"Scored on {settings.on}, leaving out {len(comparison.left_out):,} holes that a "
            "version was fitted to."
        )
    outcome.table = comparison.table
    outcome.notes += comparison.verdicts
    outcome.chosen |= {"models": list(map(str, versions)), "store": stored_at(registry)}
    outcome.summary |= {"models": outcome.chosen["models"], "holes_left_out": comparison.left_out}
    outcome.summary["comparisons"] = [
        {
            "first": one.first,
            "second": one.second,
            "comparable": one.difference is not None,
            "difference": one.difference and asdict(one.difference),
            "better": one.better,
            "agreement": one.agreement,
        }
        for one in comparison.contests
    ]
    outcome.metrics = {label: one.dropna().to_dict() for label, one in comparison.metrics.items()}
    outcome.sections = [
        *overview_sections(comparison.differences, comparison.metrics, comparison.class_scores),
        *map(contest_section, comparison.contests),
    ]
    apart = [
        one.disagreements.assign(first_model=one.first, second_model=one.second)
        for one in comparison.contests
    ]
    write_csv(pd.concat(apart), folder / "disagreements.csv")
    return outcome
