"""What a plane cuts of a block model."""

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.sections.cutting import clip_ring
from gossan.spatial.sections.plane import Plane

_NUDGE = 1e-7
"""In blocks. A plane along the face between two boxes is moved so far, to cut only one."""


class ClassedBlocks:
    """Blocks that each have a class, numbered from 0. Those of class -1 are left out."""

    def __init__(self, blocks: Blocks, classes: Indices) -> None:
        self._grid, self._classes = blocks.grid, classes
        self._low = blocks.grid.corners(blocks.numbers).T.astype(float)
        self._high = self._low + 1
        if blocks.parts is not None:
            parts = blocks.parts
            self._high = self._low + ((parts.first + parts.span.astype(float)) / parts.split).T
            self._low = self._low + (parts.first / parts.split).T

    def cut(self, plane: Plane) -> dict[int, list[Floats]]:
        """For each class that the plane meets, rings of positions within the plane's limits.

        Neighbours of one class are joined into larger rectangles.
        """
        rows, sides = self._on_level(plane) if plane.is_level else self._on_section(plane)
        sides, classes = _joined(sides.round(7), self._classes[rows], 0)
        sides, classes = _joined(sides, classes, 1)
        rings = sides[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        if plane.is_level:
            steps = np.pad(rings.reshape(-1, 2), [(0, 0), (0, 1)])
            rings = self._grid.places(steps)[:, :2].reshape(-1, 4, 2)

        low, high = limits = plane.limits
        is_near = ((rings.max(axis=1) > low) & (rings.min(axis=1) < high)).all(axis=1)
        is_inside = ((rings >= low) & (rings <= high)).all(axis=(1, 2))
        found = {}
        for code in np.unique(classes[is_near & (classes >= 0)]):
            clipped = [
                clip_ring(ring, limits) for ring in rings[(classes == code) & is_near & ~is_inside]
            ]
            found[int(code)] = [
                *rings[(classes == code) & is_inside],
                *(ring for ring in clipped if len(ring) > 2),
            ]
        return {code: rings for code, rings in found.items() if rings}

    def _on_level(self, plane: Plane) -> tuple[Indices, Floats]:
        """The rows that are cut, and the least x and y and then the greatest, in blocks."""
        height = self._grid.steps(plane.origin)[2] + _NUDGE
        rows = np.flatnonzero((self._low[2] <= height) & (height < self._high[2]))
        return rows, np.vstack([self._low[:2, rows], self._high[:2, rows]]).T

    def _on_section(self, plane: Plane) -> tuple[Indices, Floats]:
        """The rows that are cut, and the left, bottom, right and top of each on the section."""
        grid = self._grid
        start = grid.steps(plane.origin) + _NUDGE
        rate = grid.axes @ plane.axes[0] / grid.size
        enters, leaves = np.zeros(len(self._classes)), np.full(len(self._classes), plane.length)
        for axis in range(2):
            # A line that runs along an axis meets its faces very far away, not nowhere.
            per_block = 1 / (rate[axis] or 1e-30)
            near, far = (self._low, self._high) if per_block > 0 else (self._high, self._low)
            np.maximum(enters, (near[axis] - start[axis]) * per_block, out=enters)
            np.minimum(leaves, (far[axis] - start[axis]) * per_block, out=leaves)
        rows = np.flatnonzero(enters < leaves)
        bottom, top = (
            grid.origin[2] + side[2, rows] * grid.size[2] for side in (self._low, self._high)
        )
        return rows, np.column_stack([enters[rows], bottom, leaves[rows], top])


def _joined(sides: Floats, classes: Indices, axis: int) -> tuple[Floats, Indices]:
    """Join rectangles of one class that follow one another along an axis, and are equally wide."""
    other = 1 - axis
    order = np.lexsort((sides[:, axis], sides[:, other], sides[:, other + 2], classes))
    sides, classes = sides[order], classes[order]
    alike = np.column_stack([classes, sides[:, other], sides[:, other + 2]])
    starts: NDArray[np.bool_] = np.ones(len(sides), bool)
    starts[1:] = (alike[1:] != alike[:-1]).any(axis=1) | (sides[1:, axis] != sides[:-1, axis + 2])
    joined = sides[starts]
    joined[:, axis + 2] = sides[np.roll(starts, -1), axis + 2]
    return joined, classes[starts]
