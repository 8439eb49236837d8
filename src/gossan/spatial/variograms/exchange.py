"""Variogram models to and from GSTools, which turns anticlockwise from east and scales its own
way."""

import warnings
from functools import reduce
from operator import add
from typing import Any

import gstools
import numpy as np
from scipy.spatial.transform import Rotation

from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import angles_of, axes, to_sphere
from gossan.spatial.requirements import whole_number
from gossan.spatial.variograms.model import Structure, StructureKind, Variogram

# Each kind's class, and its practical range in units of GSTools' `len_rescaled`.
MODELS: dict[StructureKind, tuple[Any, float]] = {
    "spherical": (gstools.Spherical, 1.0),
    "exponential": (gstools.Exponential, 3.0),
    "gaussian": (gstools.Gaussian, np.sqrt(3)),
}

ENDLESS = 1e12


def to_gstools(model: Variogram, dimensions: int) -> Any:
    whole_number(2, 3).check(dimensions=dimensions)
    if not model.structures:
        return gstools.Nugget(dim=dimensions, nugget=model.nugget)
    parts = []
    for one in model.structures:
        ranges, rows = np.minimum(one.ranges, ENDLESS), axes(one.angles)
        if dimensions == 2:
            _, inverse, flat = np.linalg.svd(to_sphere(ranges, one.angles)[:, :2])
            ranges, angles = 1 / inverse[::-1], np.arctan2(flat[1, 1], flat[1, 0])
        else:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Gimbal lock")
                angles = Rotation.from_matrix(rows.T).as_euler("zyx")
        kind, practical = MODELS[one.kind]
        scales = ranges / practical * kind().rescale
        parts.append(kind(dim=dimensions, var=one.sill, len_scale=list(scales), angles=angles))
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
    joined.nugget = model.nugget
    return joined


def from_gstools(model: Any) -> Variogram:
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
        structures.append(Structure(kind, part.var, ranges.tolist(), angles_of(rows)))
    return Variogram(model.nugget, structures)
