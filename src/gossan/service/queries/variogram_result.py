"""A variogram job's measured points, under a model that the user is editing."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from gossan.errors import SettingsError
from gossan.io.blocks.variogram_file import VariogramEntry
from gossan.io.results.csv_file import unguard
from gossan.views.grades.variograms import edited_figure


def figure_with_model(path: Path, entry: dict[str, Any]) -> list[Any]:
    """Plotly's data and layout, from experimental.csv and one entry of variograms.json."""
    try:
        edited = VariogramEntry.model_validate(entry)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        raise SettingsError(f"{fault['loc'][0]}: {fault['msg']}.") from None
    table = pd.read_csv(path, converters={"variable": str, "domain": str})
    is_variable = unguard(table["variable"]) == edited.variable
    points = table[is_variable & (unguard(table["domain"]) == edited.domain)]
    if points.empty:
        raise SettingsError("It has too few composites to measure, and borrows from all domains.")
    if edited.model is None:
        raise SettingsError("Every number of the variogram is needed.")
    downhole = next(
        measured
        for measured in json.loads(path.with_name("downhole.json").read_bytes())
        if (measured["variable"], measured["domain"]) == (edited.variable, edited.domain)
    )
    panel = "Down the hole", pd.DataFrame(downhole["points"]), np.array(downhole["headings"])
    return list(edited_figure(edited.model, panel, points).spec)
