"""The files that any block model is written to, of grades or of rocks: a table and a VTK file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gossan.io.blocks.table import write_block_table
from gossan.layers import Layer
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.views.exports.block_files import write_vtk
from gossan.workflows.outcome import Outcome


@step("Writing blocks")
def write_block_model(
    blocks: Blocks, shown: list[str], reach: float, title: str, folder: Path
) -> Outcome:
    """The table has every column, and the VTK file those `shown`. The outcome has one layer."""
    tables = write_block_table(blocks, folder)
    notes = write_vtk(replace(blocks, values=blocks.values[shown]), folder, title)
    files = [*tables, *(path.name for path in sorted(folder.glob("blocks.vt?")))]

    grid, count = blocks.grid, int(np.count_nonzero(np.diff(blocks.numbers, prepend=-1)))
    summary: dict[str, object] = {"block": grid.size, "origin": grid.origin, "shape": grid.shape}
    metrics = {"blocks": count}
    facts = [f"{count:,} blocks of " + " × ".join(f"{side:g}" for side in grid.size)]
    if grid.rotation:
        facts.append(f"rotated {grid.rotation:g}° clockwise")
        summary["rotation"] = grid.rotation
    if blocks.parts is not None:
        facts.append(f"in {len(blocks.numbers):,} rows with their sub-blocks")
        summary["split"] = blocks.parts.split
        metrics["block_rows"] = len(blocks.numbers)
    return Outcome(
        notes=[f"{', '.join(facts)}, within {reach:g} of the drilling; see {tables[0]}.", *notes],
        layers=[Layer("Blocks", "blocks", files)],
        summary=summary,
        metrics=metrics,
    )
