"""The plain ways of interpolating some units, from which the search starts, and its steps."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gossan.arrays import Floats
from gossan.models.geology.controls import Measurement, UnitControl
from gossan.models.geology.parallel_sheets import shared_plane
from gossan.models.geology.shapes import Marker, Shape, best_marker, marker_from, surface_through
from gossan.models.geology.trials import Continuity
from gossan.spatial.implicit.frames import Relief
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.orientation import UP, normal_of

MOST_MARKERS = 3

BODY_RATIO, SHEET_RATIO = 3.0, 12.0
"""The ratios to start from. A thin sheet starts from the hole spacing over its thickness."""

HIGHEST_STEP, HIGHEST_RATIO = 24, 100
"""The search raises no ratio beyond the first, and no sheet starts beyond the second."""

PLANES = [(45, bearing) for bearing in range(0, 360, 60)] + [(90, b) for b in range(0, 180, 45)]
"""Dips and dip directions. With the level plane, no plane is more than 30° from one of them."""

WANDERING, SHEET_THICKNESS = 0.3, 0.5
"""In hole spacings: the scatter beyond which a marker is no guide, and the thickest sheet."""

SAME_TREND, SAME_BEDDING = 25, 60
"""The degrees by which a marker may differ from a given trend, and from measured dips."""


class Candidates:
    """Contacts were added to the units `drawn`. A sheet among them must bend to pass through."""

    def __init__(self, logs: Logs, ground: Relief, spacing: float, drawn: Collection[int]) -> None:
        self._logs, self._spacing, self._drawn = logs, spacing, drawn
        self.cover = Continuity(Shape("ground", np.eye(3), ground), SHEET_RATIO)
        self._surfaces: dict[tuple[int, str], Shape] = {}

    def for_units(
        self,
        units: Sequence[int],
        control: UnitControl,
        measurements: Sequence[Measurement] = (),
    ) -> list[Continuity]:
        """Those that the user's control allows. The first is kept unless another does better."""
        markers = self._markers_among(units, control)
        thin = [one for one in markers if one.thickness < SHEET_THICKNESS * self._spacing]
        bent = [one for one in thin if one.unit in self._drawn]
        if control.type == "cover":
            options = [self.cover]
        elif measurements:
            measured = marker_from(measurements)
            agreeing = [one for one in markers if _agree(one.normal, measured.normal, SAME_BEDDING)]
            options = [self._sheet(one, measurements) for one in agreeing or [measured]]
        elif bent or (control.type == "vein" and markers):
            options = [self._sheet(one) for one in bent or markers]
            options += [] if bent else self._sheet_planes(units, control)
        else:
            thick = [one for one in markers if one not in thin]
            options = [*map(self._sheet, thin), *self._planes(units, control)]
            options += map(self._sheet, thick)
            if control.type != "massive" and not control.angles:
                options += [self.cover, replace(self.cover, ratio=BODY_RATIO)]
        return [replace(option, ratio=control.ratio or option.ratio) for option in options]

    def _planes(self, units: Sequence[int], control: UnitControl) -> list[Continuity]:
        if not control.angles:
            return [*self._every_plane, *self._sheet_planes(units, control)]
        shape = Shape.plane(normal_of(*control.angles))
        thinnest = min(self._logs.thickness(unit, shape.axes[2]) for unit in units)
        return [Continuity(shape, self._ratio_for(thinnest, least=BODY_RATIO))]

    @cached_property
    def _every_plane(self) -> list[Continuity]:
        level, upright = Shape.plane(UP), Shape.plane(normal_of(90, 0))
        return [
            *(Continuity(level, ratio) for ratio in (BODY_RATIO, 1.0, SHEET_RATIO)),
            *(Continuity(Shape.plane(normal_of(*angles)), BODY_RATIO) for angles in PLANES),
            Continuity(upright, 1.0, elongation=BODY_RATIO, pitch=90),
        ]

    def _sheet_planes(self, units: Sequence[int], control: UnitControl) -> list[Continuity]:
        found = [plane for unit, plane in self._shared_planes if unit in units]
        return [] if control.angles else found[:MOST_MARKERS]

    @cached_property
    def _shared_planes(self) -> list[tuple[int, Continuity]]:
        """Each unit's plane, from the clearest."""
        found = []
        for unit in map(int, np.unique(self._logs.unit)):
            if plane := shared_plane(self._logs, unit):
                normal, agreement = plane
                ratio = self._ratio_for(self._logs.thickness(unit, normal), least=2 * BODY_RATIO)
                found.append((agreement, unit, Continuity(Shape.plane(normal), ratio)))
        return [(unit, plane) for _, unit, plane in sorted(found, key=lambda one: -one[0])]

    def _markers_among(self, units: Sequence[int], control: UnitControl) -> list[Marker]:
        """The smoothest few. A trend that the user gave with no type asks for that plane alone."""
        is_sheet = control.type in ("vein", "layer")
        if control.type == "massive" or (control.angles and not is_sheet):
            return []
        markers = [
            marker
            for marker, scatter in self._markers
            if marker.unit in units and (is_sheet or scatter < WANDERING * self._spacing)
        ]
        if control.angles:
            trend = normal_of(*control.angles)
            markers = [one for one in markers if _agree(one.normal, trend, SAME_TREND)]
        return markers[:MOST_MARKERS]

    @cached_property
    def _markers(self) -> list[tuple[Marker, float]]:
        """Each unit's best marker with its scatter, from the best guide to the worst."""
        units = map(int, np.unique(self._logs.unit))
        found = filter(None, (best_marker(self._logs, unit, unit in self._drawn) for unit in units))
        return sorted(found, key=lambda pair: pair[1] / np.sqrt(len(pair[0].points)))

    def _sheet(self, marker: Marker, measurements: Sequence[Measurement] = ()) -> Continuity:
        key = marker.unit, repr(list(measurements))
        if key not in self._surfaces:
            self._surfaces[key] = surface_through(marker, measurements, self._logs, self._spacing)
        return Continuity(self._surfaces[key], self._ratio_for(marker.thickness, SHEET_RATIO))

    def _ratio_for(self, thickness: float, least: float) -> float:
        """With it, a sheet is as thick as the holes are apart, so that it cannot fall between."""
        return float(np.clip(round(self._spacing / max(thickness, 1e-6)), least, HIGHEST_RATIO))


