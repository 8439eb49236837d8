"""The maps that are learnt from occurrences, and their weights beside the maps that need none.

Everything that sees an occurrence is fitted here, so one that is left out of `found` cannot leak.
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

PRIOR_WEIGHTS = {
    "trees": 2.0,
    "regression": 1.5,
    "ganomaly": 1.2,
    "pathfinders": 0.2,
    "faults": 2.5,
}
"""Each member's weight before it is multiplied by its skill on the known occurrences."""

WEIGHTS_WITHOUT_OCCURRENCES = {"ganomaly": 1.0, "pathfinders": 0.5, "faults": 0.5}
"""The weights with too few occurrences to test the members on."""

SUPERVISED_METHODS = ("trees", "regression", "weights-of-evidence")
"""The methods that cannot do without occurrences."""

FEWEST_OCCURRENCES = 8
INNER_FOLDS = 4
REFERENCE_CELLS = 3000


@dataclass(frozen=True)
class MapEvidence:
    """The inputs that are the same in every fold.

    `anomaly` is GANomaly's map, and `rows` are the learners' features for each cell. Either is
    empty if the method does not use it.
    """

    evidence_layers: EvidenceLayers
    anomaly: np.ndarray
    rows: np.ndarray

    @cached_property
    def anomaly_upstream(self) -> np.ndarray:
        """Each cell's anomaly averaged with its catchment's, as samples lie below their source."""
        around = self.evidence_layers.smoothed(
            self.evidence_layers.survey_mask.raster(self.anomaly), CATCHMENT
        )
        return np.asarray((self.anomaly + around) / 2)

    @cached_property
    def layers(self) -> dict[str, np.ndarray]:
        return weights_of_evidence.cell_values(self.evidence_layers)


@dataclass(frozen=True)
class Members:
    """The fitted members of the ensemble, with the weight of each.

    It holds whatever was fitted: the fault law, each learner's arrays, and `weights`, the table of
    weights of evidence.
    """

    member_weights: dict[str, float]
    law: FaultLaw | None = None
    learner_arrays: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    weights: pd.DataFrame | None = None

    def in_unit(self, factor: float) -> Members:
        """For a map whose lengths are `factor` times the numbers that these were fitted on."""
        law = self.law and replace(self.law, width=self.law.width * factor, table=None)
        weights = self.weights
        if weights is not None:
            is_distance = weights["layer"] == weights_of_evidence.FAULTS
            weights = weights.assign(cut=weights["cut"] * np.where(is_distance, factor, 1))
        return replace(self, law=law, weights=weights)

    def maps(self, evidence: MapEvidence, cells: Indices | slice) -> dict[str, np.ndarray]:
        evidence_layers, maps = evidence.evidence_layers, {}
        for name in self.member_weights:
            if name in self.learner_arrays:
                maps[name] = supervised.predict(self.learner_arrays[name], evidence.rows[cells])
            elif name == "faults" and self.law and evidence_layers.fault_distance is not None:
                maps[name] = self.law.nearness(evidence_layers.fault_distance[cells])
            elif name == "weights-of-evidence":
                maps[name] = weights_of_evidence.log_odds(self.weights, evidence.layers)[cells]
            elif name == "ganomaly":
                maps[name] = evidence.anomaly_upstream[cells]
            elif name == "pathfinders":
                maps[name] = evidence_layers.pathfinder_mean[cells]
        return maps

    def combined(self, maps: Mapping[str, np.ndarray], among: slice = slice(None)) -> np.ndarray:
        """The weighted mean of the members' percentiles. A single member keeps its values."""
        if len(self.member_weights) == 1:
            return next(iter(maps.values()))
        ranks = [percentile(values, values[among]) for values in maps.values()]
        return np.asarray(np.average(ranks, 0, [self.member_weights[name] for name in maps]))


