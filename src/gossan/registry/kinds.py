"""The kinds of model that the registry holds."""

from typing import Any

from gossan.errors import RegistryError
from gossan.models.mosaic_kind import MosaicKind
from gossan.models.storage import Kind

KINDS: dict[str, Kind] = {kind.name: kind for kind in (MosaicKind(),)}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise RegistryError(
            f"This Gossan knows no '{name}' models. Upgrade Gossan to use this one."
        )
    return KINDS[name]


def kind_of(model: Any) -> Kind:
    for kind in KINDS.values():
        if type(model) is kind.model_type:
            if not hasattr(model, "fit_id_"):
                raise RegistryError("Fit the model before registering it.")
            return kind
    raise RegistryError(
        f"A {type(model).__name__} cannot be registered: it could only be stored as a pickle, and "
        "loading a pickle runs code. Only Gossan's own models are stored, as plain data."
    )
