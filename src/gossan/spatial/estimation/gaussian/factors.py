"""Correlated variables as weighted sums of independent factors.

Each variable brings one factor: the part of its normal scores that the earlier variables do not
explain. The weights are the Cholesky factor of the scores' correlations.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.ellipsoids import axes
from gossan.spatial.points import SAME_PLACE
from gossan.spatial.variograms.model import MOST_ELONGATED, Variogram

FEWEST_SHARED = 10
"""Variables that share fewer samples than this are taken to be uncorrelated."""

LEAST_EIGENVALUE = 0.005


@dataclass(frozen=True)
class ScoredSamples:
    """One variable's distinct places, measured from `origin`, and what is known at each."""

    origin: Floats
    points: Floats
    hole: Indices | None
    scores: Floats
    weights: Floats


def factor_order(variables: Sequence[ScoredSamples], models: Sequence[Variogram]) -> list[int]:
    """The best sampled first, since each variable guides the later ones where they have no samples.

    Among those sampled about as well, the least nugget is first, since a later variable can add
    noise to what it inherits and cannot take any away.
    """
    counts = np.array([len(variable.points) for variable in variables])
    nuggets = [model.nugget for model in models]
    return list(np.lexsort((nuggets, -np.round(counts / counts.max(), 1))).tolist())


def factor_weights(variables: Sequence[ScoredSamples]) -> Floats:
    """A row per variable and a column per factor, lower triangular. Each row has a length of 1."""
    correlations = np.eye(len(variables))
    for first, second in combinations(range(len(variables)), 2):
        correlation = _correlation(variables[first], variables[second])
        correlations[first, second] = correlations[second, first] = correlation
    # Correlations from different samples may contradict each other, and one variable may be a
    # function of another. Either leaves a matrix that has no Cholesky factor.
    sizes, directions = np.linalg.eigh(correlations)
    possible = (directions * sizes.clip(LEAST_EIGENVALUE)) @ directions.T
    weights = np.linalg.cholesky(possible)
    return np.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True))


def _correlation(first: ScoredSamples, second: ScoredSamples) -> float:
    """Declustered, from the places where both were sampled."""
    distances, nearest = KDTree(first.points).query(
        second.points + (second.origin - first.origin), distance_upper_bound=SAME_PLACE
    )
    is_shared = np.isfinite(distances)
    if is_shared.sum() < FEWEST_SHARED:
        return 0.0
    covariances = np.cov(
        first.scores[nearest[is_shared]],
        second.scores[is_shared],
        aweights=second.weights[is_shared],
    )
    return float(covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1]))


def factor_model(wanted: Variogram, weights: Floats, earlier: Sequence[Variogram]) -> Variogram:
    """The variogram of a variable's own factor, which brings the variable's nearest to `wanted`.

    It has the structures of `wanted`, with other sills. `weights` are those of the `earlier`
    factors and then of this one. Every model has a sill of 1.
    """
    if not weights[:-1].any() or not wanted.structures:
        return wanted
    lags = _lags(wanted)
    inherited = sum(
        weight**2 * model(lags) for weight, model in zip(weights, earlier, strict=False)
    )
    shapes = [Variogram(0, [replace(part, sill=1)])(lags) for part in wanted.structures]
    nugget, *sills = nnls(np.column_stack([np.ones(len(lags)), *shapes]), wanted(lags) - inherited)[
        0
    ]
    if not (total := nugget + sum(sills)):
        return wanted
    # Kriging with Gaussian structures is unstable without some nugget.
    nugget = max(nugget, total * min(wanted.nugget, 0.01))
    structures = [
        replace(part, sill=sill)
        for part, sill in zip(wanted.structures, sills, strict=True)
        if sill
    ]
    model = Variogram(nugget, structures)
    return model.scaled(1 / model.sill)


def _lags(model: Variogram) -> Floats:
    """Separations along the axes of each structure, to a little beyond its ranges."""
    reaches = [
        axes(part.angles) * np.minimum(part.ranges, MOST_ELONGATED * min(part.ranges))[:, None]
        for part in model.structures
    ]
    finite = np.nan_to_num(np.vstack(reaches), nan=1, posinf=1, neginf=1)
    return np.vstack([share * finite for share in np.linspace(0.05, 1.25, 13)])
