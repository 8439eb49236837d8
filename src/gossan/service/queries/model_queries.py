"""What the service asks of the registry. This runs in an aide."""

import json
from functools import cache
from itertools import groupby
from typing import Any

import pandas as pd

from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry, export_name
from gossan.registry.version import Version

KEPT_LOADED = 4

_registry = cache(Registry)
_loaded: dict[str, Bundle] = {}


def listing(store: str | None, name: str | None) -> list[dict[str, Any]]:
    return [
        {"name": model, "versions": list(map(_described, versions))}
        for model, versions in groupby(_registry(store).versions(name), lambda one: one.name)
    ]


def shown(store: str | None, model: str) -> dict[str, Any]:
    version, bundle = _bundle(store, model)
    return _described(version) | {
        "record": bundle.record.model_dump(mode="json"),
        "card": repr(bundle),
    }


def comparison(store: str | None, models: list[str]) -> dict[str, Any]:
    found = _registry(store).compare(*models)
    tables = {
        name: json.loads(getattr(found, name).to_json(orient="index"))
        for name in ("differences", "metrics")
    }
    return tables | {"verdicts": found.verdicts, "better": [one.better for one in found.contests]}


def promoted(store: str | None, model: str) -> dict[str, Any]:
    version = _registry(store).resolve(model)
    previous = _registry(store).promote(version)
    return {"champion": str(version), "previous": previous and str(previous)}


def exported(store: str | None, model: str, with_data: bool | None) -> tuple[str, bytes]:
    """The file's name and content."""
    version = _registry(store).resolve(model)
    bundle = _registry(store).for_export(version, with_data)
    return export_name(version, bundle), bundle.zipped()


def predicted(
    store: str | None, model: str, rows: list[dict[str, Any]], options: dict[str, object]
) -> dict[str, Any]:
    from gossan.service.queries.data_queries import listed
    from gossan.workflows.versions.predict_rows import predict_rows

    version, bundle = _bundle(store, model)
    table, outcome = predict_rows(bundle, pd.DataFrame(rows, dtype=object), options)
    return {
        "model": str(version),
        "rows": json.loads(table.to_json(orient="records", double_precision=12)),
        "notes": outcome.notes,
        "findings": listed(outcome.findings.to_frame()),
    }


def _bundle(store: str | None, model: str) -> tuple[Version, Bundle]:
    """The name is looked up every time, so that a promotion counts at once."""
    version = _registry(store).resolve(model)
    known = version.seal in _loaded
    _loaded[version.seal] = _loaded.pop(version.seal) if known else _registry(store).show(version)
    for seal in list(_loaded)[:-KEPT_LOADED]:
        del _loaded[seal]
    return version, _loaded[version.seal]


def _described(version: Version) -> dict[str, Any]:
    own = "kind", "aliases", "registered", "metrics"
    return {"model": str(version), "version": version.number} | {
        n: getattr(version, n) for n in own
    }
