"""The chance that the model's unit is the right one, learnt from holes that it did not see."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from gossan.arrays import Floats, Indices

BESIDE_CORE = 0.15
"""In hole spacings."""


class Support(NamedTuple):
    """For each point: its `unit`, the `margin` by which that won, and the point's
    `distance` from the nearest core in hole spacings."""

    unit: Indices
    margin: Floats
    distance: Floats

    @property
    def terms(self) -> Floats:
        """How clearly the unit won, and how near the core is."""
        return np.column_stack([logit(0.5 + 0.48 * self.margin), -np.log(self.distance + 0.2)])


@dataclass(frozen=True)
class Calibration:
    """A logistic regression on the terms of `Support`, with a constant for each unit.

    It is known only at distances from `nearest` to `furthest`, where unseen holes lay. Right
    beside the core, a clear win becomes certain. Further out, confidence fades away.
    """

    slopes: Floats
    nearest: float
    furthest: float

    @classmethod
    def untrained(cls, unit_count: int) -> Calibration:
        return cls(np.array([0.5, 0.5, *np.zeros(unit_count)]), nearest=0.5, furthest=1.5)

    @classmethod
    def fit(
        cls, support: Support, is_right: np.ndarray, lengths: Floats, count: int
    ) -> Calibration:
        """`count` is the number of units."""
        from scipy.optimize import minimize

        terms = np.hstack([support.terms, np.eye(count)[support.unit]])
        prior, weights = cls.untrained(count).slopes, lengths / lengths.sum()

        def loss(slopes: Floats) -> tuple[float, Floats]:
            odds, pull = terms @ slopes, 2e-4 * (slopes - prior)
            surprise = weights @ (np.logaddexp(0, odds) - is_right * odds)
            gradient = (weights * (expit(odds) - is_right)) @ terms
            return surprise + pull @ (slopes - prior) / 2, gradient + pull

        # Neither a clearer vote nor a nearer hole may lower the confidence.
        bounds = [(0, None)] * 2 + [(None, None)] * count
        slopes = minimize(loss, prior, jac=True, bounds=bounds).x
        nearest, furthest = np.quantile(support.distance, [0.05, 0.95])
        return cls(slopes, float(np.clip(nearest, 0.05, 1)), float(np.clip(furthest, 1, 3)))

    def confidence(self, support: Support) -> Floats:
        terms = support._replace(distance=support.distance.clip(min=self.nearest)).terms
        odds = terms @ self.slopes[:2] + self.slopes[2:][support.unit]
        closeness = np.log(BESIDE_CORE / support.distance.clip(1e-3, BESIDE_CORE))
        odds += closeness * terms[:, 0]
        beyond = (support.distance - self.furthest).clip(min=0)
        return np.asarray(expit(odds) * np.exp(-beyond / self.furthest))
