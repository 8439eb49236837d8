"""The grids on which an area's solids are contoured, and how fine they can afford to be."""

import math
from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.models.geology.area import Area
from gossan.spatial.implicit.contours import FrameGrid
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.grids import graded_axis, nodes_of, places_of
from gossan.spatial.implicit.series import Series

FEWEST_CELLS, MOST_CELLS = 4, 8
"""Between neighbouring holes. There are more where the logs have thin intercepts."""

USUAL_FLATNESS, GREATEST_FLATNESS = 8, 200
"""A cell's width over its height. It is more than usual for thin sheets, while there is room."""

CELLS_ACROSS_A_SHEET = 4

NODES_FOR_EACH_HOLE, FEWEST_NODES, MOST_NODES = 1500, 1_200_000, 8_000_000
"""By default cells are made larger until the modelled ground has no more nodes than this."""

NODES_IN_A_CROSSING = 8
"""Where a contact crosses the grid it makes triangles, which cost as much as this many nodes."""

MOST_BYTES = 2e9

BYTES_FOR_EACH_NODE, BYTES_FOR_EACH_CROSSING = 30, 2000


class MeshGrids:
    """`cell` is the width of the finest cells, along the units. Across them, cells are thinner."""

    def __init__(self, area: Area, cell: float | None) -> None:
        self._area, limit = area, area.limit
        self._rim = nodes_of(limit.axes)[np.abs(limit.depths) < limit.cell]
        self._series = [one for block in area.blocks.values() for one in block]
        self._boxes: dict[int, tuple[Frame, Floats, Floats]] = {}
        self._flattest = float(GREATEST_FLATNESS)
        self.ground = Frame(relief=area.ground.relief)
        self.cell = float(cell or self._usual_cell())
        if cell:
            self._refuse_too_fine(self.cell)

    def of_series(self, series: Series) -> FrameGrid:
        exact_at = self._area.ground.collars if series.follows_ground else series.contacts
        return FrameGrid.of(series.frame, self._axes(series, self.cell), exact_at)

    def cell_sides(self, series: Series, cell: float) -> Floats:
        ratio = series.frame.stretch[2, 2]
        flatness = min(ratio, USUAL_FLATNESS)
        if ratio >= USUAL_FLATNESS / 2:
            to_resolve = CELLS_ACROSS_A_SHEET * cell / series.thinnest
            flatness = max(flatness, min(to_resolve, self._flattest))
        return np.array([cell, cell, cell / flatness])

    def ground_axes(self, cell: float) -> list[Floats]:
        """The ground shares these with its cover, so that thin cover keeps its thickness."""
        (low, high), drilled = self.box(self.ground), self._area.logs.middles
        return [
            graded_axis(low[axis], high[axis], drilled[:, axis], cell, self._largest(cell))
            for axis in (0, 1)
        ]

    def box(self, frame: Frame) -> tuple[Floats, Floats]:
        """Round the model in a frame's coordinates, with room to close a solid outside it."""
        if id(frame) not in self._boxes:
            flat, room = frame.flatten(self._rim), self._area.limit.cell + self._area.spacing
            self._boxes[id(frame)] = frame, flat.min(axis=0) - room, flat.max(axis=0) + room
        return self._boxes[id(frame)][1:]

    def is_near_model(self, frame: Frame, flat: Floats) -> np.ndarray:
        points, near = frame.restore(flat), -self._area.spacing / 2
        return (self._area.limit.depth_at(points) > near) & (self._area.depths(points) > near)

    def _axes(self, series: Series, cell: float) -> list[Floats]:
        flat, (low, high) = series.frame.flatten(series.contacts), self.box(series.frame)
        sides = self.cell_sides(series, cell)
        axes = [
            graded_axis(low[axis], high[axis], flat[:, axis], sides[axis], self._largest(cell))
            for axis in range(3)
        ]
        return [*self.ground_axes(cell), axes[2]] if series.follows_ground else axes

    def _largest(self, cell: float) -> float:
        return max(self._area.spacing / 2, 2 * cell)

    def _usual_cell(self) -> float:
        holes = len(np.unique(self._area.logs.hole))
        affordable = float(np.clip(NODES_FOR_EACH_HOLE * holes, FEWEST_NODES, MOST_NODES))
        spacing, thin = self._area.spacing, min(map(self._thin_intercept, self._series))
        cell = float(np.clip(thin, spacing / MOST_CELLS, spacing / FEWEST_CELLS))
        for _ in range(12):
            nodes, modelled, crossings = self._counts(cell)
            excess = max(nodes / 6, modelled, NODES_IN_A_CROSSING * crossings) / affordable
            if excess < 1.1:
                break
            flatness = max(cell / self.cell_sides(one, cell)[2] for one in self._series)
            if flatness > 2 * USUAL_FLATNESS and NODES_IN_A_CROSSING * crossings > affordable:
                # So many contacts are noise, and not a few thin sheets.
                self._flattest = flatness / 2
            else:
                cell *= excess**0.4
        return cell

    def _thin_intercept(self, series: Series) -> float:
        """The width of a cell that would span the thinnest fiftieth of the logged length."""
        cuts, frame = series.logs.intercepts, series.frame
        steps = frame.flatten(cuts.bottom) - frame.flatten(cuts.top)
        widths = np.linalg.norm(steps * (1, 1, min(frame.stretch[2, 2], 50)), axis=1)
        return float(np.quantile(widths, 0.02, weights=cuts.length, method="inverted_cdf"))

    def _refuse_too_fine(self, cell: float) -> None:
        nodes, modelled, crossings = self._counts(cell)
        units = max(len(one.rule.units) for one in self._series)
        needed = (
            nodes * BYTES_FOR_EACH_NODE + modelled * units + crossings * BYTES_FOR_EACH_CROSSING
        )
        if needed > MOST_BYTES:
            raise SettingsError(
                f"A resolution of {cell:g} needs about {needed / 1e9:,.0f} GB of memory, and the "
                f"limit is {MOST_BYTES / 1e9:g}. The default here is {self._usual_cell():.2g}."
            )

    def _counts(self, cell: float) -> Floats:
        """The nodes, those in modelled ground, and the edges that contacts cross, from a sample."""
        counts = np.zeros(3)
        for series in self._series:
            axes = self._axes(series, cell)
            counts += math.prod(map(len, axes)) * self._shares_of_nodes(series, axes)
        return counts

    def _shares_of_nodes(self, series: Series, axes: Sequence[Floats]) -> Floats:
        random = np.random.default_rng(0)
        steps = np.array([random.integers(len(axis) - 1, size=4000) for axis in axes])
        is_modelled = self.is_near_model(series.frame, places_of(axes, steps))
        steps = steps[:, is_modelled][:, :700]
        if not steps.size:
            return np.array([1.0, 0, 0])
        with_neighbours = steps[:, :, None] + np.eye(3, 4, dtype=np.intp)[:, None]
        shares = series.shares(places_of(axes, with_neighbours.reshape(3, -1)))
        commonest = shares.argmax(axis=0).reshape(-1, 4)
        crossings = (commonest[:, :3] != commonest[:, 3:]).sum(axis=1).mean()
        return np.array([1, is_modelled.mean(), is_modelled.mean() * crossings])
