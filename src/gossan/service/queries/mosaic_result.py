"""A pseudo-log job's mosaic.parquet, cut at any scale."""

import tempfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.io.results.earlier_logs import read_mosaic
from gossan.views.embedding import packed

_read_mosaic = lru_cache(4)(read_mosaic)


def finest_domains(path: Path) -> dict[str, Any]:
    """Packed for the browser, which merges them to any scale."""
    mosaic, colours = _read_mosaic(path)
    table = mosaic.leaves
    hole_numbers, hole_names = pd.factorize(table["hole"])
    columns = {"hole": hole_numbers, "rock": pd.Index(mosaic.classes).get_indexer(table["rock"])}
    columns |= {name: table[name] for name in ("from", "to", "strength")}
    return {
        "holes": list(hole_names),
        "classes": [{"name": name, "colour": colour} for name, colour in colours.items()],
        "scale": table.attrs["scale"],
        "leaves": {name: packed(values) for name, values in columns.items()},
    }


def pseudologs_csv(
    path: Path, scale: float, new_names: Mapping[str, str], new_colours: Mapping[str, str]
) -> bytes:
    mosaic, fitted_colours = _read_mosaic(path)
    table = mosaic.renamed(new_names).pseudologs(scale)
    # In reverse, so that merged classes take the colour of the first of them.
    colours = {new_names.get(name, name): fitted_colours[name] for name in reversed(fitted_colours)}
    colours.update(new_colours)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "logs.csv")
        write_csv(table.assign(colour=table["rock_1"].map(colours)), file)
        return file.read_bytes()
