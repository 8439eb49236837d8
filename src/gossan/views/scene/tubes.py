"""Closed tubes around down-hole intervals, as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.spatial.holes.polylines import Polylines

SIDES = 8

# Triangle strips, wound to face outwards. A wall joins a ring to the next one.
_AROUND = np.arange(SIDES + 1) % SIDES
_WALL = np.column_stack([_AROUND + SIDES, _AROUND]).ravel()
_BASE = np.column_stack([_AROUND, _AROUND[::-1]]).ravel()[1 : SIDES + 1]
_TOP = -_BASE % SIDES


@dataclass(frozen=True)
class Tubes:
    """Rings of `SIDES` points, and the triangle strips that join and close them.

    `wall_rows` and `cap_rows` give each strip's row in the table of intervals.
    """

    points: Floats
    normals: Floats
    walls: Indices
    wall_rows: Indices
    caps: Indices
    cap_rows: Indices

    @classmethod
    def along(cls, traces: Polylines, intervals: pd.DataFrame, radius: float) -> Self:
        hole = traces.index(intervals["hole"])
        top, base = (intervals[end].to_numpy(dtype=float) for end in ("from", "to"))
        row, centres, heading = traces.follow(hole, top, base)

        across = np.cross(heading, _reference_axes(traces)[hole[row]])
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        angles = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        normals = circle @ np.stack([across, np.cross(heading, across)], axis=1)

        joined = np.flatnonzero(np.diff(row) == 0)
        first = np.flatnonzero(np.diff(row, prepend=-1))
        last = np.flatnonzero(np.diff(row, append=-1))
        return cls(
            points=(centres[:, None] + radius * normals).reshape(-1, 3),
            normals=normals.reshape(-1, 3),
            walls=SIDES * joined[:, None] + _WALL,
            wall_rows=row[joined],
            caps=np.vstack([SIDES * first[:, None] + _TOP, SIDES * last[:, None] + _BASE]),
            cap_rows=row[np.concatenate([first, last])],
        )

    def triangles(self) -> Indices:
        return np.vstack([_unstrip(self.walls), _unstrip(self.caps)])


def _reference_axes(traces: Polylines) -> Floats:
    """For each hole, the map axis that it never runs along, so that its rings don't twist."""
    upper, lower = traces.segments.T
    step = np.abs(traces.xyz[lower] - traces.xyz[upper])
    step /= np.maximum(np.linalg.norm(step, axis=1, keepdims=True), np.finfo(float).tiny)
    closest = np.zeros((len(traces.names), 3))
    np.maximum.at(closest, traces.hole[upper], step)
    return np.asarray(np.eye(3)[closest.argmin(axis=1)])


def _unstrip(strips: Indices) -> Indices:
    corners = np.arange(strips.shape[1] - 2)[:, None] + np.arange(3)
    corners[1::2] = corners[1::2, ::-1]
    return strips[:, corners].reshape(-1, 3)
