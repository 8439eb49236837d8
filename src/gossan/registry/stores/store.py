"""Versions in an MLflow store. Each is made last and in one step, so none is ever half made."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

from gossan.errors import RegistryError, SettingsError, UnknownModelError
from gossan.registry.bundle import Bundle
from gossan.registry.names import CHAMPION, Reference
from gossan.registry.stores import local, runs
from gossan.registry.stores.connection import using_mlflow
from gossan.registry.stores.location import Location
from gossan.registry.version import Version

PROMOTIONS_KEPT = 100

KIND = "gossan.kind"
"""The tag that makes an MLflow version one of Gossan's. No other version is listed or resolved."""

RESERVED_KIND = "gossan.reserved_kind"
"""The tag that a job's version is made with. It gains KIND once the job's result is in place."""


@dataclass(frozen=True)
class Store:
    location: Location

    def add(self, name: str, bundle: Bundle) -> Version:
        """Register a bundle, unless that very fit is already a version of `name`."""
        return self._add(name, bundle, KIND)

    def reserve(self, name: str, bundle: Bundle) -> Version:
        """`add`, but the version is not listed or used until it is published."""
        return self._add(name, bundle, RESERVED_KIND)

    def publish(self, version: Version) -> None:
        with self._client(exclusive=True) as client:
            client.set_model_version_tag(version.name, str(version.number), KIND, version.kind)

    def withdraw(self, version: Version) -> None:
        """Delete a reserved version with its run, unless it has been published."""
        database, number = self.location.database, str(version.number)
        with self._client(exclusive=True) as client:
            if KIND in client.get_model_version(version.name, number).tags:
                return
            client.delete_model_version(version.name, number)
            client.delete_run(version.run_id)
            if database:
                shutil.rmtree(database.parent / local.ARTIFACTS / version.run_id)

    def refuse_other_kind(self, name: str, kind: str) -> None:
        """A name holds one kind of model, so that what it predicts never changes under a user."""
        kinds = [version.kind for version in self.versions(name)]
        if kinds and kind not in kinds:
            raise SettingsError(
                f"{name} is a {kinds[-1]} model, so a {kind} model cannot be a version of it. "
                "Choose another --name."
            )

    def _add(self, name: str, bundle: Bundle, kind_tag: str) -> Version:
        record = bundle.record
        same_fit = f"name = '{name}' AND tags.`gossan.fit` = '{record.fit_id}'"
        with self._client(create=True, exclusive=True) as client:
            if not client.search_model_versions(same_fit):
                self.refuse_other_kind(name, record.kind)
                self._create_version(client, name, bundle, kind_tag)
            # A server has no lock to take, so a repeat that raced the first is undone instead.
            first, *repeats = sorted(client.search_model_versions(same_fit), key=_number)
            for repeat in repeats:
                with _ignoring("RESOURCE_DOES_NOT_EXIST"):
                    client.delete_model_version(name, repeat.version)
            if kind_tag not in first.tags:
                client.set_model_version_tag(name, first.version, kind_tag, record.kind)
            return _version(first, client.get_registered_model(name).aliases)

    def _create_version(
        self, client: MlflowClient, name: str, bundle: Bundle, kind_tag: str
    ) -> None:
        database, record = self.location.database, bundle.record
        artifacts = database.parent / local.ARTIFACTS if database else None
        run = runs.log_run(client, name, bundle, artifacts.as_uri() if artifacts else None).info
        if artifacts:
            local.flush(artifacts / run.run_id)
        _create_model(client, name)
        tags = {
            "gossan.fit": record.fit_id,
            kind_tag: record.kind,
            "gossan.seal": bundle.seal,
            "gossan.holes": len(record.groups),
            "gossan.metrics": json.dumps(record.metrics),
        }
        card = bundle.files["card.md"].decode()[:4900]
        source = f"{run.artifact_uri}/{runs.MODEL}"
        client.create_model_version(name, source, run.run_id, tags, description=card)

    def versions(self, name: str | None = None) -> list[Version]:
        if self.location.database and not self.location.database.exists():
            return []
        query = f"tags.`{KIND}` LIKE '%'" + (f" AND name = '{name}'" if name else "")
        with self._client() as client:
            found = list(_all_pages(partial(client.search_model_versions, query, 10_000)))
            models = _all_pages(
                partial(client.search_registered_models, name and f"name = '{name}'", 1000)
            )
            aliases = {model.name: model.aliases for model in models}
        found.sort(key=lambda version: (version.name, _number(version)))
        return [_version(version, aliases.get(version.name, {})) for version in found]

    def resolve(self, reference: Reference) -> Version:
        name = reference.name
        versions = self.versions(name)
        if not versions:
            names = list(dict.fromkeys(version.name for version in self.versions()))
            held = f"It has {', '.join(names[:12])}." if names else "It is empty; see --store."
            raise UnknownModelError(f"The store at {self.location} has no model '{name}'. {held}")
        if reference.version is not None:
            for version in versions:
                if version.number == reference.version:
                    return version
            raise UnknownModelError(
                f"{name} has no version {reference.version}; its newest is {versions[-1].number}."
            )
        for version in versions:
            if (reference.alias or CHAMPION) in version.aliases:
                return version
        if reference.alias:
            raise UnknownModelError(
                f"{name} has no alias '{reference.alias}'; gossan models promote sets one."
            )
        return versions[-1]

    def bundle(self, version: Version) -> Bundle:
        if self.location.database:
            # Found from the store's own place, which may be another on each machine that shares it.
            run = self.location.database.parent / local.ARTIFACTS / version.run_id / "artifacts"
            if run.exists():
                with using_mlflow(self.location):
                    return Bundle.from_folder(run / runs.BUNDLE, str(version), version.seal)
        with self._client() as client:
            if not client.list_artifacts(version.run_id, runs.BUNDLE):
                raise RegistryError(f"{version} is damaged: its files are gone.")
            return runs.download_bundle(client, version.run_id, str(version), version.seal)

    def repair(self, version: Version, bundle: Bundle) -> None:
        """Put back the files of a damaged version from a whole copy of it."""
        try:
            self.bundle(version)
        except RegistryError:
            if bundle.seal != version.seal:
                raise
            with self._client(exclusive=True) as client:
                runs.log_files(client, version.run_id, bundle)

    def promote(self, version: Version, alias: str) -> int | None:
        """Give `alias` to a version, and return the number of the one that had it."""
        with self._client(exclusive=True) as client:
            holder, history = _promotions(client, version.name, alias)
            if holder != version.number:
                # The history goes first: an entry whose promotion never happened is ignored.
                _save_promotions(client, version.name, alias, [*history, [holder, version.number]])
                client.set_registered_model_alias(version.name, alias, str(version.number))
        return holder

    def undo_promotion(self, name: str, alias: str) -> int | None:
        """Give `alias` back to the version that had it before, and return that one's number."""
        with self._client(exclusive=True) as client:
            _, history = _promotions(client, name, alias)
            if not history:
                raise RegistryError(f"{name} has no promotion to {alias} to undo.")
            present = [None, *(version.number for version in self.versions(name))]
            previous: int | None = history.pop()[0]
            while previous not in present:
                previous = history.pop()[0] if history else None
            if previous is None:
                client.delete_registered_model_alias(name, alias)
            else:
                client.set_registered_model_alias(name, alias, str(previous))
            _save_promotions(client, name, alias, history)
        return previous

    def tracking_uri(self, create: bool = False) -> str:
        """The address that MLflow knows the store by, once the store is ready for it."""
        database = self.location.database
        if database is None:
            return str(self.location.server)
        if not create and not database.exists():
            raise UnknownModelError(f"There is no store at {self.location}; see --store.")
        with using_mlflow(self.location):
            local.prepare(database)
        return local.database_uri(database)

    @contextmanager
    def _client(self, create: bool = False, exclusive: bool = False) -> Iterator[MlflowClient]:
        uri, database = self.tracking_uri(create), self.location.database
        lock = local.lock(database) if database and exclusive else nullcontext()
        with using_mlflow(self.location), lock:
            yield MlflowClient(uri, uri)


