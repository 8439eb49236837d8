"""What logged holes teach a mosaic: which changes in chemistry are contacts, and what rocks are.

No feature holds a depth or a length. Geologists cut samples at contacts, so a short sample would
give a contact away, and unlogged holes have none.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.models.learners import boosters, forest
from gossan.models.mosaic.signals import Signals
from gossan.parallel import map_cluster
from gossan.spatial.mosaic.sampled_runs import SampledRuns

WEAKEST = 0.05
"""An edge that is less likely than this to be a contact is no boundary."""

ROCK_CHANGE_WEIGHT = 1 / 3
"""How much the change in the rocks' probabilities counts, beside the trees that judge edges."""

MOST_ROWS = 30_000

_BOOSTING = {
    "objective": "binary", "num_class": 1, "learning_rate": 0.06, "num_leaves": 15,
    "feature_fraction": 0.3, "max_bin": 63, "lambda_l2": 5,
}  # fmt: skip


@dataclass(frozen=True)
class Features:
    """A row for each sample: of the sample itself, and of the edge at its top.

    `is_inner` is false for the first sample of a run, which has no such edge.
    """

    of_samples: NDArray[np.float32]
    of_edges: NDArray[np.float32]
    is_inner: NDArray[np.bool_]

    @classmethod
    def of(cls, runs: SampledRuns, signals: Signals, spread: Floats) -> Features:
        """`spread` is each variable's standard deviation in the fitted holes."""
        values = signals.values / spread
        ratios = np.where(signals.assayed, signals.features, np.nan)
        step, wide_step = _steps(runs, values)
        edges = [
            values,
            _moved(runs, values, -1),
            step,
            wide_step,
            _step_shapes(runs, step, wide_step),
            _step_shapes(runs, *_steps(runs, ratios)),
        ]
        is_inner = np.ones(len(values), bool)
        is_inner[runs.starts[:-1]] = False
        return cls(
            np.hstack([values, signals.features], dtype=np.float32),
            np.hstack(edges, dtype=np.float32),
            is_inner,
        )


@dataclass(frozen=True)
class Reading:
    """For each sample, the `strength` of the edge at its top and each rock's probability."""

    strength: Floats
    probabilities: Floats


@dataclass(frozen=True)
class Guide:
    """Boosted trees for the edges, and extra trees for the rocks.

    `rocks` has a row for each class that the extra trees learnt, with a 1 in that rock's column.
    """

    contact_trees: boosters.Arrays
    rock_trees: boosters.Arrays
    rocks: Floats

    @classmethod
    def fit(cls, features: Features, rock: Indices, count: int, seed: int) -> Guide:
        """`rock` is each sample's, of `count` rocks, or -1 where it is not to be learnt from."""
        above = np.roll(rock, 1)
        edges = _at_most(features.is_inner & (rock >= 0) & (above >= 0), seed)
        if not len(edges):
            raise InputError("Too few logged samples lie next to each other to learn contacts.")
        is_contact = (rock != above)[edges].astype(int)
        contact_trees = boosters.grow_lightgbm(
            features.of_edges[edges], is_contact, np.ones(len(edges)), seed, 200, **_BOOSTING
        )
        rows = _at_most(rock >= 0, seed)
        trees = ExtraTreesClassifier(60, min_samples_leaf=3, max_features=0.3, random_state=seed)
        trees.fit(features.of_samples[rows], rock[rows])
        return cls(
            contact_trees, forest.as_arrays(trees.estimators_), np.eye(count)[trees.classes_]
        )

    def read(self, features: Features, rows: Indices | slice = slice(None)) -> Reading:
        """`rows` are whole runs of samples."""
        contact = boosters.read_lightgbm(self.contact_trees)(features.of_edges[rows])
        probabilities = forest.read(self.rock_trees)(features.of_samples[rows]) @ self.rocks
        change = np.abs(np.diff(probabilities, axis=0, prepend=probabilities[:1])).sum(axis=1) / 2
        strength = (1 - ROCK_CHANGE_WEIGHT) * contact + ROCK_CHANGE_WEIGHT * change
        return Reading(strength * features.is_inner[rows], probabilities)


def fit_and_read_unseen(
    features: Features, rock: Indices, count: int, fold: Indices, seed: int
) -> tuple[Guide, Reading]:
    """The guide from all the logged holes, and each hole as read by a guide that never saw it.

    `fold` is 0 for the holes with no log.
    """
    numbers = np.union1d(fold, [0]).tolist()
    work = partial(_without_fold, features, rock, count, fold, seed)
    results = map_cluster("Learning from the logged holes", work, numbers)
    unseen = Reading(np.zeros(len(rock)), np.zeros((len(rock), count)))
    for number, (_, reading) in zip(numbers, results, strict=True):
        if reading is not None:
            unseen.strength[fold == number] = reading.strength
            unseen.probabilities[fold == number] = reading.probabilities
    return results[0][0], unseen


def _without_fold(
    features: Features, rock: Indices, count: int, fold: Indices, seed: int, number: int
) -> tuple[Guide, Reading | None]:
    guide = Guide.fit(features, np.where(fold == number, -1, rock), count, seed)
    rows = np.flatnonzero(fold == number)
    return guide, guide.read(features, rows) if len(rows) else None


def _at_most(is_usable: NDArray[np.bool_], seed: int) -> Indices:
    rows = np.flatnonzero(is_usable)
    return np.sort(np.random.default_rng(seed).permutation(rows)[:MOST_ROWS])


def _moved(runs: SampledRuns, values: Floats, by: int) -> Floats:
    """The values `by` samples further down, or those at the end of the run."""
    run = runs.run
    return values[np.clip(np.arange(len(run)) + by, runs.starts[run], runs.starts[run + 1] - 1)]


def _steps(runs: SampledRuns, values: Floats) -> tuple[Floats, Floats]:
    """The change at each top edge: between the two samples, and between three on each side."""
    wide = sum(_moved(runs, values, by) - _moved(runs, values, -1 - by) for by in range(3))
    return values - _moved(runs, values, -1), np.asarray(wide) / 3


def _step_shapes(runs: SampledRuns, step: Floats, wide_step: Floats) -> Floats:
    """How large each step is, and how far the steps around it go the same way."""
    size = np.sqrt(np.nansum(step**2, axis=1))
    columns = [size, np.sqrt(np.nansum(wide_step**2, axis=1))]
    columns += [_moved(runs, size, by) for by in (-1, 1)]
    for other in (_moved(runs, step, -1), _moved(runs, step, 1), wide_step):
        columns.append(np.nansum(step * other, axis=1) / (size**2 + 0.01))
    return np.column_stack(columns)
