"""Automatic variogram models: weighted least squares across all directions at once.

For given ranges and angles the best nugget and sills are a small non-negative linear problem, so
only the ranges and angles are searched. Models are tried from simple to complex, and a more complex
one is kept only if it fits clearly better. Real data can bear several fits about equally well, so
the last word among the variants of the best goes to cross-validation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.spatial.ellipsoids import RANGE, angles_of
from gossan.spatial.points import as_labels, as_points, as_values
from gossan.spatial.requirements import FINITE, NOT_NEGATIVE, TRUE_OR_FALSE, instance_of, one_of
from gossan.spatial.variograms.directional_scan import has_structure, spacings, survey_directions
from gossan.spatial.variograms.model import KINDS, StructureKind, Variogram
from gossan.spatial.variograms.objective import Objective, Shape, Trial
from gossan.spatial.variograms.selection import best_predictor

FEWEST_SAMPLES = 10

CLEARLY_BETTER = 0.85
"""What a more complex model must bring the misfit down to."""

ROUNDER = (0.08, 0.25)

Partial = Sequence[float | None] | float | None

PARTIAL_ANGLES = FINITE.or_none.alone_or_listed(3)


@dataclass(frozen=True)
class Template:
    """A structure to fit. Whatever is given is fixed, down to single ranges and angles."""

    kind: StructureKind | None = None
    sill: float | None = None
    ranges: Partial = None
    angles: Partial = None

    def __post_init__(self) -> None:
        one_of(KINDS).or_none.check(kind=self.kind)
        NOT_NEGATIVE.or_none.check(sill=self.sill)
        RANGE.or_none.alone_or_listed(3).check(ranges=self.ranges)
        PARTIAL_ANGLES.check(angles=self.angles)


@dataclass(frozen=True, repr=False)
class VariogramFit:
    """`points` are the experimental ones: distance, gamma, pairs, their direction, and the `fitted`
    gamma. Without `structured`, the values showed no spatial structure, and the model is a nugget.
    With `standardised`, the points are those of the correlogram."""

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
    angles: Partial = None,
    smooth: bool = True,
) -> VariogramFit:
    """Choose lags, structures and orientation, and fit them.

    Parameters
    ----------
    holes
        Each sample's hole, so that the lags can suit the spacing of the drilling.
    nugget, structures, angles
        Fix the nugget; the structures, by kind or in part with a `Template`; or the orientation of
        all the structures that do not state their own.
    smooth
        Whether a Gaussian structure may be chosen. Its estimates swing where they extrapolate.
    """
    NOT_NEGATIVE.or_none.check(nugget=nugget)
    PARTIAL_ANGLES.check(angles=angles)
    TRUE_OR_FALSE.check(smooth=smooth)
    instance_of(Sequence).or_none.check(structures=structures)
    templates = [one if isinstance(one, Template) else Template(one) for one in structures or ()]
    points = as_points(coordinates, values)
    column = as_values(values, len(points))
    known = ~np.isnan(column)
    if len(np.unique(points[known][:2000], axis=0)) < FEWEST_SAMPLES:
        raise InputError(
            f"A variogram needs at least {FEWEST_SAMPLES} samples at different places."
        )
    order = np.flatnonzero(known)[np.lexsort(points[known].T)]
    points, column, variance = points[order], column[order], float(column[known].var())
    if np.ptp(column) == 0:
        raise InputError("All the values are the same, so they have no variogram.")
    flat = np.ptp(points[:, 2]) == 0
    hole = None
    if holes is not None:
        numbers = as_labels(holes, len(known), "hole", allow_blanks=True)[0][order]
        if (numbers < 0).any():
            raise InputError(f"The sample in row {order[numbers.argmin()]} has no hole.")
        hole = pd.factorize(numbers)[0]
    close, apart = spacings(points, hole)
    table = survey_directions(points, column, close, apart, flat)
    plain = Objective.of(table.drop(columns="standardised"), variance, close, flat, nugget)
    standardised = Objective.of(
        plain.table.assign(gamma=table["standardised"]), variance, close, flat, nugget
    )

    structured = has_structure(points, column, close)
    if not templates and (structures is not None or not structured):
        model = Variogram(nugget or variance)
        return VariogramFit(
            model, plain.table.assign(fitted=plain.expected(model)), structured, False
        )

    lead = (
        _stated(standardised, templates, angles)
        if templates
        else _automatic(standardised, angles, smooth)
    )
    free = angles is None and all(one.ranges is None and one.angles is None for one in templates)
    entries = [
        (objective, objective.model(trial, tidy=free, whole=bool(templates)))
        for objective in (standardised, plain)
        for trial in _variants(objective, lead, free, bool(templates))
    ]
    objective, model = entries[
        best_predictor([model for _, model in entries], points, column, hole)
    ]
    fitted = objective.table.assign(fitted=objective.expected(model))
    return VariogramFit(model, fitted, structured, objective is standardised)


def _variants(objective: Objective, lead: Trial, free: bool, stated: bool) -> list[Trial]:
    """The leading structures, refitted with their anisotropy held back more and more."""
    trials = [objective.fit(lead.shapes)]
    if not all(shape.round_ for shape in lead.shapes):
        for roundness in ROUNDER:
            trials.append(replace(objective, roundness=roundness).fit(trials[-1].shapes))
    if free:
        spheres = [
            replace(
                shape, ranges=np.full(3, np.median(shape.ranges)), angles=np.zeros(3), round_=True
            )
            for shape in trials[-1].shapes
        ]
        kinds: list[StructureKind] = ["spherical", "exponential"]
        options = [spheres] if stated else [[replace(spheres[0], kind=kind)] for kind in kinds]
        trials.append(min(map(objective.fit, options), key=lambda trial: trial.misfit))
    return trials


def _automatic(objective: Objective, angles: Partial, smooth: bool) -> Trial:
    best = _single(objective, angles)
    (first,) = best.shapes
    spherical, gaussian = (
        objective.fit([replace(first, kind=kind, ranges=first.ranges * 0.8)])
        for kind in ("spherical", "gaussian")
    )
    best = min(best, spherical, key=lambda trial: trial.misfit)
    best = gaussian if smooth and gaussian.misfit < CLEARLY_BETTER * best.misfit else best
    pairs: list[tuple[StructureKind, StructureKind]] = [
        ("spherical", "spherical"),
        ("exponential", "spherical"),
    ]
    nested = min(
        (objective.fit(_nest(first, kinds)) for kinds in pairs), key=lambda trial: trial.misfit
    )
    return nested if nested.misfit < CLEARLY_BETTER * best.misfit else best


def _stated(objective: Objective, templates: Sequence[Template], angles: Partial) -> Trial:
    choices: list[list[StructureKind]] = [
        [one.kind] if one.kind else ["spherical", "exponential"] for one in templates
    ]
    (first,) = _single(objective, angles).shapes
    trials = [
        objective.fit(list(map(_fixing, _nest(first, kinds), templates)))
        for kinds in islice(product(*choices), 8)
    ]
    return min(trials, key=lambda trial: trial.misfit)


def _single(objective: Objective, angles: Partial) -> Trial:
    """One structure: a sphere, unless an ellipsoid fits clearly better or its angles are given."""
    reach = float(objective.table["distance"].max())
    start = Shape("exponential", np.full(3, reach / 3), np.zeros(3), round_=True)
    sphere = objective.fit([start])
    start = replace(sphere.shapes[0], round_=False)
    if angles is not None:
        given = _three(angles, 0.0)
        return objective.fit(
            [replace(start, angles=np.nan_to_num(given), held_angles=~np.isnan(given))]
        )
    starts = [
        replace(start, ranges=ranges, angles=turn) for ranges, turn in _guesses(objective, sphere)
    ]
    ellipsoid = min((objective.fit([one]) for one in starts), key=lambda trial: trial.misfit)
    return ellipsoid if ellipsoid.misfit < CLEARLY_BETTER * sphere.misfit else sphere


def _guesses(objective: Objective, sphere: Trial) -> list[tuple[Floats, Floats]]:
    """Upright axes; and the ellipsoid through the ranges that each experimental point implies."""
    table, (shape,) = objective.table, sphere.shapes
    share = (
        (table["gamma"] / objective.variance - sphere.sills[0]) / max(sphere.sills[1], 1e-6)
    ).clip(0.03, 0.97)
    unit = table[["dx", "dy", "dz"]].to_numpy()
    unit = unit / np.linalg.norm(unit, axis=1, keepdims=True).clip(1e-12)
    logs = np.log(-3 * table["distance"] / np.log(1 - share) / shape.ranges[0]).to_numpy()
    # Points near the nugget or the sill say little of the range.
    weight = objective.weight * np.exp(-3 * table["distance"] / shape.ranges[0]).to_numpy()
    products = (unit[:, :, None] * unit[:, None, :]).reshape(-1, 9)
    tensor = np.linalg.lstsq(products * weight[:, None], logs * weight, 1e-3)[0].reshape(3, 3)
    if objective.flat:
        tensor[2, 2] = -9
    sizes, vectors = np.linalg.eigh(tensor)
    guess = shape.ranges[0] * np.exp(sizes[::-1].clip(-2, 2)), np.array(angles_of(vectors.T[::-1]))
    return [guess, (shape.ranges * (1.2, 1, 0.8), np.zeros(3))]


def _nest(single: Shape, kinds: Sequence[StructureKind]) -> list[Shape]:
    factors = np.geomspace(0.3, 1.6, len(kinds)) if len(kinds) > 1 else [1.0]
    return [
        replace(single, kind=k, ranges=single.ranges * f)
        for k, f in zip(kinds, factors, strict=True)
    ]


def _fixing(shape: Shape, template: Template) -> Shape:
    shape = replace(shape, sill=template.sill)
    if template.ranges is not None:
        given = _three(template.ranges, None)
        ranges = np.where(np.isnan(given), shape.ranges, given)
        shape = replace(shape, ranges=ranges, held_ranges=~np.isnan(given), round_=False)
    if template.angles is not None:
        given = _three(template.angles, 0.0)
        angles = np.where(np.isnan(given), shape.angles, given)
        shape = replace(
            shape, angles=angles, held_angles=~np.isnan(given), own_angles=True, round_=False
        )
    return shape


def _three(given: Partial, filler: float | None) -> Floats:
    """Three numbers, NaN where free. Those not given are `filler`, or else repeat the last."""
    listed = np.atleast_1d(np.array(given, float))
    return np.append(listed, [listed[-1] if filler is None else filler] * (3 - len(listed)))
