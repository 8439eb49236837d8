"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), stored as a forest is.

They are grown on the features' ranks, so a skewed assay needs no transform, and blanks are not
filled.
"""

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined
from gossan.models.learners.boosters import Arrays

BLANK = 255
"""The rank of a blank. Values have the ranks below it."""

ROWS_FOR_RANKS = 5000
"""The quantiles that divide ranks come from about this many rows."""

SHARE_OF_ROWS = 0.7
"""Each tree draws this share of the rows."""


def grow(
    features: np.ndarray,
    rock: Indices,
    weights: Floats,
    seed: int,
    trees: int = 100,
    leaf_size: int = 2,
    most_of_a_class: int = 4000,
) -> Arrays:
    """Arrays for `forest.read`.

    Each tree draws about `most_of_a_class` rows of a common class, weighted to stand for the rest.
    """
    ranks, limits = _ranks(features)
    counts, random = np.bincount(rock), np.random.default_rng(seed)
    chance = np.minimum(SHARE_OF_ROWS, most_of_a_class / counts[rock])
    rock, weights = rock.astype(np.int64), weights / chance
    tries = int(2 * np.sqrt(len(ranks)))
    grown = []
    for _ in range(trees):
        rows = np.flatnonzero(random.random(len(rock)) < chance)
        rows = rows if len(rows) else np.arange(len(rock))
        grown.append(_grow_tree(ranks, rock, weights, rows, len(counts), tries, leaf_size, random))

    splits, children, votes = (np.concatenate(parts) for parts in zip(*grown, strict=True))
    feature, rank, blank_left = splits.T
    sizes = [len(tree[0]) for tree in grown]
    roots, leaf = np.cumsum([0, *sizes[:-1]]), feature < 0
    children += roots.repeat(sizes)
    return {
        "roots": roots,
        "feature": feature.astype(np.int32),
        "threshold": limits[feature, rank],
        "blank_left": blank_left.astype(np.uint8),
        "left": np.where(leaf, leaf.cumsum() - 1, children).astype(np.int32),
        "right": (children + 1).astype(np.int32),
        "votes": votes,
    }


def _ranks(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row for each feature: its values' ranks, and the greatest value of each rank."""
    ranks = np.empty(features.shape[::-1], np.uint8)
    limits = np.full((len(ranks), BLANK), np.inf, features.dtype)
    for index, column in enumerate(features.T):
        blank = np.isnan(column)
        values = column[~blank]
        if len(values):
            values = np.sort(values[:: 1 + len(values) // ROWS_FOR_RANKS])
            quantiles = np.unique(values[np.linspace(0, len(values) - 1, BLANK - 1).astype(int)])
            # Half way to the next quantile, so that a split falls in the middle of a gap.
            limits[index, : len(quantiles) - 1] = (quantiles[:-1] + quantiles[1:]) / 2
        ranks[index] = np.where(blank, BLANK, np.searchsorted(limits[index], column))
    return ranks, limits


@compiled
def _grow_tree(
    ranks: np.ndarray, rock: Indices, weights: Floats, rows: Indices, classes: int, tries: int,
    leaf_size: int, random: np.random.Generator,
) -> tuple[Indices, Indices, np.ndarray]:  # fmt: skip
    """Each node's split and left child, and each leaf's votes. It reorders `rows`.

    A right child follows its left. A split is as `_best_split` gives it.
    """
    splits, children = np.zeros((2 * len(rows), 3), np.int64), np.zeros(2 * len(rows), np.int64)
    starts, ends = np.zeros_like(children), np.zeros_like(children)
    votes, total = np.zeros((len(rows), classes), np.float32), np.zeros(classes)
    ends[0], node, nodes, leaves = len(rows), 0, 1, 0
    while node < nodes:
        in_node = rows[starts[node] : ends[node]]
        total[:] = 0
        for row in in_node:
            total[rock[row]] += weights[row]
        feature, rank, blank_left = -1, 0, 0
        if len(in_node) >= 2 * leaf_size and total.max() < total.sum():
            feature, rank, blank_left = _best_split(
                ranks, rock[in_node], weights[in_node], in_node, total, tries, leaf_size, random
            )
        splits[node, 0], splits[node, 1], splits[node, 2] = feature, rank, blank_left
        if feature < 0:
            weight = total.sum()
            for code in range(classes):
                votes[leaves, code] = total[code] / weight
            leaves += 1
        else:
            on_left = 0
            for index in range(len(in_node)):
                if _goes_left(ranks[feature, in_node[index]], rank, blank_left):
                    in_node[index], in_node[on_left] = in_node[on_left], in_node[index]
                    on_left += 1
            starts[nodes], ends[nodes] = starts[node], starts[node] + on_left
            starts[nodes + 1], ends[nodes + 1] = ends[nodes], ends[node]
            children[node] = nodes
            nodes += 2
        node += 1
    return splits[:nodes].copy(), children[:nodes].copy(), votes[:leaves].copy()


@compiled
def _best_split(
    ranks: np.ndarray, rock: Indices, weights: Floats, rows: Indices, total: Floats, tries: int,
    leaf_size: int, random: np.random.Generator,
) -> tuple[int, int, int]:  # fmt: skip
    """Of some random splits, the one that leaves the least entropy.

    It is a feature, the greatest rank that goes left, and whether blanks go left. The feature is -1
    if no try left `leaf_size` rows on each side. `rock` and `weights` are those of `rows`.
    """
    best, least_entropy, left = (-1, 0, 0), np.inf, np.zeros(len(total))
    for attempt in range(4 * tries):
        if attempt >= tries and best[0] >= 0:
            break
        feature = int(random.random() * len(ranks))
        column = ranks[feature]
        first = int(column[rows[int(random.random() * len(rows))]])
        second = int(column[rows[int(random.random() * len(rows))]])
        low, high, blank_left = min(first, second), max(first, second), int(random.random() < 0.5)
        rank = low if high == BLANK else low + int(random.random() * (high - low))
        if low == BLANK:
            rank, blank_left = BLANK - 1, 0
        left[:], on_left = 0, 0
        for index in range(len(rows)):
            goes_left = _goes_left(column[rows[index]], rank, blank_left)
            left[rock[index]] += weights[index] * goes_left
            on_left += goes_left
        if leaf_size <= on_left <= len(rows) - leaf_size:
            entropy = _entropy_after(left, total)
            if entropy < least_entropy:
                best, least_entropy = (feature, rank, blank_left), entropy
    return best


@inlined
def _goes_left(value: int, rank: int, blank_left: int) -> bool:
    return (value <= rank) | ((value == BLANK) & (blank_left > 0))


@inlined
def _entropy_after(left: Floats, total: Floats) -> float:
    """The sum of each side's weight times its entropy, from the weight of each class."""
    entropy, left_weight, right_weight = 0.0, 0.0, 0.0
    for code in range(len(total)):
        right = total[code] - left[code]
        entropy -= _x_log_x(left[code]) + _x_log_x(right)
        left_weight += left[code]
        right_weight += right
    return entropy + _x_log_x(left_weight) + _x_log_x(right_weight)


@inlined
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0
