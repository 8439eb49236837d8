"""The extra scores that training on wells may be asked for: --compare, --twins and --ceiling."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.wells import experiments
from gossan.models.wells.classifier import LogClassifier
from gossan.synthetic.twins import twins_of
from gossan.views.wells import sections as views
from gossan.workflows.outcome import Outcome
from gossan.workflows.wells.settings import LithologySettings


@dataclass(frozen=True)
class TwinScores:
    """Scores by fold, with those of all folds last: of the model as it was fitted, of the same
    learner trained `without_twins`, and of that learner on synthetic twins alone (the `ceiling`).
    """

    real: pd.DataFrame
    without_twins: pd.DataFrame | None
    ceiling: pd.DataFrame | None

    def table(self) -> pd.DataFrame:
        tables = self.real, self.without_twins, self.ceiling
        return pd.concat([table for table in tables if table is not None])


@dataclass(frozen=True)
class ExtraScores:
    """Each is None unless it was asked for."""

    learners: pd.DataFrame | None
    twins: TwinScores | None


def run_experiments(model: LogClassifier, settings: LithologySettings) -> ExtraScores:
    study, method, costs = model.study_, model.interpreter_.feature_builder.method, model.costs_
    learners, twins = None, None
    if settings.compare:
        learners = experiments.comparison(study, method, settings.learners, settings.windows, costs)
    if settings.twins or settings.ceiling:
        label = f"Real, trained with {settings.twins} twins" if settings.twins else "Real"
        twins = TwinScores(
            experiments.by_fold(model.held_out_, costs, {"wells": label}),
            experiments.without_twins(study, method, costs) if settings.twins else None,
            experiments.ceiling(study, method, twins_of, costs) if settings.ceiling else None,
        )
    return ExtraScores(learners, twins)


def describe_experiments(scores: ExtraScores, model: LogClassifier) -> Outcome:
    real_f1 = model.metrics_["weighted_f1"]
    return _describe_learners(scores.learners) + _describe_twins(scores.twins, real_f1)


def _describe_learners(scores: pd.DataFrame | None) -> Outcome:
    if scores is None:
        return Outcome()
    notes = []
    subsampled = scores.loc[scores["share_of_rows"] < 1, "learner"].unique()
    if len(subsampled):
        notes.append(f"To finish in good time, rows were subsampled for {', '.join(subsampled)}.")
    return Outcome(
        notes=notes,
        table=views.comparison_table(scores).to_string(index=False),
        sections=[views.comparison_section(scores)],
    )


def _describe_twins(scores: TwinScores | None, real_f1: float) -> Outcome:
    if scores is None:
        return Outcome()
    notes, metrics = [], {}
    if scores.without_twins is not None:
        plain_f1 = scores.without_twins["weighted_f1"].iat[-1]
        metrics["without_twins_weighted_f1"] = plain_f1
        notes.append(f"Weighted F1 is {real_f1:.3f} with twins, and {plain_f1:.3f} without.")
    if scores.ceiling is not None:
        ceiling_f1 = scores.ceiling["weighted_f1"].iat[-1]
        gap = ceiling_f1 - real_f1
        metrics |= {"ceiling_weighted_f1": ceiling_f1, "ceiling_gap": gap}
        notes.append(f"On synthetic twins, weighted F1 is {ceiling_f1:.3f}: a gap of {gap:.3f}.")
    return Outcome(notes=notes, metrics=metrics, sections=[views.twins_section(scores.table())])


def write_experiments(scores: ExtraScores, folder: Path) -> None:
    if scores.learners is not None:
        write_csv(scores.learners.round(6), folder / "comparison.csv")
    if scores.twins is not None:
        write_csv(scores.twins.table().round(6), folder / "twins.csv")
