"""The prospectivity model, as Python users see it."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
import pyproj
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gossan.arrays import Indices
from gossan.columns.assays import find_variable, matching_headers
from gossan.errors import InputError, SettingsError
from gossan.models.maps import scoring, supervised
from gossan.models.maps.anomalies import Anomalies
from gossan.models.maps.ensemble import (
    FEWEST_OCCURRENCES,
    TAUGHT,
    EnsembleFitter,
    MapEvidence,
    MapMethod,
    Members,
)
from gossan.models.maps.evidence_layers import EvidenceLayers
from gossan.models.maps.faults import FaultLaw
from gossan.models.maps.ganomaly import Ganomaly
from gossan.models.maps.layers import Transform, pathfinders, usable_elements
from gossan.models.maps.map import ProspectivityMap
from gossan.models.maps.scoring import MAP, Validation
from gossan.models.maps.success import Success, percentile
from gossan.models.maps.validation_blocks import ValidationBlocks
from gossan.spatial.maps.gridding import Interpolation, SurveyMask
from gossan.spatial.maps.spectra import ORDER, Butterworth
from gossan.spatial.maps.survey import Survey
from gossan.spatial.projection import known_crs
from gossan.spatial.requirements import (
    COUNT,
    FINITE,
    NOT_NEGATIVE,
    POSITIVE,
    SEED,
    instance_of,
    one_of,
    whole_number,
)

MOST_CELLS = 3_000_000
RING = 1000
"""In metres."""

Domain = Literal["spatial", "frequency"]


class Prospectivity(BaseEstimator):  # type: ignore[misc]
    """Map where a survey's pathfinders, faults and known occurrences point to more.

    It takes what `read_survey` gives. Fitting scores the map on unseen blocks too, if there are
    occurrences. The parameters are the options of `gossan prospect`, except `network`: a
    `Ganomaly`.

    Attributes
    ----------
    map_
        The fitted survey's map.
    validation_
        Its success and the baselines', or None.
    members_
        Each member's `say`, and the fault `law`.
    """

    def __init__(
        self,
        elements: Sequence[str] | str,
        *,
        method: MapMethod = "ensemble",
        cell: float | None = None,
        reach: float | None = None,
        transform: Transform = "log",
        interpolation: Interpolation = "idw",
        domain: Domain | None = None,
        low_pass: float | None = None,
        high_pass: float | None = None,
        order: int = ORDER,
        ring: float | None = None,
        rings: int = 4,
        alpha: float | None = None,
        network: Ganomaly | None = None,
        networks: int = 3,
        block: float | None = None,
        buffer: float | None = None,
        seed: int = 0,
    ) -> None:
        self.elements = elements
        self.method = method
        self.cell = cell
        self.reach = reach
        self.transform = transform
        self.interpolation = interpolation
        self.domain = domain
        self.low_pass = low_pass
        self.high_pass = high_pass
        self.order = order
        self.ring = ring
        self.rings = rings
        self.alpha = alpha
        self.network = network
        self.networks = networks
        self.block = block
        self.buffer = buffer
        self.seed = seed

    def fit(self, survey: Survey) -> Self:
        self._check_settings()
        self.pathfinders_ = pathfinders(_checked(survey), self.elements)
        self.elements_ = list(dict.fromkeys([*self.pathfinders_, *usable_elements(survey)]))
        self.layers_, self.faults_ = list(survey.layers), bool(len(survey.faults))
        self.ranges_ = survey.samples[self.elements_].agg(["min", "max"]).to_dict("list")
        self.classes_: list[str] = []
        self.taught_: dict[str, Any] = {"crs": survey.crs, "metre": survey.metre}
        terrain = self._terrain(
            survey, {name: name for name in self.elements_}, self.cell, self.reach
        )
        found = _found(terrain)
        self._check(terrain, found)
        self.blocks_ = ValidationBlocks.of(terrain.ground, survey.metre, self.block, self.buffer)
        self.members_, self.anomalies_, self.map_, maps = self._learn(terrain, self.method, found)
        self.validation_: Validation | None = None
        if len(found):
            self.validation_ = Validation(
                found, maps, scoring.baselines(terrain, found, self.blocks_)
            )
        taught = self.members_.learnt or self.members_.weights is not None or self.members_.law
        self.taught_ |= {
            "places": survey.occurrences[["x", "y"]].to_numpy().tolist() if taught else [],
            "buffer": self.blocks_.buffer,
        }
        self.fit_id_ = uuid.uuid4().hex
        return self

    def predict(
        self,
        survey: Survey,
        cell: float | None = None,
        reach: float | None = None,
        alias: Mapping[str, str] | None = None,
    ) -> ProspectivityMap:
        """Another survey's map. Its occurrences teach nothing. `alias` gives elements' headers."""
        check_is_fitted(self)
        if self.method == "faults" and not len(_checked(survey).faults):
            raise InputError("This model is of faults alone, so it needs --faults.")
        terrain = self._terrain(_checked(survey), self.headers(survey, alias or {}), cell, reach)
        seeds = self.anomalies_.scores(terrain) if self.anomalies_ else None
        members = self.members_.in_unit(survey.metre / self._fitted_metre)
        return self._mapped(members, self._evidence(terrain, seeds, bool(members.learnt)), seeds)

    def learnt_from(self, survey: Survey) -> np.ndarray:
        """Whether each of a survey's occurrences is within the buffer of one that taught the
        model."""
        known, places = survey.occurrences[["x", "y"]], self.taught_["places"]
        if not (len(known) and places):
            return np.zeros(len(known), bool)
        if survey.crs and self.taught_["crs"]:
            move = pyproj.Transformer.from_crs(survey.crs, self.taught_["crs"], always_xy=True)
            known = np.nan_to_num(
                np.column_stack(move.transform(known["x"], known["y"])), posinf=1e15
            )
        return np.asarray(KDTree(places).query(known)[0] <= self.taught_["buffer"])

    def headers(self, survey: Survey, alias: Mapping[str, str]) -> dict[str, str]:
        """The survey's header for each of the model's elements that it has."""
        named = {find_variable(name, self.elements_): header for name, header in alias.items()}
        found = {
            name: pathfinders(survey, [named.get(name, name)])[0] for name in self.pathfinders_
        }
        usable = usable_elements(survey)
        for name in self.elements_[len(found) :]:
            if matches := matching_headers(named.get(name, name), usable):
                found[name] = matches[0]
        return found

    def compare_with_paper(self) -> pd.DataFrame:
        """GANomaly's success in the spatial and frequency domains, with and without the fault
        term."""
        if not hasattr(self, "map_") or self.validation_ is None:
            raise SettingsError("The comparison needs a fit with occurrences to score on.")
        terrain, found, rows = self.map_.terrain, self.validation_.found, []
        for domain, band in {"spatial": None, "frequency": self.band(terrain.ground)}.items():
            own = replace(terrain, band=band)
            for term in ("without", "with")[: 1 + self.faults_]:
                given = own if term == "with" else replace(own, fault_distance=None)
                members, _, _, maps = self._learn(given, "ganomaly", found)
                term = "with, but off" if members.law and not members.law.holds else term
                rows.append({"domain": domain, "fault_term": term} | maps[MAP].scores)
        return pd.DataFrame(rows)

    def band(self, ground: SurveyMask) -> Butterworth:
        factor = ground.metre / self._fitted_metre
        shortest, longest = (cut and cut * factor for cut in (self.low_pass, self.high_pass))
        return Butterworth.for_spacing(ground.spacing, shortest, longest, self.order, ground.metre)

    @property
    def _fitted_metre(self) -> float:
        """A metre in the fitted survey's unit, which is that of every length that the model has."""
        if "metre" in self.taught_:
            return float(self.taught_["metre"])
        # Some stored models give only their CRS.
        crs = self.taught_["crs"]
        return 1 / known_crs(crs).axis_info[0].unit_conversion_factor if crs else 1.0

    def _check_settings(self) -> None:
        instance_of(str).alone_or_listed().check(elements=self.elements)
        one_of(get_args(MapMethod)).check(method=self.method)
        one_of(get_args(Transform)).check(transform=self.transform)
        one_of(get_args(Interpolation)).check(interpolation=self.interpolation)
        one_of(get_args(Domain)).or_none.check(domain=self.domain)
        POSITIVE.or_none.check(
            low_pass=self.low_pass, high_pass=self.high_pass, ring=self.ring, block=self.block
        )
        NOT_NEGATIVE.or_none.check(buffer=self.buffer)
        FINITE.or_none.check(alpha=self.alpha)
        COUNT.check(order=self.order, networks=self.networks)
        whole_number(1, 1000).check(rings=self.rings)
        instance_of(Ganomaly).or_none.check(network=self.network)
        SEED.check(seed=self.seed)
        # The filter refuses cut-offs that are the wrong way round.
        Butterworth(self.low_pass, self.high_pass)

    def _terrain(
        self, survey: Survey, headers: Mapping[str, str], cell: float | None, reach: float | None
    ) -> EvidenceLayers:
        ground = SurveyMask.of(survey, cell, reach, MOST_CELLS)
        terrain = EvidenceLayers.of(
            survey, ground, self.pathfinders_, headers, self.transform, self.interpolation
        )
        if not np.ptp(terrain.pathfinder_mean) and self.method != "faults":
            raise InputError(
                f"No pathfinder varies ({', '.join(self.pathfinders_)}), so none points anywhere."
            )
        filtered = self.domain == "frequency" or (
            not self.domain and (self.low_pass or self.high_pass)
        )
        return replace(terrain, band=self.band(ground)) if filtered else terrain

    def _check(self, terrain: EvidenceLayers, found: Indices) -> None:
        if self.method in TAUGHT and len(found) < FEWEST_OCCURRENCES:
            raise InputError(
                f"--method {self.method} needs occurrences in {FEWEST_OCCURRENCES} cells of the "
                f"map, and there are {len(found)}."
            )
        if self.method == "faults" and not self.faults_:
            raise InputError("--method faults needs --faults.")

    def _learn(
        self, terrain: EvidenceLayers, method: MapMethod, found: Indices
    ) -> tuple[Members, Anomalies | None, ProspectivityMap, dict[str, Success]]:
        networks: dict[FaultLaw | None, tuple[Anomalies, np.ndarray]] = {}

        def trained(law: FaultLaw | None) -> tuple[Anomalies, np.ndarray]:
            if law not in networks:
                distance, seeds = (
                    terrain.fault_distance,
                    range(self.seed, self.seed + self.networks),
                )
                favour = None if law is None or distance is None else law.favour(distance)
                anomalies = Anomalies.fit(self.network or Ganomaly(), terrain, seeds, favour)
                networks[law] = anomalies, anomalies.scores(terrain)
            return networks[law]

        def term(members: Members) -> FaultLaw | None:
            """Folds that fit much the same α share their networks."""
            law = members.law if method == "ganomaly" else None
            return (
                FaultLaw(law.width, law.rings, round(law.alpha, 1)) if law and law.holds else None
            )

        def evidence_for(members: Members) -> MapEvidence:
            if method != "ganomaly":
                return shared
            return self._evidence(terrain, trained(term(members))[1], False)

        described = method in supervised.LEARNERS or (
            method == "ensemble" and len(found) >= FEWEST_OCCURRENCES
        )
        shared = self._evidence(
            terrain,
            trained(None)[1] if method in ("ensemble", *supervised.LEARNERS) else None,
            described,
        )
        ring = self.ring or RING * terrain.survey.metre
        teacher = EnsembleFitter(
            method,
            shared,
            self.blocks_,
            ring,
            self.rings,
            self.alpha,
            self.seed,
            len(found) >= FEWEST_OCCURRENCES,
        )
        members = teacher.fit(found, np.ones(len(self.blocks_.block), bool))
        anomalies, seeds = (
            trained(term(members))
            if method in ("ensemble", "ganomaly", *supervised.LEARNERS)
            else (None, None)
        )
        mapped = self._mapped(members, evidence_for(members), seeds)
        return (
            members,
            anomalies,
            mapped,
            scoring.held_out(teacher, found, evidence_for) if len(found) else {},
        )

    def _evidence(
        self, terrain: EvidenceLayers, seeds: np.ndarray | None, described: bool
    ) -> MapEvidence:
        anomaly = np.empty(0) if seeds is None else seeds.mean(axis=0)
        given = terrain, anomaly, self.elements_, self.layers_, self.faults_
        return MapEvidence(
            terrain, anomaly, supervised.describe(*given) if described else np.empty((0, 0))
        )

    def _mapped(
        self, members: Members, evidence: MapEvidence, seeds: np.ndarray | None
    ) -> ProspectivityMap:
        maps = members.maps(evidence, slice(None))
        parts = seeds if list(maps) == ["ganomaly"] and seeds is not None else maps.values()
        spread = 100 * np.std([percentile(one) for one in parts], axis=0)
        return ProspectivityMap(evidence.terrain, members.combined(maps), maps, spread)


def _found(terrain: EvidenceLayers) -> Indices:
    cells = scoring.occurrence_cells(terrain)
    return np.unique(cells[cells >= 0])


def _checked(survey: object) -> Survey:
    if not isinstance(survey, Survey):
        raise InputError("Give the survey as gossan.read_survey returns it. It takes frames too.")
    return survey
