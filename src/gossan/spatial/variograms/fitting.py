"""Automatic variogram models: weighted least squares across all directions at once.

The samples are scanned in many directions, the best structures are found, and variants of those
are fitted. Real data can bear several fits about equally well, so cross-validation chooses one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.spatial.estimation.spacing import nearest_spacings
from gossan.spatial.points import as_labels, as_points, as_values
from gossan.spatial.requirements import NOT_NEGATIVE, TRUE_OR_FALSE, instance_of
from gossan.spatial.variograms.candidates import best_automatic, best_from_templates, variants_of
from gossan.spatial.variograms.directional_scan import has_structure, scan_directions
from gossan.spatial.variograms.model import StructureKind, Variogram
from gossan.spatial.variograms.objective import Objective
from gossan.spatial.variograms.selection import best_predictor
from gossan.spatial.variograms.template import PARTIAL_ANGLES, PartialTriple, Template

FEWEST_SAMPLES = 10


@dataclass(frozen=True, repr=False)
class VariogramFit:
    """A fitted model, and the points behind it.

    Attributes
    ----------
    points
        The experimental points: distance, gamma, pairs, their direction, and the `fitted` gamma.
    structured
        Whether the values showed spatial structure. If not, an automatic model is a pure nugget.
    standardised
        Whether the points are those of the correlogram.
    """

    model: Variogram
    points: pd.DataFrame
    structured: bool
    standardised: bool

    def __repr__(self) -> str:
        return repr(self.model) + ("" if self.structured else ": no spatial structure was found")


def fit_variogram(
    coordinates: ArrayLike,
    values: ArrayLike,
    holes: ArrayLike | None = None,
    *,
    nugget: float | None = None,
    structures: Sequence[Template | StructureKind] | None = None,
    angles: PartialTriple = None,
    smooth: bool = True,
) -> VariogramFit:
    """Fit a variogram model, choosing its lags, structures and orientation.

    Parameters
    ----------
    coordinates
        East, north and any elevation, in one unit of length. A frame's are found by header.
    values
        One for each sample, or NaN where it was not sampled.
    holes
        Each sample's hole, so that the lags can suit the spacing of the drilling.
    nugget
        Fixes the nugget, in the unit of the values squared.
    structures
        Fixes the structures: each is a kind, or a `Template` that fixes more.
    angles
        Fixes the azimuth, dip and rake, in degrees, of the structures whose templates give none.
        An angle of None is fitted.
    smooth
        Whether a Gaussian structure may be chosen. Its estimates swing where they extrapolate.

    Returns
    -------
    VariogramFit
        With the `model`, the experimental `points`, and whether the values are `structured`.

    Examples
    --------
    These values change slowly along azimuth 90, and quickly across it.

    >>> import gossan
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> xy = rng.uniform(0, 500, (400, 2))
    >>> values = np.sin(xy[:, 0] / 150) + np.sin(xy[:, 1] / 25) + rng.normal(0, 0.2, 400)
    >>> fit = gossan.fit_variogram(xy, values)
    >>> fit.structured
    True
    >>> round(fit.model.angles[0], -1)
    90.0
    """
    NOT_NEGATIVE.or_none.check(nugget=nugget)
    PARTIAL_ANGLES.check(angles=angles)
    TRUE_OR_FALSE.check(smooth=smooth)
    instance_of(Sequence).or_none.check(structures=structures)
    templates = [
        given if isinstance(given, Template) else Template(given) for given in structures or ()
    ]
    points, column, hole, variance = _sorted_samples(coordinates, values, holes)
    is_2d = np.ptp(points[:, 2]) == 0
    sample_spacing, hole_spacing = nearest_spacings(points, hole)
    table = scan_directions(points, column, sample_spacing, hole_spacing, is_2d)
    gammas = table.drop(columns="standardised")
    correlogram = gammas.assign(gamma=table["standardised"])
    plain = Objective.of(gammas, variance, sample_spacing, is_2d, nugget)
    standardised = Objective.of(correlogram, variance, sample_spacing, is_2d, nugget)

    # A thin body has few pairs down any hole, so those between neighbouring holes count too.
    reaches = (6 * sample_spacing, 1.5 * hole_spacing)
    structured = any(has_structure(points, column, near) for near in reaches)
    has_templates = bool(templates)
    is_pure_nugget = not structured if structures is None else not has_templates
    if is_pure_nugget:
        model = Variogram(nugget or variance)
        return VariogramFit(model, gammas.assign(fitted=plain.expected(model)), structured, False)

    if has_templates:
        best = best_from_templates(standardised, templates, angles)
    else:
        best = best_automatic(standardised, angles, smooth)
    has_free_axes = angles is None and all(
        template.ranges is None and template.angles is None for template in templates
    )
    objectives, models = [], []
    for objective in (standardised, plain):
        for trial in variants_of(best, objective, has_free_axes, has_templates):
            model = objective.model(
                trial, longest_axis_first=has_free_axes, keep_empty_structures=has_templates
            )
            objectives.append(objective)
            models.append(model)
    winner = best_predictor(models, points, column, hole)
    objective, model = objectives[winner], models[winner]
    fitted = objective.table.assign(fitted=objective.expected(model))
    return VariogramFit(model, fitted, structured, objective is standardised)


def _sorted_samples(
    coordinates: ArrayLike, values: ArrayLike, holes: ArrayLike | None
) -> tuple[Floats, Floats, Indices | None, float]:
    """The points, values, holes and variance of the samples that have a value.

    They are sorted by position, so that the order of the rows does not affect the fit.
    """
    points = as_points(coordinates, values)
    column = as_values(values, len(points))
    has_value = ~np.isnan(column)
    if len(np.unique(points[has_value][:2000], axis=0)) < FEWEST_SAMPLES:
        raise InputError(
            f"A variogram needs at least {FEWEST_SAMPLES} samples at different places."
        )
    order = np.flatnonzero(has_value)[np.lexsort(points[has_value].T)]
    if np.ptp(column[order]) == 0:
        raise InputError("All the values are the same, so they have no variogram.")
    hole = None
    if holes is not None:
        numbers = as_labels(holes, len(points), "hole", allow_blanks=True)[0][order]
        if (numbers < 0).any():
            raise InputError(f"The sample in row {order[numbers.argmin()]} has no hole.")
        hole = pd.factorize(numbers)[0]
    return points[order], column[order], hole, float(column[has_value].var())
