"""Which sets of structures are tried on the experimental points.

They are tried from simple to complex, and a more complex one is kept only if it fits clearly
better.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.ellipsoids import angles_of
from gossan.spatial.variograms.model import StructureKind
from gossan.spatial.variograms.objective import Objective, Shape, Trial
from gossan.spatial.variograms.template import PartialTriple, Template

CLEARLY_BETTER = 0.85
"""The share of a simpler model's misfit that a more complex one must get below."""

ROUNDNESS_STEPS = (0.08, 0.25)

USUAL_KINDS: tuple[StructureKind, ...] = ("spherical", "exponential")

MOST_COMBINATIONS = 8
"""Of the kinds that templates leave open."""


def best_automatic(objective: Objective, angles: PartialTriple, smooth: bool) -> Trial:
    """One or two structures, of any kind. A Gaussian one is allowed only if `smooth`."""
    exponential = _best_single(objective, angles)
    (shape,) = exponential.shapes
    spherical = objective.fit([replace(shape, kind="spherical", ranges=shape.ranges * 0.8)])
    best = _least_misfit([exponential, spherical])
    if smooth:
        gaussian = objective.fit([replace(shape, kind="gaussian", ranges=shape.ranges * 0.8)])
        best = _simpler_unless_beaten(best, gaussian)
    nested = _least_misfit(
        objective.fit(_nested(shape, [short_kind, "spherical"])) for short_kind in USUAL_KINDS
    )
    return _simpler_unless_beaten(best, nested)


def best_from_templates(
    objective: Objective, templates: Sequence[Template], angles: PartialTriple
) -> Trial:
    choices = [(template.kind,) if template.kind else USUAL_KINDS for template in templates]
    (shape,) = _best_single(objective, angles).shapes
    return _least_misfit(
        objective.fit(list(map(_with_template, _nested(shape, kinds), templates, strict=True)))
        for kinds in islice(product(*choices), MOST_COMBINATIONS)
    )


def variants_of(
    best: Trial, objective: Objective, has_free_axes: bool, has_templates: bool
) -> list[Trial]:
    """The best structures, refitted with less and less anisotropy, and if allowed with none."""
    trials = [objective.fit(best.shapes)]
    if not all(shape.is_sphere for shape in best.shapes):
        for roundness in ROUNDNESS_STEPS:
            trials.append(replace(objective, roundness=roundness).fit(trials[-1].shapes))
    if has_free_axes:
        spheres = [_as_sphere(shape) for shape in trials[-1].shapes]
        if has_templates:
            starts = [spheres]
        else:
            starts = [[replace(spheres[0], kind=kind)] for kind in USUAL_KINDS]
        trials.append(_least_misfit(map(objective.fit, starts)))
    return trials


def _least_misfit(trials: Iterable[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.misfit)


def _simpler_unless_beaten(simpler: Trial, complex_trial: Trial) -> Trial:
    return complex_trial if complex_trial.misfit < CLEARLY_BETTER * simpler.misfit else simpler


def _as_sphere(shape: Shape) -> Shape:
    ranges = np.full(3, np.median(shape.ranges))
    return replace(shape, ranges=ranges, angles=np.zeros(3), is_sphere=True)


def _best_single(objective: Objective, angles: PartialTriple) -> Trial:
    """One structure: a sphere, unless an ellipsoid fits clearly better or its angles are given."""
    reach = float(objective.table["distance"].max())
    start = Shape("exponential", np.full(3, reach / 3), np.zeros(3), is_sphere=True)
    sphere = objective.fit([start])
    start = replace(sphere.shapes[0], is_sphere=False)
    if angles is not None:
        given = _three_numbers(angles, filler=0.0)
        return objective.fit(
            [replace(start, angles=np.nan_to_num(given), fixed_angles=~np.isnan(given))]
        )
    implied_ranges, implied_angles = _implied_ellipsoid(objective, sphere)
    implied = replace(start, ranges=implied_ranges, angles=implied_angles)
    upright = replace(start, ranges=start.ranges * (1.2, 1, 0.8), angles=np.zeros(3))
    ellipsoid = _least_misfit([objective.fit([implied]), objective.fit([upright])])
    return _simpler_unless_beaten(sphere, ellipsoid)


def _implied_ellipsoid(objective: Objective, sphere: Trial) -> tuple[Floats, Floats]:
    """Ranges and angles to start from.

    Each experimental point implies an exponential range in its direction. A tensor is fitted to
    the logarithms of those, relative to the sphere's range.
    """
    table = objective.table
    nugget, sill = sphere.sills
    radius = sphere.shapes[0].ranges[0]
    share = ((table["gamma"] / objective.variance - nugget) / max(sill, 1e-6)).clip(0.03, 0.97)
    log_ranges = np.log(-3 * table["distance"] / np.log(1 - share) / radius).to_numpy()
    directions = table[["dx", "dy", "dz"]].to_numpy()
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-12)
    # Points near the sill say little of the range.
    weight = objective.weight * np.exp(-3 * table["distance"] / radius).to_numpy()
    products = (directions[:, :, None] * directions[:, None, :]).reshape(-1, 9)
    tensor = np.linalg.lstsq(products * weight[:, None], log_ranges * weight, 1e-3)[0].reshape(3, 3)
    if objective.is_2d:
        # This makes the vertical the minor axis.
        tensor[2, 2] = -9
    sizes, vectors = np.linalg.eigh(tensor)
    return radius * np.exp(sizes[::-1].clip(-2, 2)), np.array(angles_of(vectors.T[::-1]))


def _nested(single: Shape, kinds: Sequence[StructureKind]) -> list[Shape]:
    """A shape of each kind, with ranges from well below those of `single` to above them."""
    factors = np.geomspace(0.3, 1.6, len(kinds)) if len(kinds) > 1 else [1.0]
    return [
        replace(single, kind=kind, ranges=single.ranges * factor)
        for kind, factor in zip(kinds, factors, strict=True)
    ]


def _with_template(shape: Shape, template: Template) -> Shape:
    """The shape, with whatever the template gives fixed."""
    shape = replace(shape, sill=template.sill)
    if template.ranges is not None:
        given = _three_numbers(template.ranges, filler=None)
        ranges = np.where(np.isnan(given), shape.ranges, given)
        shape = replace(shape, ranges=ranges, fixed_ranges=~np.isnan(given), is_sphere=False)
    if template.angles is not None:
        given = _three_numbers(template.angles, filler=0.0)
        shape = replace(
            shape,
            angles=np.where(np.isnan(given), shape.angles, given),
            fixed_angles=~np.isnan(given),
            has_separate_angles=True,
            is_sphere=False,
        )
    return shape


def _three_numbers(given: PartialTriple, filler: float | None) -> Floats:
    """Three numbers, NaN where free. Those not given are `filler`, or else repeat the last."""
    listed = np.atleast_1d(np.array(given, float))
    padding = listed[-1] if filler is None else filler
    return np.append(listed, np.full(3 - len(listed), padding))
