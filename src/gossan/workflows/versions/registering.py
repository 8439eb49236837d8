"""The step that every fitting job shares: make its model a new version."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from gossan.errors import RegistryError, SettingsError
from gossan.io.results.folder import final_path
from gossan.models.kind import Evidence
from gossan.progress import REGISTERING, step
from gossan.registry.bundle import Bundle
from gossan.registry.names import checked_name, name_from
from gossan.registry.registry import Registry
from gossan.registry.stores.location import Location
from gossan.views.report.figure_png import picture
from gossan.views.report.page import Figure
from gossan.workflows.outcome import Outcome, finding, joined, note
from gossan.workflows.settings import Argument
from gossan.workflows.versions.destination import ModelCredit
from gossan.workflows.versions.reservations import UNREGISTERED, not_registered, reserve
from gossan.workflows.versions.settings import FitSettings

_fit_ids: ContextVar[Iterator[str] | None] = ContextVar("fit_ids", default=None)


@contextmanager
def as_attempt_at(order: str) -> Iterator[None]:
    """Give the block's models fit ids made from `order`, so that a job which is retried registers
    each of them only once."""
    token = _fit_ids.set(f"{order}-{number}" for number in count(1))
    try:
        yield
    finally:
        _fit_ids.reset(token)


def model_name(settings: FitSettings, folder: Path) -> str:
    """The name to register under. Called before the fit, so that a bad name or store stops it."""
    database = Registry(settings.store).location.database
    if database and final_path(database).is_relative_to(final_path(folder)):
        raise SettingsError(
            "The store cannot be inside the result folder. Choose another --out or --store."
        )
    if not settings.name:
        data = settings.inputs[settings.marked(Argument)[0]]
        return checked_name(name_from(data.resolve().stem, settings.kind))
    name = checked_name(settings.name)

    from gossan.registry.stores.store import Store

    # A store that cannot be reached stops no fit: the model is then kept in the result folder.
    with suppress(RegistryError):
        Store(Registry(settings.store).location).refuse_other_kind(name, settings.kind)
    return name


@dataclass(frozen=True)
class Registration:
    """What became of a fitted model. With an `error`, it is in the result folder and no store."""

    name: str
    store: str
    credit: ModelCredit
    error: RegistryError | None = None


@step(REGISTERING)
def register(
    model: Any,
    name: str,
    evidence: Evidence,
    figures: Mapping[str, Figure],
    settings: FitSettings,
    fit: Outcome,
    folder: Path,
    made_from: Sequence[str] = (),
) -> Registration:
    """Reserve a version for `model`, or else keep the model in the result folder.

    The version records the settings and the input files of `fit`, the description of the fit, and
    any versions that it was `made_from`. It is published once the result folder is in place.
    """
    # MLflow is slow to import, and a bad setting should be refused at once.
    from gossan.registry.stores.store import Store

    registry = Registry(settings.store)
    store = stored_at(registry)
    if fit_ids := _fit_ids.get():
        model.fit_id_ = next(fit_ids)
    recorded = settings.model_copy(update=fit.chosen).model_dump(
        mode="json", exclude={"out", "store", "name", *settings.inputs}
    )
    if made_from:
        recorded["made_from"] = list(made_from)
    pictures = {title: picture(figure) for title, figure in figures.items()}
    bundle = Bundle.of(model, name, evidence, recorded, fit.hashes, pictures)
    try:
        version = reserve(Store(registry.location), name, bundle)
    except RegistryError as error:
        bundle.to_file(folder / UNREGISTERED)
        failure = not_registered(error, final_path(folder / UNREGISTERED), store)
        return Registration(name, store, ModelCredit(None, bundle.record.fit_id), failure)
    return Registration(name, store, ModelCredit(str(version), bundle.record.fit_id))


def describe_registration(registration: Registration) -> Outcome:
    version, fit_id = registration.credit.version, registration.credit.fit_id
    chosen = {"name": registration.name, "store": registration.store}
    if version is None:
        return Outcome(
            notes=[f"The model (fit {fit_id}) is in {UNREGISTERED}."],
            summary={"fit": fit_id},
            chosen=chosen,
            error=registration.error,
        )
    return Outcome(
        notes=[f"Registered as {version} in {registration.store}."],
        summary={"fit": fit_id, "model": version},
        chosen=chosen,
    )


def describe_caveats(reasons: Sequence[str]) -> Outcome:
    """What a fit left out, or cannot score fairly: each is a note and a finding."""
    return joined(note(reason) + finding("training", reason) for reason in reasons)


def stored_at(registry: Registry) -> str:
    """The store's location, as it will be once the result folder is in place."""
    database = registry.location.database
    return str(Location(final_path(database)) if database else registry.location)
