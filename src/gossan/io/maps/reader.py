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
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.maps.conditions import meets
from gossan.io.maps.crs import MapCrs
from gossan.io.maps.features import Features, PlacedTable, read_features
from gossan.io.maps.rasters import aligned, opened_raster
from gossan.io.maps.sediments import one_column_each, read_assays
from gossan.io.results.file_names import file_stems
from gossan.io.tables.controls import controls_and_duplicates
from gossan.io.tables.records import RecordReader, mark_named
from gossan.spatial.holes.checks.rows import PLACE, drop
from gossan.spatial.maps.survey import Survey

STRAY_WIDTHS = 2
"""A sample this many survey widths from the middle has a wrong coordinate."""

ISOLATED_SPACINGS = 8
"""One that is this many usual distances from its neighbour is doubted."""

_NAME_HEADERS = (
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
    where: str | Mapping[str, str] | None = None,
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
    source : path or DataFrame
        The samples, with their coordinates and assays: CSV, Excel, Parquet, a shapefile, a
        GeoPackage, GeoJSON, or a frame. Assays keep the units of their headers.
    faults : path or GeoDataFrame, optional
        Lines. ``survey.gpkg/faults`` names a layer of a GeoPackage.
    occurrences : path or DataFrame, optional
        Known deposits and showings, as points in any format that `source` takes.
    where : dict or str, optional
        Keeps the occurrences whose column has one of these words, as in ``{"metals": "Cu,Zn"}``;
        or those that meet a condition, as in ``"contains(metals, 'Cu') and tonnes > 1000"``.
    area : path or GeoDataFrame, optional
        Polygons of the ground to map.
    layers : list of paths
        GeoTIFFs or ASCII grids of more evidence.
    crs : str, optional
        The CRS of the inputs that carry none, such as ``"EPSG:32640"``; or ``"local"`` for a
        local grid in metres. Degrees are projected.
    columns : dict, optional
        The header for each role that is not recognised, as in ``{"x": "East_WGS"}``.
    decimal : {"point", "comma"}, optional
        The decimal mark, where a file does not show it.
    missing : list of str
        More words or numbers that mean no result.

    Returns
    -------
    Survey
        Its `samples` have x and y in the unit of its `crs`, and one column for each element. Its
        `findings` list what was dropped, changed or doubted.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> table = pd.DataFrame(
    ...     {
    ...         "Easting": [500_000, 501_000, 502_000],
    ...         "Northing": [3_000_000, 3_001_500, 3_000_500],
    ...         "Cu_ppm": ["12", "<2", "85"],
    ...     }
    ... )
    >>> survey = gossan.read_survey(table, crs="EPSG:32640")
    >>> survey.crs
    'EPSG:32640'
    >>> survey.samples["Cu_ppm"].tolist()
    [12.0, 1.0, 85.0]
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
        name: []
        if features is None
        else read_features(features, dimensions, reader, chosen, name, crs)
        for name, (features, dimensions) in given.items()
    }
    all_tables = [placed for tables in read.values() for placed in tables]
    map_crs = MapCrs.of(read["samples"][0], all_tables[1:], crs, findings)
    samples = _samples(read["samples"], map_crs, reader)
    extent = shapely.box(*samples[["x", "y"]].min(), *samples[["x", "y"]].max())

    def shapes(name: str, placed: PlacedTable) -> np.ndarray:
        geometry = map_crs.geometry(placed)
        if not shapely.dwithin(extent, geometry, 0.02 * extent.length).any():
            raise InputError(
                f"The {name} in {placed.table.name} do not overlap the samples. Is each CRS right, "
                "and are x and y the right way round?"
            )
        return geometry

    occurrence_rows = [
        _occurrences(placed, shapes("occurrences", placed), where or {}, findings)
        for placed in read["occurrences"]
    ]
    used = pd.concat([rows[PLACE] for rows in (samples, *occurrence_rows)])
    extras: dict[str, Any] = {"layers": _layers(list(map(Path, layers)), map_crs)}
    if occurrence_rows:
        extras["occurrences"] = pd.concat(occurrence_rows, ignore_index=True).drop(columns=PLACE)
    for placed in read["faults"]:
        extras["faults"] = _of_dimensions(placed, shapes("faults", placed), 1)
    for placed in read["area"]:
        extras["area"] = shapely.union_all(
            shapely.make_valid(_of_dimensions(placed, shapes("polygons", placed), 2))
        )
        shapely.prepare(extras["area"])
    hashes = dict(placed.table.origin for placed in all_tables if placed.table.origin[0])
    hashes |= {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in map(Path, layers)
    }
    return Survey(
        samples.drop(columns=PLACE),
        map_crs.name,
        map_crs.metre,
        findings=findings,
        assumptions={"files": _file_accounts(read, used, reader), "hashes": hashes},
        **extras,
    )


