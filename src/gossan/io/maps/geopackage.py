"""GeoPackages, with their QGIS styles inside."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from rasterio.features import shapes

from gossan.errors import OutputError
from gossan.io.maps.rasters import transform_of
from gossan.io.results.folder import final_path
from gossan.spatial.maps.lattice import Lattice

Layer = tuple[pd.DataFrame, np.ndarray]
"""A table, and a geometry for each row."""


def outlines(ranks: np.ndarray, lattice: Lattice) -> np.ndarray:
    """A multipolygon for each number of the raster, from 1."""
    parts = list(shapes(ranks, ranks > 0, transform=transform_of(lattice)))
    parts.sort(key=lambda part: part[1])
    polygons = np.array([shapely.geometry.shape(outline) for outline, _ in parts], object)
    number = np.array([value for _, value in parts], int) - 1
    return np.asarray(shapely.multipolygons(polygons, indices=number)) if parts else polygons


def points(table: pd.DataFrame) -> Layer:
    return table, shapely.points(table[["x", "y"]].to_numpy(float))


def write_package(
    layers: Mapping[str, Layer], styles: Mapping[str, str], crs: str | None, maker: str, path: Path
) -> None:
    """`styles` has the QML of any of the layers. Empty layers are left out."""
    layers = {name: layer for name, layer in layers.items() if len(layer[1])}
    failure = f"Cannot write {final_path(path)}. Is the disk full?"
    try:
        _write_layers(layers, crs, maker, path)
        _write_styles({name: styles[name] for name in styles if name in layers}, path)
        is_whole = all(_is_whole(path, name, len(table)) for name, (table, _) in layers.items())
    except (DataSourceError, DataLayerError) as error:
        # The cause comes after the SQL that failed, which can run to pages.
        cause = str(error).rpartition("failed: ")[2]
        raise OutputError(f"{failure} (GDAL: {cause})") from error
    if not is_whole:
        raise OutputError(failure)


def _is_whole(path: Path, layer: str, rows: int) -> bool:
    """GDAL builds a layer's spatial index as it closes the file, and reports no failure then."""
    written = pyogrio.read_info(path, layer=layer)
    return bool(written["features"] == rows and written["capabilities"]["fast_spatial_filter"])


def _write_layers(layers: Mapping[str, Layer], crs: str | None, maker: str, path: Path) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        for name, (table, geometry) in layers.items():
            table = table.set_axis(_distinct_headers(table.columns), axis=1)
            layer = gpd.GeoDataFrame(table.reset_index(drop=True), geometry=geometry, crs=crs)
            # Version 1.2 opens without a warning in the GDAL of older QGIS releases.
            layer.to_file(
                path,
                layer=name,
                use_arrow=True,
                dataset_options={"VERSION": "1.2"},
                layer_options={"DESCRIPTION": maker},
            )


def _distinct_headers(headers: pd.Index) -> list[str]:
    """A GeoPackage's columns ignore case, and it keeps two names for itself."""
    is_taken = pd.Index(["fid", "geom", *headers.str.casefold()]).duplicated()[2:]
    return [f"{header}_{at}" if is_taken[at] else header for at, header in enumerate(headers)]


def _write_styles(styles: Mapping[str, str], path: Path) -> None:
    if styled := list(styles):
        table = pd.DataFrame(
            {"f_table_name": styled, "styleName": styled, "styleQML": map(styles.get, styled)}
        )
        blank = dict.fromkeys(["f_table_catalog", "f_table_schema", "styleSLD", "description"], "")
        table = table.assign(
            **blank,
            f_geometry_column="geom",
            update_time=pd.Timestamp.now("UTC"),
            useAsDefault=True,
        )
        pyogrio.write_dataframe(table, path, layer="layer_styles")
