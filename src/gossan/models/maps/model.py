"""The prospectivity model, as Python users see it."""

import uuid
from collections.abc import Mapping, Sequence
from copy import copy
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
    SUPERVISED_METHODS,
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

    It takes what `read_survey` gives. If there are occurrences, fitting also scores the map on
    unseen blocks. Lengths are in the unit of the survey's coordinates.

    Parameters
    ----------
    elements
        The pathfinders, as a list or as "Au,Cu,Sb".
    method
        "ensemble", or one method alone: "ganomaly", "pathfinders", "trees", "regression", "faults"
        or "weights-of-evidence".
    cell, reach
        The side of a cell, and how far from a sample the map extends. By default, both follow the
        spacing of the samples.
    transform, interpolation
        How each element is transformed ("log", "clr" or "none"), and then gridded.
    domain
        "frequency" filters the layers, and "spatial" does not. By default, they are filtered if a
        cut-off is given.
    low_pass, high_pass, order
        The shortest and the longest wavelength that the `Butterworth` filter keeps, and its order.
    ring, rings, alpha
        The width (by default, 1,000 m) and number of the rings around faults, and the exponent of
        the fault law. By default, `alpha` is fitted to the occurrences.
    network, networks
        A `Ganomaly`, and how many are trained from different seeds and averaged.
    block, buffer
        The side of the blocks that are held out in scoring, and the margin held out with them.
    seed
        For the networks, the learners and the folds.

    Attributes
    ----------
    map_
        The fitted survey's map, with `raster()`, `targets()` and `at_samples()`.
    cell_
        The side of that map's cells.
    metrics_
        The map's scores on unseen blocks, beside the baselines'. Empty without occurrences.
    pathfinders_, elements_
        The headers of the pathfinders, and of all the elements used.
    members_
        The methods that the map combines, with their weights.

    Examples
    --------
    >>> import gossan
    >>> ground = gossan.stream_sediments(300)
    >>> survey = gossan.read_survey(
    ...     ground.samples, occurrences=ground.occurrences, crs="EPSG:32640"
    ... )
    >>> model = gossan.Prospectivity("Au,Cu,Sb", method="pathfinders", cell=1000).fit(survey)
    >>> model.cell_
    1000.0
    >>> model.metrics_["auc"] > 0.6
    True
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

    @property
    def cell_(self) -> float:
        return self.map_.cell

    def fit(self, survey: Survey) -> Self:
        self._check_settings()
        self.pathfinders_ = pathfinders(_checked_survey(survey), self.elements)
        self.elements_ = list(dict.fromkeys([*self.pathfinders_, *usable_elements(survey)]))
        self.layers_, self.faults_ = list(survey.layers), bool(len(survey.faults))
        self.ranges_ = survey.samples[self.elements_].agg(["min", "max"]).to_dict("list")
        self.class_names_: list[str] = []
        self.training_survey_: dict[str, Any] = {"crs": survey.crs, "metre": survey.metre}
        evidence_layers = self._evidence_layers(
            survey, {name: name for name in self.elements_}, self.cell, self.reach
        )
        found = _cells_with_occurrences(evidence_layers)
        self._check_inputs(evidence_layers, found)
        self.blocks_ = ValidationBlocks.of(
            evidence_layers.survey_mask, survey.metre, self.block, self.buffer
        )
        self.members_, self.anomalies_, self.map_, maps = self._learn(
            evidence_layers, self.method, found
        )
        self.validation_: Validation | None = None
        if len(found):
            baselines = scoring.baselines(evidence_layers, found, self.blocks_)
            self.validation_ = Validation(found, maps, baselines)
        self.metrics_ = self.validation_.metrics if self.validation_ else {}
        members = self.members_
        used_occurrences = members.learner_arrays or members.weights is not None or members.law
        self.training_survey_ |= {
            "places": survey.occurrences[["x", "y"]].to_numpy().tolist()
            if used_occurrences
            else [],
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
        """Another survey's map, made without its occurrences. `alias` gives elements' headers."""
        check_is_fitted(self)
        if self.method == "faults" and not len(_checked_survey(survey).faults):
            raise InputError("This model is of faults alone, so it needs --faults.")
        evidence_layers = self._evidence_layers(
            _checked_survey(survey), self.headers(survey, alias or {}), cell, reach
        )
        scores = self.anomalies_.scores(evidence_layers) if self.anomalies_ else None
        members = self.members_.in_unit(survey.metre / self._fitted_metre)
        evidence = self._evidence(
            evidence_layers, scores, with_features=bool(members.learner_arrays)
        )
        return self._make_map(members, evidence, scores)

    def learnt_from(self, survey: Survey) -> np.ndarray:
        """Whether each of a survey's occurrences is within the buffer of one used in the fit."""
        known, places = survey.occurrences[["x", "y"]], self.training_survey_["places"]
        if not (len(known) and places):
            return np.zeros(len(known), bool)
        if survey.crs and self.training_survey_["crs"]:
            to_fitted_crs = pyproj.Transformer.from_crs(
                survey.crs, self.training_survey_["crs"], always_xy=True
            )
            known = np.column_stack(to_fitted_crs.transform(known["x"], known["y"]))
            # A point that the fitted grid cannot hold is infinitely far, which KDTree refuses.
            known = np.nan_to_num(known, posinf=1e15)
        return np.asarray(KDTree(places).query(known)[0] <= self.training_survey_["buffer"])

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
        """GANomaly's scores in space and in frequency, with and without the fault term."""
        if not hasattr(self, "map_") or self.validation_ is None:
            raise SettingsError("The comparison needs a fit with occurrences to score on.")
        evidence_layers, found, rows = self.map_.evidence_layers, self.validation_.found, []
        for domain, band in {
            "spatial": None,
            "frequency": self.band(evidence_layers.survey_mask),
        }.items():
            filtered = replace(evidence_layers, band=band)
            cases = {"without": replace(filtered, fault_distance=None)}
            if self.faults_:
                cases["with"] = filtered
            for fault_term, layers in cases.items():
                members, _, _, maps = self._learn(layers, "ganomaly", found)
                if members.law and not members.law.holds:
                    fault_term = "with, but off"
                rows.append({"domain": domain, "fault_term": fault_term} | maps[MAP].scores)
        return pd.DataFrame(rows)

    def band(self, survey_mask: SurveyMask) -> Butterworth:
        """The model's filter, in the unit of length of `survey_mask`."""
        factor = survey_mask.metre / self._fitted_metre
        shortest = self.low_pass * factor if self.low_pass else None
        longest = self.high_pass * factor if self.high_pass else None
        return Butterworth.for_spacing(
            survey_mask.spacing, shortest, longest, self.order, survey_mask.metre
        )

    @property
    def _fitted_metre(self) -> float:
        """A metre in the fitted survey's unit, which is that of every length that the model has."""
        if "metre" in self.training_survey_:
            return float(self.training_survey_["metre"])
        # Some stored models give only their CRS.
        crs = self.training_survey_["crs"]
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

    def _evidence_layers(
        self, survey: Survey, headers: Mapping[str, str], cell: float | None, reach: float | None
    ) -> EvidenceLayers:
        survey_mask = SurveyMask.of(survey, cell, reach, MOST_CELLS)
        evidence_layers = EvidenceLayers.of(
            survey, survey_mask, self.pathfinders_, headers, self.transform, self.interpolation
        )
        if not np.ptp(evidence_layers.pathfinder_mean) and self.method != "faults":
            raise InputError(
                f"No pathfinder varies ({', '.join(self.pathfinders_)}), so none points anywhere."
            )
        has_cut_off = bool(self.low_pass or self.high_pass)
        filtered = self.domain == "frequency" if self.domain else has_cut_off
        return (
            replace(evidence_layers, band=self.band(survey_mask)) if filtered else evidence_layers
        )

    def _check_inputs(self, evidence_layers: EvidenceLayers, found: Indices) -> None:
        if self.method in SUPERVISED_METHODS and len(found) < FEWEST_OCCURRENCES:
            raise InputError(
                f"--method {self.method} needs occurrences in {FEWEST_OCCURRENCES} cells of the "
                f"map, and there are {len(found)}."
            )
        if self.method == "faults" and not self.faults_:
            raise InputError("--method faults needs --faults.")

    def _learn(
        self, evidence_layers: EvidenceLayers, method: MapMethod, found: Indices
    ) -> tuple[Members, Anomalies | None, ProspectivityMap, dict[str, Success]]:
        """Fit `method` to the occurrences in the cells `found`.

        Returns its members, any networks, its map, and each map's success on unseen blocks.
        """

        # A dict, since functools.cache cannot be sent to a cluster.
        trained: dict[FaultLaw | None, tuple[Anomalies, np.ndarray]] = {}

        def train_networks(law: FaultLaw | None) -> tuple[Anomalies, np.ndarray]:
            if law not in trained:
                distance = evidence_layers.fault_distance
                favour = None if law is None or distance is None else law.favour(distance)
                seeds = range(self.seed, self.seed + self.networks)
                network = copy(self.network or Ganomaly())
                anomalies = Anomalies.fit(network, evidence_layers, seeds, favour)
                trained[law] = anomalies, anomalies.scores(evidence_layers)
            return trained[law]

        def fault_term(members: Members) -> FaultLaw | None:
            """α is rounded, so that folds that fit much the same law share their networks."""
            law = members.law
            if method != "ganomaly" or not law or not law.holds:
                return None
            return FaultLaw(law.width, law.rings, round(law.alpha, 1))

        def evidence_for(members: Members) -> MapEvidence:
            if method != "ganomaly":
                return shared_evidence
            scores = train_networks(fault_term(members))[1]
            return self._evidence(evidence_layers, scores, with_features=False)

        enough_occurrences = len(found) >= FEWEST_OCCURRENCES
        is_supervised = method in supervised.LEARNERS
        anomaly_is_evidence = is_supervised or method == "ensemble"
        shared_evidence = self._evidence(
            evidence_layers,
            train_networks(None)[1] if anomaly_is_evidence else None,
            with_features=is_supervised or (method == "ensemble" and enough_occurrences),
        )
        fitter = EnsembleFitter(
            method,
            shared_evidence,
            self.blocks_,
            self.ring or RING * evidence_layers.survey.metre,
            self.rings,
            self.alpha,
            self.seed,
            enough_occurrences,
        )
        members = fitter.fit(found, np.ones(len(self.blocks_.block), bool))
        anomalies, anomaly_scores = None, None
        if anomaly_is_evidence or method == "ganomaly":
            anomalies, anomaly_scores = train_networks(fault_term(members))
        fitted_map = self._make_map(members, evidence_for(members), anomaly_scores)
        success = scoring.held_out(fitter, found, evidence_for) if len(found) else {}
        return members, anomalies, fitted_map, success

    def _evidence(
        self,
        evidence_layers: EvidenceLayers,
        anomaly_scores: np.ndarray | None,
        with_features: bool,
    ) -> MapEvidence:
        """`anomaly_scores` has a row for each network. The features are for supervised learners."""
        anomaly = np.empty(0) if anomaly_scores is None else anomaly_scores.mean(axis=0)
        features = np.empty((0, 0))
        if with_features:
            features = supervised.describe(
                evidence_layers, anomaly, self.elements_, self.layers_, self.faults_
            )
        return MapEvidence(evidence_layers, anomaly, features)

    def _make_map(
        self, members: Members, evidence: MapEvidence, anomaly_scores: np.ndarray | None
    ) -> ProspectivityMap:
        maps = members.maps(evidence, slice(None))
        compared = list(maps.values())
        if list(maps) == ["ganomaly"] and anomaly_scores is not None:
            compared = list(anomaly_scores)
        spread = 100 * np.std([percentile(scores) for scores in compared], axis=0)
        return ProspectivityMap(evidence.evidence_layers, members.combined(maps), maps, spread)


def _cells_with_occurrences(evidence_layers: EvidenceLayers) -> Indices:
    cells = scoring.occurrence_cells(evidence_layers)
    return np.unique(cells[cells >= 0])


def _checked_survey(survey: object) -> Survey:
    if not isinstance(survey, Survey):
        raise InputError("Give the survey as gossan.read_survey returns it. It takes frames too.")
    return survey
