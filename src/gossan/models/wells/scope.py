"""The part of each well that a model is for: a horizon, or a range of depths."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.cells import labels
from gossan.columns.labels import natural_order, spelling_key
from gossan.columns.roles import key
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.spatial.wells.database import Wells


def within(wells: Wells, horizon: Mapping[str, str], depths: Any) -> Wells:
    """Keep the rows within `horizon` and `depths`. The result has only the findings made here.

    `horizon` maps a column to its wanted labels, with commas between several.
    """
    kept, findings = np.ones(len(wells.rows), bool), Findings()
    if depths is not None:
        kept &= wells.rows["depth"].between(min(depths) - 1e-6, max(depths) + 1e-6).to_numpy()
    for name, wanted in horizon.items():
        if key(name) not in map(key, wells.columns):
            raise InputError(
                f"The model is for rock whose {name} is {wanted}, and these wells have no such "
                "column. Add it, or give a table of well, from, to and it with --labels."
            )
        units = labels(wells.rows[wells.column(name)])
        found = units.dropna().unique()
        keys = {spelling_key(label) for label in (str(wanted), *str(wanted).split(","))}
        chosen = [unit for unit in found if spelling_key(unit) in keys]
        if not chosen:
            listed = ", ".join(natural_order(found)[:30])
            raise InputError(f"No row has {wanted} as its {name}. Found: {listed}.")
        kept &= units.isin(chosen).to_numpy()
    if not kept.any():
        raise InputError("No row lies within the horizon and depths that the model is for.")
    if not kept.all():
        reason = f"{(~kept).sum():,} rows lie outside the horizon or depths, and are not predicted."
        findings.add("scope", reason, "kept", "note")
        has_rows = pd.Series(kept).groupby(wells.rows["hole"]).any()
        emptied = has_rows[~has_rows].reset_index()
        reason = "No row of it is within the horizon or depths, so it is in no result."
        findings.add("scope", reason, "dropped", "warning", emptied[["hole"]])
    return replace(wells if kept.all() else wells.only(kept), findings=findings)
