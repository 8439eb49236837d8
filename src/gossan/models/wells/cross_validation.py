"""Labelled wells in folds, on which any method can be scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.log import Log
from gossan.models.wells.interpretation import Interpretation, LogPrediction
from gossan.models.wells.interpreter import Interpreter
from gossan.models.wells.method import LogMethod, Task
from gossan.spatial.wells.database import Wells

Twins = Callable[[Sequence[Log], Layout, Task], list[Log]]
"""Makes a synthetic twin of each log, from what those logs alone show."""

BASELINE_THINNING, BASELINE_ROWS = 8, 20_000


@dataclass(frozen=True)
class Trial:
    """One method, to be fitted and scored on a study's folds.

    `twins` adds synthetic wells to every training set. Without `costed`, the likeliest class is
    predicted, whatever the study's costs.
    """

    study: Study
    method: LogMethod
    twins: Twins | None = None
    costed: bool = True

    def fit(self, logs: Sequence[Log]) -> Interpreter:
        task = self.study.task
        task = task if self.costed else replace(task, costs=1 - np.eye(len(task.classes)))
        twins = self.twins(logs, self.study.layout, task) if self.twins else []
        return Interpreter.fit(self.method, task, [*logs, *twins])

    def fit_and_predict(
        self, seen: Sequence[Log], unseen: Sequence[Log]
    ) -> tuple[Interpreter, list[LogPrediction]]:
        fitted = self.fit(seen)
        predictions = [(log, *fitted.interpret(log)) for log in unseen]
        return fitted, [
            (log, probabilities.astype(np.float32), rock)
            for log, probabilities, rock in predictions
        ]

    def on_fold(self, fold: int) -> tuple[Interpreter, list[LogPrediction]]:
        """Predict one fold from the others. Fold 0 holds the wells with no labels."""
        pairs = list(zip(self.study.logs, self.study.fold, strict=True))
        return self.fit_and_predict(
            [log for log, log_fold in pairs if log_fold not in (0, fold)],
            [log for log, log_fold in pairs if log_fold == fold],
        )


@dataclass(frozen=True)
class Study:
    """`truth` is the class of each of the wells' rows, and `fold` that of each log."""

    wells: Wells
    truth: pd.Series
    layout: Layout
    task: Task
    logs: list[Log]
    fold: np.ndarray

    @property
    def folds(self) -> list[int]:
        return list(range(1, int(self.fold.max()) + 1))

    @property
    def baseline(self) -> Trial:
        """XGBoost with its defaults, on each row's readings and position alone."""
        rows = max(int(self.truth.count()) // BASELINE_THINNING, BASELINE_ROWS)
        method = LogMethod("xgboost", (0, 0), neighbours=False, thinnest=1, most_rows=rows)
        return Trial(self, method, costed=False)

    def interpretation(
        self, results: Sequence[tuple[Interpreter, list[LogPrediction]]]
    ) -> Interpretation:
        by_log = [prediction for _, predictions in results for prediction in predictions]
        return Interpretation.of(self.wells, self.task.classes, self.truth, by_log)

    def held_out(
        self, predicted: Interpretation, baseline: Interpretation | None = None
    ) -> pd.DataFrame:
        """The table that `validation` describes."""
        table, names = predicted.held_out(baseline), [log.name for log in self.logs]
        by_well = {"group": [log.group for log in self.logs], "fold": self.fold}
        return table.join(pd.DataFrame(by_well, names), on="hole")

    def scored(self, name: str, trials: Sequence[Trial]) -> list[tuple[pd.DataFrame, float]]:
        """Each trial's held-out table, and the least share of the rows that a fit used."""

        def score_fold(task: tuple[Trial, int]) -> tuple[pd.DataFrame, float]:
            trial, fold = task
            fitted, predictions = trial.on_fold(fold)
            return self.held_out(
                self.interpretation([(fitted, predictions)])
            ), fitted.share_of_rows_used

        tasks = [(trial, fold) for trial in trials for fold in self.folds]
        results = parallel.map_cluster(name, score_fold, tasks)
        by_trial = []
        for one_trial in parallel.slices(len(results), len(self.folds)):
            tables, shares = zip(*results[one_trial], strict=True)
            by_trial.append((pd.concat(tables), min(shares)))
        return by_trial
