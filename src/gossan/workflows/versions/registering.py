"""The step that every fitting job shares: make its model a new version."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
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
from gossan.workflows.outcome import Outcome
from gossan.workflows.settings import Argument
from gossan.workflows.versions.reservations import UNREGISTERED, not_registered, reserve
from gossan.workflows.versions.settings import FitSettings

_fit_ids: ContextVar[Iterator[str] | None] = ContextVar("fit_ids", default=None)


@contextmanager
def as_attempt_at(order: str) -> Iterator[None]:
    """However often the block is run again for one `order`, it registers each of its models
    once."""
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
    data = settings.inputs[settings.marked(Argument)[0]].resolve().stem
    return checked_name(settings.name or name_from(data, settings.kind))


def register(
    model: Any,
    name: str,
    evidence: Evidence,
    figures: Mapping[str, Figure],
    settings: FitSettings,
    folder: Path,
    outcome: Outcome,
) -> None:
    """Reserve a version for `model` and name it in `outcome`; or, failing that, keep the model in
    the result folder. The version is published once that folder is in place."""
    # MLflow is slow to import, and a bad setting should be refused at once.
    from gossan.registry.stores.store import Store

    registry = Registry(settings.store)
    if fit_ids := _fit_ids.get():
        model.fit_id_ = next(fit_ids)
    outcome.chosen |= {"name": name, "store": stored_at(registry)}
    with step(REGISTERING):
        fitted = settings.model_copy(update=outcome.chosen).model_dump(
            mode="json", exclude={"out", "store", "name", *settings.inputs}
        )
        pictures = {title: picture(figure) for title, figure in figures.items()}
        bundle = Bundle.of(model, name, evidence, fitted, outcome.hashes, pictures)
        outcome.summary["fit"] = bundle.record.fit_id
        try:
            outcome.summary["model"] = str(reserve(Store(registry.location), name, bundle))
            outcome.notes.append(
                f"Registered as {outcome.summary['model']} in {stored_at(registry)}."
            )
        except RegistryError as error:
            bundle.to_file(folder / UNREGISTERED)
            kept = final_path(folder / UNREGISTERED)
            outcome.notes.append(f"The model (fit {bundle.record.fit_id}) is in {UNREGISTERED}.")
            outcome.error = not_registered(error, kept, stored_at(registry))


def stored_at(registry: Registry) -> str:
    database = registry.location.database
    return str(Location(final_path(database)) if database else registry.location)
