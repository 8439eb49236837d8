"""Trying out a plan of the model: each hole is predicted from all the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.models.geology.shapes import Shape
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.logs import UNKNOWN, Logs
from gossan.spatial.implicit.series import Rule, share_field, winners
from gossan.spatial.implicit.shares import Smoothing
from gossan.spatial.runs import run_numbers, run_starts

PROBES_FOR_EACH_UNIT, FEWEST_PROBES, MOST_PROBES = 900, 2500, 8000

FAIRNESS = 0.8
"""The power to which the weights that would match each unit's logged length are raised."""

SOME_SKILL = 0.04
"""The overlap at which a unit gets half of that power."""

HOLES_FOR_HALF_WEIGHT = 4
"""A unit that few holes cut is scored by luck, so it counts for less."""


@dataclass(frozen=True)
class Continuity:
    """How a series is interpolated.

    Attributes
    ----------
    ratio
        How much further units go along the shape than across it.
    elongation, pitch
        How much further again they go one way along it, and that way's angle from the strike, in
        degrees.
    """

    shape: Shape
    ratio: float
    elongation: float = 1.0
    pitch: float = 0.0
    window: float = 0.5
    noise: float = 0.05

    @property
    def frame(self) -> Frame:
        cos, sin = np.cos(np.radians(self.pitch)), np.sin(np.radians(self.pitch))
        along = np.array([cos, sin, 0]) / self.elongation
        stretch = np.array([along, [-sin, cos, 0], [0, 0, self.ratio]])
        return Frame(self.shape.axes, self.shape.relief, stretch)

    @property
    def smoothing(self) -> Smoothing:
        return Smoothing(self.window, self.noise)


@dataclass(frozen=True)
class SeriesPlan:
    """The plan of one series."""

    units: tuple[int, ...]
    continuity: Continuity
    layered: bool = False


@dataclass(frozen=True)
class Score:
    """The mean overlap, that of each unit, and each group of holes' influence on the mean."""

    mean: float
    overlaps: Floats
    influences: Floats

    def beats(self, other: Score, errors: float) -> bool:
        """Whether it leads by that many standard errors of the difference."""
        standard_error = np.linalg.norm(self.influences - other.influences)
        return bool(self.mean - other.mean > errors * standard_error + 2e-4)


