"""Labelled wells in folds, on which any method can be scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.log import Log
from gossan.models.wells.interpretation import Interpretation, Said
from gossan.models.wells.interpreter import Interpreter
from gossan.models.wells.method import LogMethod, Task
from gossan.spatial.wells.database import Wells

Twins = Callable[[Sequence[Log], Layout, Task], list[Log]]
"""Makes a synthetic twin of each log, from what those logs alone show."""

BASELINE_THINNING, BASELINE_ROWS = 8, 20_000


@dataclass(frozen=True)
class Trial:
    """A method on a study. `twins` add to every training set. Without `costed`, it names the
    likeliest class whatever the study's costs."""

    study: "Study"
    method: LogMethod
    twins: Twins | None = None
    costed: bool = True

    def fit(self, logs: Sequence[Log]) -> Interpreter:
        task = self.study.task
        task = task if self.costed else replace(task, costs=1 - np.eye(len(task.classes)))
        twins = self.twins(logs, self.study.layout, task) if self.twins else []
        return Interpreter.fit(self.method, task, [*logs, *twins])

    def tried(self, seen: Sequence[Log], unseen: Sequence[Log]) -> tuple[Interpreter, list[Said]]:
        fitted = self.fit(seen)
        said = [(log, *fitted.interpret(log)) for log in unseen]
        return fitted, [
            (log, probabilities.astype(np.float32), rock) for log, probabilities, rock in said
        ]

    def on_fold(self, fold: int) -> tuple[Interpreter, list[Said]]:
        """Fold 0 is the wells with no labels, so its interpreter has seen all the others."""
        pairs = list(zip(self.study.logs, self.study.fold, strict=True))
        return self.tried(
            [log for log, own in pairs if own not in (0, fold)],
            [log for log, own in pairs if own == fold],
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
        """XGBoost as it comes, on each row's own readings and position."""
        rows = max(int(self.truth.count()) // BASELINE_THINNING, BASELINE_ROWS)
        method = LogMethod("xgboost", (0, 0), neighbours=False, thinnest=1, most_rows=rows)
        return Trial(self, method, costed=False)

    def interpretation(self, results: Sequence[tuple[Interpreter, list[Said]]]) -> Interpretation:
        said = [one for _, some in results for one in some]
        return Interpretation.of(self.wells, self.task.classes, self.truth, said)

    def held_out(
        self, said: Interpretation, baseline: Interpretation | None = None
    ) -> pd.DataFrame:
        """The table that `validation` describes."""
        table, names = said.held_out(baseline), [log.name for log in self.logs]
        own = {"group": [log.group for log in self.logs], "fold": self.fold}
        return table.join(pd.DataFrame(own, names), on="hole")

    def scored(self, name: str, trials: Sequence[Trial]) -> list[tuple[pd.DataFrame, float]]:
        """Each trial's held-out table, and the least share of the rows that a fit was shown."""

        def work(task: tuple[Trial, int]) -> tuple[pd.DataFrame, float]:
            fitted, said = task[0].on_fold(task[1])
            return self.held_out(self.interpretation([(fitted, said)])), fitted.shown

        done = parallel.map_cluster(
            name, work, [(trial, fold) for trial in trials for fold in self.folds]
        )
        parts = (done[own] for own in parallel.slices(len(done), len(self.folds)))
        return [(pd.concat([t for t, _ in one]), min(share for _, share in one)) for one in parts]
