"""A model's solids. Its ground is split by each unit's claim in turn, so that the solids fill it
and cannot overlap."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from manifold3d import Manifold

from gossan.arrays import Floats
from gossan.models.geology.area import Area
from gossan.models.geology.mesh_grids import MeshGrids
from gossan.progress import step
from gossan.spatial.implicit.contours import FrameGrid, as_mesh
from gossan.spatial.implicit.faults import nearest_block
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.log_constraints import ONLY_JUST, LogConstraints
from gossan.spatial.implicit.refining import GridClaims
from gossan.spatial.implicit.series import Series, units_after
from gossan.spatial.meshes import Mesh

FAULT_GAP = 0.002
"""On each side of a fault, so that the solids of its two walls do not touch."""

NODES_ALONG_A_FAULT = 60

NOWHERE = np.empty((0, 3))


@step("Building solids")
def solids_of(areas: Sequence[Area], cell: float | None) -> list[Mesh]:
    """A mesh for each unit."""
    all_grids = [MeshGrids(area, cell) for area in areas]
    pieces: list[list[Manifold]] = [[] for _ in range(areas[0].unit_count)]
    for area, grids in zip(areas, all_grids, strict=True):
        for number, ground in _fault_blocks(area, grids):
            block = area.blocks[nearest_block(number, list(area.blocks))]
            for unit, solid in _divided(ground, block, grids):
                pieces[unit].append(solid)
    return [as_mesh(solids) for solids in pieces]


def _fault_blocks(area: Area, grids: MeshGrids) -> list[tuple[int, Manifold]]:
    """The modelled ground in each block, with the block's number."""
    limit, collars = area.limit, area.ground.collars
    drilled = FrameGrid.of(Frame(), limit.axes, NOWHERE).solid(limit.depths / (4 * limit.cell))
    below_ground = _beside(grids.ground, grids, grids.ground_axes(grids.cell), collars, way=-1)
    blocks = [(0, drilled ^ below_ground)]
    for bit, fault in enumerate(area.faults):
        plan = list(np.linspace(*grids.box(fault), NODES_ALONG_A_FAULT).T[:2])
        walls = [_beside(fault, grids, plan, NOWHERE, way, FAULT_GAP) for way in (-1, 1)]
        blocks = [
            (number | side << bit, part)
            for number, block in blocks
            for side, wall in enumerate(walls)
            if not (part := block ^ wall).is_empty()
        ]
    return blocks


def _beside(
    frame: Frame, grids: MeshGrids, plan: list[Floats], exact_at: Floats, way: int, gap: float = 0
) -> Manifold:
    """All that lies above the frame's surface, or with a `way` of -1 below it."""
    far = 2 * max(abs(bound[2]) for bound in grids.box(frame))
    levels = np.sort(way * (gap + np.array([-1, 1, far, far + 1])))
    grid = FrameGrid.of(frame, [*plan, levels], exact_at)
    return grid.solid(np.ones(grid.shape))


def _divided(
    ground: Manifold, block: Sequence[Series], grids: MeshGrids
) -> Iterator[tuple[int, Manifold]]:
    rules = [series.rule for series in block]
    for index, series in enumerate(block):
        for unit, claim in _claimed(series, units_after(rules, index), grids):
            solid, ground = ground.split(claim)
            yield unit, solid
    yield rules[-1].units[-1], ground


def _claimed(series: Series, later: list[int], grids: MeshGrids) -> Iterator[tuple[int, Manifold]]:
    """What each unit claims. The last unit of all takes what is left, and needs no claim."""
    rule = series.rule
    claimants = rule.units if later else rule.units[:-1]
    if not claimants:
        return
    grid, sides = grids.of_series(series), grids.cell_sides(series, grids.cell)
    blur = min(sides[2], series.thinnest / 3)
    claims = GridClaims(
        grid.axes,
        lambda flat: rule.claims(series.shares(flat, blur), later)[: len(claimants)],
        partial(grids.is_near_model, series.frame),
        grid.flatten(series.contacts),
    )
    constraints = LogConstraints(series, later, grid, sides)
    layer_above: tuple[Floats, Floats] | None = None
    for row, unit in enumerate(claimants):
        claim = claims.values(row)
        held = claim.copy()
        if layer_above:
            # A layer is added to those above it, as they were held. Where it has next to no
            # thickness, its base is kept just above theirs.
            claim_above, held_above = layer_above
            added = claim - claim_above
            held = held_above + np.where(added > ONLY_JUST, added, -ONLY_JUST / 4)
        constraints.apply(held, row)
        layer_above = (claim, held) if rule.layered else None
        yield unit, grid.solid(held)
