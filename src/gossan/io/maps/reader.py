"""A geochemical survey and its other maps to a checked `Survey`."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from gossan.columns.assays import CENSORED
from gossan.columns.cells import labels
from gossan.columns.chemistry import analyte
from gossan.columns.roles import key
from gossan.columns.vocabulary import words
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.io.maps.crs import MapCrs
from gossan.io.maps.features import Features, PlacedTable, read_features
from gossan.io.maps.rasters import aligned, opened_raster
from gossan.io.maps.sediments import one_column_each, read_assays
from gossan.io.results.file_names import file_stems
from gossan.io.tables.controls import controls_and_duplicates
from gossan.io.tables.records import RecordReader, mark_named
from gossan.spatial.holes.checks.rows import PLACE, drop
from gossan.spatial.maps.survey import Survey

STRAY = 2
"""A sample this many survey widths from the middle has a wrong coordinate."""

LONELY = 8
"""One that is this many usual distances from its neighbour is doubted."""

_NAMES = (
    "name",
    "sitename",
    "site",
    "deposit",
    "occurrence",
    "prospect",
    "nombre",
    "id",
    "objectid",
)


def read_survey(
    source: Features,
    *,
    faults: Features | None = None,
    occurrences: Features | None = None,
    where: Mapping[str, str] | None = None,
    area: Features | None = None,
    layers: Sequence[str | PathLike[str]] = (),
    crs: str | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    missing: Collection[str] = (),
) -> Survey:
    """Read stream sediments or soils, with whatever else is known, and bring all into one CRS.

    Parameters
    ----------
    source, occurrences
        Points: CSV, Excel, Parquet, a shapefile, a GeoPackage, GeoJSON, or a frame.
    faults, area
        Lines, and polygons. `survey.gpkg/faults` names a layer.
    where
        Keeps the occurrences whose column has one of these words, as in ``{"metals": "Cu,Zn"}``.
    layers
        GeoTIFFs or ASCII grids of more evidence.
    crs
        The CRS of the inputs that carry none.
    """
    findings, chosen = Findings(), dict(columns or {})
    reader = RecordReader(findings, mark_named(decimal), missing)
    given = {
        "samples": (source, 0),
        "faults": (faults, 1),
        "occurrences": (occurrences, 0),
        "area": (area, 2),
    }
    read = {
        name: [] if one is None else read_features(one, dimensions, reader, chosen, name, crs)
        for name, (one, dimensions) in given.items()
    }
    every = [one for some in read.values() for one in some]
    plane = MapCrs.of(read["samples"][0], every[1:], crs, findings)
    samples = _samples(read["samples"], plane, reader)
    extent = shapely.box(*samples[["x", "y"]].min(), *samples[["x", "y"]].max())

    def shapes(name: str, placed: PlacedTable) -> np.ndarray:
        geometry = plane.geometry(placed)
        if not shapely.dwithin(extent, geometry, 0.02 * extent.length).any():
            raise InputError(
                f"The {name} in {placed.table.name} do not overlap the samples. Is each CRS right, "
                "and are x and y the right way round?"
            )
        return geometry

    known = [
        _occurrences(one, shapes("occurrences", one), where or {}, findings)
        for one in read["occurrences"]
    ]
    used = pd.concat([rows[PLACE] for rows in (samples, *known)])
    extras: dict[str, Any] = {"layers": _layers(list(map(Path, layers)), plane)}
    if known:
        extras["occurrences"] = pd.concat(known, ignore_index=True).drop(columns=PLACE)
    for one in read["faults"]:
        extras["faults"] = _of_kind(one, shapes("faults", one), 1)
    for one in read["area"]:
        extras["area"] = shapely.union_all(
            shapely.make_valid(_of_kind(one, shapes("polygons", one), 2))
        )
        shapely.prepare(extras["area"])
    hashes = dict(one.table.origin for one in every if one.table.origin[0])
    hashes |= {Path(one).name: hashlib.sha256(Path(one).read_bytes()).hexdigest() for one in layers}
    return Survey(
        samples.drop(columns=PLACE),
        plane.name,
        plane.metre,
        findings=findings,
        assumptions={"files": _account(read, used, reader), "hashes": hashes},
        **extras,
    )


def _samples(tables: Sequence[PlacedTable], plane: MapCrs, reader: RecordReader) -> pd.DataFrame:
    findings = reader.findings
    parts = [
        pd.concat(
            [_points(plane.geometry(one), one), read_assays(one.table, reader).drop(columns=PLACE)],
            axis=1,
        )
        for one in tables
    ]
    rows = pd.concat(parts, ignore_index=True)
    control = pd.concat(
        [controls_and_duplicates(one.table.cells)[0] for one in tables], ignore_index=True
    )
    rows = drop(rows, control, "control", "The row is a standard or a blank.", findings, "note")
    rows = drop(rows, rows["x"].isna(), "position", "The sample has no position.", findings)
    middle, (low, high) = (
        rows[["x", "y"]].median(),
        rows[["x", "y"]].quantile([0.1, 0.9]).to_numpy(),
    )
    stray = np.linalg.norm(rows[["x", "y"]] - middle, axis=1) > STRAY * np.linalg.norm(high - low)
    if stray.mean() < 0.01:
        reason = "The sample is far from all the others, so a coordinate must be wrong."
        rows = drop(rows, pd.Series(stray, rows.index), "position", reason, findings)
    values = rows.drop(columns=[*PLACE, "x", "y", "sample"], errors="ignore")
    numbers = [name for name in values if not name.endswith(CENSORED)]
    assays = values[list(filter(analyte, numbers)) or numbers]
    empty = (
        ~(assays.fillna(0) != 0).any(axis=1) if assays.shape[1] > 2 else assays.isna().all(axis=1)
    )
    rows = drop(rows, empty, "sample", "Every assay is zero or blank.", findings, "warning")
    if rows.empty:
        raise InputError(f"{tables[0].table.name} has no sample with both a position and an assay.")
    sites = rows.drop_duplicates(["x", "y"])
    if len(sites) > 20:
        apart = KDTree(sites[["x", "y"]]).query(sites[["x", "y"]], [2])[0][:, 0]
        reason = "The sample is far from any other. Check its coordinates before trusting it."
        findings.add(
            "position", reason, "kept", "warning", sites[apart > LONELY * np.quantile(apart, 0.9)]
        )
    if repeated := int(rows.duplicated(["x", "y"]).sum()):
        reason = f"{repeated:,} sample(s) repeat the site of another, and were averaged with it."
        findings.add("site", reason, "changed", "note")
    return rows.drop(columns=values.columns).join(one_column_each(values.loc[rows.index], findings))


def _points(geometry: np.ndarray, placed: PlacedTable) -> pd.DataFrame:
    """file, row, x and y. Any other shape stands as a point on it."""
    points, rows = shapely.point_on_surface(geometry), placed.table.cells.index
    xy = {"x": shapely.get_x(points).round(3), "y": shapely.get_y(points).round(3)}
    return pd.DataFrame({"file": placed.table.name, "row": rows, **xy}, rows)


def _occurrences(
    placed: PlacedTable, geometry: np.ndarray, where: Mapping[str, str], findings: Findings
) -> pd.DataFrame:
    cells, rows = placed.table.cells, _points(geometry, placed)
    headers = {key(header): header for header in reversed(list(cells))}
    named = next((headers[name] for name in _NAMES if name in headers), None)
    rows["name"] = labels(cells[named]) if named else "row " + rows["row"].astype("str")
    for column, wanted in where.items():
        if key(column) not in headers:
            raise SettingsError(f"The occurrences have no '{column}'. Found: {', '.join(cells)}.")
        phrases = [f" {' '.join(words(phrase))} " for phrase in wanted.split(",")]
        said = [
            f" {' '.join(words(cell))} "
            for cell in labels(cells[headers[key(column)]]).fillna("")[rows.index]
        ]
        rows = rows[[any(phrase in text for phrase in phrases) for text in said]]
        if rows.empty:
            raise InputError(f"No occurrence has {wanted} in its {column}.")
    return drop(rows, rows["x"].isna(), "position", "The occurrence has no position.", findings)


def _of_kind(placed: PlacedTable, geometry: np.ndarray, dimensions: int) -> np.ndarray:
    kept = geometry[shapely.get_dimensions(geometry) == dimensions]
    if not len(kept):
        raise InputError(f"{placed.table.name} has no {('lines', 'polygons')[dimensions - 1]}.")
    return np.asarray(kept)


def _layers(paths: Sequence[Path], plane: MapCrs) -> dict[str, Any]:
    layers = {}
    for path, name in zip(paths, file_stems(path.stem for path in paths), strict=True):
        with opened_raster(path) as raster:
            source = plane.source(path.name, raster.crs, raster.bounds)
        layers[name] = partial(aligned, path, source, plane.crs)
    return layers


def _account(
    read: Mapping[str, Sequence[PlacedTable]], used: pd.DataFrame, reader: RecordReader
) -> list[dict[str, Any]]:
    """`used` has the file and row of the samples and occurrences that were kept."""
    account = []
    for kind, some in read.items():
        for one in some:
            if kind in ("samples", "occurrences"):
                kept = one.table.rows_in_file(
                    used.loc[used["file"] == one.table.name, "row"].unique()
                )
            else:
                kept = int((shapely.get_dimensions(one.geometry) == 1 + (kind == "area")).sum())
            account.append(
                {
                    "file": one.table.name,
                    "kind": kind,
                    "rows_read": one.table.rows_in_file(),
                    "samples": len(one.geometry),
                    "rows_used": kept,
                    "rows_dropped": one.table.rows_in_file() - kept,
                    "roles": dict(one.roles or {}),
                    "values": reader.columns.get(one.table.name, {}),
                }
            )
    return account
