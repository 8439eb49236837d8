"""Gossan: drill holes to multiscale 3D pseudo-logs, for mineral exploration."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gossan.errors import GossanError as GossanError
    from gossan.errors import InputError as InputError
    from gossan.errors import RegistryError as RegistryError
    from gossan.errors import SettingsError as SettingsError
    from gossan.io.holes import read_holes as read_holes
    from gossan.models.mosaic import DataMosaic as DataMosaic
    from gossan.registry.registry import Registry as Registry
    from gossan.spatial.compositions import alr as alr
    from gossan.spatial.compositions import clr as clr
    from gossan.spatial.compositions import ilr as ilr
    from gossan.spatial.domains import Mosaic as Mosaic
    from gossan.spatial.holes import Holes as Holes
    from gossan.synthetic.deposit import layered_intrusion as layered_intrusion
    from gossan.workflows.jobs import check as check
    from gossan.workflows.jobs import compare_models as compare_models
    from gossan.workflows.jobs import composite as composite
    from gossan.workflows.jobs import demo as demo
    from gossan.workflows.jobs import desurvey as desurvey
    from gossan.workflows.jobs import predict as predict
    from gossan.workflows.jobs import pseudolog as pseudolog
    from gossan.workflows.jobs import synth_deposit as synth_deposit
    from gossan.workflows.repeat import run as run

__version__ = "0.1.0"

# Imported on first use, so that `import gossan` and `gossan --help` are instant.
_HOMES = {
    "GossanError": "errors",
    "InputError": "errors",
    "SettingsError": "errors",
    "read_holes": "io.holes",
    "Holes": "spatial.holes",
    "DataMosaic": "models.mosaic",
    "Mosaic": "spatial.domains",
    "alr": "spatial.compositions",
    "clr": "spatial.compositions",
    "ilr": "spatial.compositions",
    "layered_intrusion": "synthetic.deposit",
    "check": "workflows.jobs",
    "composite": "workflows.jobs",
    "demo": "workflows.jobs",
    "desurvey": "workflows.jobs",
    "pseudolog": "workflows.jobs",
    "synth_deposit": "workflows.jobs",
    "predict": "workflows.jobs",
    "compare_models": "workflows.jobs",
    "run": "workflows.repeat",
    "Registry": "registry.registry",
    "RegistryError": "errors",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gossan' has no attribute '{name}'")
    return getattr(import_module(f"gossan.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