def _samples(tables: Sequence[PlacedTable], map_crs: MapCrs, reader: RecordReader) -> pd.DataFrame:
    findings = reader.findings
    parts = [
        pd.concat(
            [
                _points(map_crs.geometry(placed), placed),
                read_assays(placed.table, reader).drop(columns=PLACE),
            ],
            axis=1,
        )
        for placed in tables
    ]
    rows = pd.concat(parts, ignore_index=True)
    control = pd.concat(
        [controls_and_duplicates(placed.table.cells)[0] for placed in tables], ignore_index=True
    )
    rows = drop(rows, control, "control", "The row is a standard or a blank.", findings, "note")
    rows = drop(rows, rows["x"].isna(), "position", "The sample has no position.", findings)
    rows = _without_strays(rows, findings)
    values = rows.drop(columns=[*PLACE, "x", "y", "sample"], errors="ignore")
    numbers = [name for name in values if not name.endswith(CENSORED)]
    assays = values[list(filter(analyte, numbers)) or numbers]
    empty = (
        ~(assays.fillna(0) != 0).any(axis=1) if assays.shape[1] > 2 else assays.isna().all(axis=1)
    )
    rows = drop(rows, empty, "sample", "Every assay is zero or blank.", findings, "warning")
    if rows.empty:
        raise InputError(f"{tables[0].table.name} has no sample with both a position and an assay.")
    _check_sites(rows, findings)
    return rows.drop(columns=values.columns).join(one_column_each(values.loc[rows.index], findings))


def _without_strays(rows: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """A few samples far outside the survey are mistakes. Many are another part of it."""
    xy = rows[["x", "y"]]
    low, high = xy.quantile([0.1, 0.9]).to_numpy()
    is_stray = np.linalg.norm(xy - xy.median(), axis=1) > STRAY_WIDTHS * np.linalg.norm(high - low)
    if is_stray.mean() < 0.01:
        reason = "The sample is far from all the others, so a coordinate must be wrong."
        return drop(rows, pd.Series(is_stray, rows.index), "position", reason, findings)
    return rows


def _check_sites(rows: pd.DataFrame, findings: Findings) -> None:
    sites = rows.drop_duplicates(["x", "y"])
    if len(sites) > 20:
        apart = KDTree(sites[["x", "y"]]).query(sites[["x", "y"]], [2])[0][:, 0]
        reason = "The sample is far from any other. Check its coordinates before trusting it."
        findings.add(
            "position",
            reason,
            "kept",
            "warning",
            sites[apart > ISOLATED_SPACINGS * np.quantile(apart, 0.9)],
        )
    if repeated := int(rows.duplicated(["x", "y"]).sum()):
        reason = f"{repeated:,} sample(s) repeat the site of another, and were averaged with it."
        findings.add("site", reason, "changed", "note")


def _points(geometry: np.ndarray, placed: PlacedTable) -> pd.DataFrame:
    """file, row, x and y. Any other shape stands as a point on it."""
    points, rows = shapely.point_on_surface(geometry), placed.table.cells.index
    xy = {"x": shapely.get_x(points).round(3), "y": shapely.get_y(points).round(3)}
    return pd.DataFrame({"file": placed.table.name, "row": rows, **xy}, rows)


def _occurrences(
    placed: PlacedTable, geometry: np.ndarray, where: str | Mapping[str, str], findings: Findings
) -> pd.DataFrame:
    cells, rows = placed.table.cells, _points(geometry, placed)
    headers = {key(header): header for header in reversed(list(cells))}
    named = next((headers[name] for name in _NAME_HEADERS if name in headers), None)
    rows["name"] = labels(cells[named]) if named else "row " + rows["row"].astype("str")
    if where:
        rows = rows[meets(cells.loc[rows.index], where)]
    return drop(rows, rows["x"].isna(), "position", "The occurrence has no position.", findings)


def _of_dimensions(placed: PlacedTable, geometry: np.ndarray, dimensions: int) -> np.ndarray:
    kept = geometry[shapely.get_dimensions(geometry) == dimensions]
    if not len(kept):
        raise InputError(f"{placed.table.name} has no {('lines', 'polygons')[dimensions - 1]}.")
    return np.asarray(kept)


def _layers(paths: Sequence[Path], map_crs: MapCrs) -> dict[str, Any]:
    layers = {}
    for path, name in zip(paths, file_stems(path.stem for path in paths), strict=True):
        with opened_raster(path) as raster:
            source = map_crs.matching_crs(path.name, raster.crs, raster.bounds)
        layers[name] = partial(aligned, path, source, map_crs.crs)
    return layers


def _file_accounts(
    read: Mapping[str, Sequence[PlacedTable]], used: pd.DataFrame, reader: RecordReader
) -> list[dict[str, Any]]:
    """`used` has the file and row of the samples and occurrences that were kept."""
    account = []
    for kind, tables in read.items():
        for placed in tables:
            if kind in ("samples", "occurrences"):
                kept = placed.table.rows_in_file(
                    used.loc[used["file"] == placed.table.name, "row"].unique()
                )
            else:
                dimensions = 2 if kind == "area" else 1
                kept = int((shapely.get_dimensions(placed.geometry) == dimensions).sum())
            account.append(
                {
                    "file": placed.table.name,
                    "kind": kind,
                    "rows_read": placed.table.rows_in_file(),
                    "samples": len(placed.geometry),
                    "rows_used": kept,
                    "rows_dropped": placed.table.rows_in_file() - kept,
                    "roles": dict(placed.roles or {}),
                    "values": reader.columns.get(placed.table.name, {}),
                }
            )
    return account
