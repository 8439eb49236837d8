"""Points, lines and polygons from GIS files or tables of coordinates."""

import hashlib
import json
import re
import warnings
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely

from gossan.columns.cells import MISSING_CODES
from gossan.columns.roles import find_roles, spare_coordinates
from gossan.errors import InputError, NotFoundError
from gossan.findings import Findings
from gossan.io.tables.grids import on_one_grid, stated_crs
from gossan.io.tables.reader import Table, read_tables, tidied
from gossan.io.tables.records import RecordReader
from gossan.io.tables.sheets import from_frame, table_files
from gossan.io.tables.suffixes import GIS
from gossan.spatial.projection import known_crs

type Features = str | Path | pd.DataFrame

# How each format begins. GDAL goes by content, and some formats that it knows open other files.
SIGNATURES = {
    ".shp": b"\x00\x00\x27\x0a",
    ".gpkg": b"SQLite format 3",
}

_POSITION = ["easting", "northing"]

_KINDS = {0: "points", 1: "lines", 2: "polygons"}


@dataclass(frozen=True)
class PlacedTable:
    """A table with a geometry for each row, or None. `crs` is its own, if it has one."""

    table: Table
    geometry: np.ndarray
    crs: Any = None
    in_degrees: bool = False
    """Whether its headers said longitude and latitude."""

    roles: Mapping[str, str] | None = None


def read_features(
    source: Features,
    dimensions: int,
    reader: RecordReader,
    chosen: Mapping[str, str],
    name: str,
    crs: str | None = None,
) -> list[PlacedTable]:
    """Points, lines or polygons, for `dimensions` 0, 1 or 2. A frame is called `name`."""
    if isinstance(source, gpd.GeoDataFrame):
        return [_from_layer(name, source, ("", ""))]
    if not isinstance(source, pd.DataFrame):
        path, layer = _file_and_layer(Path(source))
        path = _layer_in(path, dimensions, name) if path.is_dir() else path
        if path.suffix.casefold() in (".geojson", ".json"):
            return [_from_geojson(path)]
        if address := _gis_address(path):
            return [_from_gis(path, address, layer, dimensions)]
    if dimensions:
        raise InputError(
            f"The {name} must be {_KINDS[dimensions]}: a shapefile, GeoPackage or GeoJSON."
        )
    tables = read_tables(
        {name: source} if isinstance(source, pd.DataFrame) else source,
        chosen,
        findings=reader.findings,
    )
    placed = list(filter(None, (_from_table(table, reader, chosen, crs) for table in tables)))
    if not tables:
        raise InputError(f"There is no table of {name}: the input is empty.")
    if not placed:
        found = ", ".join(tables[0].cells.columns[:12])
        raise InputError(
            f"The {name} have no coordinates. Their columns are {found}. Name them with --column "
            "x=HEADER,y=HEADER."
        )
    return placed


def none_unless(geometry: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return np.where(kept, geometry, np.array(None))


def layer_files(folder: Path) -> list[Path]:
    return table_files(folder, GIS)


def _layer_in(folder: Path, dimensions: int, name: str) -> Path:
    """A folder's one GIS file; or the folder, if it has tables that could hold points."""
    layers = layer_files(folder)
    if not layers or (not dimensions and table_files(folder)):
        return folder
    if len(layers) > 1:
        listed = ", ".join(layer.name for layer in layers)
        raise InputError(f"Say which file has the {name}: {listed}.")
    return layers[0]


def _file_and_layer(path: Path) -> tuple[Path, str | None]:
    """`survey.gpkg/faults` is a layer of that file."""
    if path.parent.is_file() and path.parent.suffix.casefold() == ".gpkg":
        return path.parent, path.name
    if not path.exists():
        raise NotFoundError(f"There is no file or folder at {path}.")
    return path, None


def _gis_address(path: Path) -> str | None:
    suffix = path.suffix.casefold()
    if suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = [
                name
                for name in archive.namelist()
                if name.casefold().endswith(".shp") and "__MACOSX" not in name
            ]
            if len(members) > 1:
                raise InputError(f"{path.name} holds several shapefiles. Unpack it, and name one.")
            if members and archive.open(members[0]).read(4) == SIGNATURES[".shp"]:
                return f"/vsizip/{path.resolve().as_posix()}/{members[0]}"
    if suffix not in SIGNATURES:
        return None
    with path.open("rb") as file:
        if not file.read(16).startswith(SIGNATURES[suffix]):
            raise InputError(
                f"{path.name} is damaged, or is not the kind of file that it is named as."
            )
    return str(path.resolve())


def _from_geojson(path: Path) -> PlacedTable:
    """Not through GDAL, which would fetch a CRS that the file gives as a link."""
    content = path.read_bytes()
    try:
        data = json.loads(content)
        named = re.search(r"EPSG:+(\d+)", str(data.get("crs")))
        features = [{"properties": {}} | feature for feature in data.get("features", [data])]
        frame = gpd.GeoDataFrame.from_features(features, f"EPSG:{named[1] if named else 4326}")
    except Exception as error:  # A broken file raises builtins of every kind.
        raise InputError(f"{path.name} cannot be read as GeoJSON: {error}") from error
    return _from_layer(
        path.name,
        frame.set_geometry(frame.force_2d()),
        (path.name, hashlib.sha256(content).hexdigest()),
    )


def _from_gis(path: Path, address: str, layer: str | None, dimensions: int) -> PlacedTable:
    try:
        with warnings.catch_warnings(action="ignore"):
            layers = dict(pyogrio.list_layers(address))
            fitting = _fitting_layers(layers, layer, dimensions)
            if len(fitting) != 1:
                raise InputError(
                    f"Say which layer of {path.name} is meant, as in {path.name}/"
                    f"{next(iter(fitting or layers), 'LAYER')}. It has {', '.join(layers)}."
                )
            frame = gpd.read_file(address, layer=fitting[0], force_2d=True)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError) as error:
        raise InputError(f"{path.name} cannot be read: {error}") from error
    if not isinstance(frame, gpd.GeoDataFrame):
        raise InputError(f"{path.name} has no geometry in {fitting[0]}.")
    digest = hashlib.sha256()
    sidecars = [".dbf", ".prj"] if path.suffix == ".shp" else []
    for part in [path, *map(path.with_suffix, sidecars)]:
        digest.update(part.read_bytes() if part.is_file() else b"")
    return _from_layer(path.name, frame, (path.name, digest.hexdigest()))


