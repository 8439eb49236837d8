"""What the service asks of the registry."""

import json
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from gossan.registry.version import Version
from gossan.service.api.responses import (
    Model,
    ModelComparison,
    ModelVersion,
    Predictions,
    Promotion,
    VersionDetails,
)

if TYPE_CHECKING:
    from gossan.registry.bundle import Bundle
    from gossan.registry.registry import Registry

KEPT_LOADED = 4

_loaded: dict[str, Bundle] = {}
"""By seal, with the most recently used last."""


def list_models(store: str | None, name: str | None) -> list[Model]:
    by_name = groupby(_registry(store).versions(name), lambda version: version.name)
    return [Model(name=model, versions=list(map(_listed, versions))) for model, versions in by_name]


def show_version(store: str | None, model: str) -> VersionDetails:
    version, bundle = _load(store, model)
    record = bundle.record.model_dump(mode="json")
    return VersionDetails(**dict(_listed(version)), record=record, card=repr(bundle))


def compare(store: str | None, models: list[str]) -> ModelComparison:
    comparison = _registry(store).compare(*models)
    return ModelComparison(
        differences=json.loads(comparison.differences.to_json(orient="index")),
        metrics=json.loads(comparison.metrics.to_json(orient="index")),
        verdicts=comparison.verdicts,
        better=[pair.better for pair in comparison.contests],
    )


def promote(store: str | None, model: str) -> Promotion:
    version = _registry(store).resolve(model)
    previous = _registry(store).promote(version)
    return Promotion(champion=str(version), previous=str(previous) if previous else None)


def relabel(
    store: str | None, model: str, names: dict[str, str], colours: dict[str, str]
) -> VersionDetails:
    return show_version(store, str(_registry(store).relabel(model, names, colours)))


def export(store: str | None, model: str, with_data: bool | None) -> tuple[str, bytes]:
    """The file's name and content."""
    from gossan.registry.registry import export_name

    version = _registry(store).resolve(model)
    bundle = _registry(store).for_export(version, with_data)
    return export_name(version, bundle), bundle.zipped()


def predict(
    store: str | None, model: str, rows: list[dict[str, Any]], options: dict[str, object]
) -> Predictions:
    import pandas as pd

    from gossan.service.queries.dataset_contents import first_findings
    from gossan.workflows.versions.predict_rows import predict_rows

    version, bundle = _load(store, model)
    table, outcome = predict_rows(bundle, pd.DataFrame(rows, dtype=object), options)
    return Predictions(
        model=str(version),
        rows=json.loads(table.to_json(orient="records", double_precision=12)),
        notes=outcome.notes,
        findings=first_findings(outcome.findings.to_frame()),
    )


@cache
def _registry(store: str | None) -> Registry:
    from gossan.registry.registry import Registry

    return Registry(store)


def _load(store: str | None, model: str) -> tuple[Version, Bundle]:
    """The name is looked up every time, so that a promotion counts at once."""
    version = _registry(store).resolve(model)
    bundle = _loaded.pop(version.seal, None) or _registry(store).show(version)
    _loaded[version.seal] = bundle
    for seal in list(_loaded)[:-KEPT_LOADED]:
        del _loaded[seal]
    return version, bundle


def _listed(version: Version) -> ModelVersion:
    return ModelVersion(
        model=str(version),
        version=version.number,
        kind=version.kind,
        aliases=list(version.aliases),
        registered=version.registered,
        metrics=dict(version.metrics),
    )
