"""A well as a learner's rows or a network's channels: its curves, place and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.models.wells.features import windows
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.neighbours import Neighbours
from gossan.models.wells.features.peaks import peaks_around
from gossan.models.wells.features.redox import FrontCovariance, fit_covariance, kriged_oxidation
from gossan.models.wells.features.windows import ALWAYS, POSITION, STRATA, Features
from gossan.models.wells.method import LogMethod, Task


@dataclass(frozen=True)
class FeatureBuilder:
    """`origin` and `extent` standardise depth, x, y and z. `front` is for kriging an
    oxidation tongue, where the method has one and the wells have positions."""

    method: LogMethod
    neighbours: Neighbours
    origin: Floats
    extent: Floats
    front: FrontCovariance | None = None

    @classmethod
    def of(cls, method: LogMethod, task: Task, logs: Sequence[Log]) -> FeatureBuilder:
        places = pd.DataFrame(np.vstack([_places(log)[::20] for log in logs]))
        neighbours = Neighbours.of(logs, len(task.classes), task.units, task.step)
        origin, extent = places.mean().to_numpy(), places.std(ddof=0).to_numpy() + 1
        front = None
        if method.redox and method.finds_tongue and method.neighbours and neighbours.spacing > 0:
            front = fit_covariance(logs, neighbours, method.redox)
        return cls(method, neighbours, origin, extent, front)

    def context(self, log: Log) -> Features:
        """The features that learners and networks share, at every node."""
        method, places = self.method, (_places(log) - self.origin) / self.extent
        parts = [Features.of(np.full((len(log), int(method.flag_twins)), log.twin), ALWAYS)]
        if method.coordinates:
            parts += [Features.of(places[:, :1], ALWAYS), Features.of(places[:, 1:], POSITION)]
        if not method.window:
            parts.append(self.neighbours.in_units(log, by_distance=method.neighbours))
        if method.neighbours and self.neighbours.spacing > 0:
            from_neighbours = (
                self.neighbours.nearest_two if method.window else self.neighbours.shares
            )
            parts.append(from_neighbours(log))
        if method.redox and self.front:
            parts.append(kriged_oxidation(log, self.neighbours, method.redox, self.front))
        if method.finds_tongue:
            parts.append(peaks_around(log))
        return Features.joined(*parts)

    def rows(self, log: Log, nodes: Indices, context: Features) -> Features:
        window, strata = self.method.window, log.strata[nodes]
        return Features.joined(
            windows.floating(log, nodes, *window) if window else windows.multiscale(log, nodes),
            Features.of(np.where(strata < 0, np.nan, strata), STRATA),
            Features(context.values[nodes], context.sources),
        )

    def channels(self, log: Log, context: Features) -> Features:
        """A network's input: blanks are zero, spikes are clipped, and values are 16-bit."""
        curves = Features.of(log.curves) if self.method.window else windows.channels(log)
        both = Features.joined(curves, context)
        return Features(np.nan_to_num(both.values).clip(-8, 8).astype(np.float16), both.sources)


def _places(log: Log) -> Floats:
    return np.column_stack([log.nodes.depth, log.xyz])
