"""The one grouped validation: folds of whole holes, scores, and whether a difference is real.

A *held-out table* has a row for each piece of labelled ground: hole, from and to; its `group` and
`fold`; the `truth`, the `prediction` made without that fold, and a `baseline`; and a `weight`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from gossan.arrays import XYZ, Floats, Indices
from gossan.columns.labels import hole_codes
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search

FOLDS = 5
RESAMPLES = 2000


def folds_by_group(
    groups: pd.Series, folds: int = FOLDS, seed: int = 0, balancing: Floats | None = None
) -> Indices:
    """Each row's fold, from 1. The same groups always get the same folds, in any row order.

    With `balancing`, a number for each row, every fold gets its share of low and high groups.
    """
    group, names = hole_codes(groups)
    order = np.random.default_rng(seed).permutation(len(names))
    if balancing is not None:
        group_mean = np.bincount(group, balancing) / np.bincount(group)
        stratum = np.lexsort((order, group_mean)).argsort() // folds
        order = np.lexsort((order, stratum)).argsort()
    return order[group] % folds + 1


def twin_groups(points: Floats, holes: pd.Series, within: float) -> pd.Series:
    """For each sample, the first hole of the group that its hole is held out with.

    A hole is another's twin if most of its samples lie `within` that distance of the other's: a
    copy under another name, a redrill or a wedge. Either would give away the other's results.
    """
    hole, names = hole_codes(holes)
    # Samples at one place would be merged, so each hole is moved by a different tiny offset.
    nudged = points + np.random.default_rng(0).uniform(0, within / 100, (len(names), 3))[hole]
    nearest = NearestNeighbour(Search(within)).fit(nudged, hole, hole).leave_one_hole_out()
    pairs = pd.DataFrame({"hole": hole, "other": nearest["estimate"]}).dropna().astype(int)
    beside_another = np.bincount(pairs["hole"], minlength=len(names))
    is_twin = beside_another > np.bincount(hole) / 2
    # A hole that only crosses several others is the twin of none.
    counts = pairs[is_twin[pairs["hole"]]].value_counts().reset_index()
    links = counts[counts["count"] > np.bincount(hole)[counts["hole"]] / 4]
    graph = sparse.coo_array((links["count"], (links["hole"], links["other"])), (len(names),) * 2)
    group = sparse.csgraph.connected_components(graph, directed=False)[1]
    first = np.unique(group, return_index=True)[1]
    return pd.Series(names[first[group[hole]]], holes.index)


def holes_and_twins(samples: pd.DataFrame) -> pd.Series:
    """The group of each sample, from its hole, from, to, x, y and z. Twins lie within a sample's
    length of each other."""
    groups, placed = samples["hole"].copy(), samples.dropna(subset=XYZ)
    if placed["hole"].nunique() > 1:
        length = float((placed["to"] - placed["from"]).median())
        twins = twin_groups(placed[XYZ].to_numpy(float), placed["hole"], length)
        first_twin = twins.groupby(placed["hole"]).first()
        if first_twin.nunique() > 1:
            groups = groups.map(first_twin).fillna(groups)
    return groups


def commonest_elsewhere(table: pd.DataFrame, kinds: pd.Series) -> pd.api.extensions.ExtensionArray:
    """For each row, the `truth` of greatest `weight` among other folds' rows of its kind."""
    truth, truths = pd.factorize(table["truth"], sort=True)
    kind, fold = pd.factorize(kinds)[0], pd.factorize(table["fold"])[0]
    weight = np.zeros((fold.max(initial=0) + 1, kind.max(initial=0) + 1, len(truths) + 1))
    np.add.at(weight, (fold, kind, truth), table["weight"])
    elsewhere = (weight.sum(axis=0) - weight).round(6)
    best = np.where(elsewhere.max(axis=2) > 0, elsewhere.argmax(axis=2), -1)
    return pd.array([*truths, None], dtype="str").take(best[fold, kind])


def accuracy(table: pd.DataFrame, column: str = "prediction") -> float:
    return float(np.average(table[column] == table["truth"], weights=table["weight"]))


def class_scores(table: pd.DataFrame, column: str = "prediction") -> pd.DataFrame:
    """Each true label's weight, precision, recall, F1 and specificity."""
    weight = table["weight"]
    actual = weight.groupby(table["truth"]).sum().sort_values(ascending=False, kind="stable")
    predicted = weight.groupby(table[column]).sum().reindex(actual.index, fill_value=0)
    correct = (weight * (table[column] == table["truth"])).groupby(table["truth"]).sum()
    scores = {"precision": correct / predicted, "recall": correct / actual}
    scores["f1"] = 2 * correct / (predicted + actual)
    scores["specificity"] = 1 - (predicted - correct) / (actual.sum() - actual)
    return pd.DataFrame({"weight": actual} | scores, index=actual.index)


def classification_scores(table: pd.DataFrame, column: str = "prediction") -> dict[str, float]:
    """Means over classes are over those that are in the `truth`."""
    scores, observed = class_scores(table, column), accuracy(table, column)
    predicted = table["weight"].groupby(table[column]).sum().reindex(scores.index, fill_value=0)
    chance = float(predicted @ scores["weight"] / scores["weight"].sum() ** 2)
    return {
        "weighted_f1": float(np.average(scores["f1"], weights=scores["weight"])),
        "macro_f1": float(scores["f1"].mean()),
        "accuracy": observed,
        "balanced_accuracy": float(scores["recall"].mean()),
        "kappa": (observed - chance) / (1 - chance) if chance < 1 else 0.0,
    }


def mutual_information(table: pd.DataFrame, first: str, second: str) -> float:
    """Normalised mutual information, from 0 to 1. It ignores what the labels are called."""

    def entropy(columns: list[str]) -> float:
        shares = table.groupby(columns)["weight"].sum() / table["weight"].sum()
        return float(-(shares * np.log(shares)).sum())

    separate, joint = entropy([first]) + entropy([second]), entropy([first, second])
    return float(np.clip(2 - 2 * joint / separate, 0, 1)) if separate > 1e-12 else 1.0


@dataclass(frozen=True)
class Difference:
    """A difference in score, with its 95% interval from resampling whole groups."""

    value: float
    low: float
    high: float
    groups: int


def paired_bootstrap(gain: Floats, weight: Floats, groups: pd.Series, seed: int = 0) -> Difference:
    """The weighted mean of `gain`: by how much one model beats another on each piece of ground."""
    group, names = hole_codes(groups)
    gained, total = np.bincount(group, gain * weight), np.bincount(group, weight)
    count = len(names)
    draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    # Percentiles are too narrow for a few holes; Student's t on the resamples' spread is not.
    standard_error = np.std(draws @ gained / (draws @ total)) * np.sqrt(count / (count - 1))
    value, margin = (
        float(gained.sum() / total.sum()),
        float(stdtrit(count - 1, 0.975) * standard_error),
    )
    return Difference(value, value - margin, value + margin, count)
