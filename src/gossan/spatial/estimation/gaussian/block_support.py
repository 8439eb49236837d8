"""How a few simulated values can stand for all the points of a block.

A block is cut into parts. Each part takes the mean normal score of a box about its centre, and its
grade is the mean over all that varies inside the box (the discrete Gaussian model). With boxes of
no size, blocks vary too much when the range is short. With boxes as large as the parts, skewed
grades vary too little. The size between them is chosen that gives the block its true variance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from gossan.arrays import Floats
from gossan.spatial.estimation.gaussian.normal_scores import NormalScores
from gossan.spatial.estimation.kriging import block_points
from gossan.spatial.variograms.model import Variogram, unit_gammas

HERMITE_TERMS = 30
QUADRATURE_NODES = 8
"""On either side of zero along each axis."""

KRIGED_POINTS = 3
"""Along each side of a box, when the samples are kriged to it."""


@dataclass(frozen=True)
class BlockSupport:
    """How the parts of a block are simulated.

    Attributes
    ----------
    offsets
        The centres of the parts, relative to the block's.
    box, box_points
        The sides of each part's box, and the points that stand for it in kriging.
    variance_within
        The variance of the normal scores inside a box, nugget included.
    """

    offsets: Floats
    box: Floats
    box_points: Floats
    variance_within: float

    @classmethod
    def of(
        cls,
        model: Variogram,
        table: NormalScores,
        block: Sequence[float],
        discretisation: int | Sequence[int],
        dimensions: int,
    ) -> BlockSupport:
        """`model` is that of the normal scores, with a sill of 1."""
        offsets = block_points(block, discretisation, dimensions)
        sides = np.pad(np.asarray(block, float), (0, 3 - dimensions))
        part_sides = sides - np.ptp(offsets, axis=0)
        between_parts = (offsets[:, None] - offsets).reshape(-1, 3)
        separations, pairs = np.unique(between_parts.round(9), axis=0, return_counts=True)
        grade_covariance = _grade_covariance(table)
        steps, shares = _steps_within_unit_box()

        def box_covariance(box: Floats, separation: Floats | float) -> float:
            return float(_covariance(model, separation + steps * box) @ shares)

        true_variance = grade_covariance(_covariance(model, steps * sides)) @ shares

        def excess_variance(scale: float) -> float:
            scores = np.array(
                [box_covariance(scale * part_sides, separation) for separation in separations]
            )
            return float(np.average(grade_covariance(scores), weights=pairs) - true_variance)

        if excess_variance(1) >= 0:
            scale = 1.0
        elif excess_variance(0) <= 0:
            scale = 0.0
        else:
            scale = brentq(excess_variance, 0, 1, xtol=1e-3)
        box = scale * part_sides
        box_points = scale * block_points(
            part_sides[:dimensions].tolist(), KRIGED_POINTS, dimensions
        )
        return cls(offsets, box, box_points, max(1 - box_covariance(box, 0.0), 0.0))


def _covariance(model: Variogram, separations: Floats) -> Floats:
    """Without the nugget, which averages out of any volume."""
    kinds, sills, matrices = model.arrays()
    return np.asarray(sills @ (1 - unit_gammas(kinds, matrices, separations)))


def _grade_covariance(table: NormalScores) -> Callable[[Floats], Floats]:
    """From the covariance of two scores, that of their grades: a power series, whose coefficients
    are the squares of the grades' coefficients in normalised Hermite polynomials."""
    scores = np.linspace(-8, 8, 3201)
    density = np.exp(-(scores**2) / 2)
    polynomials = np.polynomial.hermite_e.hermevander(scores, HERMITE_TERMS)
    polynomials /= np.sqrt(np.cumprod(np.arange(HERMITE_TERMS + 1.0).clip(1)))
    coefficients = (table.back_transform(scores) * density / density.sum()) @ polynomials
    coefficients[0] = 0
    return np.polynomial.Polynomial(coefficients**2)


def _steps_within_unit_box() -> tuple[Floats, Floats]:
    """Separations between two points of a unit box, and the share of all pairs that each is for.

    Along each axis they have a triangular distribution. The nodes are cubed, which crowds them
    towards zero, where a short range has all its covariance.
    """
    nodes, weights = np.polynomial.legendre.leggauss(QUADRATURE_NODES)
    roots = (nodes + 1) / 2
    along = np.concatenate([-(roots**3), roots**3])
    share = np.tile(weights * roots**2 * (1 - roots**3), 2)
    steps = np.stack(np.meshgrid(along, along, along, indexing="ij"), axis=-1).reshape(-1, 3)
    shares = np.einsum("i,j,k->ijk", share, share, share).ravel()
    return steps, shares / shares.sum()
