"""How large blocks should be, and which of them the drilling reaches."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.errors import InputError, SettingsError
from gossan.progress import track
from gossan.spatial.blocks.columns import stacks_inside
from gossan.spatial.blocks.grid import Grid
from gossan.spatial.blocks.reach import Reach
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.meshes import Mesh
from gossan.spatial.rounding import round_down
from gossan.spatial.runs import run_starts, runs_of

MOST_BLOCKS = 50_000_000
BLOCKS_AT_ONCE = 1_000_000


def usual_block_size(spacing: Spacing, composite_length: float) -> list[float]:
    """About half the spacing across; flatter, but about two composites thick."""
    side = round_down(max(spacing.usual / 2, composite_length))
    height = round_down(max(side / 5, 2 * composite_length))
    return [side, side, min(height, side)]


def blocks_in_reach(
    reach: Reach,
    lattice: Grid,
    extent: Sequence[float] | None,
    is_wanted: Callable[[Floats], np.ndarray],
    solids: Sequence[Mesh] = (),
) -> tuple[Grid, Indices]:
    """The grid, and the numbers of its blocks whose centres are in `extent` and either are in reach
    and wanted, or that hold some of the `solids`.

    The blocks' edges are those of `lattice`, in all directions from its origin. `extent` is xmin,
    xmax, ymin, ymax, zmin, zmax.
    """
    size, sides = lattice.size, np.array(lattice.size)
    samples = lattice.steps(reach.points)
    low = np.floor(samples.min(axis=0) - reach.furthest / sides)
    high = np.ceil(samples.max(axis=0) + reach.furthest / sides)
    if extent is not None:
        corners = lattice.steps(np.array(list(product(*np.reshape(extent, (3, 2))))))
        low = np.maximum(low, np.floor(corners.min(axis=0) + 1e-9))
        high = np.minimum(high, np.ceil(corners.max(axis=0)))
        if (high <= low).any():
            raise InputError("No block of --extent is in reach of the drilling.")
    box_shape = high - low

    # Tiles of blocks, each as wide as the reach, rule out empty ground without visiting its blocks.
    tile_width = np.ceil(reach.furthest / sides)
    tiles = _tiles_around(samples - low, tile_width, box_shape)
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
        centres = lattice.places(low + steps + 0.5)
        in_reach = reach.covers(centres)
        kept.append(steps[in_reach][is_wanted(centres[in_reach])].astype(np.int32))
        if sum(map(len, kept)) > MOST_BLOCKS:
            raise _too_many_blocks(size)
    kept += [(_blocks_holding(solid, lattice) - low).astype(np.int32) for solid in solids]
    steps = np.concatenate(kept)
    if extent is not None:
        centres = lattice.places(low + steps + 0.5)
        steps = steps[((centres >= extent[::2]) & (centres <= extent[1::2])).all(axis=1)]
    return _smallest_grid(steps, lattice, low)


def _blocks_holding(solid: Mesh, lattice: Grid) -> Floats:
    """In blocks from the origin, each block that has some of the solid. One may come many times."""
    vertices = lattice.steps(solid.vertices)
    low = np.floor(vertices.min(axis=0))
    shape = (np.ceil(vertices.max(axis=0)) - low).astype(np.intp)
    if solid.volume / lattice.volume > MOST_BLOCKS:
        raise _too_many_blocks(lattice.size)
    stacks = stacks_inside(vertices - low, solid.triangles, shape)
    stack, above_low = runs_of(stacks.high - stacks.low)
    within = np.column_stack([stacks.x[stack], stacks.y[stack], stacks.low[stack] + above_low])
    on_surface = np.vstack([vertices, vertices[solid.triangles].mean(axis=1)])
    return np.vstack([within + low, np.floor(on_surface)])


def _tiles_around(samples: Floats, tile_width: Floats, box_shape: Floats) -> Floats:
    """The first block of each tile that holds a sample, or touches such a tile. All are counted
    in blocks from the low corner of the box."""
    sampled = np.unique(np.floor(samples / tile_width), axis=0)
    neighbours = np.indices((3, 3, 3)).reshape(3, -1).T - 1
    tiles = np.unique((sampled[:, None] + neighbours).reshape(-1, 3), axis=0) * tile_width
    return np.asarray(tiles[((tiles >= 0) & (tiles < box_shape)).all(axis=1)])


def _smallest_grid(steps: np.ndarray, lattice: Grid, low: Floats) -> tuple[Grid, Indices]:
    """The grid that just holds the blocks at these steps from `low`, and their numbers in it."""
    if not len(steps):
        raise InputError(
            "No block is below ground and in reach of the drilling; see --extent and --topography."
        )
    first_step = steps.min(axis=0)
    steps -= first_step
    origin = lattice.places(low + first_step)
    shape = tuple((steps.max(axis=0) + 1).tolist())
    numbers = np.ravel_multi_index(tuple(steps.T), shape, order="F")
    numbers.sort()
    grid = replace(lattice, origin=tuple(origin.tolist()), shape=shape)
    return grid, numbers[run_starts(numbers)]


def _too_many_blocks(size: Sequence[float]) -> SettingsError:
    return SettingsError(
        f"Blocks of {' × '.join(f'{side:g}' for side in size)} would number over {MOST_BLOCKS:,}. "
        "Use a greater --block, or narrow the model with --extent or --reach."
    )
