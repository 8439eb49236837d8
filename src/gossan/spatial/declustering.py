"""Weights that undo the crowding of samples into some ground, and normal scores that use them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gossan.spatial.intervals import Floats

ORIGINS = 5


def cell_weights(points: Floats, size: float) -> Floats:
    """Weights, summing to 1, that give each occupied cube the same share; averaged over origins."""
    weights, steps = np.zeros(len(points)), (points - points.min(axis=0)) / size
    for shift in (np.arange(ORIGINS) + 0.37) / ORIGINS:
        cells = np.floor(steps + shift).astype(np.intp)
        cell = pd.factorize(np.ravel_multi_index(tuple(cells.T), cells.max(axis=0) + 1))[0]
        counts = np.bincount(cell)
        weights += 1 / (counts[cell] * len(counts) * ORIGINS)
    return weights


@dataclass(frozen=True)
class NormalScores:
    """The table between values and standard normal scores, both ascending."""

    values: Floats
    scores: Floats

    @classmethod
    def of(
        cls, values: Floats, weights: Floats, tie_breaks: Sequence[np.ndarray]
    ) -> tuple["NormalScores", Floats]:
        """The table, and each value's score. Equal values are ranked by `tie_breaks`, last
        first."""
        order = np.lexsort((*tie_breaks, values))
        shares = weights[order] / weights.sum()
        table = cls(values[order], ndtri(np.cumsum(shares) - shares / 2))
        scores = np.empty(len(values))
        scores[order] = table.scores
        return table, scores

    def back(self, scores: Floats, nugget: float = 0.0) -> Floats:
        """Values, never beyond those of the data. With a `nugget`, their means over that much
        noise."""
        if not nugget:
            return np.interp(scores, self.scores, self.values)
        knots, noise = (
            np.linspace(-6, 6, 1201),
            ndtri((np.arange(400) + 0.5) / 400) * np.sqrt(nugget),
        )
        return np.asarray(np.interp(scores, knots, self.back(knots[:, None] + noise).mean(axis=1)))
