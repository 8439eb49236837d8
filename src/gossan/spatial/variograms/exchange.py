"""Variogram models to and from GSTools, whose angles and ranges follow other conventions.

Models pass in the form of `Variogram.to_dict`, so that this module need not import its caller.
"""

import warnings
from collections.abc import Mapping
from functools import reduce
from operator import add
from typing import Any

import gstools
import numpy as np
from scipy.spatial.transform import Rotation

from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import angles_of, axes, to_sphere
from gossan.spatial.requirements import whole_number

# Each kind's class, and its practical range in units of GSTools' `len_rescaled`.
MODELS: dict[str, tuple[Any, float]] = {
    "spherical": (gstools.Spherical, 1.0),
    "exponential": (gstools.Exponential, 3.0),
    "gaussian": (gstools.Gaussian, np.sqrt(3)),
}

ZONAL_RANGE = 1e12
"""Stands for an infinite range."""


def to_gstools(model: Mapping[str, Any], dimensions: int) -> Any:
    whole_number(2, 3).check(dimensions=dimensions)
    if not model["structures"]:
        return gstools.Nugget(dim=dimensions, nugget=model["nugget"])
    parts = [_structure_to_gstools(structure, dimensions) for structure in model["structures"]]
    first = parts[0]
    if not all(
        np.allclose(part.anis, first.anis) and np.allclose(part.angles, first.angles)
        for part in parts
    ):
        raise SettingsError(
            "GSTools gives all structures one anisotropy, and these have their own. Convert each "
            "structure as a model by itself."
        )
    joined = reduce(add, parts)
    joined.nugget = model["nugget"]
    return joined


def _structure_to_gstools(structure: Mapping[str, Any], dimensions: int) -> Any:
    """GSTools measures angles in radians, anticlockwise from east."""
    ranges = np.minimum(structure["ranges"], ZONAL_RANGE)
    if dimensions == 2:
        # The ellipse in which the ellipsoid meets the horizontal plane.
        _, inverse_ranges, plan_axes = np.linalg.svd(to_sphere(ranges, structure["angles"])[:, :2])
        ranges = 1 / inverse_ranges[::-1]
        angles = np.arctan2(plan_axes[1, 1], plan_axes[1, 0])
    else:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Gimbal lock")
            angles = Rotation.from_matrix(axes(structure["angles"]).T).as_euler("zyx")
    model_class, practical_range = MODELS[structure["kind"]]
    scales = ranges / practical_range * model_class().rescale
    return model_class(dim=dimensions, var=structure["sill"], len_scale=list(scales), angles=angles)


def from_gstools(model: Any) -> dict[str, Any]:
    if model.dim not in (2, 3) or model.latlon or model.temporal:
        raise SettingsError(
            "Only GSTools models in two or three plain dimensions can be converted."
        )
    rows = np.eye(3)
    rows[: model.dim, : model.dim] = model.main_axes()
    ratios = [1, *model.anis, *model.anis][:3]
    structures = []
    for part in getattr(model, "models", [model]):
        kind = next((name for name, (known, _) in MODELS.items() if type(part) is known), None)
        if kind is None:
            raise SettingsError(f"Gossan has no {part.name} structure; it has {', '.join(MODELS)}.")
        ranges = np.multiply(ratios, part.len_rescaled * MODELS[kind][1])
        structures.append(
            {"kind": kind, "sill": part.var, "ranges": ranges.tolist(), "angles": angles_of(rows)}
        )
    return {"nugget": model.nugget, "structures": structures}
