"""The logs in an earlier job's result: pseudo-logs, or predicted rock or oxidation zones."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.errors import InputError, SettingsError
from gossan.io.holes.reader import read_holes
from gossan.io.results.checksums import SUMMARY, file_checksum
from gossan.io.results.csv_file import unguard
from gossan.layers import layers_in
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.mosaic.hierarchy import Mosaic

MOSAIC, ROCKS = "mosaic.parquet", "leapfrog/rocks.csv"

UNIT = "rock"


@dataclass(frozen=True)
class EarlierLogs:
    """`holes` have one table, with the column `UNIT`. `sources` are the models that made it."""

    holes: Holes
    colours: dict[str, str]
    sources: list[str]
    scale: float | None
    hashes: dict[str, str]


def has_logs(folder: Path) -> bool:
    return (folder / SUMMARY).is_file() and any((folder / one).is_file() for one in (MOSAIC, ROCKS))


def read_mosaic(path: Path) -> tuple[Mosaic, dict[str, str]]:
    """With each class's colour. The file holds no boundaries, memberships or bridged gaps."""
    table = pd.read_parquet(path)
    colours = dict(table.attrs["colours"])
    membership = np.zeros((len(table), len(colours)))
    return Mosaic(table, pd.DataFrame(), tuple(colours), membership, pd.DataFrame()), colours


def read_earlier_logs(folder: Path, scale: float | None) -> EarlierLogs:
    """Pseudo-logs are cut at `scale`; by default, at the one that their report opens with."""
    summary = json.loads((folder / SUMMARY).read_text(encoding="utf-8"))
    traces = {name: folder / "leapfrog" / f"{name}.csv" for name in ("collar", "survey")}
    if not all(path.is_file() for path in traces.values()):
        raise InputError(f"The logs in {folder} have no positions, so they cannot make solids.")
    tables = {name: _as_text(path) for name, path in traces.items()}

    if (folder / MOSAIC).is_file():
        source = folder / MOSAIC
        mosaic, colours = read_mosaic(source)
        scale = mosaic.leaves.attrs["scale"] if scale is None else scale
        log = mosaic.pseudologs(scale).rename(columns={"rock_1": UNIT})
    elif scale is None:
        source = folder / ROCKS
        log = _as_text(source)
        legends = [layer.legend for layer in layers_in(summary) if ROCKS in layer.files]
        colours = dict(*legends[:1])
    else:
        raise SettingsError(f"--scale is for pseudo-logs, and {folder} holds predicted rock.")

    holes = read_holes(
        tables | {"log": log.loc[log["hole"].isin(tables["collar"]["hole"]), [*INTERVAL, UNIT]]},
        columns={"rock": UNIT},
        dip="negative-down",
        crs=summary.get("crs"),
        depth_unit=summary.get("depth_unit"),
        coordinate_unit=summary.get("length_unit"),
    )
    hashes = {path.name: file_checksum(path) for path in (source, *traces.values())}
    sources = [summary["model"]] if summary.get("model") else []
    return EarlierLogs(holes, colours, sources, scale, hashes)


def _as_text(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig").apply(unguard)
