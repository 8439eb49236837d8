"""A copy of a version that can be handed on without the data that it was fitted to."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gossan.models.kind import Evidence
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import INTERVAL

FIT_SUFFIX = "-no-data"

SETTINGS_THAT_NAME_HOLES_OR_FILES = ("scale_space", "section", "table")


def carries_data(bundle: Bundle) -> bool:
    """Whether a version holds anything about a single hole, well, sample or occurrence."""
    if bundle.record.without_data:
        return False
    return bundle.kind.carries_data(bundle.model, bundle.evidence)


def without_data(bundle: Bundle) -> Bundle:
    """The model alone, with no evidence, figures or names of holes or files."""
    if bundle.record.without_data:
        return bundle
    record = bundle.record
    # It may predict differently, so a store must not take it for the same fit.
    fit_id = record.fit_id[-(64 - len(FIT_SUFFIX)) :] + FIT_SUFFIX
    state, metrics = bundle.kind.dump_without_data(bundle.model, bundle.evidence)
    state.facts["fit_id_"] = fit_id
    changes = {
        "without_data": True,
        "fit_id": fit_id,
        "settings": _settings_without_names(record.settings),
        "metrics": metrics,
        "inputs": {},
        "groups": [],
        "folds": [],
        "fold_metrics": [],
    }
    no_intervals = pd.DataFrame(columns=[*INTERVAL, "prediction"]).astype(
        {"hole": "str", "from": float, "to": float, "prediction": "str"}
    )
    return Bundle.sealed(record.model_copy(update=changes), state, Evidence(no_intervals), {})


def _settings_without_names(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that name a hole or a table, as `--column TABLE:ROLE=HEADER` does."""
    kept = {
        name: value
        for name, value in settings.items()
        if name not in SETTINGS_THAT_NAME_HOLES_OR_FILES
    }
    if "column" in kept:
        kept["column"] = {
            role: header for role, header in kept["column"].items() if ":" not in role
        }
    dip_is_by_table = isinstance(kept.get("dip"), dict)
    if dip_is_by_table:
        del kept["dip"]
    return kept
