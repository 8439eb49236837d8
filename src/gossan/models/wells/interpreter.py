"""A method fitted to some wells. All that sees a label is fitted here, so a fold that is kept out
of `logs` is kept out of everything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.models.learners.table import LEARNERS
from gossan.models.learners.trained import LEAST_CHANCE, Trained
from gossan.models.validation import folds_by_group
from gossan.models.wells import beds
from gossan.models.wells.features.builder import FeatureBuilder
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import Features, chance_gaps
from gossan.models.wells.method import ENSEMBLE, LSTM, LogMethod, Task

BOOSTING = {
    "rounds": 80, "learning_rate": 0.1, "num_leaves": 24, "max_bin": 63, "feature_fraction": 0.15,
    "lambda_l2": 50, "min_sum_hessian_in_leaf": 2, "bin_construct_sample_cnt": 20_000,
}  # fmt: skip

THINNING, TREE_ROWS = 8, (30_000, 120_000)
"""Adjacent rows say much the same, so the ensemble's trees take one in eight, within limits."""

GAPS = 0.2
"""The share of examples that are shown with something missing. Otherwise a curve that was never
blank in training would be read as an ordinary value when it is."""

INNER_FOLDS = 4
"""One of the ensemble's two bags leaves out an inner fold, on which the blend is fitted."""

BAG_WEIGHTS = (2, 1)
"""Of their trees. The first have seen every well, and so every rare rock."""

NODES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Bag:
    """A learner, a network's weights, or one of each."""

    trained: Trained | None
    weights: dict[str, Any] | None


@dataclass(frozen=True)
class Example:
    """A training well: the `rows` of some of its labelled `nodes`, and its `channels`."""

    log: Log
    nodes: Indices
    rows: Features
    channels: Features


