"""A block model as a VTK file in real coordinates, for ParaView and pyvista."""

from collections.abc import Mapping, Sequence
from math import ceil, prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.views.exports.vtk_xml import Array, write_dataset
from gossan.views.scene.block_display import categories, grades, is_numeric, parts_of

MOST_CELLS = 100_000_000
VTK_VOXEL, VTK_HEXAHEDRON = 11, 12


def write_vtk(blocks: Blocks, folder: Path, made_by: str) -> list[str]:
    """Write blocks.vti, or blocks.vtu for a split, rotated or vast grid. Returns any notes.

    Numbers are single precision, with NaN for none. A category is its place in the field array
    `<column>_names`, with -1 for none.
    """
    folder.mkdir(parents=True, exist_ok=True)
    field_data = {"made_by": [made_by]} | {
        f"{name}_names": categories(column)[1]
        for name, column in blocks.values.items()
        if not is_numeric(column)
    }
    if not _is_plain(blocks):
        _write_cells(blocks, field_data, folder / "blocks.vtu")
        return []
    cells = prod(map(int, blocks.grid.shape))
    if cells <= MOST_CELLS:
        _write_image(blocks, cells, field_data, folder / "blocks.vti")
        return []
    _write_cells(blocks, field_data, folder / "blocks.vtu")
    return [
        f"blocks.vtu was written in place of blocks.vti. It holds only the {len(blocks.numbers):,} "
        f"blocks that were made; the full grid around them has {cells:,} cells."
    ]


def as_cells(blocks: Blocks) -> Voxels | Hexahedra:
    return Voxels(blocks) if _is_plain(blocks) else Hexahedra(blocks)


def _is_plain(blocks: Blocks) -> bool:
    return blocks.parts is None and not blocks.grid.rotation


def _write_image(
    blocks: Blocks, cells: int, field_data: Mapping[str, Sequence[str]], path: Path
) -> None:
    def over_whole_grid(array: Array) -> Array:
        def rows(start: int, stop: int) -> NDArray[Any]:
            first, last = np.searchsorted(blocks.numbers, [start, stop])
            dense = np.full(stop - start, np.nan if array.dtype == "<f4" else -1, array.dtype)
            dense[blocks.numbers[first:last] - start] = array.rows(first, last)
            return dense

        return Array(array.name, array.dtype, cells, rows)

    grid = blocks.grid
    extent = " ".join(f"0 {count}" for count in grid.shape)
    origin, spacing = (" ".join(map(str, triple)) for triple in (grid.origin, grid.size))
    write_dataset(
        path,
        "ImageData",
        {"WholeExtent": extent, "Origin": origin, "Spacing": spacing},
        {"Extent": extent},
        field_data,
        {"CellData": [over_whole_grid(_array(column)) for _, column in blocks.values.items()]},
    )


class Voxels:
    """Blocks as cells that share their corners, so that ParaView draws only the outside.

    `points` and `connectivity` give a range of rows, so that neither need be whole in memory.
    """

    cell_type = VTK_VOXEL

    def __init__(self, blocks: Blocks) -> None:
        self._grid = blocks.grid
        self._lattice = [cells + 1 for cells in blocks.grid.shape]
        steps = np.unravel_index(blocks.numbers, blocks.grid.shape, "F")
        self._lowest_corners = np.ravel_multi_index(steps, self._lattice, order="F")
        corners, offsets = self._lowest_corners, np.zeros(1, np.intp)
        for stride in (1, self._lattice[0], self._lattice[0] * self._lattice[1]):
            offsets = np.concatenate([offsets, offsets + stride])
            corners = np.sort(np.concatenate([corners, corners + stride]), kind="stable")
            corners = corners[np.diff(corners, prepend=-1) > 0]
        self._corners, self._offsets = corners, offsets
        self.point_count = len(corners)

    def points(self, start: int, stop: int) -> Floats:
        steps = np.column_stack(np.unravel_index(self._corners[start:stop], self._lattice, "F"))
        return np.asarray(self._grid.origin + steps * self._grid.size)

    def connectivity(self, start: int, stop: int) -> Indices:
        """Rows of `points`, eight for each block."""
        first, last = start // 8, ceil(stop / 8)
        corners = self._lowest_corners[first:last, None] + self._offsets
        rows = np.searchsorted(self._corners, corners).ravel()
        return rows[start - 8 * first : stop - 8 * first]


class Hexahedra:
    """Like `Voxels`, for boxes of any size in a grid at any rotation."""

    cell_type = VTK_HEXAHEDRON

    def __init__(self, blocks: Blocks) -> None:
        parts = parts_of(blocks)
        self._grid, self._split = blocks.grid, np.array(parts.split)
        self._lattice = tuple(self._split * blocks.grid.shape + 1)
        strides = np.cumprod([1, *self._lattice[:2]])
        lowest = (blocks.grid.corners(blocks.numbers) * self._split + parts.first) @ strides
        # Anticlockwise around the bottom, and then around the top.
        order = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
        corners = parts.span @ (order * strides).T
        corners += lowest[:, None]
        self._rows, self._corners = pd.factorize(corners.ravel())
        self.point_count = len(self._corners)

    def points(self, start: int, stop: int) -> Floats:
        cells = np.column_stack(np.unravel_index(self._corners[start:stop], self._lattice, "F"))
        return self._grid.places(cells / self._split)

    def connectivity(self, start: int, stop: int) -> Indices:
        return np.asarray(self._rows[start:stop])


def _write_cells(blocks: Blocks, field_data: Mapping[str, Sequence[str]], path: Path) -> None:
    cells, count = as_cells(blocks), len(blocks.numbers)
    index = "<i4" if 8 * count < 2**31 else "<i8"
    write_dataset(
        path,
        "UnstructuredGrid",
        {},
        {"NumberOfPoints": str(cells.point_count), "NumberOfCells": str(count)},
        field_data,
        {
            "CellData": [_array(column) for _, column in blocks.values.items()],
            "Points": [Array("Points", "<f8", cells.point_count, cells.points, components=3)],
            "Cells": [
                Array("connectivity", index, 8 * count, cells.connectivity),
                Array("offsets", index, count, lambda start, stop: 8 * np.arange(start, stop) + 8),
                Array(
                    "types", "u1", count, lambda start, stop: np.full(stop - start, cells.cell_type)
                ),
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
