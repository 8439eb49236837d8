"""An area's solids. Its ground is split by each unit's claim in turn, so that the solids fill it
and cannot overlap."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from manifold3d import Manifold
from scipy.ndimage import maximum_filter

from gossan import parallel
from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.models.geology.area import Area
from gossan.progress import step
from gossan.spatial.implicit.contours import FrameGrid, as_mesh
from gossan.spatial.implicit.faults import nearest_block
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.grids import Pins, graded_axis, nodes_of
from gossan.spatial.implicit.logs import UNKNOWN
from gossan.spatial.implicit.series import Series, units_after
from gossan.spatial.meshes import Mesh
from gossan.spatial.runs import run_starts

CELLS_BETWEEN_HOLES = 6

NODES_FOR_EACH_HOLE, FEWEST_NODES, MOST_NODES = 1200, 400_000, 4_000_000
"""By default cells are made larger until no more nodes than this need a value."""

MOST_VALUES = 150_000_000
"""The nodes of a grid, times its units and four, that fit in memory."""

FAULT_GAP = 0.002
"""Between blocks, so that their solids do not touch."""

ONLY_JUST = 0.02
"""A claim that is only just won or lost."""


def solids_of(areas: Sequence[Area], cell: float | None) -> list[Mesh]:
    """A mesh for each unit."""
    meshers = [Mesher(area, cell) for area in areas]
    pieces: list[list[Manifold]] = [[] for _ in range(areas[0].unit_count)]
    with step("Building solids"):
        for mesher in meshers:
            for unit, solid in mesher.solids():
                pieces[unit].append(solid)
        return [as_mesh(solids) for solids in pieces]


class Mesher:
    """`cell` is the size of the finest cells, along the units. Across them, cells are thinner."""

    def __init__(self, area: Area, cell: float | None) -> None:
        self._area = area
        limit = area.limit
        self._reached = nodes_of(limit.axes)[limit.depths > -limit.cell]
        self._series = [
            (one, units_after([other.rule for other in block], index))
            for block in area.blocks.values()
            for index, one in enumerate(block)
        ]
        self.cell = cell or self._usual_cell()
        for one, _ in self._series:
            nodes = math.prod(map(len, self._axes(one, self.cell)))
            if cell and nodes * (len(one.rule.units) + 4) > MOST_VALUES:
                raise SettingsError(
                    f"A resolution of {cell:g} needs {nodes:,} nodes, which is too many for "
                    f"memory. The default here is {self._usual_cell():.2g}."
                )

    def solids(self) -> Iterator[tuple[int, Manifold]]:
        """Each unit's solid in each fault block."""
        area = self._area
        for number, remaining in self._fault_blocks():
            block = area.blocks[nearest_block(number, list(area.blocks))]
            rules = [one.rule for one in block]
            for index, one in enumerate(block):
                for unit, claim in self._claims(one, units_after(rules, index)):
                    claimed, remaining = remaining.split(claim)
                    yield unit, claimed
            yield rules[-1].units[-1], remaining

    def _fault_blocks(self) -> list[tuple[int, Manifold]]:
        area, limit = self._area, self._area.limit
        drilled = FrameGrid.of(Frame(), limit.axes, np.empty((0, 3)))
        ground = Frame(relief=area.ground.relief)
        below_ground = self._beside(ground, self._ground_axes(self.cell), area.ground.collars, -1)
        blocks = [(0, drilled.solid(limit.depths / (4 * limit.cell)) ^ below_ground)]
        for bit, fault in enumerate(area.faults):
            low, high = self._box(fault)
            plan = [np.linspace(low[axis], high[axis], 60) for axis in (0, 1)]
            walls = [self._beside(fault, plan, np.empty((0, 3)), way, FAULT_GAP) for way in (-1, 1)]
            blocks = [
                (number | side << bit, part)
                for number, block in blocks
                for side, wall in enumerate(walls)
                if not (part := block ^ wall).is_empty()
            ]
        return blocks

    def _beside(
        self, frame: Frame, plan: Sequence[Floats], exact_at: Floats, way: int, gap: float = 0.0
    ) -> Manifold:
        """All that lies above the frame's surface, or with a `way` of -1 below it."""
        far = 2 * max(np.abs(bound[2]) for bound in self._box(frame))
        levels = np.sort(way * (gap + np.array([-1, 1, far, far + 1])))
        grid = FrameGrid.of(frame, [*plan, levels], exact_at)
        return grid.solid(np.ones(grid.shape))

    def _claims(self, series: Series, later: list[int]) -> Iterator[tuple[int, Manifold]]:
        rule = series.rule
        claimants = rule.units if later else rule.units[:-1]
        if not claimants:
            return
        exact_at = self._area.ground.collars if series.follows_ground else _contacts(series)
        grid = FrameGrid.of(series.frame, self._axes(series, self.cell), exact_at)
        nodes = np.flatnonzero(self._needs_value(series.frame, grid.axes))
        claims = np.empty((len(rule.units), len(nodes)), np.float32)
        for rows in parallel.slices(len(nodes), 200_000):
            flat = _places(grid.axes, nodes[rows])
            claims[:, rows] = rule.claims(series.shares(flat), later)

        holds = _Holds(series, later, grid, self.cell)
        values = np.full(grid.shape, -1.0)
        for row, unit in enumerate(claimants):
            claim = claims[row]
            if rule.layered and row:
                # A layer is added to those above it, as they were pinned. Where it has no
                # thickness, its base is kept just above theirs.
                added = claim - claims[row - 1]
                claim = values.flat[nodes] + np.where(added > 1e-4, added, -ONLY_JUST / 4)
            values.fill(-1)
            values.flat[nodes] = claim
            holds.apply(values, row)
            yield unit, grid.solid(values)

    def _usual_cell(self) -> float:
        holes = len(np.unique(self._area.logs.hole))
        affordable = np.clip(NODES_FOR_EACH_HOLE * holes, FEWEST_NODES, MOST_NODES)
        cell = self._area.spacing / CELLS_BETWEEN_HOLES
        for _ in range(12):
            cost = sum(self._cost(one, cell) for one, _ in self._series)
            if cost <= affordable:
                break
            cell *= max((cost / affordable) ** (1 / 3), 1.08)
        return cell

    def _cost(self, series: Series, cell: float) -> float:
        """The nodes that need a value, and a little for each of the rest."""
        axes = self._axes(series, cell)
        count = math.prod(map(len, axes))
        some = np.random.default_rng(0).integers(count, size=4000)
        share_modelled = float(self._is_modelled(series.frame, _places(axes, some)).mean())
        return count * (share_modelled + 0.05)

    def _box(self, frame: Frame) -> tuple[Floats, Floats]:
        """In the frame, with room to close a solid outside the limit."""
        flat, room = frame.flatten(self._reached), self._area.limit.cell + self._area.spacing
        return flat.min(axis=0) - room, flat.max(axis=0) + room

    def _axes(self, series: Series, cell: float) -> list[Floats]:
        frame = series.frame
        flat, (low, high) = frame.flatten(_contacts(series)), self._box(frame)
        steps = cell, cell, cell / min(frame.stretch[2, 2], 16)
        axes = [
            graded_axis(low[axis], high[axis], flat[:, axis], steps[axis], self._largest(cell))
            for axis in range(3)
        ]
        return [*self._ground_axes(cell), axes[2]] if series.follows_ground else axes

    def _ground_axes(self, cell: float) -> list[Floats]:
        """The ground shares these with its cover, so that thin cover keeps its thickness."""
        (low, high), drilled = self._box(Frame()), self._area.logs.middles
        return [
            graded_axis(low[axis], high[axis], drilled[:, axis], cell, self._largest(cell))
            for axis in (0, 1)
        ]

    def _largest(self, cell: float) -> float:
        return max(self._area.spacing * 0.75, 2 * cell)

    def _is_modelled(self, frame: Frame, flat: Floats) -> np.ndarray:
        points, near = frame.restore(flat), -self._area.spacing / 4
        return (self._area.limit.depth_at(points) > near) & (self._area.depths(points) > near)

    def _needs_value(self, frame: Frame, axes: Sequence[Floats]) -> np.ndarray:
        """The nodes of every cell that has modelled ground or a hole in it."""
        is_modelled = np.empty([len(axis) for axis in axes], bool)
        for rows in parallel.slices(len(axes[0]), 200_000 // is_modelled[0].size + 1):
            flat = nodes_of([axes[0][rows], *axes[1:]])
            is_modelled[rows].flat = self._is_modelled(frame, flat.reshape(-1, 3))
        return np.asarray(maximum_filter(is_modelled, 3))


def _places(axes: Sequence[Floats], nodes: np.ndarray) -> Floats:
    steps = np.unravel_index(nodes, [len(axis) for axis in axes])
    return np.column_stack([axis[step] for axis, step in zip(axes, steps, strict=True)])


def _contacts(series: Series) -> Floats:
    """Where holes enter or leave the series' units; or with no such place, where they begin."""
    cuts, units = series.logs.intercepts, series.rule.units
    is_contact = (cuts.above != UNKNOWN) & (np.isin(cuts.unit, units) | np.isin(cuts.above, units))
    return cuts.top[is_contact] if is_contact.any() else cuts.top


class _Holds:
    """Holds each claim to the logs, so that a solid passes through its contacts and not only
    through the grid's picture of them. Intercepts much thinner than a cell are let go."""

    def __init__(self, series: Series, later: list[int], grid: FrameGrid, cell: float) -> None:
        logs, cuts = series.logs, series.logs.intercepts
        rank = np.zeros(len(series.rule.weights), np.intp)
        rank[[*series.rule.units, *later]] = np.arange(len(series.rule.units) + len(later))
        cells = np.array([cell, cell, cell / min(series.frame.stretch[2, 2], 16)])
        spans = np.abs(grid.flatten(cuts.bottom) - grid.flatten(cuts.top)) / cells
        is_held = np.linalg.norm(spans, axis=1) > (0.05 if series.rule.layered else 0.4)

        segment, inside = logs.along(cell / 2)
        cut = (np.cumsum(run_starts(logs.hole, logs.unit)) - 1)[segment]
        inside, cut = inside[is_held[cut]], cut[is_held[cut]]
        is_contact = (cuts.above != UNKNOWN) & is_held & np.roll(is_held, 1)
        is_contact &= np.abs(cuts.top - np.roll(cuts.bottom, 1, axis=0)).max(axis=1) < 1e-3
        contact_ranks = np.minimum(rank[cuts.unit], rank[cuts.above])[is_contact]

        self._pins = Pins(grid.axes, grid.flatten(np.vstack([cuts.top[is_contact], inside])))
        self._ranks = np.append(contact_ranks, rank[cuts.unit[cut]])
        self._is_contact = np.arange(len(self._ranks)) < len(contact_ranks)

    def apply(self, values: Floats, rank: int) -> None:
        """Within units of earlier rank, the claim does not matter."""
        is_own, is_later = self._ranks == rank, self._ranks > rank
        lowest = np.where(is_own, np.where(self._is_contact, 0, ONLY_JUST), -np.inf)
        highest = np.where(is_later, -ONLY_JUST, np.where(is_own & self._is_contact, 0, np.inf))
        self._pins.hold(values, lowest, highest)
