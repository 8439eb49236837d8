"""The local origin, first view and tube size that every file of a scene shares."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.spatial.blocks.grid import Blocks
from gossan.views.scene.contents import Scene

EXAGGERATIONS = (1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Framing:
    """How to look at a scene.

    Attributes
    ----------
    origin
        Whole numbers near the middle. float32 resolves only 0.5 m at a northing of 7,000,000, so
        whatever draws in float32 works from here.
    low, high
        Corners of a box around every layer, in real coordinates.
    azimuth, plunge
        The direction of view in degrees: clockwise from north, and below the horizontal.
    exaggeration
        Vertical; 1 unless the holes, or a scene without any, would be too flat to see.
    radius
        Of the tubes, in the data's length unit.
    """

    origin: list[float]
    low: list[float]
    high: list[float]
    azimuth: float
    plunge: float
    exaggeration: int
    radius: float

    @classmethod
    def of(cls, scene: Scene) -> Self:
        traces = scene.polylines
        others = [scene.point_xyz, *(solid.vertices for solid in scene.drawn_solids)]
        if scene.blocks is not None and scene.has_blocks:
            others.append(_extent(scene.blocks))
        xyz = np.vstack([traces.xyz, *others])
        low, high = xyz.min(axis=0), xyz.max(axis=0)
        size = max(float(np.linalg.norm(high - low)), 1.0)

        if scene.has_holes:
            collars, toes = traces.collars, traces.xyz[traces.starts[1:] - 1]
            height = float(np.percentile(np.linalg.norm(toes - collars, axis=1), 90))
            exaggeration = _exaggeration(height, size)
            footprint = np.vstack([collars, toes])[:, :2]
        else:
            height = high[2] - low[2]
            exaggeration = _exaggeration(height, size) if height > 0 else 1
            footprint = xyz[:, :2]

        # A single hole or a fence of holes has no width, and still needs axes.
        margin = np.maximum((high - low) * 0.03, (size * 0.2 - (high - low)) / 2)
        margin[2] = max((high[2] - low[2]) * 0.03, size * 0.002)
        radius = size / np.clip(40 * np.sqrt(len(traces.names)), 160, 800)
        return cls(
            origin=np.round((low + high) / 2).tolist(),
            low=(low - margin).tolist(),
            high=(high + margin).tolist(),
            azimuth=_azimuth_across(footprint),
            plunge=25.0,
            exaggeration=exaggeration,
            radius=float(f"{radius:.2g}"),
        )

    def stretched(self, xyz: Floats) -> Floats:
        """Real coordinates as the picture draws them: from the origin, and exaggerated."""
        return np.asarray((xyz - np.array(self.origin)) * [1, 1, self.exaggeration])


def _exaggeration(height: float, size: float) -> int:
    """The least that makes `height` a twentieth of the scene's `size`."""
    enough = (times for times in EXAGGERATIONS if times * height >= size / 20)
    return next(enough, EXAGGERATIONS[-1])


def _extent(blocks: Blocks) -> Floats:
    """The lowest and highest corners of a box around the blocks that were made."""
    grid = blocks.grid
    centres, half = (
        grid.centres(pd.unique(blocks.numbers)),
        np.array(grid.size) @ np.abs(grid.axes) / 2,
    )
    return np.array([centres.min(axis=0) - half, centres.max(axis=0) + half])


def _azimuth_across(xy: Floats) -> float:
    """A northward view across the points' long axis, oblique to both map axes."""
    centred = xy - xy.mean(axis=0)
    east, north = np.linalg.eigh(centred.T @ centred).eigenvectors[:, 0]
    candidates = np.array([330.0, 30.0, 300.0, 60.0])
    angles = np.radians(candidates)
    return float(candidates[np.argmax(np.abs(east * np.sin(angles) + north * np.cos(angles)))])
