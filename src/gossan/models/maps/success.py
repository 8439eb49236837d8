"""Success rates: how much of a map's area it takes to hold its occurrences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.models.validation import paired_bootstrap

SHARES = (0.1, 0.2, 0.3)
FEWEST_CLUSTERS = 3


def rank_range(values: np.ndarray, among: np.ndarray) -> Floats:
    """Two rows: the share of `among` that is below each value, and that is not above it."""
    ordered = np.sort(among)
    counts = [np.searchsorted(ordered, values, side) for side in ("left", "right")]
    return np.array(counts) / len(among)


def percentile(values: np.ndarray, among: np.ndarray | None = None) -> Floats:
    """From 0 to 1. Ties share the middle of their ranks."""
    return np.asarray(rank_range(values, values if among is None else among).mean(axis=0))


@dataclass(frozen=True)
class Success:
    """`ranks` is the `rank_range` of each occurrence in a map, and `cluster` is its block."""

    ranks: Floats
    cluster: np.ndarray

    def captured(self, share: float) -> Floats:
        """Whether each occurrence is in the top `share` of the area. A tie counts in part."""
        low, high = self.ranks
        return np.asarray(((high - (1 - share)) / np.maximum(high - low, 1e-9)).clip(0, 1))

    def curve(self, shares: Floats) -> Floats:
        return np.array([self.captured(share).mean() for share in shares])

    @cached_property
    def scores(self) -> dict[str, float]:
        """The area under the curve is the occurrences' mean percentile. Each has a 95% interval."""
        measures = {"auc": self.ranks.mean(axis=0)} | {
            f"top_{share * 100:.0f}": self.captured(share) for share in SHARES
        }
        scores, clusters = {}, pd.Series(self.cluster, dtype="str")
        for name, values in measures.items():
            scores[name] = float(values.mean())
            if clusters.nunique() >= FEWEST_CLUSTERS:
                interval = paired_bootstrap(values, np.ones(len(values)), clusters)
                # Blocks that all agree have no spread, so the exact binomial bound applies too.
                exact_bound = 0.025 ** (1 / interval.groups) if name != "auc" else 1.0
                scores[f"{name}_low"] = float(np.clip(interval.low, 0, exact_bound))
                scores[f"{name}_high"] = float(np.clip(interval.high, 1 - exact_bound, 1))
        return scores