class Trials:
    def __init__(self, logs: Logs, unit_count: int) -> None:
        self.logs, self._unit_count = logs, unit_count
        self.lengths = np.bincount(logs.unit, logs.lengths, unit_count)
        seen = np.unique(logs.unit * (logs.group.max() + 1) + logs.group)
        self.hole_counts = np.bincount(seen // (logs.group.max() + 1), minlength=unit_count)
        unit_weights = (self.hole_counts - 1).clip(min=1e-9) / (
            self.hole_counts + HOLES_FOR_HALF_WEIGHT
        )
        self._unit_weights = unit_weights / unit_weights.sum()

        segment, self._points, self._weights = _probes(logs, self.lengths)
        self._truth, self._groups = logs.unit[segment], logs.group[segment]
        self._shares: dict[Continuity, Floats] = {}
        self._layer_ranks: dict[Shape, Floats] = {}

    def are_in_sequence(self, units: Sequence[int], shape: Shape) -> bool:
        """Whether, across the shape, the units nearly always lie on each other in one order."""
        cuts, ranks = self.logs.intercepts, self.layer_ranks(shape)
        levels = shape.flatten((cuts.top + cuts.bottom) / 2)[:, 2]
        is_contact = np.isin(cuts.unit, units) & np.isin(cuts.above, units)
        descends = levels < np.roll(levels, 1)
        is_in_order = (ranks[cuts.unit] > ranks[cuts.above]) == descends
        return bool(is_contact.any() and is_in_order[is_contact].mean() >= 0.95)

    def fair_weights(self, plan: Sequence[SeriesPlan], rules: Sequence[Rule]) -> Floats:
        """Weights that stop scarce units from losing most of the doubtful ground.

        They go only part of the way to predicting each unit's logged length, since a hole that is
        left out lies further from the rest than most ground does. A unit that cannot be foreseen
        at all is given no more ground.
        """
        shares = [self._shares_without_own_hole(part.continuity) for part in plan]
        logged = np.bincount(self._truth, self._weights, self._unit_count) + 1e-9
        weights = np.ones(self._unit_count)
        for _ in range(20):
            predicted = winners([replace(rule, weights=weights) for rule in rules], shares)
            lengths = np.bincount(predicted, self._weights, self._unit_count)
            weights *= (1.1 * logged / (lengths + 0.1 * logged)) ** 0.4
            weights = (weights / weights[logged.argmax()]).clip(1 / 3, 10)
        overlaps = self.score(plan, [replace(rule, weights=weights) for rule in rules]).overlaps
        return np.asarray(weights ** (FAIRNESS * overlaps / (overlaps + SOME_SKILL)))

    def layer_ranks(self, shape: Shape) -> Floats:
        if shape not in self._layer_ranks:
            self._layer_ranks[shape] = _layer_ranks(self.logs, shape, self._unit_count)
        return self._layer_ranks[shape]

    def score(self, plan: Sequence[SeriesPlan], rules: Sequence[Rule]) -> Score:
        shares = [self._shares_without_own_hole(part.continuity) for part in plan]
        predicted = winners(rules, shares)
        is_right = predicted == self._truth
        right, wrong = self._weights * is_right, self._weights * ~is_right
        count = self._unit_count
        both = np.bincount(self._truth, right, count)
        either = np.bincount(self._truth, self._weights, count)
        either = (either + np.bincount(predicted, wrong, count)).clip(min=1e-9)
        overlaps = both / either

        # To first order, what each probe adds to the mean or takes from it.
        gain, loss = (
            self._unit_weights * (1 - overlaps) / either,
            self._unit_weights * overlaps / either,
        )
        influences = right * gain[self._truth] - wrong * (loss[self._truth] + loss[predicted])
        return Score(
            float(overlaps @ self._unit_weights), overlaps, np.bincount(self._groups, influences)
        )

    def _shares_without_own_hole(self, continuity: Continuity) -> Floats:
        if continuity not in self._shares:
            frame, shifts = continuity.frame, continuity.shape.shifts
            flat = frame.flatten(self._points)
            if shifts is not None:
                flat[:, 2] += shifts[self._groups]
            field = share_field(self.logs, frame, self._unit_count)
            points = flat @ frame.stretch.T
            self._shares[continuity] = field.at(points, continuity.smoothing, self._groups)
        return self._shares[continuity]


def _probes(logs: Logs, unit_lengths: Floats) -> tuple[Indices, Floats, Floats]:
    """Places to predict: each one's segment, its position, and the length that it stands for.

    They crowd near contacts and in scarce units, since that is where plans differ.
    """
    wanted = np.clip(
        PROBES_FOR_EACH_UNIT * np.count_nonzero(unit_lengths), FEWEST_PROBES, MOST_PROBES
    )
    segment, points = logs.along(logs.lengths.sum() / (20 * wanted))
    lengths = logs.lengths[segment] / np.bincount(segment)[segment]

    cuts, cut = logs.intercepts, run_numbers(run_starts(logs.hole, logs.unit))[segment]
    below_top = np.cumsum(lengths) - lengths / 2 - (np.cumsum(cuts.length) - cuts.length)[cut]
    up = np.where(cuts.above[cut] == UNKNOWN, np.inf, below_top)
    down = np.where(cuts.below[cut] == UNKNOWN, np.inf, cuts.length[cut] - below_top)
    thin = np.quantile(cuts.length, 0.25)
    closeness = 1 / (thin + np.minimum(up, down).clip(0, 10 * thin))
    density = closeness / unit_lengths[logs.unit[segment]] ** 0.3

    expected = np.minimum(density * lengths * wanted / (density @ lengths), 1)
    is_chosen = np.diff(np.floor(np.cumsum(expected) + 0.5), prepend=0) > 0
    return segment[is_chosen], points[is_chosen], (lengths / expected)[is_chosen]


def _layer_ranks(logs: Logs, shape: Shape, unit_count: int) -> Floats:
    """Numbers that rise from the top layer to the bottom one.

    Within each hole, every unit is set against every other by their mean levels.
    """
    cuts = logs.intercepts
    levels = shape.flatten((cuts.top + cuts.bottom) / 2)[:, 2]
    group = np.unique(cuts.group, return_inverse=True)[1]
    lengths, moments = np.zeros((2, group.max() + 1, unit_count))
    np.add.at(lengths, (group, cuts.unit), cuts.length)
    np.add.at(moments, (group, cuts.unit), cuts.length * levels)
    mean_levels = moments / np.where(lengths > 0, lengths, np.nan)
    is_under = (mean_levels[:, :, None] < mean_levels[:, None, :]).sum(axis=0)
    # Least squares on the logarithm of the odds that one is under another.
    meetings = is_under + is_under.T
    odds = np.log((is_under + 0.5) / (is_under.T + 0.5))
    laplacian = np.diag(meetings.sum(axis=1) + 1e-6) - meetings
    return np.asarray(np.linalg.solve(laplacian, (meetings * odds).sum(axis=1)))
