"""Which blocks are made around some holes, and the files that any block model is written to."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.io.blocks import write_block_table
from gossan.io.topography import read_topography
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.ground import Surface, collar_envelope
from gossan.spatial.blocks.layout import Reach, Spacing, blocks_in_reach
from gossan.spatial.holes import Holes
from gossan.spatial.intervals import Floats, Indices
from gossan.views.block_files import write_vtk
from gossan.workflows.reading import record_hash
from gossan.workflows.results import Outcome
from gossan.workflows.settings.blocks import GridSettings


def reach_of(samples: pd.DataFrame, distance: float, size: Sequence[float]) -> Reach:
    return Reach(samples, distance, (size[2] + (samples["to"] - samples["from"]).median()) / 2)


def lay_blocks(
    holes: Holes,
    samples: pd.DataFrame,
    spacing: Spacing,
    size: list[float],
    settings: GridSettings,
    outcome: Outcome,
) -> tuple[Grid, Indices, float, pd.DataFrame]:
    """The grid, its blocks below ground and in reach of `samples`, that reach, and the traces.

    The samples' depths are in the unit of their coordinates.
    """
    # However large the blocks, one that holds a sample is in reach of it.
    reach = max(
        settings.reach or float(f"{spacing.wide:.2g}"),
        round(0.51 * float(np.linalg.norm(size)), 1),
    )
    if settings.reach and reach > settings.reach:
        outcome.notes.append(
            f"--reach was raised to {reach:g}, to hold the blocks that have samples."
        )
    if settings.extent and (np.diff(np.reshape(settings.extent, (3, 2))) <= 0).any():
        raise SettingsError(
            "--extent is X0,X1,Y0,Y1,Z0,Z1, with each low bound before its high one."
        )
    near = reach_of(samples, reach, size)
    points = near.points
    traces = holes.traces().polylines(holes.ends)
    if settings.topography:
        ground = Surface(
            read_topography(
                settings.topography,
                points.min(0) - reach,
                points.max(0) + reach,
                crs=holes.crs,
                length_unit=holes.length_unit,
            )
        )
        record_hash(settings.topography, outcome)
        if above := int((points[:, 2] > ground.heights(points) + size[2]).mean() * 100):
            outcome.notes.append(
                f"{above}% of the composites are above the topography. They are used, but make no "
                "block."
            )
        drilled = pd.Index([])
    else:
        envelope = collar_envelope(traces, points)
        ground, drilled = envelope.surface, pd.Index(_cells(points, size, settings.extent)).unique()
        reason = "The collar seems to be underground, so it does not shape the ground surface."
        outcome.findings.add(
            "topography", reason, "kept", "note", pd.DataFrame({"hole": envelope.underground})
        )
        if envelope.underground:
            outcome.notes.append(
                f"{len(envelope.underground):,} collar(s) seem to be underground, and do not shape "
                "the ground; see --topography."
            )

    def below_ground(centres: Floats) -> np.ndarray:
        below = centres[:, 2] <= ground.heights(centres)
        below[~below] = drilled.get_indexer(_cells(centres[~below], size, settings.extent)) >= 0
        return np.asarray(below)

    grid, numbers = blocks_in_reach(near, size, settings.extent, below_ground)
    outcome.chosen |= {"block": size, "reach": reach}
    return grid, numbers, reach, traces


def _cells(points: Floats, size: Sequence[float], extent: Sequence[float] | None) -> np.ndarray:
    """A key for the block that holds each point, before there is a grid to number it."""
    steps = np.floor((points - (extent[::2] if extent else 0)) / size).astype(np.int64)
    return np.asarray(pd.util.hash_pandas_object(pd.DataFrame(steps), index=False))


def write_block_files(
    blocks: Blocks, shown: list[str], reach: float, folder: Path, outcome: Outcome
) -> None:
    """The table has every column, and the VTK file those `shown`."""
    with step("Writing blocks"):
        name = write_block_table(blocks, folder)
        blocks = Blocks(blocks.grid, blocks.numbers, blocks.values[shown])
        notes = write_vtk(blocks, folder, outcome.title)
    sides = " × ".join(f"{side:g}" for side in blocks.grid.size)
    outcome.notes += [
        f"{len(blocks.numbers):,} blocks of {sides}, within {reach:g} of the drilling; see {name}.",
        *notes,
    ]
    outcome.summary |= {
        "block": blocks.grid.size,
        "origin": blocks.grid.origin,
        "shape": blocks.grid.shape,
    }
    outcome.metrics["blocks"] = len(blocks.numbers)
