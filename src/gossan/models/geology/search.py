"""Choosing the plan of a model: which units form series, and how each series is interpolated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from gossan.models.geology.controls import Measurement, UnitControl
from gossan.models.geology.options import VARIANTS, Options, tilted
from gossan.models.geology.trials import Part, Score, Trials
from gossan.spatial.implicit.series import Rule

FEWEST_TO_COMPARE = 5
"""Holes: to compare plans by, and for a unit to earn a series of its own."""

MOST_SERIES = 4
"""That the search makes. The user may ask for more."""

TO_ADJUST, TO_SPLIT = 1.0, 2.5
"""By how many standard errors a change must win. The best of many tries needs a wider margin."""


@dataclass(frozen=True)
class Wishes:
    """The user's controls, by the numbers of the units. `nested` units lie each inside the next."""

    units: dict[int, UnitControl] = field(default_factory=dict)
    order: Sequence[int] = ()
    measurements: dict[int | None, list[Measurement]] = field(default_factory=dict)
    nested: bool = False


class Search:
    """Starts from the best of some plain plans, and keeps each change that predicts better."""

    def __init__(self, trials: Trials, options: Options, wishes: Wishes) -> None:
        self._trials, self._options, self._wishes = trials, options, wishes
        self._plan: list[Part] = []
        self._weights = np.ones(len(trials.lengths))

    def run(self) -> list[tuple[Part, Rule]]:
        """The series, from the one that cuts all others."""
        groups, free_units = self._groups()
        choices = [self._choices_for(units) for units in groups]
        self._plan = [parts[0] for parts in choices]
        can_compare = len(np.unique(self._trials.logs.group)) >= FEWEST_TO_COMPARE
        if can_compare and sum(map(len, groups)) > 1:
            for index, parts in enumerate(choices):
                self._improve(index, parts)
            self._reweigh()
            for index in range(len(groups)):
                self._adjust(index)
            if len(free_units) > 2 and not self._wishes.nested:
                self._split_up(groups.index(free_units))
            self._reweigh()
        plan = self._in_cutting_order(self._plan)
        return [(part, self._rule(part)) for part in plan]

    def _groups(self) -> tuple[list[tuple[int, ...]], tuple[int, ...]]:
        """The units of each series that the wishes call for; and those they say nothing of."""
        wishes, groups = self._wishes, dict[object, tuple[int, ...]]()
        for unit in map(int, np.flatnonzero(self._trials.lengths)):
            control = wishes.units.get(unit)
            key: object = None
            if control and control.type in ("layer", "cover"):
                key = control.type
            elif control or unit in wishes.order or unit in wishes.measurements:
                key = unit
            groups[key] = (*groups.get(key, ()), unit)
        return list(groups.values()), groups.get(None, ())

    def _control(self, units: Sequence[int]) -> UnitControl:
        """What the user said of any of the units."""
        said = [self._wishes.units[unit] for unit in units if unit in self._wishes.units]
        stated = [control.model_dump(exclude_none=True) for control in said]
        return UnitControl(**{name: value for one in stated for name, value in one.items()})

    def _choices_for(self, units: tuple[int, ...]) -> list[Part]:
        """The first is the one to take when there are too few holes to compare them."""
        control, measured = self._control(units), self._wishes.measurements
        measurements = [one for unit in units for one in measured.get(unit, [])]
        if control.type not in ("vein", "cover") and not control.angles:
            measurements = measurements or measured.get(None, [])
        said_to_be_layers = self._wishes.nested or control.type in ("layer", "cover")
        parts = []
        for continuity in self._options.for_units(units, control, measurements):
            layers = Part(units, continuity, layered=True)
            if said_to_be_layers or self._trials.are_in_sequence(units, continuity.shape):
                parts.append(layers)
            else:
                parts.append(Part(units, continuity))
                parts += [layers] if len(units) > 2 and continuity.shape.relief else []
        return parts

    def _adjust(self, index: int) -> None:
        """Step from the series' settings to better ones nearby, until there are none."""
        control = self._control(self._plan[index].units)
        for tilt in (20, 8):
            for variants in (partial(tilted, degrees=tilt), *VARIANTS):
                for _ in range(3):
                    part = self._plan[index]
                    others = variants(part.continuity, control)
                    if not self._improve(index, [replace(part, continuity=one) for one in others]):
                        break

    def _reweigh(self) -> None:
        plan = self._in_cutting_order(self._plan)
        self._weights = self._trials.fair_weights(plan, [self._rule(part) for part in plan])

    def _improve(self, index: int, parts: Sequence[Part]) -> bool:
        plans = [[*self._plan[:index], part, *self._plan[index + 1 :]] for part in parts]
        return self._take_best(plans, TO_ADJUST)

    def _take_best(self, plans: Sequence[list[Part]], errors: float) -> bool:
        if not plans:
            return False
        score, plan = max(((self._score(plan), plan) for plan in plans), key=lambda p: p[0].mean)
        if is_better := score.beats(self._score(self._plan), errors):
            self._plan = plan
        return is_better

    def _split_up(self, main: int) -> None:
        """Give series of their own to units that another shape suits better, such as a dyke."""
        units = self._plan[main].units
        alone = {
            part.continuity: self._score([*self._plan[:main], part, *self._plan[main + 1 :]])
            for part in self._choices_for(units)
        }
        splits = self._cover_splits(units)
        for unit in units:
            if self._trials.hole_counts[unit] >= FEWEST_TO_COMPARE:
                ranked = sorted(alone, key=lambda option: -alone[option].overlaps[unit])
                splits += [Part((unit,), continuity) for continuity in ranked[:2]]

        first_new = len(self._plan)
        while len(self._plan) < first_new + MOST_SERIES - 1:
            rest, current = self._plan[main], self._score(self._plan)
            plans = []
            for split in splits:
                if set(split.units) < set(rest.units):
                    remaining = tuple(unit for unit in rest.units if unit not in split.units)
                    plan = [*self._plan, split]
                    plan[main] = replace(rest, units=remaining)
                    plans += [plan] if self._score(plan).beats(current, TO_SPLIT) else []
            if not self._take_best(plans, TO_SPLIT):
                break
            self._improve(main, self._choices_for(self._plan[main].units))
        if len(self._plan) > first_new:
            for index in (*range(first_new, len(self._plan)), main):
                self._adjust(index)

    def _cover_splits(self, units: tuple[int, ...]) -> list[Part]:
        """The top two, three or four units, as layers that follow the ground."""
        continuity = self._options.cover
        ranks = self._trials.layer_ranks(continuity.shape)
        from_top = sorted(units, key=lambda unit: ranks[unit])
        return [Part(tuple(from_top[:count]), continuity, layered=True) for count in (2, 3, 4)]

    def _score(self, plan: Sequence[Part]) -> Score:
        plan = self._in_cutting_order(plan)
        return self._trials.score(plan, [self._rule(part) for part in plan])

    def _rule(self, part: Part) -> Rule:
        """Layers claim ground from the top down, and other units from the scarcest up."""
        ranks = self._trials.lengths
        if self._wishes.nested:
            ranks = np.arange(len(ranks), dtype=float)
        elif part.layered:
            ranks = self._trials.layer_ranks(part.continuity.shape)
        units = sorted(part.units, key=lambda unit: ranks[unit])
        return Rule(tuple(units), part.layered, self._weights)

    def _in_cutting_order(self, plan: Sequence[Part]) -> list[Part]:
        """As the user ordered them. Then cover, and then from the scarcest to the commonest."""
        order = list(self._wishes.order)
        commonest = max(plan, key=lambda part: self._trials.lengths[list(part.units)].sum())

        def rank(part: Part) -> tuple[int, bool, float]:
            places = [order.index(unit) for unit in part.units if unit in order]
            is_cover = part.continuity.shape.follows == "ground" and part is not commonest
            length = self._trials.lengths[list(part.units)].sum()
            return min(places, default=len(order)), not is_cover, length

        return sorted(plan, key=rank)
