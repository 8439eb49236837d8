"""A block model as a VTK file in real coordinates, for ParaView and pyvista."""

from collections.abc import Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.views.exports.vtk_xml import Array, write_dataset
from gossan.views.scene.block_display import categories, grades, is_numeric

MOST_CELLS = 100_000_000
VTK_VOXEL = 11


def write_vtk(blocks: Blocks, folder: Path, made_by: str) -> list[str]:
    """Write blocks.vti, or blocks.vtu when the grid's box is too large. Returns notes for the user.

    Numbers are single precision, with NaN for none. A category is its place in the field array
    `<column>_names`, with -1 for none.
    """
    folder.mkdir(parents=True, exist_ok=True)
    words = {"made_by": [made_by]} | {
        f"{name}_names": categories(column)[1]
        for name, column in blocks.values.items()
        if not is_numeric(column)
    }
    cells = prod(map(int, blocks.grid.shape))
    if cells <= MOST_CELLS:
        _write_image(blocks, cells, words, folder / "blocks.vti")
        return []
    _write_voxels(blocks, words, folder / "blocks.vtu")
    return [
        f"blocks.vtu was written in place of blocks.vti. It holds only the {len(blocks.numbers):,} "
        f"blocks that were made; the full grid around them has {cells:,} cells."
    ]


def _write_image(
    blocks: Blocks, cells: int, words: Mapping[str, Sequence[str]], path: Path
) -> None:
    def spread(made: Array) -> Array:
        def rows(start: int, stop: int) -> NDArray[Any]:
            first, last = np.searchsorted(blocks.numbers, [start, stop])
            dense = np.full(stop - start, np.nan if made.dtype == "<f4" else -1, made.dtype)
            dense[blocks.numbers[first:last] - start] = made.rows(first, last)
            return dense

        return Array(made.name, made.dtype, cells, rows)

    grid = blocks.grid
    extent = " ".join(f"0 {count}" for count in grid.shape)
    origin, spacing = (" ".join(map(str, triple)) for triple in (grid.origin, grid.size))
    write_dataset(
        path,
        "ImageData",
        {"WholeExtent": extent, "Origin": origin, "Spacing": spacing},
        {"Extent": extent},
        words,
        {"CellData": [spread(_array(column)) for _, column in blocks.values.items()]},
    )


def _write_voxels(blocks: Blocks, words: Mapping[str, Sequence[str]], path: Path) -> None:
    """Neighbours share their corners, so that ParaView draws only the outside of the model."""
    grid, count = blocks.grid, len(blocks.numbers)
    lattice = [cells + 1 for cells in grid.shape]
    strides = [1, lattice[0], lattice[0] * lattice[1]]
    lowest = np.ravel_multi_index(
        np.unravel_index(blocks.numbers, grid.shape, "F"), lattice, order="F"
    )
    corners, offsets = lowest, np.zeros(1, np.intp)
    for stride in strides:
        offsets = np.concatenate([offsets, offsets + stride])
        corners = np.sort(np.concatenate([corners, corners + stride]), kind="stable")
        corners = corners[np.diff(corners, prepend=-1) > 0]

    def points(start: int, stop: int) -> Floats:
        steps = np.column_stack(np.unravel_index(corners[start:stop], lattice, "F"))
        return np.asarray(grid.origin + steps * grid.size)

    def connectivity(start: int, stop: int) -> Indices:
        first, last = start // 8, -(-stop // 8)
        found = np.searchsorted(corners, lowest[first:last, None] + offsets).ravel()
        return found[start - 8 * first : stop - 8 * first]

    write_dataset(
        path,
        "UnstructuredGrid",
        {},
        {"NumberOfPoints": str(len(corners)), "NumberOfCells": str(count)},
        words,
        {
            "CellData": [_array(column) for _, column in blocks.values.items()],
            "Points": [Array("Points", "<f8", len(corners), points, components=3)],
            "Cells": [
                Array("connectivity", "<i8", 8 * count, connectivity),
                Array("offsets", "<i8", count, lambda start, stop: 8 * np.arange(start, stop) + 8),
                Array("types", "u1", count, lambda start, stop: np.full(stop - start, VTK_VOXEL)),
            ],
        },
    )


def _array(column: pd.Series) -> Array:
    """A row for each block that was made."""
    name = str(column.name)
    if is_numeric(column):
        return Array(name, "<f4", len(column), lambda start, stop: grades(column.iloc[start:stop]))
    codes, _ = categories(column)
    return Array(name, "<i4", len(column), lambda start, stop: codes[start:stop])
