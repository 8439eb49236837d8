"""The plain ways of interpolating some units, from which the search starts, and its steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gossan.models.geology.controls import Measurement, UnitControl
from gossan.models.geology.shapes import (
    Marker,
    Shape,
    best_marker,
    marker_from,
    surface_through,
)
from gossan.models.geology.trials import Continuity
from gossan.spatial.implicit.frames import Relief
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.orientation import UP, normal_of

MOST_MARKERS = 3

FLAT, THIN = 3.0, 12.0
"""The ratios that bodies and sheets start from."""

PLANES = [(45, bearing) for bearing in range(0, 360, 60)] + [(90, b) for b in range(0, 180, 45)]
"""Dips and dip directions. With the level plane, no plane is more than 30° from one of them."""


class Options:
    def __init__(self, logs: Logs, ground: Relief, spacing: float) -> None:
        self._logs, self._spacing = logs, spacing
        self.cover = Continuity(Shape("ground", np.eye(3), ground), THIN)
        self._surfaces: dict[tuple[int, object], Shape] = {}

    def for_units(
        self, units: Sequence[int], control: UnitControl, measurements: Sequence[Measurement]
    ) -> list[Continuity]:
        """Those that the user's control allows. The first suits holes too few to compare them."""
        if control.type == "cover":
            options = [self.cover]
        elif measurements:
            markers = self._markers_among(units, control)[:1] or [marker_from(measurements)]
            shape = surface_through(markers[0], measurements, self._logs, self._spacing)
            options = [Continuity(shape, THIN), Continuity(shape, FLAT)]
        elif control.type == "massive":
            options = self._planes(control)
        else:
            sheets = [self._sheet(marker) for marker in self._markers_among(units, control)]
            options = (
                sheets if sheets and control.type == "vein" else [*sheets, *self._planes(control)]
            )
            if control.type is None and not control.angles:
                options += [self.cover, replace(self.cover, ratio=FLAT)]
        return [replace(option, ratio=control.ratio or option.ratio) for option in options]

    def _planes(self, control: UnitControl) -> list[Continuity]:
        if control.angles:
            return [Continuity(Shape.plane(normal_of(*control.angles)), FLAT)]
        return self._every_plane

    @cached_property
    def _every_plane(self) -> list[Continuity]:
        level, upright = Shape.plane(UP), Shape.plane(normal_of(90, 0))
        return [
            *(Continuity(level, ratio) for ratio in (FLAT, 1.0, THIN)),
            *(Continuity(Shape.plane(normal_of(*angles)), FLAT) for angles in PLANES),
            Continuity(upright, 1.0, elongation=FLAT, pitch=90),
        ]

    def _markers_among(self, units: Sequence[int], control: UnitControl) -> list[Marker]:
        """The smoothest. One that wanders by much of the spacing is no guide, unless the user
        says that its unit is a sheet."""
        is_sheet = control.type in ("vein", "layer")
        markers = [
            marker
            for marker, scatter in self._markers
            if marker.unit in units and (is_sheet or scatter < 0.3 * self._spacing)
        ]
        if control.angles:
            # With a trend alone, the user asks for that plane.
            normal = normal_of(*control.angles)
            markers = [replace(marker, normal=normal) for marker in markers if is_sheet]
        return markers[:MOST_MARKERS]

    @cached_property
    def _markers(self) -> list[tuple[Marker, float]]:
        """Each unit's best marker with its scatter, from the best guide to the worst."""
        found = filter(None, (best_marker(self._logs, unit) for unit in np.unique(self._logs.unit)))
        return sorted(found, key=lambda pair: pair[1] / np.sqrt(len(pair[0].points)))

    def _sheet(self, marker: Marker) -> Continuity:
        key = marker.unit, tuple(marker.normal)
        if key not in self._surfaces:
            self._surfaces[key] = surface_through(marker, (), self._logs, self._spacing)
        return Continuity(self._surfaces[key], THIN)


def tilted(start: Continuity, control: UnitControl, degrees: float) -> list[Continuity]:
    is_a_sphere = start.ratio == start.elongation == 1
    if start.shape.follows != "plane" or control.angles or is_a_sphere:
        return []
    strike, up_dip, normal = start.shape.axes
    leans = np.tan(np.radians(degrees)) * np.array([strike, -strike, up_dip, -up_dip])
    return [replace(start, shape=Shape.plane(normal + lean)) for lean in leans]


def _with_other_ratios(start: Continuity, control: UnitControl) -> list[Continuity]:
    ratios = [] if control.ratio else [start.ratio / 2, start.ratio * 2]
    return [replace(start, ratio=ratio) for ratio in ratios if 1 <= ratio <= 24]


def _with_other_smoothing(start: Continuity, _: UnitControl) -> list[Continuity]:
    windows = [replace(start, window=window) for window in (0.2, 0.5, 1.2)]
    return windows + [replace(start, noise=noise) for noise in (0.05, 0.5)]


def _elongated(start: Continuity, control: UnitControl) -> list[Continuity]:
    pitches = () if control.ratio else (0, 45, 90, 135)
    return [replace(start, elongation=2.5, pitch=pitch) for pitch in pitches]


VARIANTS = (_with_other_ratios, _with_other_smoothing, _elongated)
"""Each gives the steps of one kind that the user's control allows."""
