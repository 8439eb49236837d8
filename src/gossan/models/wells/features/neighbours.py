"""What the training wells nearby were logged as. A well is never its own neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.models.wells.copies import SAME_SITE
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import POSITION, STRATA, Features
from gossan.spatial.estimation.spacing import distances_between_sites
from gossan.spatial.wells.resampling import nearest

NEAREST = 10

REACH = 4
"""In units of `Neighbours.spacing`. Further from the training wells, position is no guide."""

SHORT_UNIT = 50
"""In steps. A well counts for half where a stratigraphic unit is this thin."""

SMOOTHING = (2, 15, 75)
"""Half-widths in steps: beds drift up and down between wells."""


@dataclass(frozen=True)
class Neighbours:
    """Well `n` is in `groups[n]`, at `sites[n]`, and has the `rock` from `starts[n]` on, at each
    `level`: minus its elevation. `units[n]` counts its classes in each stratigraphic unit."""

    groups: np.ndarray
    sites: Floats
    starts: Indices
    level: np.ndarray
    rock: np.ndarray
    units: np.ndarray
    step: np.ndarray

    @classmethod
    def of(cls, logs: Sequence[Log], classes: int, units: int, step: float) -> Neighbours:
        logs = [log for log in logs if not log.twin]
        counts, level, rock = np.zeros((len(logs), units + 1, classes), np.float32), [], []
        for well_counts, log in zip(counts, logs, strict=True):
            pairs = (log.strata[log.labelled] + 1) * classes + log.rock[log.labelled, None]
            well_counts += np.bincount(pairs.ravel(), minlength=well_counts.size).reshape(
                well_counts.shape
            )
            nodes = log.labelled[~np.isnan(log.xyz[log.labelled, 2])]
            nodes = nodes[np.argsort(-log.xyz[nodes, 2], kind="stable")]
            level.append(-log.xyz[nodes, 2].astype(np.float32))
            rock.append(log.rock[nodes].astype(np.int8))
        return cls(
            np.array([log.group for log in logs]),
            np.array([log.site for log in logs]),
            np.cumsum([0, *map(len, rock)]),
            np.concatenate(level),
            np.concatenate(rock),
            counts[:, 1:],
            np.array(step),
        )

    @cached_property
    def spacing(self) -> float:
        """The distance to the nearest other well that nine wells in ten are within."""
        sites = np.unique(self.sites[~np.isnan(self.sites[:, 0])], axis=0)
        if len(sites) < 2:
            return np.nan
        return float(np.quantile(distances_between_sites(sites), 0.9))

    def reaches(self, log: Log) -> bool:
        """Whether `log` is near enough to a training well for its position to be a guide."""
        return bool((self._distances(log) <= REACH * self.spacing).any())

    def group_of(self, log: Log) -> str:
        """The group of the training well that `log` is, even if renamed; "" for a new well."""
        distances = self._distances(log)
        is_far = distances > self.spacing / 10
        same = (distances <= SAME_SITE) | ((self.groups == log.name) & ~is_far)
        return str(self.groups[same][0]) if same.any() else ""

    def nearest_wells(self, log: Log, count: int) -> Indices:
        """The numbers of up to `count` other wells that have a position, from the nearest."""
        distances = self._distances(log)
        has_rock = np.diff(self.starts) > 0
        others = np.flatnonzero((self.groups != log.group) & has_rock & ~np.isnan(distances))
        return others[np.argsort(distances[others], kind="stable")[:count]]

    def logged_in(self, well: int) -> tuple[np.ndarray, np.ndarray]:
        """A well's levels, from the top down, and its rock at each."""
        span = slice(self.starts[well], self.starts[well + 1])
        return self.level[span], self.rock[span]

    def nearest_two(self, log: Log) -> Features:
        """The ROZ paper's features: the two nearest wells' rock at each elevation, and distance."""
        distance, rock = self._rock_of_nearest(log, 2)
        both = np.vstack([np.where(rock < 0, np.nan, rock), distance[:, None].repeat(len(log), 1)])
        return Features.of(both.T / [1, 1, self.spacing, self.spacing], POSITION)

    def shares(self, log: Log) -> Features:
        """Each class's share of the nearby wells' rock around each elevation, by inverse square
        distance; and how much that rests on."""
        distance, rock = self._rock_of_nearest(log, NEAREST)
        weight = np.nan_to_num(1 / (distance / self.spacing + 0.1) ** 2)
        classes, nodes = self.units.shape[2], np.arange(len(log))
        votes = np.zeros((len(log), classes + 1))
        for well_weight, well_rock in zip(weight, rock, strict=True):
            votes[nodes, well_rock] += well_weight
        spans = np.array([(-half, half) for half in SMOOTHING])
        votes = log.nodes.means(votes[:, :-1], nodes, spans)
        total = votes.sum(axis=2, keepdims=True)
        total[total < 1e-9] = np.nan
        parts = (votes / total).reshape(len(log), -1), np.log1p(total[:, 1])
        return Features.of(np.hstack(parts).round(5), POSITION)

    def in_units(self, log: Log, by_distance: bool) -> Features:
        """Each class's share of the same stratigraphic unit in other wells, the nearer the more."""
        distance = np.zeros(len(self.groups))
        if by_distance:
            distance = np.nan_to_num(self._distances(log) / self.spacing, nan=1e3)
        weight = np.where(self.groups == log.group, 0, 1 / (distance + 0.5) ** 2)
        length = self.units.sum(axis=2, keepdims=True)
        votes = np.einsum("w,wuc->uc", weight, self.units / (length + SHORT_UNIT))
        total = votes.sum(axis=1, keepdims=True)
        shares = np.pad(
            votes / np.where(total > 0, total, np.nan), ((0, 1), (0, 0)), constant_values=np.nan
        )
        return Features.of(shares[log.strata], STRATA)

    def _distances(self, log: Log) -> Floats:
        return np.asarray(np.hypot(*(self.sites - log.site).T))

    def _rock_of_nearest(self, log: Log, count: int) -> tuple[Floats, np.ndarray]:
        """The nearest wells' distances, and their rock at the elevation of each node, or -1."""
        distances = self._distances(log)
        distance, rock = np.full(count, np.nan), np.full((count, len(log)), -1)
        for rank, well in enumerate(self.nearest_wells(log, count)):
            level, logged = self.logged_in(well)
            closest = nearest(level, -log.xyz[:, 2])
            same_level = np.abs(level[closest] + log.xyz[:, 2]) <= 2 * self.step
            distance[rank], rock[rank] = distances[well], np.where(same_level, logged[closest], -1)
        return distance, rock