@dataclass(frozen=True)
class EnsembleFitter:
    """Fits `Members` to any subset of the occurrences.

    `ring` is the width of a ring around faults, and `alpha` the fault law's exponent if the user
    gave one. Whether there are enough occurrences to learn from is decided for the whole survey, so
    that every fold is fitted in the same way.
    """

    method: MapMethod
    evidence: MapEvidence
    blocks: ValidationBlocks
    ring: float
    rings: int
    alpha: float | None
    seed: int
    has_enough_occurrences: bool

    def fit(self, found: Indices, area: np.ndarray) -> Members:
        """Fit to the occurrence cells `found`, using only the cells where `area` is true."""
        found, cells = found[area[found]], np.flatnonzero(area)
        fault_law = self.law(found, area)
        if self.method == "weights-of-evidence":
            table = weights_of_evidence.weigh(self.evidence.layers, found, cells)
            return Members({self.method: 1.0}, fault_law, weights=table)
        if self.method != "ensemble":
            names = [self.method] if self.method in supervised.LEARNERS else []
            learners = self._fit_learners(names, found, cells, quick=False)
            return Members({self.method: 1.0}, fault_law, learners)

        can_learn = self.has_enough_occurrences and len(found) > 0
        weights = dict(PRIOR_WEIGHTS if can_learn else WEIGHTS_WITHOUT_OCCURRENCES)
        if fault_law is None or not fault_law.holds:
            del weights["faults"]
        if not can_learn:
            return Members(weights, fault_law)
        learners = self._fit_learners(supervised.LEARNERS, found, cells, quick=False)
        members = Members(weights, fault_law, learners)
        return Members(self._weights_by_skill(members, found, area), fault_law, learners)

    def law(self, found: Indices, area: np.ndarray) -> FaultLaw | None:
        evidence_layers = self.evidence.evidence_layers
        if evidence_layers.fault_distance is None:
            return None
        if self.alpha is not None:
            return FaultLaw(self.ring, self.rings, self.alpha)
        if not self.has_enough_occurrences or not len(found):
            return FaultLaw(self.ring, self.rings, USUAL_ALPHA)
        places = evidence_layers.survey_mask.lattice.centres(
            evidence_layers.survey_mask.cells[found]
        )
        cluster_size = KDTree(places).query_ball_point(
            places, self.ring * ROUND_OFF, return_length=True
        )
        weights = 1 / cluster_size
        return FaultLaw.fit(
            self.ring, self.rings, evidence_layers.fault_distance, found, weights, area
        )

    def _fit_learners(
        self, names: Iterable[str], found: Indices, area: Indices, quick: bool
    ) -> dict[str, dict[str, np.ndarray]]:
        rows = self.evidence.rows
        return {
            name: supervised.LEARNERS[name](rows, found, area, self.seed, quick) for name in names
        }

    def _weights_by_skill(
        self, members: Members, found: Indices, area: np.ndarray
    ) -> dict[str, float]:
        """Weight each member by (AUC - 0.5) cubed. The learners' AUC is from inner blocks."""
        reference = np.random.default_rng(self.seed).choice(np.flatnonzero(area), REFERENCE_CELLS)
        cells, count = np.append(found, reference), len(found)
        maps = replace(members, learner_arrays={}).maps(self.evidence, cells)
        maps |= {name: np.full(len(cells), 0.5) for name in members.learner_arrays}
        for held_out, usable in self.blocks.splits(found, INNER_FOLDS, self.seed + 1):
            names = members.learner_arrays if usable[found].any() else ()
            learners = self._fit_learners(
                names, found[usable[found]], np.flatnonzero(usable & area), quick=True
            )
            for name, arrays in learners.items():
                values = supervised.predict(arrays, self.evidence.rows[cells])
                maps[name][held_out[cells]] = percentile(values[held_out[cells]], values[count:])
        skill = {
            name: max(percentile(values[:count], values[count:]).mean() - 0.5, 0.02)
            for name, values in maps.items()
        }
        weights = {
            name: weight * skill[name] ** 3 for name, weight in members.member_weights.items()
        }
        return {name: float(weight / sum(weights.values())) for name, weight in weights.items()}
