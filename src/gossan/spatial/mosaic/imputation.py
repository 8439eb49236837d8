"""Values below detection, by log-ratio EM (Palarea-Albaladejo and Martín-Fernández, 2015).

The log-ratios are taken to be jointly normal. A censored part becomes its expectation given the
row's other parts and that it lies below its limit; a part that was not assayed becomes its plain
conditional expectation. Working with the precision matrix of the centred log-ratios gives the same
answer as any choice of denominator, and needs no part that is present in every row.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfcx

from gossan.arrays import Floats, Indices
from gossan.spatial.mosaic.log_ratios import contrasts
from gossan.spatial.runs import run_bounds, run_starts

Mask = NDArray[np.bool_]

FIRST_GUESS = np.log(0.65)
"""The usual simple replacement, as a share of the limit."""

RIDGE = 1e-4
"""Variance added to every coordinate, so that a few rows or a constant part still invert."""

FITTED_ROWS = 20_000


@dataclass(frozen=True)
class LogNormal:
    """The mean and precision of the logs. For log-ratios, the precision ignores the row's level."""

    mean: Floats
    precision: Floats

    @classmethod
    def fit(cls, logs: Floats, below: Mask, ratios: bool, iterations: int = 50) -> LogNormal:
        """Fit to `logs`, which hold the log of the limit where `below`, and NaN where unassayed."""
        stride = math.ceil(len(logs) / FITTED_ROWS)
        start = np.nanmean(logs, axis=0)
        logs, below = logs[::stride], below[::stride]
        basis = contrasts("ilr" if ratios else "log", logs.shape[1])
        patterns = _patterns(below | np.isnan(logs))
        filled = np.where(np.isnan(logs), start, logs + FIRST_GUESS * below)
        extra_covariance = np.zeros((logs.shape[1],) * 2)
        for _ in range(iterations):
            mean = filled.mean(axis=0)
            covariance = (
                basis.T
                @ ((filled - mean).T @ (filled - mean) + extra_covariance)
                @ basis
                / len(logs)
            )
            covariance += RIDGE * np.eye(len(covariance))
            model = cls(mean, basis @ np.linalg.solve(covariance, basis.T))
            before = filled
            filled, extra_covariance = model._expectation_step(logs, below, patterns)
            if np.abs(filled - before).max() < 1e-3:
                break
        return model

    def impute(self, logs: Floats, below: Mask) -> Floats:
        """`logs` with every censored and unassayed part filled in."""
        return self._expectation_step(logs, below, _patterns(below | np.isnan(logs)))[0]

    def _expectation_step(
        self, logs: Floats, below: Mask, patterns: list[tuple[Mask, Indices]]
    ) -> tuple[Floats, Floats]:
        """The filled logs, and the summed covariance that filling with expectations leaves out."""
        filled, extra_covariance = logs.copy(), np.zeros_like(self.precision)
        for hidden, rows in patterns:
            cells, block = (rows[:, None], np.flatnonzero(hidden)), np.ix_(hidden, hidden)
            limit, censored = logs[cells], below[cells]
            if hidden.all():
                filled[cells] = np.where(censored, limit + FIRST_GUESS, self.mean)
                continue
            covariance = np.linalg.inv(self.precision[block])
            slopes = -self.precision[np.ix_(~hidden, hidden)] @ covariance
            seen = logs[rows][:, ~hidden]
            expected = self.mean[hidden] + (seen - self.mean[~hidden]) @ slopes
            spread = np.sqrt(np.diag(covariance))
            z = np.where(censored, (limit - expected) / spread, 0)
            # The inverse Mills ratio, in a form that survives far into the tail.
            mills = np.where(censored, np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2)), 0)
            filled[cells] = expected - spread * mills
            shrink = np.sqrt((1 - mills * (z + mills)).clip(0, 1))
            extra_covariance[block] += covariance * (shrink.T @ shrink)
        return filled, extra_covariance


def _patterns(hidden: Mask) -> list[tuple[Mask, Indices]]:
    """The rows that share each set of hidden parts."""
    rows = np.flatnonzero(hidden.any(axis=1))
    rows = rows[np.lexsort(hidden[rows].T)]
    bounds = zip(*run_bounds(run_starts(*hidden[rows].T)), strict=True)
    return [(hidden[rows[first]], rows[first:stop]) for first, stop in bounds]
