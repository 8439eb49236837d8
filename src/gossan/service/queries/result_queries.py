"""What the service works out from finished results, with no new fit. This runs in an aide."""

import json
import tempfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from gossan.errors import SettingsError
from gossan.io.blocks.variogram_file import VariogramEntry
from gossan.io.results.csv_file import unguard, write_csv
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.views.embedding import packed
from gossan.views.grades.variograms import edited_figure


@lru_cache(4)
def _stored(path: Path) -> tuple[Mosaic, dict[str, str]]:
    table = pd.read_parquet(path)
    colours, nothing = dict(table.attrs["colours"]), pd.DataFrame()
    return Mosaic(
        table, nothing, tuple(colours), np.zeros((len(table), len(colours))), nothing
    ), colours


def leaves(path: Path) -> dict[str, Any]:
    mosaic, colours = _stored(path)
    table, (hole, holes) = mosaic.leaves, pd.factorize(mosaic.leaves["hole"])
    rock = pd.Index(mosaic.classes).get_indexer(table["rock"])
    columns = {"hole": hole, "rock": rock} | {n: table[n] for n in ("from", "to", "strength")}
    return {
        "holes": list(holes),
        "classes": [{"name": name, "colour": colour} for name, colour in colours.items()],
        "scale": table.attrs["scale"],
        "leaves": {name: packed(values) for name, values in columns.items()},
    }


def logs(path: Path, scale: float, names: Mapping[str, str], colours: Mapping[str, str]) -> bytes:
    mosaic, own = _stored(path)
    table = mosaic.renamed(names).pseudologs(scale)
    palette = {names.get(name, name): own[name] for name in reversed(own)} | {**colours}
    with tempfile.TemporaryDirectory() as work:
        write_csv(table.assign(colour=table["rock_1"].map(palette)), file := Path(work, "logs.csv"))
        return file.read_bytes()


def variogram(path: Path, entry: dict[str, Any]) -> Any:
    try:
        written = VariogramEntry.model_validate(entry)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        raise SettingsError(f"{fault['loc'][0]}: {fault['msg']}.") from None
    points = pd.read_csv(path, converters={"variable": str, "domain": str})
    own = points[
        (unguard(points["variable"]) == written.variable)
        & (unguard(points["domain"]) == written.domain)
    ]
    if own.empty:
        raise SettingsError("It has too few composites to measure, and borrows from all domains.")
    if written.model is None:
        raise SettingsError("Every number of the variogram is needed.")
    down = next(
        one
        for one in json.loads(path.with_name("downhole.json").read_bytes())
        if (one["variable"], one["domain"]) == (written.variable, written.domain)
    )
    panel = "Down the hole", pd.DataFrame(down["points"]), np.array(down["headings"])
    return edited_figure(written.model, panel, own).spec
