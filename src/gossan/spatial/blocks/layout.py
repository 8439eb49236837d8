"""How far apart the holes are, how large blocks should be, and which of them the drilling
reaches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats, Indices
from gossan.errors import InputError, SettingsError
from gossan.progress import track
from gossan.spatial.blocks.grid import Grid
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.spatial.rounding import round_down

MOST_BLOCKS = 50_000_000
BLOCKS_AT_ONCE = 1_000_000

WIDEST = 2.5

FEWEST_FOR_A_PATTERN = 5
"""Fewer holes are not a grid, and say nothing of ground further off than they are long."""


@dataclass(frozen=True)
class Spacing:
    """The distance from a sample to the two nearest other holes: its median and upper quartile.

    It is measured where the samples are, since holes fanned from one pad part with depth. Scout
    holes far from the rest must not set it, so `wide` is at most a few times `usual`.
    """

    usual: float
    wide: float

    @classmethod
    def of(cls, points: Floats, holes: pd.Series) -> "Spacing":
        rows = slice(None, None, len(points) // 20_000 + 1)
        search = Search(max_samples=2, max_per_hole=1)
        others = (
            InverseDistance(search)
            .fit(points, np.zeros(len(points)), holes)
            .leave_one_hole_out(rows)
        )
        distances = others["mean_distance"][others["mean_distance"] > 0]
        if distances.empty:
            # One hole says nothing of its surroundings beyond a small part of its own length.
            distances = pd.Series([max(float(np.linalg.norm(np.ptp(points, axis=0))) / 10, 1.0)])
        if holes.nunique() < FEWEST_FOR_A_PATTERN:
            longest = pd.DataFrame(points).groupby(holes.to_numpy()).agg(np.ptp).pow(2).sum(axis=1)
            distances = distances.clip(upper=max(float(longest.max()) ** 0.5, 1.0))
        usual = float(distances.median())
        return cls(usual, min(float(distances.quantile(0.75)), WIDEST * usual))

    def block(self, composite: float) -> tuple[float, float, float]:
        """About half the spacing across; flatter, but about two composites thick."""
        side = round_down(max(self.usual / 2, composite))
        return side, side, min(round_down(max(side / 5, 2 * composite)), side)


class Reach:
    """The ground that lies beside a hole and within `distance` of it, and not beyond its end.

    Holes are stopped where the ore does, so kriging on past them would invent ore from the samples
    above. `composites` has hole, from, x, y, z, and `beyond` is how far past an end still counts.
    """

    def __init__(self, composites: pd.DataFrame, distance: float, beyond: float) -> None:
        rows = composites.drop_duplicates(["hole", "from"]).sort_values(["hole", "from"])
        self.points, self.distance = np.ascontiguousarray(rows[XYZ], float), distance
        last = (rows["hole"] != rows["hole"].shift(-1)).to_numpy()
        heading = (
            rows.groupby("hole")[XYZ].diff().fillna({"x": 0, "y": 0, "z": -1}).to_numpy()[last]
        )
        # A mark past each end is the hole's nearest point to all the ground beyond halfway to it.
        marks = self.points[last] + 2 * beyond * heading / np.linalg.norm(
            heading, axis=1, keepdims=True
        ).clip(1e-9)
        given = (
            np.vstack([self.points, marks]),
            np.append(np.ones(len(rows)), np.zeros(len(marks))),
            pd.concat([rows["hole"], rows["hole"][last]]),
        )
        self._nearest = NearestNeighbour(Search(distance)).fit(*given)
        self._nearby = InverseDistance(
            Search(distance, max_samples=6, max_per_hole=1), power=0
        ).fit(*given)

    def covers(self, places: Floats) -> np.ndarray:
        beside = self._nearest.predict(places)["estimate"].to_numpy(copy=True)
        past_one = beside == 0
        beside[past_one] = self._nearby.predict(places[past_one])["estimate"]
        return np.asarray(beside > 0)


def blocks_in_reach(
    near: Reach,
    size: Sequence[float],
    extent: Sequence[float] | None,
    wanted: Callable[[Floats], np.ndarray],
) -> tuple[Grid, Indices]:
    """The blocks whose centres are `near` the drilling, inside `extent`, and `wanted`.

    `extent` is xmin, xmax, ymin, ymax, zmin, zmax, and its low corner is a corner of a block.
    Without it, block edges lie at multiples of their size.
    """
    sides, points, reach = np.asarray(size, float), near.points, near.distance
    corner, limit = (np.zeros(3), None) if extent is None else np.reshape(extent, (3, 2)).T
    low = np.floor((points.min(axis=0) - reach - corner) / sides)
    high = np.ceil((points.max(axis=0) + reach - corner) / sides)
    if limit is not None:
        low, high = np.maximum(low, 0), np.minimum(high, np.floor((limit - corner) / sides + 0.5))
    if (high <= low).any():
        raise InputError("No block of --extent is in reach of the drilling.")

    # Tiles of blocks, each as wide as the reach, rule out empty ground without visiting its blocks.
    per_tile = np.minimum(np.ceil(reach / sides), high - low)
    tiles = np.unique(np.floor(((points - corner) / sides - low) / np.ceil(reach / sides)), axis=0)
    tiles = np.unique((tiles[:, None] + _steps((3, 3, 3)) - 1).reshape(-1, 3), axis=0) * np.ceil(
        reach / sides
    )
    tiles = tiles[((tiles >= 0) & (tiles < high - low)).all(axis=1)]
    # About a third of the tiles' blocks turn out to be in reach.
    if len(tiles) * per_tile.prod() > 4 * MOST_BLOCKS or np.prod(high - low) > 2.0**62:
        raise _too_many(size)

    shape, count, kept, made = (
        per_tile.astype(int),
        int(per_tile.prod()),
        [np.empty((0, 3), np.int32)],
        0,
    )
    for first in track("Laying out blocks", range(0, len(tiles) * count, BLOCKS_AT_ONCE)):
        tile, within = np.divmod(
            np.arange(first, min(first + BLOCKS_AT_ONCE, len(tiles) * count)), count
        )
        steps = tiles[tile] + np.column_stack(np.unravel_index(within, shape))
        steps = steps[(steps < high - low).all(axis=1)]
        centres = corner + (low + steps + 0.5) * sides
        close = near.covers(centres)
        kept.append(steps[close][wanted(centres[close])].astype(np.int32))
        if (made := made + len(kept[-1])) > MOST_BLOCKS:
            raise _too_many(size)
    steps = np.concatenate(kept)
    if not len(steps):
        raise InputError(
            "No block is below ground and in reach of the drilling; see --extent and --topography."
        )
    first_step = steps.min(axis=0)
    steps -= first_step
    x, y, z = (corner + (low + first_step) * sides).tolist()
    nx, ny, nz = (steps.max(axis=0) + 1).tolist()
    numbers = np.ravel_multi_index(tuple(steps.T), (nx, ny, nz), order="F")
    numbers.sort()
    return Grid(
        (x, y, z), (float(sides[0]), float(sides[1]), float(sides[2])), (nx, ny, nz)
    ), numbers


def _steps(shape: tuple[int, int, int]) -> Indices:
    return np.indices(shape).reshape(3, -1).T


def _too_many(size: Sequence[float]) -> SettingsError:
    return SettingsError(
        f"Blocks of {' × '.join(f'{side:g}' for side in size)} would number over {MOST_BLOCKS:,}. "
        "Use a greater --block, or narrow the model with --extent or --reach."
    )
