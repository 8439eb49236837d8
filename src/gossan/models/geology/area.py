"""An area: holes that are near enough to inform each other, and the model between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.models.geology.candidates import Candidates
from gossan.models.geology.ground import Ground
from gossan.models.geology.overrides import Overrides
from gossan.models.geology.search import Search
from gossan.models.geology.trials import Trials
from gossan.spatial.implicit.faults import block_numbers, nearest_block
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.limit import Limit, usual_gap
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.series import Series, margins, series_logs, units_after, winners
from gossan.spatial.runs import run_starts


class Verdict(NamedTuple):
    """For each point: its `unit`, the `margin` by which that won, and a row of all `shares`."""

    unit: Indices
    margin: Floats
    shares: Floats

    @classmethod
    def blank(cls, points: Floats, unit_count: int) -> Verdict:
        count = len(points)
        return cls(np.zeros(count, np.intp), np.zeros(count), np.zeros((count, unit_count)))

    def fill(self, rows: np.ndarray, part: Verdict) -> None:
        self.unit[rows], self.margin[rows], self.shares[rows] = part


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

    def predict(self, points: Floats, corrections: Floats) -> Verdict:
        """`corrections` are added to the height of the ground above each point."""
        numbers, verdict = (
            block_numbers(self.faults, points),
            Verdict.blank(points, self.unit_count),
        )
        for number in np.unique(numbers):
            rows = numbers == number
            series = self.blocks[nearest_block(int(number), list(self.blocks))]
            verdict.fill(rows, _predict(series, points[rows], corrections[rows]))
        return verdict


def _predict(series: list[Series], points: Floats, corrections: Floats) -> Verdict:
    rules, by_series = [one.rule for one in series], []
    shares, unclaimed = np.zeros((len(rules[0].weights), len(points))), np.ones(len(points))
    for index, one in enumerate(series):
        flat = one.frame.flatten(points)
        if one.follows_ground:
            # Rock above the guessed ground shows that the true ground is higher still.
            flat[:, 2] = -np.abs(flat[:, 2] - corrections)
        by_series.append(one.shares(flat))
        units = list(one.rule.units)
        shares[units] = unclaimed * by_series[-1][units]
        unclaimed = unclaimed * by_series[-1][units_after(rules, index)].sum(axis=0)
    return Verdict(winners(rules, by_series), margins(rules, by_series), shares.T)


def fit_blocks(
    logs: Logs,
    spacing: float,
    ground: Ground,
    faults: Sequence[Frame],
    overrides: Overrides,
    count: int,
) -> dict[int, list[Series]]:
    """Choose and fit the series of each fault block. `count` is the number of the model's units."""

    def search(within: Logs) -> Search:
        candidates = Candidates(within, ground.relief, spacing, overrides.drawn)
        return Search(Trials(within, count), candidates, overrides)

    whole, numbers, blocks = search(logs).run(), block_numbers(faults, logs.middles), {}
    for number in map(int, np.unique(numbers)):
        within = logs[numbers == number]
        plan = whole if len(within) == len(logs) else search(within).within_block(whole)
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
