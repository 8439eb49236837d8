"""How solids are lit and seen through, in both the browser viewer and the picture.

The surface nearest the camera is drawn at the scene's opacity, over a fainter image of them all.
"""

from collections.abc import Sequence

import numpy as np

from gossan.views.scene.contents import Solid

LIGHT = (0.0, 0.38, 0.92)
"""Towards the light: to the camera's right, above it and behind it. It is raised, so that the
ground is the brightest face in the first view."""

FAINTEST, STRONGEST = 0.12, 0.8


def strengths(solids: Sequence[Solid]) -> list[float]:
    """For each solid, the share of the scene's opacity that it has in the fainter image.

    Those with the most surface are the faintest. Otherwise a stack of wide beds would blend to
    brown, and hide the holes and small bodies within it.
    """
    areas = np.array([_area(solid) for solid in solids])
    shares = areas / (areas.max(initial=0) or 1)
    return [float(strength) for strength in STRONGEST * (FAINTEST / STRONGEST) ** shares]


def _area(solid: Solid) -> float:
    a, b, c = (solid.vertices[corner] for corner in solid.triangles.T)
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)
