"""Gossan: drill holes to multiscale 3D pseudo-logs, for mineral exploration."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gossan.errors import GossanError as GossanError
    from gossan.io.holes import read_holes as read_holes

__version__ = "0.1.0"

# Imported on first use, so that `import gossan` and `gossan --help` are instant.
_HOMES = {
    "GossanError": "errors",
    "read_holes": "io.holes",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gossan' has no attribute '{name}'")
    return getattr(import_module(f"gossan.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
