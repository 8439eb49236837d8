"""Choosing the plan of a model: which units form series, and how each series is interpolated."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gossan.models.geology.candidates import VARIANTS, Candidates, tilted
from gossan.models.geology.controls import UnitControl
from gossan.models.geology.ground import cover_units
from gossan.models.geology.overrides import Overrides
from gossan.models.geology.trials import Score, SeriesPlan, Trials
from gossan.spatial.implicit.series import Rule

FEWEST_TO_COMPARE = 5
"""Holes: to compare plans by, and for a unit to earn a series of its own."""

MOST_SPLITS = 3

TO_ADJUST, TO_SPLIT = 1.0, 2.5
"""By how many standard errors a change must win. The best of many tries needs a wider margin."""

type Chosen = list[tuple[SeriesPlan, Rule]]
"""The series, from the one that cuts all others."""


class Search:
    """Starts from the best of some plain plans, and keeps each change that predicts better."""

    def __init__(self, trials: Trials, candidates: Candidates, overrides: Overrides) -> None:
        self._trials, self._candidates, self._overrides = trials, candidates, overrides
        self._plan: list[SeriesPlan] = []
        self._weights = np.ones(len(trials.lengths))
        self._cover = cover_units(trials.logs)
        self._units = list(map(int, np.flatnonzero(trials.lengths)))
        has_holes = len(np.unique(trials.logs.group)) >= FEWEST_TO_COMPARE
        self._can_compare = has_holes and len(self._units) > 1

    def run(self) -> Chosen:
        groups, main_units = self._overrides.groups(self._units)
        choices = [self._choices_for(units) for units in groups]
        self._plan = [options[0] for options in choices]
        if self._can_compare:
            for index, options in enumerate(choices):
                self._improve(index, options, TO_ADJUST)
            self._reweigh()
            for index in range(len(groups)):
                self._adjust(index)
            if len(main_units) > 2 and not self._overrides.nested:
                self._split_up(groups.index(main_units))
            self._reweigh()
        return [(series, self._rule(series)) for series in self._in_cutting_order(self._plan)]

    def within_block(self, whole: Chosen) -> Chosen:
        """The plan of the `whole` area, for one fault block. Surfaces that were bent across the
        faults give way to the block's own, where it has the holes to show that they are better."""
        rules = [
            replace(rule, units=units)
            for _, rule in whole
            if (units := tuple(unit for unit in rule.units if unit in self._units))
        ]
        kept = [series for series, rule in whole if set(rule.units) & set(self._units)]
        for index, rule in enumerate(rules if self._can_compare else ()):
            start = kept[index]
            options = [start]
            for own in self._choices_for(rule.units):
                if start.continuity.shape.follows == own.continuity.shape.follows == "marker":
                    continuity = replace(start.continuity, shape=own.continuity.shape)
                    options.append(replace(start, continuity=continuity))
            scores = [self._trials.score(_with(kept, index, one), rules).mean for one in options]
            kept[index] = options[int(np.argmax(scores))]
        return list(zip(kept, rules, strict=True))

    def _choices_for(self, units: tuple[int, ...]) -> list[SeriesPlan]:
        """The first is the one to take when there are too few holes to compare them."""
        overrides = self._overrides
        control, measured = overrides.control_of(units), overrides.measurements
        measurements = [one for unit in units for one in measured.get(unit, [])]
        if control.type not in ("vein", "cover") and not control.angles:
            measurements = measurements or measured.get(None, [])
        must_be_layers = overrides.nested or control.type in ("layer", "cover")
        choices = []
        for continuity in self._candidates.for_units(units, control, measurements):
            layers = SeriesPlan(units, continuity, layered=True)
            if must_be_layers or self._trials.are_in_sequence(units, continuity.shape):
                choices.append(layers)
            else:
                choices.append(SeriesPlan(units, continuity))
                choices += [layers] if len(units) > 2 and continuity.shape.relief else []
        return choices

    def _adjust(self, index: int) -> None:
        """Step from the series' settings to better ones nearby, until there are none."""
        control = self._overrides.control_of(self._plan[index].units)
        for tilt in (20, 8):
            for variants in (partial(tilted, degrees=tilt), *VARIANTS):
                for _ in range(3):
                    series = self._plan[index]
                    steps = variants(series.continuity, control)
                    options = [replace(series, continuity=step) for step in steps]
                    if not self._improve(index, options, TO_ADJUST):
                        break

    def _reweigh(self) -> None:
        plan = self._in_cutting_order(self._plan)
        self._weights = self._trials.fair_weights(plan, [self._rule(series) for series in plan])

    def _improve(self, index: int, options: Sequence[SeriesPlan], errors: float) -> bool:
        return self._take_best([_with(self._plan, index, one) for one in options], errors)

    def _take_best(self, plans: Sequence[list[SeriesPlan]], errors: float) -> bool:
        """Take the best of the plans that beat the present one, if any does."""
        present = self._score(self._plan)
        scored = [(self._score(plan), plan) for plan in plans]
        better = [(score, plan) for score, plan in scored if score.beats(present, errors)]
        if better:
            self._plan = max(better, key=lambda pair: pair[0].mean)[1]
        return bool(better)

    def _split_up(self, main: int) -> None:
        """Give series of their own to units that another shape suits better, such as a dyke."""
        splits, count = self._possible_splits(main), len(self._plan)
        for _ in range(MOST_SPLITS):
            units = set(self._plan[main].units)
            plans = [self._split(main, one) for one in splits if set(one.units) < units]
            if not self._take_best(plans, TO_SPLIT):
                break
            self._improve(main, self._choices_for(self._plan[main].units), TO_ADJUST)

        # Cover that stayed in the main series would be cut by all the others.
        units = set(self._plan[main].units)
        cover = units & self._cover - self._overrides.units.keys()
        if cover and cover < units and len(self._plan) > 1:
            self._plan = self._split(main, self._as_cover(sorted(cover)))
        if len(self._plan) > count:
            for index in (*range(count, len(self._plan)), main):
                self._adjust(index)

    def _split(self, main: int, split: SeriesPlan) -> list[SeriesPlan]:
        rest = self._plan[main]
        remaining = tuple(unit for unit in rest.units if unit not in split.units)
        return [*_with(self._plan, main, replace(rest, units=remaining)), split]

    def _possible_splits(self, main: int) -> list[SeriesPlan]:
        """The top few units as cover, and each other unit in the two ways that suit it best."""
        units = self._plan[main].units
        free = [unit for unit in units if unit not in self._overrides.units]
        depths = self._trials.layer_ranks(self._candidates.cover.shape)
        from_top = sorted(free, key=lambda unit: depths[unit])
        splits = [self._as_cover(from_top[:count]) for count in range(1, min(len(free), 4) + 1)]

        overlaps = {
            continuity: self._score(_with(self._plan, main, SeriesPlan(units, continuity))).overlaps
            for continuity in self._candidates.for_units(units, UnitControl())
        }
        for unit in set(free) - self._cover:
            if self._trials.hole_counts[unit] >= FEWEST_TO_COMPARE:
                ranked = sorted(overlaps, key=lambda continuity: -overlaps[continuity][unit])
                splits += [SeriesPlan((unit,), continuity) for continuity in ranked[:2]]
        return splits

    def _as_cover(self, units: Sequence[int]) -> SeriesPlan:
        return SeriesPlan(tuple(units), self._candidates.cover, layered=True)

    def _score(self, plan: Sequence[SeriesPlan]) -> Score:
        plan = self._in_cutting_order(plan)
        return self._trials.score(plan, [self._rule(series) for series in plan])

    def _rule(self, series: SeriesPlan) -> Rule:
        """Layers claim ground from the top down, and other units from the scarcest up."""
        ranks = self._trials.lengths
        if self._overrides.nested:
            ranks = np.arange(len(ranks), dtype=float)
        elif series.layered:
            ranks = self._trials.layer_ranks(series.continuity.shape)
        units = sorted(series.units, key=lambda unit: ranks[unit])
        return Rule(tuple(units), series.layered, self._weights)

    def _in_cutting_order(self, plan: Sequence[SeriesPlan]) -> list[SeriesPlan]:
        """As the user ordered them. Then cover, and then from the scarcest to the commonest."""
        order = list(self._overrides.order)
        commonest = max(plan, key=lambda series: self._trials.lengths[list(series.units)].sum())

        def rank(series: SeriesPlan) -> tuple[int, bool, float]:
            places = [order.index(unit) for unit in series.units if unit in order]
            is_cover = series.continuity.shape.follows == "ground" and series is not commonest
            length = self._trials.lengths[list(series.units)].sum()
            return min(places, default=len(order)), not is_cover, length

        return sorted(plan, key=rank)


def _with(plan: Sequence[SeriesPlan], index: int, series: SeriesPlan) -> list[SeriesPlan]:
    return [*plan[:index], series, *plan[index + 1 :]]
