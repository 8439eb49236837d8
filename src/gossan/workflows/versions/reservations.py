"""Versions that wait for their job's result.

Reports and scenes name their version, so its number is needed before they are written. The version
is only reserved until then, so a job that fails or is killed leaves none that `predict` would use.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gossan.errors import RegistryError

if TYPE_CHECKING:
    from gossan.registry.bundle import Bundle
    from gossan.registry.stores.store import Store
    from gossan.registry.version import Version

UNREGISTERED = "model.gossan"
"""The file in a result folder that keeps a model which the store could not take."""


@dataclass
class Reservations:
    """A job's versions that are still `waiting`, and those that it has `published`."""

    waiting: list[tuple[Store, Version, Bundle]] = field(default_factory=list)
    published: list[Version] = field(default_factory=list)

    def publish(self, result: Path) -> None:
        while self.waiting:
            # The result names this version now, so it keeps its number even if this step fails.
            store, version, bundle = self.waiting.pop()
            try:
                store.publish(version)
            except RegistryError as error:
                bundle.to_file(result / UNREGISTERED)
                raise not_registered(error, result / UNREGISTERED, str(store.location)) from error
            self.published.append(version)


_reservations: ContextVar[Reservations] = ContextVar("reservations")


@contextmanager
def collecting_reservations() -> Iterator[Reservations]:
    """Versions that the block reserves, and does not publish, are withdrawn as it ends."""
    reservations = Reservations()
    token = _reservations.set(reservations)
    try:
        yield reservations
    finally:
        _reservations.reset(token)
        for store, version, _ in reservations.waiting:
            # The job's error matters more than this one. A version that stays reserved is
            # never used.
            with suppress(RegistryError):
                store.withdraw(version)


def reserve(store: Store, name: str, bundle: Bundle) -> Version:
    """Take the next version of `name` for the job that is running."""
    version = store.reserve(name, bundle)
    _reservations.get().waiting.append((store, version, bundle))
    return version


def not_registered(error: RegistryError, kept: Path, store: str) -> RegistryError:
    return RegistryError(
        f"{error}\nThe result is written, but its model is not registered. To register it "
        f'later: gossan models import "{kept}" --store "{store}"'
    )
