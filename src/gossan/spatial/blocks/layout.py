"""How large blocks should be, and which of them the drilling reaches."""

from collections.abc import Callable, Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.errors import InputError, SettingsError
from gossan.progress import track
from gossan.spatial.blocks.grid import Grid
from gossan.spatial.blocks.reach import Reach
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.rounding import round_down

MOST_BLOCKS = 50_000_000
BLOCKS_AT_ONCE = 1_000_000


def usual_block_size(spacing: Spacing, composite_length: float) -> list[float]:
    """About half the spacing across; flatter, but about two composites thick."""
    side = round_down(max(spacing.usual / 2, composite_length))
    height = round_down(max(side / 5, 2 * composite_length))
    return [side, side, min(height, side)]


def blocks_in_reach(
    reach: Reach,
    size: Sequence[float],
    extent: Sequence[float] | None,
    is_wanted: Callable[[Floats], np.ndarray],
) -> tuple[Grid, Indices]:
    """The grid, and the numbers of its blocks whose centres are in reach, in `extent` and wanted.

    `extent` is xmin, xmax, ymin, ymax, zmin, zmax, and its low corner is a corner of a block.
    Without it, block edges lie at multiples of their size.
    """
    sides = np.asarray(size, float)
    corner = np.zeros(3) if extent is None else np.asarray(extent[::2], float)
    low, high = _box_in_blocks(reach, sides, corner, extent)
    box_shape = high - low

    # Tiles of blocks, each as wide as the reach, rule out empty ground without visiting its blocks.
    tile_width = np.ceil(reach.distance / sides)
    tiles = _tiles_around((reach.points - corner) / sides - low, tile_width, box_shape)
    tile_shape = np.minimum(tile_width, box_shape)
    # About a third of the tiles' blocks turn out to be in reach.
    if len(tiles) * tile_shape.prod() > 4 * MOST_BLOCKS or box_shape.prod() > 2.0**62:
        raise _too_many_blocks(size)

    per_tile = int(tile_shape.prod())
    candidate_count = len(tiles) * per_tile
    kept = [np.empty((0, 3), np.int32)]
    for first in track("Laying out blocks", range(0, candidate_count, BLOCKS_AT_ONCE)):
        candidates = np.arange(first, min(first + BLOCKS_AT_ONCE, candidate_count))
        tile, within_tile = np.divmod(candidates, per_tile)
        steps = tiles[tile] + np.column_stack(np.unravel_index(within_tile, tile_shape.astype(int)))
        steps = steps[(steps < box_shape).all(axis=1)]
        centres = corner + (low + steps + 0.5) * sides
        in_reach = reach.covers(centres)
        kept.append(steps[in_reach][is_wanted(centres[in_reach])].astype(np.int32))
        if sum(map(len, kept)) > MOST_BLOCKS:
            raise _too_many_blocks(size)
    return _smallest_grid(np.concatenate(kept), corner, low, sides)


def _box_in_blocks(
    reach: Reach, sides: Floats, corner: Floats, extent: Sequence[float] | None
) -> tuple[Floats, Floats]:
    """The low and high corners of the box that holds all in reach, in blocks from `corner`."""
    low = np.floor((reach.points.min(axis=0) - reach.distance - corner) / sides)
    high = np.ceil((reach.points.max(axis=0) + reach.distance - corner) / sides)
    if extent is not None:
        low = np.maximum(low, 0)
        high = np.minimum(high, np.floor((np.asarray(extent[1::2]) - corner) / sides + 0.5))
    if (high <= low).any():
        raise InputError("No block of --extent is in reach of the drilling.")
    return low, high


def _tiles_around(samples: Floats, tile_width: Floats, box_shape: Floats) -> Floats:
    """The first block of each tile that holds a sample, or touches such a tile. All are counted
    in blocks from the low corner of the box."""
    sampled = np.unique(np.floor(samples / tile_width), axis=0)
    neighbours = np.indices((3, 3, 3)).reshape(3, -1).T - 1
    tiles = np.unique((sampled[:, None] + neighbours).reshape(-1, 3), axis=0) * tile_width
    return np.asarray(tiles[((tiles >= 0) & (tiles < box_shape)).all(axis=1)])


def _smallest_grid(
    steps: np.ndarray, corner: Floats, low: Floats, sides: Floats
) -> tuple[Grid, Indices]:
    """The grid that just holds the blocks at these steps from `low`, and their numbers in it."""
    if not len(steps):
        raise InputError(
            "No block is below ground and in reach of the drilling; see --extent and --topography."
        )
    first_step = steps.min(axis=0)
    steps -= first_step
    origin = corner + (low + first_step) * sides
    shape = tuple((steps.max(axis=0) + 1).tolist())
    numbers = np.ravel_multi_index(tuple(steps.T), shape, order="F")
    numbers.sort()
    return Grid(tuple(origin.tolist()), tuple(sides.tolist()), shape), numbers


def _too_many_blocks(size: Sequence[float]) -> SettingsError:
    return SettingsError(
        f"Blocks of {' × '.join(f'{side:g}' for side in size)} would number over {MOST_BLOCKS:,}. "
        "Use a greater --block, or narrow the model with --extent or --reach."
    )
