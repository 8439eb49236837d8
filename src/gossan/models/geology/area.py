"""An area: holes that are near enough to inform each other, and the model between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.models.geology.ground import Ground
from gossan.models.geology.options import Options
from gossan.models.geology.search import Search, Wishes
from gossan.models.geology.trials import Trials
from gossan.spatial.implicit.faults import block_numbers, nearest_block
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.limit import Limit, usual_gap
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.series import Series, series_logs, units_after, winners
from gossan.spatial.runs import run_starts


@dataclass(frozen=True)
class Area:
    """`blocks` has the series of each fault block that holes reach, by its number."""

    logs: Logs
    spacing: float
    ground: Ground
    faults: Sequence[Frame]
    blocks: dict[int, list[Series]]

    @cached_property
    def limit(self) -> Limit:
        logs, collars = self.logs, self.ground.collars
        is_top = run_starts(logs.group)
        sites = np.add.reduceat(logs.middles[:, :2], np.flatnonzero(is_top))
        sites /= np.bincount(np.cumsum(is_top) - 1)[:, None]
        gap = usual_gap(sites, self.spacing)
        # Lines up from the logs' collars take in their unlogged tops, and any hills between them.
        tops = logs.top[run_starts(logs.hole)]
        if len(collars):
            apart = KDTree(collars[:, :2]).query(tops[:, :2])[0]
            tops = tops[(apart < self.spacing / 2) & (self.depths(tops) < self.spacing)]
        else:
            tops = tops[:0]
        raised = np.column_stack([tops[:, :2], self.ground.relief.at(tops[:, :2]) + gap / 2])
        top, bottom = np.vstack([logs.top, raised]), np.vstack([logs.bottom, tops])
        return Limit.around(top, bottom, gap, self.spacing / 2)

    @cached_property
    def _drilled(self) -> KDTree:
        return KDTree(self.logs.along(self.spacing / 8)[1])

    @property
    def unit_count(self) -> int:
        first_series, *_ = next(iter(self.blocks.values()))
        return len(first_series.rule.weights)

    def contains(self, points: Floats) -> np.ndarray:
        return (self.limit.depth_at(points) > 0) & (self.depths(points) >= 0)

    def depths(self, points: Floats) -> Floats:
        """Below the ground."""
        return np.asarray(self.ground.relief.at(points[:, :2]) - points[:, 2])

    def distances(self, points: Floats) -> Floats:
        """From the nearest logged core."""
        return np.asarray(self._drilled.query(points)[0])

    def predict(self, points: Floats, corrections: Floats) -> tuple[Indices, Floats]:
        """Each point's unit, and a row of shares for each unit. `corrections` are added to the
        height of the ground above each point."""
        numbers = block_numbers(self.faults, points)
        units, shares = np.empty(len(points), np.intp), np.zeros((self.unit_count, len(points)))
        for number in np.unique(numbers):
            rows = numbers == number
            series = self.blocks[nearest_block(int(number), list(self.blocks))]
            units[rows], shares[:, rows] = _predict(series, points[rows], corrections[rows])
        return units, shares


def _predict(series: list[Series], points: Floats, corrections: Floats) -> tuple[Indices, Floats]:
    rules, by_series = [one.rule for one in series], []
    shares, unclaimed = np.zeros((len(rules[0].weights), len(points))), np.ones(len(points))
    for index, one in enumerate(series):
        flat = one.frame.flatten(points)
        if one.follows_ground:
            # Rock above the guessed ground shows that the true ground is higher still.
            flat[:, 2] = -np.abs(flat[:, 2] - corrections)
        by_series.append(one.shares(flat))
        own = list(one.rule.units)
        shares[own] = unclaimed * by_series[-1][own]
        unclaimed = unclaimed * by_series[-1][units_after(rules, index)].sum(axis=0)
    return winners(rules, by_series), shares


def fit_blocks(
    logs: Logs, spacing: float, ground: Ground, faults: Sequence[Frame], wishes: Wishes, count: int
) -> dict[int, list[Series]]:
    """Choose and fit the series of each fault block. `count` is the number of the model's units."""
    numbers, blocks = block_numbers(faults, logs.middles), {}
    for number in map(int, np.unique(numbers)):
        within = logs[numbers == number]
        options = Options(within, ground.relief, spacing)
        plan = Search(Trials(within, count), options, wishes).run()
        rules = [rule for _, rule in plan]
        blocks[number] = [
            Series(
                rule,
                part.continuity.frame,
                part.continuity.smoothing,
                part.continuity.shape.follows == "ground",
                own_logs,
            )
            for (part, rule), own_logs in zip(plan, series_logs(within, rules), strict=True)
        ]
    return blocks
