"""A log method fitted to some wells.

Everything that sees a label is fitted here, so a fold that is left out of `logs` cannot leak.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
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
from gossan.models.wells.features.windows import Features, random_blanks
from gossan.models.wells.method import ENSEMBLE, LSTM, LogMethod, Task

BOOSTING = {
    "rounds": 80, "learning_rate": 0.1, "num_leaves": 24, "max_bin": 63, "feature_fraction": 0.15,
    "lambda_l2": 50, "min_sum_hessian_in_leaf": 2, "bin_construct_sample_cnt": 20_000,
}  # fmt: skip

THINNING, TREE_ROWS = 8, (30_000, 120_000)
"""Adjacent rows are much alike, so the ensemble's trees take one in eight, within limits."""

BLANKED_SHARE = 0.2
"""The share of examples that are shown with something missing. Otherwise a curve that was never
blank in training would be read as an ordinary value when it is."""

INNER_FOLDS = 4
"""One of the ensemble's two bags leaves out an inner fold, on which the blend is fitted."""

BAG_WEIGHTS = (2, 1)
"""The weights of the two bags' trees. The first bag has seen every well, and so every rare rock."""

FOR_RARE_ROCKS = ((0.0, -0.3), (0.5, 0.0))
"""The `balance` and `lean` of each bag's trees; see `Trained`. A rare rock differs from well to
well more than the few that show it suggest, so plain trees would hardly ever name it in a new one.
Oxidation zones need neither."""

