"""A block model in the Open Mining Format, version 1, which has parent blocks but no sub-blocks."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats
from gossan.io.blocks.parents import ParentBlocks
from gossan.io.meshes.omf_elements import (
    GREY,
    ORIGIN,
    add_classes,
    add_element,
    add_numbers,
    add_surfaces,
    finish_project,
)
from gossan.io.meshes.omf_file import OmfFile
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.meshes import Mesh

MOST_CELLS, MOST_VALUES = 20_000_000, 250_000_000
"""A volume holds every attribute for every cell of the grid's box, whether or not it was made."""


def write_block_omf(
    path: Path,
    title: str,
    crs: str | None,
    length_unit: str | None,
    blocks: Blocks,
    variables: Sequence[str],
    solids: Mapping[str, Mesh],
    colours: Mapping[str, str],
) -> list[str]:
    """Write the parent blocks as a volume, and solids as surfaces. Returns notes for the user.

    When the grid's box is too large for a volume, the blocks that were made are points instead.
    """
    grid, parents = blocks.grid, ParentBlocks(blocks)
    cells = prod(map(int, grid.shape))
    attributes = (len(variables) + 1) * (len(parents.domains) + 1)
    is_volume = cells <= MOST_CELLS and cells * attributes <= MOST_VALUES
    location = "cells" if is_volume else "vertices"

    def laid_out(values: NDArray[Any], blank: float) -> NDArray[Any]:
        if not is_volume:
            return values
        # OMF's cells run along z first, and along x last.
        box = np.full(grid.shape, blank, values.dtype)
        box[*corners] = values
        return box.ravel()

    corners = grid.corners(parents.numbers).T
    with path.open("wb") as file:
        omf = OmfFile(file)
        data = [
            add_numbers(omf, name, location, laid_out(values, np.nan))
            for name, values in _numbers(parents, variables)
        ]
        if parents.domains:
            codes = laid_out(parents.main_domain(), -1)
            legend = [colours.get(name, GREY) for name in parents.domains]
            data.append(add_classes(omf, "domain", location, codes, parents.domains, legend))
        if is_volume:
            model = _add_volume(omf, grid, data)
        else:
            model = _add_points(omf, grid.centres(parents.numbers), data)
        finish_project(omf, title, crs, length_unit, [model, *add_surfaces(omf, solids, colours)])
    if is_volume:
        return []
    return [
        f"{path.name} has the centres of the blocks as points, because the grid's box has "
        f"{cells:,} cells. For a volume, use an --extent or a greater --block; or import the table."
    ]


def _numbers(parents: ParentBlocks, variables: Sequence[str]) -> Iterator[tuple[str, Floats]]:
    for variable in variables:
        yield variable, parents.mean(variable)
    for code, domain in enumerate(parents.domains):
        yield f"share of {domain}", parents.share(code)
        for variable in variables:
            yield f"{variable} in {domain}", parents.mean(variable, code)


def _add_volume(omf: OmfFile, grid: Grid, data: list[str]) -> str:
    along: dict[str, object] = {}
    for name, axis, side, count in zip("uvw", grid.axes, grid.size, grid.shape, strict=True):
        along |= {f"axis_{name}": axis.tolist(), f"tensor_{name}": [float(side)] * count}
    geometry = omf.add("VolumeGridGeometry", origin=[*map(float, grid.origin)], **along)
    return add_element(omf, "VolumeElement", "Blocks", "volume", geometry, data)


def _add_points(omf: OmfFile, centres: Floats, data: list[str]) -> str:
    vertices = omf.add_array("Vector3Array", centres)
    geometry = omf.add("PointSetGeometry", origin=ORIGIN, vertices=vertices)
    return add_element(omf, "PointSetElement", "Blocks", "point", geometry, data, textures=[])
