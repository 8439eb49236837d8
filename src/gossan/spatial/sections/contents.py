"""Everything that one section or level plan shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import XYZ, Floats, Indices
from gossan.spatial.holes.polylines import Polylines
from gossan.spatial.meshes import Mesh
from gossan.spatial.runs import gaps_above, run_bounds, run_starts
from gossan.spatial.sections.cutting import outlines, within_window
from gossan.spatial.sections.plane import Plane


@dataclass(frozen=True)
class Segments:
    """Straight pieces of holes, in order down each: their two `ends`, and a label for each."""

    ends: Floats
    labels: NDArray[np.object_]

    @classmethod
    def of_traces(cls, lines: Polylines) -> Self:
        """Labelled by hole."""
        rows = lines.segments
        return cls(lines.xyz[rows], np.array(lines.names, object)[lines.hole[rows[:, 0]]])

    @classmethod
    def of_log(cls, lines: Polylines, log: pd.DataFrame) -> Self:
        """Labelled by unit. `log` has hole, from, to and unit."""
        log = log.dropna(subset=["from", "to", "unit"])
        log = log.assign(hole=lines.index(log["hole"]))
        log = log[(log["hole"] >= 0) & (log["to"] > log["from"])].sort_values(["hole", "from"])
        hole, unit = log["hole"].to_numpy(), log["unit"].astype(str).to_numpy(object)
        top, base = log["from"].to_numpy(float), log["to"].to_numpy(float)
        first, after = run_bounds(run_starts(unit) | (np.abs(gaps_above(hole, top, base)) > 1e-6))
        run, xyz, _ = lines.follow(hole[first], top[first], base[after - 1])
        rows: Indices = np.flatnonzero(np.diff(run) == 0)
        return cls(np.stack([xyz[rows], xyz[rows + 1]], axis=1), unit[first][run[rows]])

    def seen_on(self, plane: Plane) -> Self:
        """The parts in the plane's window, as `Plane.project` gives them."""
        rows, ends = within_window(self.ends, plane)
        return type(self)(ends, self.labels[rows])


@dataclass(frozen=True)
class LoggedTraces:
    traces: Segments
    logs: Segments

    @classmethod
    def from_frames(cls, traces: pd.DataFrame, log: pd.DataFrame) -> Self:
        lines = Polylines.from_frame(traces.dropna(subset=["depth", *XYZ]))
        return cls(Segments.of_traces(lines), Segments.of_log(lines, log))


@dataclass(frozen=True)
class Cut:
    """The `outlines` of each unit that a plane meets, and the drilling in its window.

    `blocks` has rings too, for each class of a block model.
    """

    plane: Plane
    outlines: Mapping[str, list[Floats]]
    traces: Segments
    logs: Segments
    blocks: Mapping[str, list[Floats]] = field(default_factory=dict)

    @classmethod
    def through(cls, plane: Plane, solids: Mapping[str, Mesh], drilling: LoggedTraces) -> Self:
        met = {unit: rings for unit, mesh in solids.items() if (rings := outlines(mesh, plane))}
        return cls(plane, met, drilling.traces.seen_on(plane), drilling.logs.seen_on(plane))

    @property
    def is_empty(self) -> bool:
        return not self.outlines and not self.blocks and not len(self.traces.ends)

    @property
    def hole_count(self) -> int:
        return len(set(self.traces.labels))

    @property
    def limits(self) -> Floats:
        """The plane's limits, with a section's top and bottom set by what it shows."""
        limits = self.plane.limits
        if not self.plane.is_level:
            shapes = [*self.outlines.values(), *self.blocks.values()]
            heights = [np.concatenate(rings)[:, 1] for rings in shapes]
            elevations = np.concatenate([*heights, self.traces.ends[:, :, 1].ravel()])
            limits[:, 1] = elevations.min(), elevations.max()
        return limits
