"""The maps that occurrences teach, and how they are weighed against those that need none.

All that sees an occurrence is fitted here, so what is kept out of `found` is kept out of it all.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import Indices
from gossan.models.maps import supervised, weights_of_evidence
from gossan.models.maps.evidence_layers import CATCHMENT, EvidenceLayers
from gossan.models.maps.faults import USUAL_ALPHA, FaultLaw
from gossan.models.maps.success import percentile
from gossan.models.maps.validation_blocks import ValidationBlocks
from gossan.spatial.maps.lattice import ROUND_OFF

MapMethod = Literal[
    "ensemble", "ganomaly", "pathfinders", "trees", "regression", "faults", "weights-of-evidence"
]

SAY = {"trees": 2.0, "regression": 1.5, "ganomaly": 1.2, "pathfinders": 0.2, "faults": 2.5}
"""Each member's weight, were it the best at finding the known occurrences."""

UNTESTED = {"ganomaly": 1.0, "pathfinders": 0.5, "faults": 0.5}
"""The weights with too few occurrences to test the members on."""

TAUGHT = ("trees", "regression", "weights-of-evidence")
"""The methods that cannot do without occurrences."""

FEWEST_OCCURRENCES = 8
INNER_FOLDS = 4
REFERENCE_CELLS = 3000


@dataclass(frozen=True)
class MapEvidence:
    """What is the same in every fold. `anomaly` is GANomaly's map, and `rows` describe the cells
    to the learners; either is empty if the method has no use for it."""

    terrain: EvidenceLayers
    anomaly: np.ndarray
    rows: np.ndarray

    @cached_property
    def anomaly_upstream(self) -> np.ndarray:
        """Half from the catchment around each cell, since a sample lies downstream of its
        source."""
        around = self.terrain.smoothed(self.terrain.ground.raster(self.anomaly), CATCHMENT)
        return np.asarray((self.anomaly + around) / 2)

    @cached_property
    def layers(self) -> dict[str, np.ndarray]:
        return weights_of_evidence.evidence_layers(self.terrain)


@dataclass(frozen=True)
class Members:
    """`say` has the weight of each member that there is."""

    say: dict[str, float]
    law: FaultLaw | None = None
    learnt: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    weights: pd.DataFrame | None = None

    def in_unit(self, factor: float) -> "Members":
        """For a map whose lengths are `factor` times the numbers that these were fitted on."""
        law = self.law and replace(self.law, width=self.law.width * factor, table=None)
        weights = self.weights
        if weights is not None:
            is_distance = weights["layer"] == weights_of_evidence.FAULTS
            weights = weights.assign(cut=weights["cut"] * np.where(is_distance, factor, 1))
        return replace(self, law=law, weights=weights)

    def maps(self, evidence: MapEvidence, cells: Indices | slice) -> dict[str, np.ndarray]:
        terrain, maps = evidence.terrain, {}
        for name in self.say:
            if name in self.learnt:
                maps[name] = supervised.likeness(self.learnt[name], evidence.rows[cells])
            elif name == "faults" and self.law and terrain.fault_distance is not None:
                maps[name] = self.law.nearness(terrain.fault_distance[cells])
            elif name == "weights-of-evidence":
                maps[name] = weights_of_evidence.log_odds(self.weights, evidence.layers)[cells]
            elif name in ("ganomaly", "pathfinders"):
                maps[name] = (
                    evidence.anomaly_upstream if name == "ganomaly" else terrain.pathfinder_mean
                )[cells]
        return maps

    def combined(self, maps: Mapping[str, np.ndarray], among: slice = slice(None)) -> np.ndarray:
        """A lone member's own values, or else the weighted mean of their percentiles."""
        if len(self.say) == 1:
            return next(iter(maps.values()))
        ranks = [percentile(values, values[among]) for values in maps.values()]
        return np.asarray(np.average(ranks, 0, [self.say[name] for name in maps]))


@dataclass(frozen=True)
class EnsembleFitter:
    """`ring` is the width of a ring around faults, and `alpha` a stated one. `taught` says whether
    the whole survey has enough occurrences to learn from, so that every fold follows one recipe."""

    method: MapMethod
    evidence: MapEvidence
    blocks: ValidationBlocks
    ring: float
    rings: int
    alpha: float | None
    seed: int
    taught: bool

    def fit(self, found: Indices, area: np.ndarray) -> Members:
        """From those of the cells `found` that are in `area`, which is true for some of the
        cells."""
        found, method = found[area[found]], self.method
        members, cells = Members({method: 1.0}, self.law(found, area)), np.flatnonzero(area)
        if method == "weights-of-evidence":
            return replace(
                members, weights=weights_of_evidence.weigh(self.evidence.layers, found, cells)
            )
        enough = method == "ensemble" and self.taught and len(found) > 0
        names = [name for name in supervised.LEARNERS if enough or name == method]
        members = replace(members, learnt=self._learnt(names, found, cells, quick=False))
        if method != "ensemble":
            return members
        faults = members.law is not None and members.law.holds
        say = {n: w for n, w in (SAY if enough else UNTESTED).items() if faults or n != "faults"}
        members = replace(members, say=say)
        return replace(members, say=self._earned(members, found, area)) if enough else members

    def law(self, found: Indices, area: np.ndarray) -> FaultLaw | None:
        terrain = self.evidence.terrain
        if terrain.fault_distance is None:
            return None
        if self.alpha is not None or not (self.taught and len(found)):
            return FaultLaw(
                self.ring, self.rings, USUAL_ALPHA if self.alpha is None else self.alpha
            )
        places = terrain.ground.lattice.centres(terrain.ground.cells[found])
        near = KDTree(places).query_ball_point(places, self.ring * ROUND_OFF, return_length=True)
        weights = 1 / near
        return FaultLaw.fit(self.ring, self.rings, terrain.fault_distance, found, weights, area)

    def _learnt(
        self, names: Iterable[str], found: Indices, area: Indices, quick: bool
    ) -> dict[str, dict[str, np.ndarray]]:
        rows = self.evidence.rows
        return {
            name: supervised.LEARNERS[name](rows, found, area, self.seed, quick) for name in names
        }

    def _earned(self, members: Members, found: Indices, area: np.ndarray) -> dict[str, float]:
        """Weight each member by (AUC - 0.5) cubed. The learners' AUC is from inner blocks."""
        reference = np.random.default_rng(self.seed).choice(np.flatnonzero(area), REFERENCE_CELLS)
        cells, count = np.append(found, reference), len(found)
        maps = replace(members, learnt={}).maps(self.evidence, cells)
        maps |= {name: np.full(len(cells), 0.5) for name in members.learnt}
        for held, usable in self.blocks.splits(found, INNER_FOLDS, self.seed + 1):
            names = members.learnt if usable[found].any() else ()
            for name, arrays in self._learnt(
                names, found[usable[found]], np.flatnonzero(usable & area), quick=True
            ).items():
                values = supervised.likeness(arrays, self.evidence.rows[cells])
                maps[name][held[cells]] = percentile(values[held[cells]], values[count:])
        skill = {
            name: max(percentile(m[:count], m[count:]).mean() - 0.5, 0.02)
            for name, m in maps.items()
        }
        say = {name: weight * skill[name] ** 3 for name, weight in members.say.items()}
        return {name: float(weight / sum(say.values())) for name, weight in say.items()}
