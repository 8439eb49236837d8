"""Hole traces as arrays, and the places where down-hole intervals lie on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices

# In the data's length unit. Far below a survey's accuracy, and it spares most points.
TOLERANCE = 0.01


@dataclass(frozen=True)
class Polylines:
    """Every hole's points, end to end: hole `i` has rows `starts[i]` to `starts[i + 1]`."""

    names: list[str]
    starts: Indices
    depth: Floats
    xyz: Floats

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        """Keep only the points that are needed to stay within `TOLERANCE` of each trace."""
        frame = frame.drop_duplicates(["hole", "depth"])
        hole, names = pd.factorize(frame["hole"])
        depth = frame["depth"].to_numpy(dtype=float)
        xyz = frame[["x", "y", "z"]].to_numpy(dtype=float)
        keep = _needed(hole, depth, xyz)
        starts = np.searchsorted(hole[keep], np.arange(len(names) + 1))
        return cls([str(name) for name in names], starts, depth[keep], xyz[keep])

    @property
    def hole(self) -> Indices:
        """The hole of each point."""
        return np.repeat(np.arange(len(self.names)), np.diff(self.starts))

    @property
    def collars(self) -> Floats:
        return self.xyz[self.starts[:-1]]

    @property
    def segments(self) -> Indices:
        """The two rows at the ends of each straight piece."""
        first = np.flatnonzero(np.diff(self.hole) == 0)
        return np.column_stack([first, first + 1])

    def index(self, holes: pd.Series) -> Indices:
        return np.asarray(pd.Index(self.names).get_indexer(holes.astype(str)), dtype=np.intp)

    def follow(self, hole: Indices, top: Floats, base: Floats) -> tuple[Indices, Floats, Floats]:
        """Each interval's top, every bend within it, and its base.

        Returns the interval, the position and the hole's direction at each of these points.
        """
        # Laying the holes end to end lets one search serve them all.
        first, last = self.depth[self.starts[:-1]], self.depth[self.starts[1:] - 1]
        shift = np.cumsum(last - first + 1) - last
        chain = self.depth + shift[self.hole]
        top, base = (np.clip(end, first[hole], last[hole]) + shift[hole] for end in (top, base))

        below_top = np.searchsorted(chain, top, side="right")
        counts = np.maximum(np.searchsorted(chain, base) - below_top, 0) + 2
        interval = np.repeat(np.arange(len(hole)), counts)
        ends = np.cumsum(counts)
        step = np.arange(len(interval)) - (ends - counts)[interval]
        along = chain[np.minimum(below_top[interval] + step - 1, len(chain) - 1)]
        along[ends - counts], along[ends - 1] = top, base

        xyz = np.column_stack([np.interp(along, chain, axis) for axis in self.xyz.T])
        # Within a straight piece both searches find that piece. At a bend they find the pieces
        # on either side, whose mean direction mitres the joint.
        heading = np.zeros((len(chain) + 1, 3))
        upper, lower = self.segments.T
        heading[lower] = _unit(self.xyz[lower] - self.xyz[upper])
        above = heading[np.searchsorted(chain, along)]
        below = heading[np.searchsorted(chain, along, side="right")]
        return interval, xyz, _unit(above + below)


def _unit(vectors: Floats) -> Floats:
    """Unit vectors, pointing down where there is no length to take a direction from."""
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    down = np.tile([0.0, 0.0, -1.0], (len(vectors), 1))
    return np.asarray(np.divide(vectors, length, out=down, where=length > 0))


def _needed(hole: Indices, depth: Floats, xyz: Floats) -> NDArray[np.bool_]:
    """Douglas and Peucker's thinning, on all holes at once.

    Errors are measured between points of equal depth, so intervals stay in place along the hole.
    """
    keep = (np.diff(hole, prepend=-1) != 0) | (np.diff(hole, append=-1) != 0)
    doubtful = np.flatnonzero(~keep)
    while len(doubtful):
        kept = np.flatnonzero(keep)
        span = np.searchsorted(kept, doubtful)
        above, below = kept[span - 1], kept[span]
        share = (depth[doubtful] - depth[above]) / (depth[below] - depth[above])
        chord = xyz[above] + share[:, None] * (xyz[below] - xyz[above])
        error = np.linalg.norm(xyz[doubtful] - chord, axis=1)
        worst = np.zeros(len(kept))
        np.maximum.at(worst, span, error)
        bent = worst[span] > TOLERANCE
        keep[doubtful[bent & (error == worst[span])]] = True
        doubtful = doubtful[bent & ~keep[doubtful]]
    return np.asarray(keep)
