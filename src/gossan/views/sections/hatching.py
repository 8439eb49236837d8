"""Hatching over the parts of the solids where the model is least sure."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import map_coordinates

from gossan.arrays import Floats, Indices
from gossan.spatial.runs import run_bounds, runs_of
from gossan.spatial.sections.plane import Plane
from gossan.views.sections.frame import Frame

type Confidence = Callable[[Floats], ArrayLike]
"""From rows of x, y, z to a number from 0 to 1 for each."""

LOW_CONFIDENCE = 0.6

MOST_POINTS = 10_000
"""The confidence is asked for at no more places on a sheet, and interpolated between them."""

CELL, CELLS_APART = 0.4, 6
"""Lines follow the diagonals of cells this many millimetres wide, and this many cells apart."""


def hatch_lines(
    rings: Sequence[Floats], plane: Plane, frame: Frame, confidence: Confidence
) -> list[Floats]:
    """Lines on the paper, within `rings` and wherever the confidence is low or unknown."""
    if not rings:
        return []
    corner, far_corner = frame.box
    columns, rows = np.ceil((far_corner - corner) / CELL).astype(int) + 1
    row, column = np.nonzero(_inside([(ring - corner) / CELL for ring in rings], rows, columns))
    on_a_line = (column - row) % CELLS_APART == 0
    cells = np.column_stack([column, row])[on_a_line]
    if not len(cells):
        return []

    stride, nodes = _grid_around(cells)
    values = np.zeros(nodes.shape)
    places = corner + CELL * stride * np.argwhere(nodes)
    values[nodes] = np.nan_to_num(confidence(plane.locate(frame.from_paper(places))))
    cells = cells[map_coordinates(values, cells.T / stride, order=1) < LOW_CONFIDENCE]

    cells = cells[np.lexsort((cells[:, 0], cells[:, 0] - cells[:, 1]))]
    first, after = run_bounds((cells - np.roll(cells, 1, axis=0) != 1).any(axis=1))
    ends = np.stack([cells[first] - 0.3, cells[after - 1] + 0.3], axis=1)
    return list(corner + CELL * ends)


def _grid_around(cells: Indices) -> tuple[int, NDArray[np.bool_]]:
    """The finest grid with few enough nodes beside these cells: its step, and those nodes."""
    stride = max(2, int(np.sqrt(len(cells) * CELLS_APART / MOST_POINTS)))
    while True:
        column, row = (cells // stride).T
        nodes = np.zeros((column.max() + 2, row.max() + 2), bool)
        for right, up in np.ndindex(2, 2):
            nodes[column + right, row + up] = True
        if nodes.sum() <= MOST_POINTS:
            return stride, nodes
        stride += 1


def _inside(rings: Sequence[Floats], rows: int, columns: int) -> NDArray[np.bool_]:
    """Which whole positions the rings wind around, by counting the edges to their left."""
    start = np.concatenate(rings)
    end = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    low, high = np.ceil(np.sort([start[:, 1], end[:, 1]], axis=0)).astype(np.intp).clip(0, rows)
    edge, place = runs_of(high - low)
    row, start, step = low[edge] + place, start[edge], (end - start)[edge]
    x = start[:, 0] + (row - start[:, 1]) * step[:, 0] / step[:, 1]
    winding = np.zeros((rows, columns + 1), np.int32)
    column = np.ceil(x).astype(np.intp).clip(0, columns)
    np.add.at(winding, (row, column), np.where(step[:, 1] < 0, 1, -1))
    return np.asarray(winding.cumsum(axis=1)[:, :-1] > 0)
