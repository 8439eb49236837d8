"""A copy of a version that can be handed on without the data that it was fitted to."""

import pandas as pd

from gossan.models.kind import Evidence
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import INTERVAL

FIT_SUFFIX = "-no-data"

SETTINGS_THAT_NAME_HOLES = ("scale_space", "section")


def carries_data(bundle: Bundle) -> bool:
    """Whether a version tells of any single hole, well, sample or occurrence."""
    if bundle.record.without_data:
        return False
    return bundle.kind.carries_data(bundle.model, bundle.evidence)


def without_data(bundle: Bundle) -> Bundle:
    """The model alone, with no evidence, figures or names of holes or files."""
    if not carries_data(bundle):
        return bundle
    record = bundle.record
    # It may predict differently, so a store must not take it for the same fit.
    fit_id = record.fit_id[-(64 - len(FIT_SUFFIX)) :] + FIT_SUFFIX
    state, metrics = bundle.kind.dump_without_data(bundle.model, bundle.evidence)
    state.facts["fit_id_"] = fit_id
    settings = {
        name: value
        for name, value in record.settings.items()
        if name not in SETTINGS_THAT_NAME_HOLES
    }
    changes = {
        "without_data": True,
        "fit_id": fit_id,
        "settings": settings,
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
