"""From logged holes and the user's controls to the fitted areas of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.models.geology.area import Area, fit_blocks
from gossan.models.geology.controls import Controls, Measurement
from gossan.models.geology.drilling import Drilling, spacing_of
from gossan.models.geology.extra_contacts import contact_logs
from gossan.models.geology.ground import Ground, begins_in_cover
from gossan.models.geology.overrides import Overrides
from gossan.models.geology.placed_controls import frame_of
from gossan.spatial.blocks.ground import Surface
from gossan.spatial.holes.areas import area_numbers
from gossan.spatial.implicit.faults import cut_at
from gossan.spatial.implicit.logs import Logs


@dataclass(frozen=True)
class FitInputs:
    """All that a fit needs beside the holes. Scoring repeats the fit with some holes left out."""

    names: list[str]
    controls: Controls
    nested: bool
    topography: Surface | None

    def number_of(self, name: str) -> int:
        keys = [spelling_key(known) for known in self.names]
        if spelling_key(name) not in keys:
            raise SettingsError(f"There is no unit {name}. The units are {', '.join(self.names)}.")
        return keys.index(spelling_key(name))

    def fit(self, drilling: Drilling, intervals: pd.DataFrame) -> list[Area]:
        logs, holes = drilling.segments(intervals, self.names)
        traces = drilling.polylines()
        in_cover = holes[begins_in_cover(logs)]
        by_hole = traces.groupby("hole", sort=False)
        sites, lengths = by_hole[["x", "y"]].mean(), np.bincount(logs.hole, logs.lengths)
        numbers = pd.Series(area_numbers(sites.to_numpy(), lengths.max()), sites.index)
        area_of_segment = numbers[holes].to_numpy()[logs.hole]

        areas = []
        for number in np.unique(area_of_segment):
            own = logs[area_of_segment == number]
            spacing = spacing_of(own)
            own_traces = traces[traces["hole"].isin(numbers.index[numbers == number])]
            ground = Ground.over(own_traces, own, in_cover, spacing, self.topography)
            areas.append(self._fit_area(own, spacing, ground, logs))
        return areas

    def _fit_area(self, logs: Logs, spacing: float, ground: Ground, all_logs: Logs) -> Area:
        controls = self.controls

        def is_here(point: Sequence[float]) -> bool:
            here = np.linalg.norm(logs.middles - point, axis=1).min()
            return bool(here <= np.linalg.norm(all_logs.middles - point, axis=1).min())

        drawn: set[int] = set()
        for contact in controls.contacts:
            if is_here(contact.points[0]):
                sides = self.number_of(contact.above), self.number_of(contact.below)
                logs += contact_logs(contact, sides, logs, spacing)
                drawn.update(sides)
        faults = [frame_of(fault, logs.ends) for fault in controls.faults]
        logs = cut_at(faults, logs)
        overrides = self._overrides(
            [one for one in controls.measurements if is_here(one.at)], drawn
        )
        blocks = fit_blocks(logs, spacing, ground, faults, overrides, len(self.names))
        return Area(logs, spacing, ground, faults, blocks)

    def _overrides(self, measurements: Sequence[Measurement], drawn: set[int]) -> Overrides:
        overrides = Overrides(
            units={self.number_of(name): one for name, one in self.controls.units.items()},
            order=[self.number_of(name) for name in self.controls.order],
        )
        for one in measurements:
            unit = None if one.unit is None else self.number_of(one.unit)
            overrides.measurements.setdefault(unit, []).append(one)
        return replace(overrides, drawn=drawn, nested=self.nested)
