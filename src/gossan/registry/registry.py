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
from gossan.registry.relabelling import relabelled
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
    """Numbered versions of fitted models, kept in a folder or on an MLflow server.

    Methods take a model as ``NAME/3``, ``NAME@alias``, or ``NAME``, which means its champion, or
    else its newest version. A model is stored as plain data, so loading one runs no code.

    Parameters
    ----------
    store : str or path, optional
        A folder, ``sqlite:///FILE``, or the http(s) address of an MLflow server. The default is
        the environment's ``GOSSAN_STORE``, then its ``MLFLOW_TRACKING_URI``, then ``./mlruns``. A
        folder is made when the first model is registered.

    Attributes
    ----------
    location
        Where the store is. It prints without any password.
    tracking_uri : str
        The address by which MLflow knows the store.

    Examples
    --------
    >>> import gossan
    >>> holes = gossan.read_holes(gossan.layered_intrusion(2).tables)
    >>> model = gossan.DataMosaic(classes=3).fit(holes.desurvey())
    >>> registry = gossan.Registry("models")
    >>> registry.register(model, "rocks")
    rocks/1
    >>> registry.promote("rocks/1")
    >>> len(registry.load("rocks@champion").classes_)
    3
    """

    def __init__(self, store: str | os.PathLike[str] | None = None) -> None:
        self.location = Location.of(store)

    @cached_property
    def _store(self) -> Store:
        from gossan.registry.stores.store import Store

        return Store(self.location)

    @property
    def tracking_uri(self) -> str:
        """For `mlflow.set_tracking_uri`."""
        return self._store.tracking_uri()

    def register(self, model: Any, name: str, holes: Data | None = None) -> Version:
        """Store a fitted model as the next version of `name`.

        Parameters
        ----------
        model
            A fitted `DataMosaic`, `RockClassifier`, `LogClassifier`, `RozClassifier` or
            `Prospectivity`. Registering the same fit again changes nothing.
        name : str
            Up to 100 letters, digits, spaces, dots and dashes.
        holes : Holes, Wells or Survey, optional
            The data that it was fitted to. Their logged rock then scores it, and their files'
            checksums are recorded.

        Returns
        -------
        Version
            It prints as ``NAME/3``, and any method takes it for a model.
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
        """Those of one model or of all, by name and then by number."""
        return self._store.versions(name and self.resolve(name).name)

    def versions_named(self, name: str) -> list[Version]:
        """Those of exactly this name, which may have none yet."""
        return self._store.versions(checked_name(name))

    def list(self, name: str | None = None) -> pd.DataFrame:
        """A row per version, with its aliases and metrics."""
        columns = ["model", "kind", "aliases", "registered", "holes"]
        rows = [
            {
                "model": str(version),
                "kind": version.kind,
                "aliases": ",".join(version.aliases),
                "registered": version.registered,
                "holes": version.holes,
                **version.metrics,
            }
            for version in self.versions(name)
        ]
        return pd.DataFrame(rows, columns=None if rows else columns)

    def resolve(self, model: ModelReference) -> Version:
        """The version that `model` means now."""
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
        cutoff: float | str | None = None,
    ) -> Comparison:
        """Compare each version with the first: as each was scored, or else `on` the same data.

        Block models are compared at `cutoff`, such as 0.5 or "5000ppm", or else at the first's.
        """
        bundles = [self.show(model) for model in models]
        data = None if on is None else opened(on, bundles[0])
        return compare(bundles, data, alias or {}, cutoff)

    def relabel(
        self,
        model: ModelReference,
        names: Mapping[Any, Any] | None = None,
        colours: Mapping[Any, str] | None = None,
    ) -> Version:
        """Register a copy of a version, with other names and colours, as its model's next version.

        Parameters
        ----------
        model
            A mosaic, or a classifier of rock or lithology.
        names : dict, optional
            ``{old: new}``. A mosaic's classes that then share a name are merged.
        colours : dict, optional
            ``{name: "#rrggbb"}``.
        """
        version = self.resolve(model)
        return self.add(relabelled(self.show(version), names or {}, colours or {}), version.name)

    def promote(self, model: ModelReference, alias: str = CHAMPION) -> Version | None:
        """Give `alias` to a version, and return the version that had it."""
        version = self.resolve(model)
        # A damaged version is refused here, before anyone comes to rely on it.
        self.show(version)
        return self._version_numbered(
            version.name, self._store.promote(version, checked_alias(alias))
        )

    def undo_promotion(self, model: ModelReference, alias: str = CHAMPION) -> Version | None:
        """Give `alias` back to its previous holder, and return that version."""
        version = self.resolve(model)
        name = version.name
        if Reference.parse(model).version is not None and alias not in version.aliases:
            raise RegistryError(f"{version} is not the {alias}, so there is nothing to undo.")
        return self._version_numbered(name, self._store.undo_promotion(name, checked_alias(alias)))

    def for_export(self, model: ModelReference, with_data: bool | None = None) -> Bundle:
        """The files that `export` writes."""
        bundle = self.show(model)
        if with_data is None and carries_data(bundle):
            choices = "--with-data" + (" or --without-data" if bundle.kind.without_data else "")
            raise SettingsError(
                f"{bundle.label} carries {bundle.kind.carries}. Export it {choices} "
                "(in Python and HTTP, with_data is true or false)."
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

    def _version_numbered(self, name: str, number: int | None) -> Version | None:
        return None if number is None else self.resolve(f"{name}/{number}")

    def __repr__(self) -> str:
        return f"<Registry at {self.location}>"
