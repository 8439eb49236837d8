"""Desurveying: where a depth down a hole lies in space."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats, Indices
from gossan.columns.labels import hole_codes
from gossan.errors import SettingsError
from gossan.spatial.holes.intervals import along_holes
from gossan.spatial.runs import run_ends, run_starts, runs_of

DesurveyMethod = Literal["minimum-curvature", "balanced-tangent", "tangent"]


def unit_vectors(azimuth: Floats, dip: Floats) -> Floats:
    """East, north and up, from degrees clockwise from north and degrees above horizontal."""
    azimuth, dip = np.radians(azimuth), np.radians(dip)
    level = np.where(np.abs(dip) == np.pi / 2, 0, np.cos(dip))
    return np.column_stack([np.sin(azimuth) * level, np.cos(azimuth) * level, np.sin(dip)])


def angle_between(first: Floats, second: Floats) -> Floats:
    """Radians between unit vectors, in a form that stays accurate near zero."""
    apart, together = np.linalg.norm(first - second, axis=1), np.linalg.norm(first + second, axis=1)
    return np.asarray(2 * np.arctan2(apart, together))


@dataclass(frozen=True)
class Traces:
    """Holes as chains of circular arcs, sorted by hole and depth. A straight arc has curvature 0.

    An arc starts at `start` and `depth`, heading along `tangent` and bending towards `normal`. A
    hole's first arc also serves above its start, and its last goes on for ever.
    """

    names: pd.Index
    hole: Indices
    depth: Floats
    start: Floats
    tangent: Floats
    normal: Floats
    curvature: Floats

    @classmethod
    def from_surveys(
        cls,
        collars: pd.DataFrame,
        surveys: pd.DataFrame,
        method: DesurveyMethod = "minimum-curvature",
        depth_scale: float = 1.0,
    ) -> Traces:
        """Traces from collars (hole, x, y, z) and stations (hole, depth, azimuth, dip).

        `depth_scale` is the coordinate units in one depth unit.
        """
        names = pd.Index(collars["hole"])
        hole = hole_codes(surveys["hole"], names)[0]
        depth = surveys["depth"].to_numpy(float)
        order = np.lexsort((depth, hole))
        order = order[hole[order] >= 0]
        # The first station's direction holds from the collar.
        late = run_starts(hole[order]) & (depth[order] > 0)
        order = np.repeat(order, 1 + late)
        hole, depth = hole[order], depth[order]
        first = run_starts(hole)
        depth[first] = 0
        tangent = unit_vectors(*surveys[["azimuth", "dip"]].to_numpy(float)[order].T)
        if method == "balanced-tangent":
            depth = np.where(first, 0, (depth + np.roll(depth, 1)) / 2)
        elif method not in ("minimum-curvature", "tangent"):
            raise SettingsError(
                f"'{method}' is not one of minimum-curvature, balanced-tangent and tangent."
            )
        last = run_ends(first)
        length = np.where(last, 0, np.roll(depth, -1) - depth)
        normal, curvature = np.zeros_like(tangent), np.zeros(len(depth))
        if method == "minimum-curvature":
            below = np.roll(tangent, -1, axis=0)
            across = below - tangent * np.sum(below * tangent, axis=1, keepdims=True)
            size = np.linalg.norm(across, axis=1)
            bent = (size > 1e-12) & (length > 0)
            normal[bent] = across[bent] / size[bent, None]
            curvature[bent] = angle_between(tangent, below)[bent] / length[bent]
        tangent, normal = tangent * depth_scale, normal * depth_scale
        ahead, aside = _along_arc(curvature, length)
        advance = tangent * ahead[:, None] + normal * aside[:, None]
        advance = np.where(first[:, None], 0, np.roll(advance, 1, axis=0))
        offset = pd.DataFrame(advance).groupby(hole).cumsum().to_numpy()
        start = collars[XYZ].to_numpy(float)[hole] + offset
        return cls(names, hole, depth, start, tangent, normal, curvature)

    @classmethod
    def from_points(cls, points: pd.DataFrame, depth_scale: float = 1.0) -> Traces:
        """Straight lines through known points (hole, depth, x, y, z), sorted down each hole."""
        hole, names = pd.factorize(points["hole"])
        depth, start = points["depth"].to_numpy(float), points[XYZ].to_numpy(float)
        first = run_starts(hole)
        last = run_ends(first)
        length = np.where(last, 1, np.roll(depth, -1) - depth)
        tangent = (np.roll(start, -1, axis=0) - start) / length[:, None]
        tangent[last] = np.roll(tangent, 1, axis=0)[last]
        tangent[first & last] = (0, 0, -depth_scale)
        return cls(names, hole, depth, start, tangent, np.zeros_like(start), np.zeros(len(depth)))

    def locate(self, holes: pd.Series, depths: Floats) -> Floats:
        """x, y and z at each depth; NaN in a hole that has no trace."""
        hole = hole_codes(holes, self.names)[0]
        position = np.full((3, len(hole)), np.nan)
        if not len(self.hole):
            return position.T
        tops = np.where(run_starts(self.hole), -np.inf, self.depth)
        arc = np.searchsorted(along_holes(self.hole, tops), along_holes(hole, depths), "right") - 1
        ahead, aside = _along_arc(self.curvature[arc], depths - self.depth[arc])
        for axis, (start, tangent, normal) in enumerate(
            zip(self.start.T, self.tangent.T, self.normal.T, strict=True)
        ):
            position[axis] = start[arc] + (tangent[arc] * ahead + normal[arc] * aside)
        position[:, self.hole[arc] != hole] = np.nan
        return position.T

    def polylines(self, ends: pd.Series, sag: float = 0.02) -> pd.DataFrame:
        """hole, depth, x, y, z from each collar to its end, never more than `sag` off the arcs."""
        end = ends.reindex(self.names).fillna(0).to_numpy(float)[self.hole]
        first = run_starts(self.hole)
        last = run_ends(first)
        top = np.where(first, 0, self.depth)
        length = np.where(last, end, np.minimum(np.roll(self.depth, -1), end)) - top
        # A chord of length c sags by curvature * c² / 8.
        chords = np.ceil(length * np.sqrt(self.curvature / (8 * sag))).clip(1).astype(np.intp)
        arc, place = runs_of(np.where(length > 0, chords, 0))
        hole = np.append(self.hole[arc], self.hole[last])
        depth = np.append(top[arc] + length[arc] * place / chords[arc], end[last])
        order = np.lexsort((depth, hole))
        lines = pd.DataFrame({"hole": self.names[hole[order]], "depth": depth[order]})
        lines[XYZ] = self.locate(lines["hole"], depth[order])
        return lines

    def headings(self, holes: pd.Series, depths: Floats) -> pd.DataFrame:
        """hole, depth, azimuth, dip: which way each hole points at a depth."""
        east, north, up = (self.locate(holes, depths + 0.01) - self.locate(holes, depths - 0.01)).T
        return pd.DataFrame(
            {
                "hole": holes.array,
                "depth": depths,
                "azimuth": np.degrees(np.arctan2(east, north)) % 360,
                "dip": np.degrees(np.arctan2(up, np.hypot(east, north))),
            }
        )

    def stations(self) -> pd.DataFrame:
        """A survey that runs along these traces: their headings at the collar and mid-arc."""
        first = run_starts(self.hole)
        inner = ~run_ends(first)
        middles = ((self.depth + np.roll(self.depth, -1)) / 2)[inner]
        holes = pd.Series(self.names[np.append(self.hole[first], self.hole[inner])])
        return self.headings(holes, np.append(np.zeros(first.sum()), middles))


def _along_arc(curvature: Floats, length: Floats) -> tuple[Floats, Floats]:
    """Distance gained along the starting tangent, and towards the centre of the turn."""
    half_turn = curvature * length / 2
    sine = np.sin(half_turn)
    chord = length * np.divide(sine, half_turn, out=np.ones_like(sine), where=half_turn != 0)
    return chord * np.cos(half_turn), chord * sine
