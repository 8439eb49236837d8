"""The transform between values and standard normal scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from gossan.arrays import Floats


@dataclass(frozen=True)
class NormalScores:
    """The table between values and standard normal scores, both ascending."""

    values: Floats
    scores: Floats

    @classmethod
    def of(
        cls, values: Floats, weights: Floats, tie_breaks: Sequence[np.ndarray]
    ) -> tuple[NormalScores, Floats]:
        """The table, and each value's score.

        Equal values are ranked by the last of `tie_breaks`, then by the one before it.
        """
        order = np.lexsort((*tie_breaks, values))
        shares = weights[order] / weights.sum()
        table = cls(values[order], ndtri(np.cumsum(shares) - shares / 2))
        scores = np.empty(len(values))
        scores[order] = table.scores
        return table, scores

    def back_transform(self, scores: Floats, noise_variance: float = 0.0) -> Floats:
        """The values of `scores`, never beyond those of the data.

        With a `noise_variance`, each is the mean value of its score plus such normal noise.
        """
        if not noise_variance:
            return np.interp(scores, self.scores, self.values)
        knots = np.linspace(-6, 6, 1201)
        noise = ndtri((np.arange(400) + 0.5) / 400) * np.sqrt(noise_variance)
        means = self.back_transform(knots[:, None] + noise).mean(axis=1)
        return np.asarray(np.interp(scores, knots, means))
