"""The local origin, first view and tube size that every file of a scene shares."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gossan.spatial.blocks.grid import Blocks

EXAGGERATIONS = (1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Framing:
    """How to look at a set of holes.

    Attributes
    ----------
    origin
        Whole numbers near the middle. float32 resolves only 0.5 m at a northing of 7,000,000, so
        whatever draws in float32 works from here.
    low, high
        Corners of a box around the holes and blocks, in real coordinates.
    azimuth, plunge
        The direction of view in degrees: clockwise from north, and below the horizontal.
    exaggeration
        Vertical; 1 unless the holes would be specks in a wide, flat project.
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
    def around(
        cls, xyz: NDArray[np.float64], starts: NDArray[np.intp], blocks: Blocks | None = None
    ) -> Self:
        """Frame the traces whose points begin at the rows `starts`, and any blocks."""
        low, high = xyz.min(axis=0), xyz.max(axis=0)
        if blocks is not None and len(blocks.numbers):
            first, last = _extent(blocks)
            low, high = np.minimum(low, first), np.maximum(high, last)
        size = max(float(np.linalg.norm(high - low)), 1.0)
        collars, toes = xyz[starts[:-1]], xyz[starts[1:] - 1]
        length = float(np.percentile(np.linalg.norm(toes - collars, axis=1), 90))
        legible = (times for times in EXAGGERATIONS if times * length >= size / 20)
        # A single hole or a fence of holes has no width, and still needs axes.
        margin = np.maximum((high - low) * 0.03, (size * 0.2 - (high - low)) / 2)
        margin[2] = max((high[2] - low[2]) * 0.03, size * 0.002)
        radius = size / np.clip(40 * np.sqrt(len(collars)), 160, 800)
        return cls(
            origin=np.round((low + high) / 2).tolist(),
            low=(low - margin).tolist(),
            high=(high + margin).tolist(),
            azimuth=_across(np.vstack([collars, toes])[:, :2]),
            plunge=25.0,
            exaggeration=next(legible, EXAGGERATIONS[-1]),
            radius=float(f"{radius:.2g}"),
        )


def _extent(blocks: Blocks) -> NDArray[np.float64]:
    """The lowest and highest corners of the blocks that were made."""
    grid = blocks.grid
    steps = np.unravel_index(blocks.numbers, grid.shape, "F")
    limits = np.array([(along.min(), along.max() + 1) for along in steps]).T
    return np.asarray(grid.origin + limits * grid.size)


def _across(xy: NDArray[np.float64]) -> float:
    """A northward view across the drilling's long axis, oblique to both map axes."""
    centred = xy - xy.mean(axis=0)
    east, north = np.linalg.eigh(centred.T @ centred).eigenvectors[:, 0]
    candidates = np.array([330.0, 30.0, 300.0, 60.0])
    angles = np.radians(candidates)
    return float(candidates[np.argmax(np.abs(east * np.sin(angles) + north * np.cos(angles)))])
