"""A series: units that share a frame, and cut every unit of the series after them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.logs import UNKNOWN, Logs
from gossan.spatial.implicit.shares import ShareField, Smoothing

NARROW_LOSS = 1e-3
"""By how much a unit loses a tie, as where no hole nearby has it or any of its rivals."""


@dataclass(frozen=True)
class Rule:
    """How shares decide the unit.

    Attributes
    ----------
    units
        In the order in which they claim ground.
    layered
        If so, a unit claims the ground where it and the layers before it have over half. That
        keeps their order and their thickness. If not, the greatest share wins.
    weights
        For each of the model's units, what its share is first multiplied by.
    """

    units: tuple[int, ...]
    layered: bool
    weights: Floats

    def claims(self, shares: Floats, later: Sequence[int]) -> Floats:
        """A row for each of `units`, positive at the points that it claims unless an earlier one
        does. `shares` has a row for each of the model's units, of which `later` come after."""
        contestants = [*self.units, *later]
        contest = shares[contestants] * self.weights[contestants, None]
        contest /= contest.sum(axis=0).clip(min=1e-9)
        if self.layered:
            return np.cumsum(contest[: len(self.units)], axis=0) - 0.5
        claims = np.empty((len(self.units), shares.shape[1]))
        strongest_rival = contest[len(self.units) :].max(axis=0, initial=0)
        for row in reversed(range(len(self.units))):
            claims[row] = contest[row] - strongest_rival - NARROW_LOSS
            strongest_rival = np.maximum(strongest_rival, contest[row])
        return claims


def units_after(rules: Sequence[Rule], index: int) -> list[int]:
    return [unit for rule in rules[index + 1 :] for unit in rule.units]


def winners(rules: Sequence[Rule], shares: Sequence[Floats]) -> Indices:
    """At each point, the first unit that claims it, or else the last of all."""
    unit = np.full(shares[0].shape[1], rules[-1].units[-1])
    for index in reversed(range(len(rules))):
        claims = rules[index].claims(shares[index], units_after(rules, index))
        for claimant, claim in zip(rules[index].units[::-1], claims[::-1], strict=True):
            unit[claim > 0] = claimant
    return unit


def margins(rules: Sequence[Rule], shares: Sequence[Floats]) -> Floats:
    """From 0 to 1: the least by which the winner won, or any unit before it lost."""
    margin, is_open = np.ones(shares[0].shape[1]), np.ones(shares[0].shape[1], bool)
    for index, rule in enumerate(rules):
        later = units_after(rules, index)
        claims = rule.claims(shares[index], later) * (2 if rule.layered else 1)
        for claim in claims if later else claims[:-1]:
            margin[is_open] = np.minimum(margin, np.abs(claim))[is_open]
            is_open &= claim <= 0
    return margin


def share_field(logs: Logs, frame: Frame, unit_count: int) -> ShareField:
    top, bottom = np.split(frame.flatten(logs.ends) @ frame.stretch.T, 2)
    return ShareField(replace(logs, top=top, bottom=bottom), unit_count)


@dataclass(frozen=True)
class Series:
    """`logs` leave out the units of earlier series, so these units carry on behind those."""

    rule: Rule
    frame: Frame
    smoothing: Smoothing
    follows_ground: bool
    logs: Logs

    @cached_property
    def _field(self) -> ShareField:
        return share_field(self.logs, self.frame, len(self.rule.weights))

    @cached_property
    def contacts(self) -> Floats:
        """Where holes enter or leave its units; or if they never do, where the holes begin."""
        cuts, units = self.logs.intercepts, self.rule.units
        involves_unit = np.isin(cuts.unit, units) | np.isin(cuts.above, units)
        is_contact = (cuts.above != UNKNOWN) & involves_unit
        return cuts.top[is_contact] if is_contact.any() else cuts.top

    @cached_property
    def thinnest(self) -> float:
        """The usual thickness, in levels, of the thinnest unit that five holes pass through."""
        cuts = self.logs.intercepts
        tops, bases = (self.frame.flatten(ends)[:, 2] for ends in (cuts.top, cuts.bottom))
        is_whole = (cuts.above != UNKNOWN) & (cuts.below != UNKNOWN)
        by_unit = [np.abs(tops - bases)[is_whole & (cuts.unit == unit)] for unit in self.rule.units]
        medians = [float(np.median(extents)) for extents in by_unit if len(extents) >= 5]
        return max(min(medians, default=np.inf), 1e-3)

    def shares(self, flat: Floats, blur: float = 0.0) -> Floats:
        """A row for each of the model's units, at points that the frame has flattened.

        Contacts are blurred over at least `blur` levels each way.
        """
        smoothing = self.smoothing._replace(least=blur * self.frame.stretch[2, 2])
        return self._field.at(flat @ self.frame.stretch.T, smoothing)


def series_logs(logs: Logs, rules: Sequence[Rule]) -> list[Logs]:
    """For each series, the logs of its own units and of those after it."""
    return [
        logs[np.isin(logs.unit, [*rule.units, *units_after(rules, index)])]
        for index, rule in enumerate(rules)
    ]
