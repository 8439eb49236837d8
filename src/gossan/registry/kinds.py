"""The kinds of model that the registry holds. Each is imported only when a model needs it."""

from pkgutil import resolve_name
from typing import Any

from gossan.errors import RegistryError
from gossan.models.kind import ModelKind

# Each kind's name, its estimator's class, and where its `ModelKind` is. What `gossan predict`
# writes for it is listed in `workflows.versions.predictors`.
KINDS = {
    "mosaic": ("DataMosaic", "gossan.models.mosaic.kind:MosaicKind"),
    "geology": ("GeologicalModel", "gossan.models.geology.kind:GeologyKind"),
    "blocks": ("StoredBlocks", "gossan.models.grades.kind:BlocksKind"),
    "rocks": ("RockClassifier", "gossan.models.rocks.kind:RocksKind"),
    "lithology": ("LogClassifier", "gossan.models.wells.kind:LithologyKind"),
    "roz": ("RozClassifier", "gossan.models.wells.kind:RozKind"),
    "prospectivity": ("Prospectivity", "gossan.models.maps.kind:ProspectivityKind"),
}


def kind_named(name: str) -> ModelKind:
    if name not in KINDS:
        raise RegistryError(
            f"This Gossan knows no '{name}' models. Upgrade Gossan to use this one."
        )
    _, kind_class = KINDS[name]
    kind: ModelKind = resolve_name(kind_class)()
    return kind


def kind_of(model: Any) -> ModelKind:
    for name, (estimator, _) in KINDS.items():
        # Names are compared first, so that the other kinds are not imported.
        if type(model).__name__ == estimator and type(model) is kind_named(name).model_type:
            if not hasattr(model, "fit_id_"):
                raise RegistryError("Fit the model before registering it.")
            return kind_named(name)
    raise RegistryError(
        f"A {type(model).__name__} cannot be registered: it could only be stored as a pickle, and "
        "loading a pickle runs code. Only Gossan's own models are stored, as plain data."
    )
