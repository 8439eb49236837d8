"""The prospectivity model as a kind of model that can be stored, applied and compared."""

from copy import copy
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from gossan.columns.chemistry import concentration_unit
from gossan.errors import RegistryError, SettingsError
from gossan.models.kind import Evidence, State
from gossan.models.maps.anomalies import Anomalies
from gossan.models.maps.ensemble import Members
from gossan.models.maps.faults import FaultLaw
from gossan.models.maps.ganomaly import Ganomaly
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.scoring import MAP, occurrence_cells
from gossan.models.maps.weights_of_evidence import FAULTS
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.maps.survey import Survey

_PLAIN = (
    "fit_id_",
    "classes_",
    "pathfinders_",
    "elements_",
    "layers_",
    "faults_",
    "ranges_",
    "taught_",
)


def lacking_maps(model: Prospectivity, survey: Survey) -> list[str]:
    """The extra layers, and "faults", that count in the model's score but are not in `survey`."""
    members, weights = model.members_, model.members_.weights
    weighed = [] if weights is None else list(weights.loc[weights["used"], "layer"])
    layers = [name for name in model.layers_ if members.learnt or name in weighed]
    lacking = [name for name in layers if name not in survey.layers]
    uses_faults = model.faults_ and (members.learnt or "faults" in members.say or FAULTS in weighed)
    if uses_faults and not len(survey.faults):
        lacking.append("faults")
    return lacking


class ProspectivityKind:
    name = "prospectivity"
    takes = "survey"
    model_type: type = Prospectivity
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

    def dump(self, model: Prospectivity) -> State:
        members, networks = model.members_, model.anomalies_.weights if model.anomalies_ else []
        facts: dict[str, Any] = {name: getattr(model, name) for name in _PLAIN} | {
            "parameters": model.get_params() | {"network": asdict(model.network or Ganomaly())},
            "say": members.say,
            "law": members.law and asdict(replace(members.law, table=None)),
            "weights": None if members.weights is None else members.weights.to_dict("list"),
            "networks": len(networks),
        }
        parts = members.learnt | {f"network{n}": w for n, w in enumerate(networks)}
        return State.of(facts, parts)

    def load(self, state: State) -> Prospectivity:
        facts, own = state.facts, state.facts["parameters"]["network"]
        network = Ganomaly(**own | {"kernels": tuple(own["kernels"])})
        model = Prospectivity(**facts["parameters"] | {"network": network})
        for name in _PLAIN:
            setattr(model, name, facts[name])
        model.members_ = Members(
            facts["say"],
            facts["law"] and FaultLaw(**facts["law"]),
            {name: arrays for name in facts["say"] if (arrays := state.under(name))},
            facts["weights"] and pd.DataFrame(facts["weights"]),
        )
        weights = [state.under(f"network{number}") for number in range(facts["networks"])]
        model.anomalies_ = Anomalies(network, weights, pd.DataFrame()) if weights else None
        return model

    def carries_data(self, model: Prospectivity, fitted: Evidence) -> bool:
        return fitted.ranked is not None or bool(model.taught_["places"])

    def dump_without_data(
        self, model: Prospectivity, fitted: Evidence
    ) -> tuple[State, dict[str, float]]:
        bare = copy(model)
        bare.taught_ = model.taught_ | {"places": []}
        return self.dump(bare), fitted.metrics

    def schema(self, model: Prospectivity) -> list[dict[str, Any]]:
        return [
            {"name": name, "unit": concentration_unit(name), "lowest": low, "highest": high}
            for name, (low, high) in model.ranges_.items()
        ]

    def predict(self, model: Prospectivity, data: Survey) -> pd.DataFrame:
        return model.predict(data).at_samples().reindex(range(data.rows_read))

    def examine(self, model: Prospectivity, data: Survey, fitted: Evidence) -> Evidence:
        raise SettingsError("To score a map on another survey, use predict with --occurrences.")

    def own_evidence(self, model: Prospectivity, data: Survey | None) -> Evidence:
        if not hasattr(model, "map_"):
            raise RegistryError("To copy a stored model to another store, export and import it.")
        nothing, validation = pd.DataFrame(columns=[*INTERVAL, "prediction"]), model.validation_
        if validation is None:
            return Evidence(nothing)
        terrain, success = model.map_.terrain, validation.maps[MAP]
        cell = pd.Index(validation.found).get_indexer(occurrence_cells(terrain))
        ranked = terrain.survey.occurrences.assign(
            percentile=100 * success.ranks.mean(axis=0)[cell],
            block=success.cluster[cell],
            cell=cell,
        )[cell >= 0]
        ranked["weight"] = 1 / ranked.groupby("cell")["cell"].transform("size")
        return Evidence(nothing, metrics=validation.metrics, ranked=ranked.drop(columns="cell"))