@dataclass(frozen=True)
class Interpreter:
    """`say` is the networks' weight against the trees'. The blend is raised to the power
    `sharpness`. `shown` is the share of the labelled rows that a learner was given."""

    task: Task
    describer: FeatureBuilder
    thinnest: int
    bags: Sequence[Bag] = ()
    say: float = 0.5
    sharpness: float = 1.0
    shown: float = 1.0

    @classmethod
    def fit(cls, method: LogMethod, task: Task, logs: Sequence[Log]) -> "Interpreter":
        logs = [log for log in logs if len(log.labelled)]
        thinnest = beds.thinnest_logged(logs) if method.thinnest is None else method.thinnest
        self = cls(task, FeatureBuilder.of(method, task, logs), thinnest)
        self = replace(self, shown=self._share_to_show(logs))
        examples = [self._example(log) for log in logs]
        groups = pd.Series([log.group for log in logs])
        if method.learner != ENSEMBLE or method.trees_alone or groups.nunique() < INNER_FOLDS:
            return replace(self, bags=[self._bag(examples, 0)])

        aside = folds_by_group(groups, INNER_FOLDS, task.seed) == 1
        learnt = [examples, [examples[at] for at in np.flatnonzero(~aside)]]
        bags = parallel.map_threads(
            "Training", lambda number: self._bag(learnt[number], number), (0, 1)
        )
        trials = [
            (one.log.rock[one.nodes], *self._tried(bags[1], one))
            for one in (examples[at] for at in np.flatnonzero(aside))
            if not one.log.twin
        ]
        say, sharpness = _best_blend(*map(np.concatenate, zip(*trials, strict=True)))
        return replace(self, bags=bags, say=say, sharpness=sharpness)

    def interpret(self, log: Log) -> tuple[Floats, Indices]:
        """Each node's probabilities, and its class in the cheapest sequence of beds."""
        probabilities = self.probabilities(log)
        return probabilities, beds.decode(log, probabilities, self.task.costs, self.thinnest)

    def probabilities(self, log: Log) -> Floats:
        describer, network = self.describer, self.describer.method.network
        if not describer.neighbours.reaches(log):
            log = replace(log, xyz=log.xyz * np.nan)
        context, every, said = describer.context(log), np.arange(len(log)), []
        if learners := [bag.trained for bag in self.bags if bag.trained]:
            pieces = []
            for piece in parallel.slices(len(log), NODES_AT_ONCE):
                rows = describer.rows(log, every[piece], context).values
                pieces.append([one.probabilities(rows, self.task.classes) for one in learners])
            said.append(np.average(np.concatenate(pieces, axis=1), 0, BAG_WEIGHTS[: len(learners)]))
        if network:
            channels = describer.channels(log, context)
            each = [network.probabilities(bag.weights or {}, log, channels) for bag in self.bags]
            said.append(np.mean(each, axis=0))
        return _blend(said[0], said[-1], self.say, self.sharpness) if len(said) > 1 else said[0]

    def _share_to_show(self, logs: Sequence[Log]) -> float:
        method, count = self.describer.method, sum(len(log.labelled) for log in logs)
        if method.learner == LSTM:
            return 1.0
        first = self.describer.rows(logs[0], np.arange(1), self.describer.context(logs[0]))
        most = LEARNERS.get(method.learner, LEARNERS["lightgbm"]).capacity(len(first.sources))
        if method.learner == ENSEMBLE:
            most = min(most, int(np.clip(count / THINNING, *TREE_ROWS)))
        return min(most, method.most_rows or count, count) / count

    def _example(self, log: Log) -> Example:
        """Its rows are spread evenly down the well, which is the most that so many can tell."""
        describer, count = self.describer, len(log.labelled)
        method, context = describer.method, describer.context(log)
        nodes = log.labelled[np.linspace(0, count - 1, max(int(count * self.shown), 1)).astype(int)]
        nodes = nodes[: 0 if method.learner == LSTM else None]
        channels = (
            describer.channels(log, context) if method.network else Features.of(log.curves[:0])
        )
        return Example(log, nodes, describer.rows(log, nodes, context), channels)

    def _bag(self, examples: Sequence[Example], number: int) -> Bag:
        method, task, logs = self.describer.method, self.task, [one.log for one in examples]
        seed, gaps = task.seed + number, 0.0 if method.window else GAPS
        trained = weights = None
        if method.learner != LSTM:
            rows, random = (
                np.vstack([one.rows.values for one in examples]),
                np.random.default_rng(seed),
            )
            sources, curves = examples[0].rows.sources, logs[0].curves.shape[1]
            rows[chance_gaps(len(rows), sources, curves, gaps, random)] = np.nan
            codes = np.concatenate([one.log.rock[one.nodes] for one in examples])
            rock = pd.Series(np.array(task.classes)[codes])
            if method.learner == ENSEMBLE:
                # Splits at random thresholds err differently from the best ones.
                settings: dict[str, Any] = BOOSTING | {"extra_trees": bool(number % 2)}
                trained = Trained.fit("lightgbm", rows, rock, seed, **settings)
            else:
                trained = Trained.fit(method.learner, rows, rock, seed)
        if network := method.network:
            channels = [one.channels for one in examples]
            weights = network.fit(logs, channels, len(task.classes), gaps, seed)
        return Bag(trained, weights)

    def _tried(self, bag: Bag, example: Example) -> tuple[Floats, Floats]:
        """What a bag's trees and network make of a well that they never saw."""
        network = self.describer.method.network
        assert network and bag.trained and bag.weights
        return (
            bag.trained.probabilities(example.rows.values, self.task.classes),
            network.probabilities(bag.weights, example.log, example.channels)[example.nodes],
        )


def _blend(trees: Floats, network: Floats, say: float, sharpness: float) -> Floats:
    mixed = ((1 - say) * trees + say * network + LEAST_CHANCE) ** sharpness
    return np.asarray(mixed / mixed.sum(axis=1, keepdims=True))


def _best_blend(truth: Indices, trees: Floats, network: Floats) -> tuple[float, float]:
    """By the Brier score, which one well unlike all the others cannot dominate."""
    right = np.eye(trees.shape[1])[truth]

    def loss(guess: Floats) -> float:
        return float(((_blend(trees, network, *guess) - right) ** 2).sum(axis=1).mean())

    best = scipy.optimize.minimize(loss, [0.5, 1], bounds=[(0.1, 0.9), (0.7, 1.4)]).x.round(3)
    return float(best[0]), float(best[1])