PRIOR_WELLS = 6
"""An even blend counts for as much as this many held-out wells, since a few can mislead."""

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
    """Fitted trees and networks, and how their probabilities are blended.

    `network_weight` is from 0 to 1, and the trees have the rest. The blend is raised to the power
    `sharpness`. `share_of_rows_used` is that of the labelled rows that a learner was given, and
    `thinnest` is the thinnest bed to predict, in steps.
    """

    task: Task
    feature_builder: FeatureBuilder
    thinnest: int
    bags: Sequence[Bag] = ()
    network_weight: float = 0.5
    sharpness: float = 1.0
    share_of_rows_used: float = 1.0

    @classmethod
    def fit(cls, method: LogMethod, task: Task, logs: Sequence[Log]) -> Interpreter:
        logs = [log for log in logs if len(log.labelled)]
        thinnest = beds.thinnest_logged(logs) if method.thinnest is None else method.thinnest
        unfitted = cls(task, FeatureBuilder.of(method, task, logs), thinnest)
        unfitted = replace(unfitted, share_of_rows_used=unfitted._share_of_rows_to_use(logs))
        examples = [unfitted._example(log) for log in logs]
        groups = pd.Series([log.group for log in logs])
        if method.learner != ENSEMBLE or method.trees_alone or groups.nunique() < INNER_FOLDS:
            return replace(unfitted, bags=[unfitted._fit_bag(examples, 0)])

        held_out = folds_by_group(groups, INNER_FOLDS, task.seed) == 1
        training_sets = [examples, list(compress(examples, ~held_out))]
        bags = parallel.map_threads(
            "Training", lambda number: unfitted._fit_bag(training_sets[number], number), (0, 1)
        )
        trials = [
            (example.log.rock[example.nodes], *unfitted._predict_unseen(bags[1], example))
            for example in compress(examples, held_out)
            if not example.log.twin
        ]
        truth, by_trees, by_network = map(np.concatenate, zip(*trials, strict=True))
        network_weight, sharpness = _best_blend(truth, by_trees, by_network, len(trials))
        return replace(unfitted, bags=bags, network_weight=network_weight, sharpness=sharpness)

    def interpret(self, log: Log) -> tuple[Floats, Indices]:
        """Each node's probabilities, and its class in the cheapest sequence of beds."""
        probabilities = self.probabilities(log)
        return probabilities, beds.decode(log, probabilities, self.task.costs, self.thinnest)

    def probabilities(self, log: Log) -> Floats:
        if not self.feature_builder.neighbours.reaches(log):
            log = replace(log, xyz=log.xyz * np.nan)
        context, network = self.feature_builder.context(log), self.feature_builder.method.network
        if not network:
            return self._by_learners(log, context)
        channels = self.feature_builder.channels(log, context)
        by_bag = [network.probabilities(bag.weights or {}, log, channels) for bag in self.bags]
        by_network: Floats = np.mean(by_bag, axis=0)
        if not any(bag.trained for bag in self.bags):
            return by_network
        return _blend(
            self._by_learners(log, context), by_network, self.network_weight, self.sharpness
        )

    def _by_learners(self, log: Log, context: Features) -> Floats:
        learners = [bag.trained for bag in self.bags if bag.trained]
        nodes, pieces = np.arange(len(log)), []
        for piece in parallel.slices(len(log), NODES_AT_ONCE):
            rows = self.feature_builder.rows(log, nodes[piece], context).values
            pieces.append([learner.probabilities(rows, self.task.classes) for learner in learners])
        by_bag = np.concatenate(pieces, axis=1)
        return np.asarray(np.average(by_bag, axis=0, weights=BAG_WEIGHTS[: len(learners)]))

    def _share_of_rows_to_use(self, logs: Sequence[Log]) -> float:
        method, count = self.feature_builder.method, sum(len(log.labelled) for log in logs)
        if method.learner == LSTM:
            return 1.0
        first = self.feature_builder.rows(
            logs[0], np.arange(1), self.feature_builder.context(logs[0])
        )
        most = LEARNERS.get(method.learner, LEARNERS["lightgbm"]).capacity(len(first.sources))
        if method.learner == ENSEMBLE:
            most = min(most, int(np.clip(count / THINNING, *TREE_ROWS)))
        return min(most, method.most_rows or count, count) / count

    def _example(self, log: Log) -> Example:
        """A well's training data. The rows are spread evenly down it, to repeat the least."""
        feature_builder, count = self.feature_builder, len(log.labelled)
        method, context = feature_builder.method, feature_builder.context(log)
        nodes = log.labelled[
            np.linspace(0, count - 1, max(int(count * self.share_of_rows_used), 1)).astype(int)
        ]
        if method.learner == LSTM:
            nodes = nodes[:0]
        channels = (
            feature_builder.channels(log, context)
            if method.network
            else Features.of(log.curves[:0])
        )
        return Example(log, nodes, feature_builder.rows(log, nodes, context), channels)

    def _fit_bag(self, examples: Sequence[Example], number: int) -> Bag:
        method, task, logs = (
            self.feature_builder.method,
            self.task,
            [example.log for example in examples],
        )
        seed, gaps = task.seed + number, 0.0 if method.window else BLANKED_SHARE
        trained = weights = None
        if method.learner != LSTM:
            rows = np.vstack([example.rows.values for example in examples])
            random = np.random.default_rng(seed)
            sources, curves = examples[0].rows.sources, logs[0].curves.shape[1]
            rows[random_blanks(len(rows), sources, curves, gaps, random)] = np.nan
            codes = np.concatenate([example.log.rock[example.nodes] for example in examples])
            rock = pd.Series(np.array(task.classes)[codes])
            if method.learner == ENSEMBLE:
                # Splits at random thresholds err differently from the best ones.
                settings: dict[str, Any] = BOOSTING | {"extra_trees": bool(number % 2)}
                balance, lean = (0.0, 0.0) if method.redox else FOR_RARE_ROCKS[number]
                trained = Trained.fit("lightgbm", rows, rock, seed, balance=balance, **settings)
                trained = replace(trained, lean=lean)
            else:
                trained = Trained.fit(method.learner, rows, rock, seed)
        if network := method.network:
            channels = [example.channels for example in examples]
            weights = network.fit(logs, channels, len(task.classes), gaps, seed)
        return Bag(trained, weights)

    def _predict_unseen(self, bag: Bag, example: Example) -> tuple[Floats, Floats]:
        """The probabilities from a bag's trees, and from its network, for a well it never saw."""
        network = self.feature_builder.method.network
        assert network and bag.trained and bag.weights
        return (
            bag.trained.probabilities(example.rows.values, self.task.classes),
            network.probabilities(bag.weights, example.log, example.channels)[example.nodes],
        )


def _blend(trees: Floats, network: Floats, network_weight: float, sharpness: float) -> Floats:
    mixed = ((1 - network_weight) * trees + network_weight * network + LEAST_CHANCE) ** sharpness
    return np.asarray(mixed / mixed.sum(axis=1, keepdims=True))


def _best_blend(truth: Indices, trees: Floats, network: Floats, wells: int) -> tuple[float, float]:
    """The network weight and sharpness of least Brier score, which no odd well can dominate.

    The fewer the `wells` that they rest on, the nearer they are kept to an even blend.
    """
    one_hot = np.eye(trees.shape[1])[truth]

    def loss(guess: Floats) -> float:
        return float(((_blend(trees, network, *guess) - one_hot) ** 2).sum(axis=1).mean())

    even = np.array([0.5, 1.0])
    best = scipy.optimize.minimize(loss, even, bounds=[(0.1, 0.9), (0.7, 1.4)]).x
    weight, sharpness = (even + (best - even) * wells / (wells + PRIOR_WELLS)).round(3)
    return float(weight), float(sharpness)
