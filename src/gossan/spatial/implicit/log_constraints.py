"""Holding a grid's claims to the logs, so that solids pass through the logged contacts and not only
through the grid's picture of them."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.implicit.contours import FrameGrid
from gossan.spatial.implicit.grids import PointConstraints
from gossan.spatial.implicit.logs import UNKNOWN
from gossan.spatial.implicit.series import Series
from gossan.spatial.runs import run_numbers, run_starts

ONLY_JUST = 0.02
"""A claim that is only just won or lost."""

THINNEST, THINNEST_LAYER = 0.3, 0.05
"""In cells. Thinner intercepts are let go, since holding them would spoil their neighbours."""

POINTS_FOR_EACH_SEGMENT = 8


class LogConstraints:
    """`cells` are the sides of the finest cells. `later` units follow those of the series."""

    def __init__(
        self, series: Series, later: Sequence[int], grid: FrameGrid, cells: Floats
    ) -> None:
        logs, cuts = series.logs, series.logs.intercepts
        in_order = [*series.rule.units, *later]
        rank = np.zeros(len(series.rule.weights), np.intp)
        rank[in_order] = np.arange(len(in_order))
        spans = (grid.flatten(cuts.bottom) - grid.flatten(cuts.top)) / cells
        thinnest = THINNEST_LAYER if series.rule.layered else THINNEST
        is_held = np.linalg.norm(spans, axis=1) > thinnest

        step = max(cells.min() / 2, logs.lengths.mean() / POINTS_FOR_EACH_SEGMENT)
        segment, inside = logs.along(step)
        cut = run_numbers(run_starts(logs.hole, logs.unit))[segment]
        inside, cut = inside[is_held[cut]], cut[is_held[cut]]

        touches_above = np.abs(cuts.top - np.roll(cuts.bottom, 1, axis=0)).max(axis=1) < 1e-3
        is_contact = (cuts.above != UNKNOWN) & touches_above & is_held & np.roll(is_held, 1)
        contact_ranks = np.minimum(rank[cuts.unit], rank[cuts.above])[is_contact]

        self._points = PointConstraints(
            grid.axes, grid.flatten(np.vstack([cuts.top[is_contact], inside]))
        )
        self._ranks = np.append(contact_ranks, rank[cuts.unit[cut]])
        self._is_contact = np.arange(len(self._ranks)) < len(contact_ranks)

    def apply(self, values: Floats, rank: int) -> None:
        """Change the claim of the unit of that rank. Within earlier units it does not matter."""
        is_own, is_later = self._ranks == rank, self._ranks > rank
        lowest, highest = np.full(len(is_own), -np.inf), np.full(len(is_own), np.inf)
        lowest[is_own], highest[is_later] = ONLY_JUST, -ONLY_JUST
        lowest[is_own & self._is_contact] = highest[is_own & self._is_contact] = 0
        self._points.hold(values, lowest, highest)
