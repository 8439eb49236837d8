"""The kinds of model that the registry holds. Each is imported only when a model needs it."""

from pkgutil import resolve_name
from typing import Any

from gossan.errors import RegistryError
from gossan.models.storage import Kind

# Each kind's name, its estimator's class, and where its `Kind` is.
KINDS = {
    "mosaic": ("DataMosaic", "gossan.models.mosaic_kind:MosaicKind"),
    "rocks": ("RockClassifier", "gossan.models.rocks.kind:RocksKind"),
    "lithology": ("LogClassifier", "gossan.models.well_logs.kind:LithologyKind"),
    "roz": ("RozClassifier", "gossan.models.well_logs.kind:RozKind"),
    "prospectivity": ("Prospectivity", "gossan.models.prospectivity.kind:ProspectivityKind"),
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise RegistryError(
            f"This Gossan knows no '{name}' models. Upgrade Gossan to use this one."
        )
    kind: Kind = resolve_name(KINDS[name][1])()
    return kind


def kind_of(model: Any) -> Kind:
    for name, (estimator, _) in KINDS.items():
        if type(model).__name__ == estimator and type(model) is kind_named(name).model_type:
            if not hasattr(model, "fit_id_"):
                raise RegistryError("Fit the model before registering it.")
            return kind_named(name)
    raise RegistryError(
        f"A {type(model).__name__} cannot be registered: it could only be stored as a pickle, and "
        "loading a pickle runs code. Only Gossan's own models are stored, as plain data."
    )
