"""Versions as a table that fits a terminal."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from gossan.registry.card import metric_text
from gossan.registry.version import Version

HEADLINES = (
    "agreement", "contact_hit_rate", "weighted_f1", "macro_f1", "penalty", "accuracy", "auc",
    "top_30", "cutoff", "tonnes", "volume",
)  # fmt: skip
"""A model shows the first few of these scores that it has. Its card has them all."""

SCORES_SHOWN = 2


def listing(versions: Sequence[Version]) -> str:
    """A table for each model, since each kind has its own scores."""
    by_name = groupby(versions, lambda version: version.name)
    return "\n\n".join(_model_table(list(group)) for _, group in by_name)


def _model_table(versions: Sequence[Version]) -> str:
    scored = {name for version in versions for name in version.metrics}
    scores = [name for name in HEADLINES if name in scored][:SCORES_SHOWN]
    rows = [
        {
            "model": str(version),
            "kind": version.kind,
            "aliases": ",".join(version.aliases),
            "registered (UTC)": f"{version.registered:%Y-%m-%d %H:%M}",
            **{name: version.metrics.get(name) for name in scores},
        }
        for version in versions
    ]
    table = pd.DataFrame(rows).astype(dict.fromkeys(scores, float))
    if not any(version.aliases for version in versions):
        table = table.drop(columns="aliases")
    return str(table.to_string(index=False, float_format=metric_text, na_rep=""))
