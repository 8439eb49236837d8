"""Whether occurrences crowd towards faults: the paper's ρ = C·d^(α−3), fitted in rings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from gossan.arrays import Floats, Indices

USUAL_ALPHA = 2.5
"""With no occurrences to fit it to: density falls with the square root of distance."""

_ALPHAS = np.linspace(-1, 5, 601)

LIKELIHOOD_DROP_95 = 3.84 / 2
"""The fall in log likelihood that bounds a 95% interval."""


@dataclass(frozen=True)
class FaultLaw:
    """`low` and `high` bound α's 95% interval; a stated α has none. `table` has a row for each ring
    and one for the ground beyond: its mean distance, cells and occurrences."""

    width: float
    rings: int
    alpha: float
    low: float | None = None
    high: float | None = None
    table: pd.DataFrame | None = None

    @classmethod
    def fit(
        cls,
        width: float,
        rings: int,
        distance: Floats,
        found: Indices,
        weights: Floats,
        area: np.ndarray,
    ) -> FaultLaw:
        """Fit α by Poisson likelihood, so that a ring with no occurrence counts too.

        `found` are the cells with an occurrence, and `weights` make a tight cluster count as one.
        Only cells in `area` are used.
        """
        ring = np.minimum(distance // width, rings).astype(np.intp)
        cells = np.bincount(ring, area, rings + 1)
        count = np.bincount(ring[found], weights, rings + 1)
        mean_distance = np.bincount(ring, distance * area, rings + 1) / cells.clip(1)
        table = pd.DataFrame(
            {"distance": mean_distance.clip(width / 4), "cells": cells, "weight": count}
        )
        table = table.assign(occurrences=np.bincount(ring[found], minlength=rings + 1))[cells > 0]
        logs = np.outer(_ALPHAS - 3, np.log(table["distance"])) + np.log(table["cells"].to_numpy())
        likelihood = (logs - logsumexp(logs, axis=1, keepdims=True)) @ table["weight"].to_numpy()
        likelihood -= 1e-6 * (_ALPHAS - 3) ** 2
        alpha = float(_ALPHAS[likelihood.argmax()].round(2))
        plausible = _ALPHAS[likelihood >= likelihood.max() - LIKELIHOOD_DROP_95].round(2)
        return cls(width, rings, alpha, float(plausible[0]), float(plausible[-1]), table)

    @property
    def holds(self) -> bool:
        """Whether α is clearly below 3."""
        return (self.alpha if self.high is None else self.high) < 3

    def favour(self, distance: Floats) -> Floats:
        """Equation 11: ρ/max ρ at the middle of each cell's ring, and nothing beyond the last."""
        ring = distance // self.width
        return np.where(ring < self.rings, (2 * ring + 1) ** (self.alpha - 3), 0.0)

    def nearness(self, distance: Floats) -> Floats:
        """A continuous score for ranking: 1 on a fault, falling to 0 at the last ring's edge."""
        return np.asarray(1 - np.minimum(distance / (self.width * self.rings), 1))