@contextmanager
def _ignoring(code: str) -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        if error.error_code != code:
            raise


def _create_model(client: MlflowClient, name: str) -> None:
    with _ignoring("RESOURCE_ALREADY_EXISTS"):
        client.create_registered_model(name)


def _all_pages(search: Callable[..., Any]) -> Iterator[Any]:
    page = search()
    yield from page
    while page.token:
        page = search(page_token=page.token)
        yield from page


def _number(version: ModelVersion) -> int:
    return int(version.version)


def _version(found: ModelVersion, aliases: dict[str, Any]) -> Version:
    return Version(
        name=found.name,
        number=_number(found),
        kind=found.tags.get(KIND) or found.tags[RESERVED_KIND],
        aliases=tuple(
            sorted(alias for alias, holder in aliases.items() if int(holder) == _number(found))
        ),
        registered=datetime.fromtimestamp(found.creation_timestamp // 1000, UTC),
        holes=int(found.tags["gossan.holes"]),
        metrics=json.loads(found.tags["gossan.metrics"]),
        run_id=str(found.run_id),
        seal=found.tags["gossan.seal"],
    )


def _promotions(client: MlflowClient, name: str, alias: str) -> tuple[int | None, list[list[Any]]]:
    """The alias's holder, and the [from, to] pairs that led to it."""
    model = client.get_registered_model(name)
    holder = int(model.aliases[alias]) if alias in model.aliases else None
    history = json.loads(model.tags.get(f"gossan.promotions.{alias}", "[]"))
    if not history:
        return holder, history
    last_from, last_to = history[-1]
    if last_to != holder and last_from == holder:
        # That promotion was recorded, but never happened.
        history.pop()
    elif last_to != holder:
        # The alias was moved outside Gossan, which is a step like any other.
        history.append([last_to, holder])
    return holder, history


def _save_promotions(client: MlflowClient, name: str, alias: str, history: list[list[Any]]) -> None:
    kept = json.dumps(history[-PROMOTIONS_KEPT:])
    client.set_registered_model_tag(name, f"gossan.promotions.{alias}", kept)