def _agree(normal: Floats, other: Floats, degrees: float) -> bool:
    return bool(abs(normal @ other) >= np.cos(np.radians(degrees)))


def tilted(start: Continuity, control: UnitControl, degrees: float) -> list[Continuity]:
    is_a_sphere = start.ratio == start.elongation == 1
    if start.shape.follows != "plane" or control.angles or is_a_sphere:
        return []
    strike, up_dip, normal = start.shape.axes
    leans = np.tan(np.radians(degrees)) * np.array([strike, -strike, up_dip, -up_dip])
    return [replace(start, shape=Shape.plane(normal + lean)) for lean in leans]


def _with_other_ratios(start: Continuity, control: UnitControl) -> list[Continuity]:
    ratios = [] if control.ratio else [start.ratio / 2, start.ratio * 2]
    return [replace(start, ratio=ratio) for ratio in ratios if 1 <= ratio <= HIGHEST_STEP]


def _with_other_smoothing(start: Continuity, _: UnitControl) -> list[Continuity]:
    windows = [replace(start, window=window) for window in (0.2, 0.5, 1.2)]
    return windows + [replace(start, noise=noise) for noise in (0.05, 0.5)]


def _elongated(start: Continuity, control: UnitControl) -> list[Continuity]:
    pitches = () if control.ratio else (0, 45, 90, 135)
    return [replace(start, elongation=2.5, pitch=pitch) for pitch in pitches]


VARIANTS = (_with_other_ratios, _with_other_smoothing, _elongated)
"""Each gives the steps of one kind that the user's control allows."""
