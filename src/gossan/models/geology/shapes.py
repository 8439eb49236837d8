"""The shapes that units may have: a plane, the ground, or a surface through a marker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.models.geology.controls import Measurement
from gossan.spatial.implicit.frames import Frame, Relief
from gossan.spatial.implicit.logs import UNKNOWN, Logs
from gossan.spatial.implicit.orientation import (
    axes_across,
    best_normal,
    mean_direction,
    normal_of,
)
from gossan.spatial.implicit.surfaces import MOST_FOR_TUNING, Covariance, Slopes, SmoothSurface

FEWEST_FOR_A_MARKER = 3
"""Holes."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A frame, before it is stretched.

    `shifts` has, for each group of holes, how far its levels would move had it not helped to fit
    the surface. Trials add it, so that no hole is predicted by its own log.
    """

    follows: Literal["plane", "ground", "marker"]
    axes: Floats
    relief: Relief | None = None
    marker: int | None = None
    shifts: Floats | None = None

    @classmethod
    def plane(cls, normal: Floats) -> Shape:
        return cls("plane", axes_across(normal))

    def flatten(self, points: Floats) -> Floats:
        return Frame(self.axes, self.relief).flatten(points)


@dataclass(frozen=True, eq=False)
class Marker:
    """One place in each of some groups of holes that cut `unit`, such as its top."""

    unit: int
    points: Floats
    groups: Indices
    normal: Floats
    thickness: float = np.inf

    def scatter(self) -> float:
        """About how far a place lies from a surface through the others."""
        turned = self.points @ axes_across(self.normal).T
        some = turned[np.argsort(turned[:, 0], kind="stable")[:MOST_FOR_TUNING]]
        misses = SmoothSurface(some, Slopes(), Covariance(rough=0.1)).misses
        return float(np.median(np.abs(misses)))


def markers_of(logs: Logs, unit: int) -> list[Marker]:
    """The middle of the unit's longest intercept in each hole, its first top and its last base."""
    cuts = logs.intercepts
    rows = np.flatnonzero(cuts.unit == unit)
    has_top, has_base = cuts.above[rows] != UNKNOWN, cuts.below[rows] != UNKNOWN
    top, base, length = cuts.top[rows], cuts.bottom[rows], cuts.length[rows]
    down = (base - top) / length[:, None]

    # An intercept that is open at one end is taken to be at least as long as is usual.
    is_whole = has_top & has_base
    usual = np.median(length[is_whole]) if is_whole.any() else 0.0
    half = np.where(is_whole, length, np.maximum(length, usual))[:, None] / 2
    middle = np.where(has_top[:, None], top + half * down, base - half * down)

    order_down = np.arange(len(rows))
    choices = [
        (middle, (has_top | has_base) & (is_whole.mean() > 0.5), length),
        (top, has_top, -order_down),
        (base, has_base, order_down),
    ]
    markers = []
    for places, is_usable, preference in choices:
        usable = pd.Series(preference)[is_usable]
        chosen = usable.groupby(cuts.group[rows][is_usable]).idxmax()
        if len(chosen) >= FEWEST_FOR_A_MARKER:
            normal = best_normal(places[chosen], mean_direction(down[chosen]))
            groups, thickness = chosen.index.to_numpy(), logs.thickness(unit, normal)
            markers.append(Marker(unit, places[chosen], groups, normal, thickness))
    return markers


def best_marker(logs: Logs, unit: int, has_added_contacts: bool) -> tuple[Marker, float] | None:
    """The smoothest of the unit's markers, with its scatter. The first wins a close contest."""
    markers = markers_of(logs, unit)
    if has_added_contacts:
        # A marker that passed over them would be the smoothest.
        markers = sorted(markers, key=lambda marker: -len(marker.points))[:1]
    scattered = [(marker, marker.scatter()) for marker in markers]
    if not scattered:
        return None
    least = min(scatter for _, scatter in scattered)
    leeway = 0.1 * np.nan_to_num(scattered[0][0].thickness, posinf=0)
    return next(pair for pair in scattered if pair[1] <= 1.5 * least + leeway)


def surface_through(
    marker: Marker, measurements: Sequence[Measurement], logs: Logs, spacing: float
) -> Shape:
    axes = axes_across(marker.normal)
    surface = SmoothSurface.tuned(marker.points @ axes.T, _slopes(measurements, axes))
    shifts = np.zeros(logs.group.max() + 1)
    if len(marker.points) > FEWEST_FOR_A_MARKER:
        shifts[marker.groups] = surface.misses
    plan = logs.ends @ axes[:2].T
    relief = surface.relief(plan.min(axis=0) - spacing, plan.max(axis=0) + spacing, spacing / 4)
    return Shape("marker", axes, relief, marker.unit, shifts)


def marker_from(measurements: Sequence[Measurement]) -> Marker:
    """For a surface that only measured dips shape. It is anchored at the first of them."""
    normals = np.array([normal_of(one.dip, one.dip_direction) for one in measurements])
    anchor = np.array([measurements[0].at])
    return Marker(UNKNOWN, anchor, np.zeros(1, np.intp), mean_direction(normals))


def _slopes(measurements: Sequence[Measurement], axes: Floats) -> Slopes:
    if not measurements:
        return Slopes()
    places = np.array([one.at for one in measurements]) @ axes.T
    normals = np.array([normal_of(one.dip, one.dip_direction) for one in measurements]) @ axes.T
    # A surface of heights cannot overturn, so a slope is held to about 80 degrees.
    across = np.copysign(np.abs(normals[:, 2:]).clip(min=0.17), normals[:, 2:])
    return Slopes(places[:, :2], -normals[:, :2] / across)
