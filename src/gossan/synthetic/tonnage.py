"""The true tonnes, grade and metal in a solid."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

from gossan.arrays import Floats
from gossan.spatial.meshes import Mesh

POINTS = 50_000
"""The most points at which a solid's grade is read."""


def points_within(solid: Mesh, contains: Callable[[Floats], NDArray[np.bool_]]) -> Floats:
    """Points spread evenly through a solid, always the same ones."""
    # A box along the solid's own axes wastes few points, however thin and tilted it is.
    centre = solid.vertices.mean(axis=0)
    axes = np.linalg.eigh(np.cov(solid.vertices.T)).eigenvectors
    local = (solid.vertices - centre) @ axes
    box = qmc.scale(qmc.Sobol(3, rng=0).random_base2(18), local.min(axis=0), local.max(axis=0))
    points: Floats = box @ axes.T + centre
    return points[contains(points)][:POINTS]


def tonnage(volume: float, grade: Floats, density: Floats) -> dict[str, float]:
    """A solid's totals, from the per cent of zinc and the t/m³ at points spread evenly in it."""
    tonnes = volume * float(density.mean())
    mean_grade = float(np.average(grade, weights=density))
    return {
        "volume_m3": volume,
        "density": float(density.mean()),
        "tonnes": tonnes,
        "Zn_pct": mean_grade,
        "Zn_tonnes": tonnes * mean_grade / 100,
    }
