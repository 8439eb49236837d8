"""Claims on a grid: at every second node, and then at the rest only where a contact may lie."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import maximum_filter

from gossan import parallel
from gossan.arrays import Floats
from gossan.spatial.implicit.grids import nodes_of, places_of, steps_along

CLEAR = 0.15
"""A claim that is won or lost by more than this is not about to change."""

NODES_AT_ONCE = 200_000


class GridClaims:
    """`claims_at` gives a row for each unit at some points, and `is_needed` says which points
    matter. `contacts` are places where the logs show detail that the coarse nodes might miss."""

    def __init__(
        self,
        axes: Sequence[Floats],
        claims_at: Callable[[Floats], Floats],
        is_needed: Callable[[Floats], np.ndarray],
        contacts: Floats,
    ) -> None:
        self.shape = tuple(map(len, axes))
        every_second = [np.minimum(np.arange(0, count + 1, 2), count - 1) for count in self.shape]
        coarse_axes = [axis[kept] for axis, kept in zip(axes, every_second, strict=True)]
        places = nodes_of(coarse_axes)
        needed = maximum_filter(is_needed(places.reshape(-1, 3)).reshape(places.shape[:3]), 3)
        self._needed = needed
        self._coarse = _in_pieces(claims_at, places[needed])

        is_unsettled = self._unsettled_cells(steps_along(axes, contacts) // 2)
        in_cell = np.ix_(*(np.arange(count) // 2 for count in self.shape))
        # A cell's far faces belong to the next cell, and are refined with it.
        is_refined = is_unsettled[in_cell]
        for axis in range(3):
            is_refined |= np.roll(is_refined, 1, axis)
        self._in_cell, self._refined = in_cell, np.flatnonzero(is_refined)
        steps = np.array(np.unravel_index(self._refined, self.shape))
        self._fine = _in_pieces(claims_at, places_of(axes, steps))

    def values(self, row: int) -> Floats:
        """One unit's claim at every node. Where it is not needed, it is lost."""
        coarse = np.full(self._needed.shape, -1.0)
        coarse[self._needed] = self._coarse[row]
        values = coarse[self._in_cell]
        values.flat[self._refined] = self._fine[row]
        return np.asarray(values)

    def _unsettled_cells(self, with_contact: Floats) -> np.ndarray:
        """By its first node, each cell that has a contact, or whose nodes are not all clearly in
        one unit."""
        winner, is_close = np.full(self._coarse.shape[1], -1), np.zeros(self._coarse.shape[1], bool)
        for row, claim in enumerate(self._coarse):
            # Layers that pinch out have the same claim, and scarce units tie at nothing.
            is_close |= (winner < 0) & (np.abs(claim) < CLEAR) & (np.abs(claim) > 0.01)
            winner[(winner < 0) & (claim > 0)] = row
        # Nodes that are not needed count for nothing, in the least and in the greatest.
        lowest, highest = np.full(self._needed.shape, np.inf), np.full(self._needed.shape, -np.inf)
        lowest[self._needed], highest[self._needed] = winner, np.where(is_close, np.inf, winner)
        for axis in range(3):
            lowest = np.minimum(lowest, np.roll(lowest, -1, axis))
            highest = np.maximum(highest, np.roll(highest, -1, axis))
        is_unsettled = highest > lowest
        is_unsettled[*with_contact.astype(np.intp)] = True
        return np.asarray(is_unsettled)


def _in_pieces(claims_at: Callable[[Floats], Floats], points: Floats) -> np.ndarray:
    pieces = parallel.slices(len(points), NODES_AT_ONCE) or [slice(0)]
    return np.hstack([claims_at(points[rows]).astype(np.float32) for rows in pieces])