def _fitting_layers(
    geometry_types: Mapping[str, str | None], named: str | None, dimensions: int
) -> list[str]:
    """The layer that was named; or those with the right kind of geometry; or else all."""
    if named:
        return [named] if named in geometry_types else []
    wanted = ("Point", "Line", "Polygon")[dimensions]
    fitting = [
        layer
        for layer, kind in geometry_types.items()
        if kind and (wanted in kind or "Unknown" in kind)
    ]
    return fitting or list(geometry_types)


def _from_layer(name: str, frame: Any, origin: tuple[str, str]) -> PlacedTable:
    cells = from_frame(
        name, pd.DataFrame(frame.drop(columns=frame.geometry.name)), first_row=1
    ).cells
    geometry = pd.Series(frame.geometry.to_numpy(), cells.index)
    cells = _without_coordinates(cells, {})
    if (shapely.get_type_id(geometry) == shapely.GeometryType.POINT).any():
        # Tidying needs the positions, since they say which rows are of one sample.
        places = dict(zip(_POSITION, shapely.bounds(geometry.to_numpy()).T, strict=False))
        table = tidied(Table(name, cells.assign(**places), origin), {}, Findings())
        table = replace(table, cells=table.cells.drop(columns=_POSITION))
    else:
        table = Table(name, cells, origin)
    kept = geometry[table.cells.index].to_numpy()
    return PlacedTable(table, none_unless(kept, ~shapely.is_empty(kept)), frame.crs)


def _from_table(
    table: Table, reader: RecordReader, chosen: Mapping[str, str], crs: str | None
) -> PlacedTable | None:
    """Longitude and latitude come first, since they say where they are. Beside them, Y is
    yttrium."""
    chosen = table.corrections_for(chosen)
    roles = on_one_grid(table, table.roles(chosen), chosen, crs)
    pairs = [("longitude", "latitude"), ("x", "y")]
    if "x" in chosen:
        pairs.reverse()
    pair = next((pair for pair in pairs if roles.keys() >= set(pair)), None)
    if pair is None:
        return None
    used = {role: roles[role] for role in pair}
    table_crs = stated_crs(table, used, crs)
    xy = reader.located(table, used)[list(pair)].to_numpy()
    known = np.isfinite(xy).all(axis=1) & xy.any(axis=1) & ~np.isin(xy, MISSING_CODES).all(axis=1)
    table = replace(
        table, cells=_without_coordinates(_without_coordinates(table.cells, chosen), {})
    )
    return PlacedTable(
        table,
        none_unless(shapely.points(np.nan_to_num(xy)), known),
        known_crs(table_crs) if table_crs else None,
        pair[0] != "x" and not table_crs,
        used,
    )


def _without_coordinates(cells: pd.DataFrame, chosen: Mapping[str, str]) -> pd.DataFrame:
    """So that a second pair, X and Y, is not taken for assays."""
    roles = find_roles(list(cells), chosen)
    used = {roles[role] for role in ("x", "y", "longitude", "latitude") if role in roles}
    return cells.drop(columns=list(used | spare_coordinates(list(cells)) - {roles.get("z")}))
