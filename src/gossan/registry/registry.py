"""The registry as Python users see it."""

import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from gossan.errors import OutputError, RegistryError, SettingsError
from gossan.io.tables.reader import Source
from gossan.registry.bundle import Bundle
from gossan.registry.comparison import Comparison, compare
from gossan.registry.inputs import Data, maps_lacking_from, opened, with_aliases
from gossan.registry.kinds import kind_of
from gossan.registry.names import CHAMPION, Reference, checked_alias, checked_name
from gossan.registry.stores.location import Location
from gossan.registry.version import Version
from gossan.registry.without_data import carries_data, without_data

if TYPE_CHECKING:
    from gossan.registry.stores.store import Store

ModelReference = str | Version
"""NAME/3, NAME@alias, or NAME: its champion, or else its newest version."""


def export_name(version: Version, bundle: Bundle) -> str:
    ending = "-no-data" if bundle.record.without_data else ""
    return f"{version.name}-{version.number}{ending}.gossan"


class Registry:
    """Versioned models in a folder or on an MLflow server.

    `store` defaults to GOSSAN_STORE, then MLFLOW_TRACKING_URI, then ./mlruns. A folder is made when
    the first model is registered.
    """

    def __init__(self, store: str | os.PathLike[str] | None = None) -> None:
        self.location = Location.of(store)

    @cached_property
    def _store(self) -> "Store":
        from gossan.registry.stores.store import Store

        return Store(self.location)

    @property
    def tracking_uri(self) -> str:
        """For `mlflow.set_tracking_uri`."""
        return self._store.tracking_uri()

    def register(self, model: Any, name: str, holes: Data | None = None) -> Version:
        """Store a fitted model as the next version of `name`; the same fit again changes nothing.

        With the `holes` that it was fitted to, their logged rock scores it and their files' hashes
        are recorded.
        """
        kind = kind_of(model)
        settings = kind.dump(model).facts["parameters"]
        inputs = holes.assumptions["hashes"] if holes else {}
        return self.add(
            Bundle.of(model, name, kind.own_evidence(model, holes), settings, inputs, {})
        )

    def add(self, bundle: Bundle, name: str | None = None) -> Version:
        return self._store.add(checked_name(name or bundle.record.name), bundle)

    def versions(self, name: str | None = None) -> list[Version]:
        return self._store.versions(name and self.resolve(name).name)

    def list(self, name: str | None = None) -> pd.DataFrame:
        """A row per version, with its aliases and metrics."""
        columns = ["model", "kind", "aliases", "registered", "holes"]
        rows = [
            dict(
                zip(
                    columns,
                    (str(v), v.kind, ",".join(v.aliases), v.registered, v.holes),
                    strict=True,
                )
            )
            | v.metrics
            for v in self.versions(name)
        ]
        return pd.DataFrame(rows, columns=None if rows else columns)

    def resolve(self, model: ModelReference) -> Version:
        return model if isinstance(model, Version) else self._store.resolve(Reference.parse(model))

    def show(self, model: ModelReference) -> Bundle:
        """A version's files, checked. It prints as its card, and has `record` and `evidence`."""
        return self._store.bundle(self.resolve(model))

    def load(self, model: ModelReference) -> Any:
        """The fitted estimator. No code comes from the store."""
        return self.show(model).model

    def predict(
        self, model: ModelReference, data: Source | Data, alias: Mapping[str, str] | None = None
    ) -> pd.DataFrame:
        """The table that `gossan predict` writes. `alias` gives headers for variables."""
        bundle = self.show(model)
        data = with_aliases(opened(data, bundle), bundle, alias or {})
        if reason := maps_lacking_from(data, bundle):
            warnings.warn(reason, stacklevel=2)
        return bundle.kind.predict(bundle.model, data)

    def compare(
        self,
        *models: ModelReference,
        on: Source | Data | None = None,
        alias: Mapping[str, str] | None = None,
    ) -> Comparison:
        """Compare each version with the first: as each was scored, or else `on` the same data."""
        bundles = [self.show(model) for model in models]
        return compare(bundles, None if on is None else opened(on, bundles[0]), alias or {})

    def promote(self, model: ModelReference, alias: str = CHAMPION) -> Version | None:
        """Give `alias` to a version, and return the version that had it."""
        version = self.resolve(model)
        self.show(version)
        return self._numbered(version.name, self._store.promote(version, checked_alias(alias)))

    def undo_promotion(self, model: ModelReference, alias: str = CHAMPION) -> Version | None:
        """Give `alias` back to its previous holder, and return that version."""
        version = self.resolve(model)
        name = version.name
        if Reference.parse(model).version is not None and alias not in version.aliases:
            raise RegistryError(f"{version} is not the {alias}, so there is nothing to undo.")
        return self._numbered(name, self._store.undo_promotion(name, checked_alias(alias)))

    def for_export(self, model: ModelReference, with_data: bool | None = None) -> Bundle:
        """The files that `export` writes."""
        bundle = self.show(model)
        if with_data is None and carries_data(bundle):
            raise SettingsError(
                f"{bundle.label} carries {bundle.kind.carries}. Export it --with-data or "
                "--without-data (in Python and HTTP, with_data is true or false)."
            )
        if with_data not in (True, False, None):
            raise SettingsError(f"with_data is True or False, not {with_data!r}.")
        return bundle if with_data in (True, None) else without_data(bundle)

    def export(
        self,
        model: ModelReference,
        file: str | os.PathLike[str] | None = None,
        *,
        with_data: bool | None = None,
    ) -> Path:
        """Write a version as one file, by default NAME-3.gossan. It never replaces another file.

        A version that carries data, such as its training samples or its holes' logged rock, needs
        `with_data`: True to hand that on, or False for a copy without it, NAME-3-no-data.gossan.
        """
        version = self.resolve(model)
        bundle, path = self.for_export(version, with_data), Path(file or ".")
        if path.is_dir():
            path /= export_name(version, bundle)
        if path.exists() and not bundle.is_in(path):
            raise OutputError(f"{path} already exists, and is left alone. Name another file.")
        bundle.to_file(path)
        return path

    def import_(self, file: str | os.PathLike[str], name: str | None = None) -> Version:
        """Register an exported file, under the name that it was fitted with unless one is given.

        If that version is already here but damaged, this repairs it.
        """
        bundle = Bundle.from_file(Path(file))
        bundle.check_usable()
        version = self.add(bundle, name)
        self._store.repair(version, bundle)
        return version

    def _numbered(self, name: str, number: int | None) -> Version | None:
        return None if number is None else self.resolve(f"{name}/{number}")

    def __repr__(self) -> str:
        return f"<Registry at {self.location}>"
