"""Which blocks are made around some holes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError
from gossan.spatial.blocks.grid import Grid
from gossan.spatial.blocks.ground import collar_envelope
from gossan.spatial.blocks.layout import blocks_in_reach
from gossan.spatial.blocks.reach import Reach
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.holes.database import Holes
from gossan.spatial.meshes import Mesh
from gossan.workflows.grades.block_settings import GridSettings
from gossan.workflows.holes.topography import load_topography
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome, finding


@dataclass(frozen=True)
class BlockLayout:
    """The `numbers` of the blocks of `grid` that are below ground and within `reach` of a sample.

    `share_above_ground` is that of the samples above a given topography. `underground` names the
    collars that were left out of a ground surface made from the collars.
    """

    grid: Grid
    numbers: Indices
    reach: float
    furthest: float
    fills_gaps: bool
    is_ground: Callable[[Floats], np.ndarray]
    traces: pd.DataFrame
    share_above_ground: float
    underground: Sequence[str]


def lay_out_blocks(
    holes: Holes,
    samples: pd.DataFrame,
    spacing: Spacing,
    size: list[float],
    settings: GridSettings,
    solids: Sequence[Mesh] = (),
) -> BlockLayout:
    """The samples' depths are in the unit of their coordinates. All of the `solids` get blocks."""
    if settings.extent and (np.diff(np.reshape(settings.extent, (3, 2))) <= 0).any():
        raise SettingsError(
            "--extent is X0,X1,Y0,Y1,Z0,Z1, with each low bound before its high one."
        )
    # However large the blocks, one that holds a sample is in reach of it.
    least_distance = round(0.51 * float(np.linalg.norm(size)), 1)
    distance = max(settings.reach or float(f"{spacing.wide:.2g}"), least_distance)
    fills_gaps = settings.reach is None
    reach = Reach(samples, distance, size, fills_gaps)
    x, y, z = settings.origin or (settings.extent[::2] if settings.extent else (0, 0, 0))
    lattice = Grid((x, y, z), (size[0], size[1], size[2]), (0, 0, 0), settings.rotation)
    points = reach.points
    traces = holes.traces().polylines(holes.ends)
    if settings.topography:
        low, high = points.min(axis=0) - reach.furthest, points.max(axis=0) + reach.furthest
        ground = load_topography(settings.topography, low, high, holes, traces)
        share_above_ground = float((points[:, 2] > ground.heights(points) + size[2]).mean())
        underground, always_made = [], pd.Index([])
    else:
        envelope = collar_envelope(traces, points)
        ground, underground = envelope.surface, envelope.underground
        share_above_ground = 0.0
        # The envelope is only a guess, so it never removes a block that holds a sample.
        always_made = pd.Index(_block_keys(points, lattice)).unique()

    def is_below_ground(centres: Floats) -> np.ndarray:
        below = centres[:, 2] <= ground.heights(centres)
        keys_above = _block_keys(centres[~below], lattice)
        below[~below] = always_made.get_indexer(keys_above) >= 0
        return np.asarray(below)

    grid, numbers = blocks_in_reach(reach, lattice, settings.extent, is_below_ground, solids)
    return BlockLayout(
        grid, numbers, distance, reach.furthest, fills_gaps, is_below_ground, traces,
        share_above_ground, underground,
    )  # fmt: skip


def describe_layout(layout: BlockLayout, settings: GridSettings) -> Outcome:
    notes = []
    if settings.reach and layout.reach > settings.reach:
        notes.append(
            f"--reach was raised to {layout.reach:g}, to hold the blocks that have samples."
        )
    if percent_above := int(layout.share_above_ground * 100):
        notes.append(
            f"{percent_above}% of the composites are above the topography. They are used, but make "
            "no block."
        )
    if layout.underground:
        notes.append(
            f"{len(layout.underground):,} collar(s) seem to be underground, and do not shape the "
            "ground; see --topography."
        )
    reason = "The collar seems to be underground, so it does not shape the ground surface."
    return (
        Outcome(notes=notes, chosen={"block": list(layout.grid.size)})
        + finding("topography", reason, rows=pd.DataFrame({"hole": layout.underground}))
        + describe_other_inputs([settings.topography])
    )


def _block_keys(points: Floats, lattice: Grid) -> np.ndarray:
    """A key for the block that holds each point, before there is a grid to number it."""
    steps = np.floor(lattice.steps(points)).astype(np.int64)
    return np.asarray(pd.util.hash_pandas_object(pd.DataFrame(steps), index=False))
