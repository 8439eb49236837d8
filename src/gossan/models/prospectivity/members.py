"""The maps that occurrences teach, and how they are weighed against those that need none.

All that sees an occurrence is fitted here, so what is kept out of `found` is kept out of it all.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.models.prospectivity import trees, weights_of_evidence
from gossan.models.prospectivity.blocks import Blocks
from gossan.models.prospectivity.faults import USUAL_ALPHA, FaultLaw
from gossan.models.prospectivity.success import percentile
from gossan.models.prospectivity.terrain import Terrain
from gossan.spatial.intervals import Floats, Indices

Method = Literal["ensemble", "ganomaly", "pathfinders", "trees", "faults", "weights-of-evidence"]

SAY = {"trees": 3.0, "ganomaly": 1.0, "pathfinders": 0.3, "faults": 2.0}
"""Each member's weight, were it the best at finding the known occurrences."""

UNTESTED = {"ganomaly": 1.0, "pathfinders": 0.5, "faults": 0.5}
"""The weights with too few occurrences to test the members on."""

FEWEST_OCCURRENCES = 8
INNER_FOLDS, INNER_TREES = 4, 25
REFERENCE_CELLS = 3000


@dataclass(frozen=True)
class Evidence:
    """What is the same in every fold. `anomaly` is GANomaly's map, and `rows` describe the cells
    to the trees; either is empty if the method has no use for it."""

    terrain: Terrain
    anomaly: np.ndarray
    rows: np.ndarray

    @cached_property
    def layers(self) -> dict[str, np.ndarray]:
        return weights_of_evidence.evidence_layers(self.terrain)


@dataclass(frozen=True)
class Members:
    """`say` has the weight of each member that there is."""

    say: dict[str, float]
    law: FaultLaw | None = None
    forest: dict[str, np.ndarray] | None = None
    weights: pd.DataFrame | None = None

    def maps(self, evidence: Evidence, cells: Indices | slice) -> dict[str, np.ndarray]:
        terrain, maps = evidence.terrain, {}
        for name in self.say:
            if name == "trees" and self.forest:
                maps[name] = trees.votes(self.forest, evidence.rows[cells])
            elif name == "faults" and self.law and terrain.fault_distance is not None:
                maps[name] = self.law.nearness(terrain.fault_distance[cells])
            elif name == "weights-of-evidence":
                maps[name] = weights_of_evidence.log_odds(self.weights, evidence.layers)[cells]
            elif name in ("ganomaly", "pathfinders"):
                maps[name] = (evidence.anomaly if name == "ganomaly" else terrain.pathfinder_mean)[
                    cells
                ]
        return maps

    def combined(self, maps: Mapping[str, np.ndarray], among: slice = slice(None)) -> np.ndarray:
        """A lone member's own values, or else the weighted mean of their percentiles."""
        if len(self.say) == 1:
            return next(iter(maps.values()))
        ranks = [percentile(values, values[among]) for values in maps.values()]
        return np.asarray(np.average(ranks, 0, [self.say[name] for name in maps]))


@dataclass(frozen=True)
class Teacher:
    """`ring` is the width of a ring around faults, and `alpha` a stated one."""

    method: Method
    evidence: Evidence
    blocks: Blocks
    ring: float
    rings: int
    alpha: float | None
    seed: int

    def fit(self, found: Indices, area: np.ndarray) -> Members:
        """From those of the cells `found` that are in `area`, which is true for some of the
        cells."""
        found, method = found[area[found]], self.method
        members, cells = Members({method: 1.0}, self.law(found, area)), np.flatnonzero(area)
        if method == "weights-of-evidence":
            return replace(
                members, weights=weights_of_evidence.weigh(self.evidence.layers, found, cells)
            )
        if method == "trees" or (method == "ensemble" and len(found) >= FEWEST_OCCURRENCES):
            members = replace(
                members, forest=trees.grow(self.evidence.rows, found, cells, self.seed)
            )
        if method != "ensemble":
            return members
        faults = members.law is not None and members.law.holds
        say = {
            n: w
            for n, w in (SAY if members.forest else UNTESTED).items()
            if faults or n != "faults"
        }
        members = replace(members, say=say)
        return (
            replace(members, say=self._earned(members, found, area)) if members.forest else members
        )

    def law(self, found: Indices, area: np.ndarray) -> FaultLaw | None:
        terrain = self.evidence.terrain
        if terrain.fault_distance is None:
            return None
        if self.alpha is not None or len(found) < FEWEST_OCCURRENCES:
            return FaultLaw(
                self.ring, self.rings, USUAL_ALPHA if self.alpha is None else self.alpha
            )
        places = terrain.ground.lattice.centres(terrain.ground.cells[found])
        weights = 1 / KDTree(places).query_ball_point(places, self.ring, return_length=True)
        return FaultLaw.fit(self.ring, self.rings, terrain.fault_distance, found, weights, area)

    def _earned(self, members: Members, found: Indices, area: np.ndarray) -> dict[str, float]:
        """Each member's say falls with the cube of its skill against the best one's. The trees' is
        measured on inner blocks."""
        random = np.random.default_rng(self.seed)
        reference = random.choice(np.flatnonzero(area), REFERENCE_CELLS)
        maps = replace(members, forest=None).maps(self.evidence, np.append(found, reference))
        auc = {n: percentile(m[: len(found)], m[len(found) :]).mean() for n, m in maps.items()}
        auc["trees"] = self._inner_ranks(found, area, reference).mean()
        skill = {name: max(value - 0.5, 0.02) for name, value in auc.items()}
        say = {name: weight * skill[name] ** 3 for name, weight in members.say.items()}
        return {name: float(weight / sum(say.values())) for name, weight in say.items()}

    def _inner_ranks(self, found: Indices, area: np.ndarray, reference: Indices) -> Floats:
        cells = np.append(found, reference)
        rows, stitched = self.evidence.rows, np.full(len(cells), 0.5)
        for held, usable in self.blocks.splits(found, INNER_FOLDS, self.seed + 1):
            if len(seen := found[usable[found]]):
                forest = trees.grow(rows, seen, np.flatnonzero(usable & area), self.seed, INNER_TREES)
                votes = trees.votes(forest, rows[cells])
                stitched[held[cells]] = percentile(votes[held[cells]], votes[len(found) :])
        return percentile(stitched[: len(found)], stitched[len(found) :])
