"""The prospectivity model as a kind of model that can be stored, applied and compared."""

from collections.abc import Mapping
from copy import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.chemistry import concentration_unit
from gossan.errors import SettingsError
from gossan.models.kind import Evidence, ModelKind, State
from gossan.models.maps.anomalies import Anomalies
from gossan.models.maps.ensemble import Members
from gossan.models.maps.faults import FaultLaw
from gossan.models.maps.ganomaly import Ganomaly
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.scoring import MAP, occurrence_cells
from gossan.models.maps.weights_of_evidence import FAULTS
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.maps.survey import Survey


def lacking_maps(model: Prospectivity, survey: Survey) -> list[str]:
    """The extra layers, and "faults", that count in the model's score but are not in `survey`."""
    members, weights = model.members_, model.members_.weights
    weighted_layers = [] if weights is None else list(weights.loc[weights["used"], "layer"])
    # A supervised learner is shown every layer.
    uses_all = bool(members.learner_arrays)
    used_layers = [name for name in model.layers_ if uses_all or name in weighted_layers]
    lacking = [name for name in used_layers if name not in survey.layers]
    uses_faults = uses_all or "faults" in members.member_weights or FAULTS in weighted_layers
    if model.faults_ and uses_faults and not len(survey.faults):
        lacking.append("faults")
    return lacking


class ProspectivityKind(ModelKind):
    name = "prospectivity"
    takes = "survey"
    model_type = Prospectivity
    purpose = (
        "Ranks the ground of a geochemical survey by how like known ore, and how unlike the "
        "background, it is."
    )
    limits = (
        "A score is a rank within one survey, and not a probability: a barren survey has a top 5% "
        "too. Known occurrences are the ones that were easy to find, so the scores flatter. They "
        "are for unseen blocks of the same survey, and say little of other geology."
    )
    carries = "the names and positions of any known occurrences that it was given"
    without_data = "It makes exactly the maps that the whole model does."
    stored_attributes = "pathfinders_", "elements_", "layers_", "faults_", "ranges_"
    set_by_fit_only = "map_"

    def dump_parameters(self, model: Prospectivity) -> dict[str, Any]:
        network = model.anomalies_.network if model.anomalies_ else model.network or Ganomaly()
        return super().dump_parameters(model) | {"network": asdict(network)}

    def dump_fitted(self, model: Prospectivity) -> State:
        members = model.members_
        networks = model.anomalies_.weights if model.anomalies_ else []
        facts = {
            "taught_": model.training_survey_,
            "say": members.member_weights,
            "law": asdict(replace(members.law, table=None)) if members.law else None,
            "weights": None if members.weights is None else members.weights.to_dict("list"),
            "networks": len(networks),
        }
        parts = {f"network{number}": weights for number, weights in enumerate(networks)}
        return State.of(facts, members.learner_arrays | parts)

    def load_fitted(self, model: Prospectivity, state: State) -> None:
        facts = state.facts
        model.network = Ganomaly(**facts["parameters"]["network"])
        model.training_survey_ = facts["taught_"]
        model.members_ = Members(
            facts["say"],
            FaultLaw(**facts["law"]) if facts["law"] else None,
            {name: arrays for name in facts["say"] if (arrays := state.under(name))},
            pd.DataFrame(facts["weights"]) if facts["weights"] else None,
        )
        weights = [state.under(f"network{number}") for number in range(facts["networks"])]
        model.anomalies_ = None
        if weights:
            model.anomalies_ = Anomalies(copy(model.network), weights, pd.DataFrame())

    def carries_data(self, model: Prospectivity, fitted: Evidence) -> bool:
        return fitted.ranked is not None or bool(model.training_survey_["places"])

    def dump_without_data(
        self, model: Prospectivity, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        stripped = copy(model)
        stripped.training_survey_ = model.training_survey_ | {"places": []}
        return self.dump(stripped), fitted.metrics

    def outputs(self, facts: Mapping[str, Any]) -> dict[str, np.dtype[Any]]:
        return dict.fromkeys(["score", "percentile"], np.dtype(float))

    def schema(self, model: Prospectivity) -> list[dict[str, Any]]:
        return [
            {"name": name, "unit": concentration_unit(name), "lowest": low, "highest": high}
            for name, (low, high) in model.ranges_.items()
        ]

    def predict(self, model: Prospectivity, data: Survey) -> pd.DataFrame:
        return model.predict(data).at_samples().reindex(range(data.rows_read))

    def examine(self, model: Prospectivity, data: Survey, fitted: Evidence) -> Evidence:
        raise SettingsError("To score a map on another survey, use predict with --occurrences.")

    def evidence_from_fit(self, model: Prospectivity, data: Survey | None) -> Evidence:
        no_intervals = pd.DataFrame(columns=[*INTERVAL, "prediction"])
        validation = model.validation_
        if validation is None:
            return Evidence(no_intervals)
        evidence_layers, success = model.map_.evidence_layers, validation.maps[MAP]
        cell = pd.Index(validation.found).get_indexer(occurrence_cells(evidence_layers))
        ranked = evidence_layers.survey.occurrences.assign(
            percentile=100 * success.ranks.mean(axis=0)[cell],
            block=success.cluster[cell],
            cell=cell,
        )[cell >= 0]
        # Occurrences that share a cell count as one.
        ranked["weight"] = 1 / ranked.groupby("cell")["cell"].transform("size")
        return Evidence(no_intervals, metrics=model.metrics_, ranked=ranked.drop(columns="cell"))
