"""Logs for other software: tables for Leapfrog and its like, and a GeoPackage for QGIS."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from gossan.arrays import XYZ
from gossan.io.maps.geopackage import write_package
from gossan.io.results.csv_file import write_csv
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.polylines import Polylines


def write_drillhole_tables(holes: Holes, tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """collar.csv, survey.csv and a file for each interval table, for the holes with a position.

    Where samples carried their own positions, the collar and survey run through them.
    """
    folder.mkdir()
    traces = holes.traces()
    collars = pd.DataFrame({"hole": traces.names})
    collars[XYZ] = traces.locate(collars["hole"], np.zeros(len(collars)))
    collars["max_depth"] = collars["hole"].map(holes.ends)
    collars = collars[collars["max_depth"] > 0]
    if len(collars):
        surveys = traces.stations() if len(holes.points) else holes.surveys
        write_csv(collars, folder / "collar.csv")
        write_csv(_within_holes(surveys, collars, holes), folder / "survey.csv")
    for name, table in tables.items():
        placed = table[table["hole"].isin(collars["hole"])] if len(collars) else table
        write_csv(placed, folder / f"{name}.csv")


def _within_holes(surveys: pd.DataFrame, collars: pd.DataFrame, holes: Holes) -> pd.DataFrame:
    """Importers refuse stations past a hole's end, so those give way to one at the end."""
    surveys = surveys[surveys["hole"].isin(collars["hole"])]
    end = surveys["hole"].map(collars.set_index("hole")["max_depth"])
    inside = surveys[surveys["depth"] <= end]
    cut = collars[collars["hole"].isin(surveys.loc[surveys["depth"] > end, "hole"])]
    last = holes.traces().headings(cut["hole"], cut["max_depth"].to_numpy())
    stations = pd.concat([inside, last]).drop_duplicates(["hole", "depth"])
    return stations.sort_values(["hole", "depth"]).round({"azimuth": 6, "dip": 6, "depth": 6})


def write_geopackage(
    traces: pd.DataFrame,
    tables: Mapping[str, pd.DataFrame],
    crs: str | None,
    maker: str,
    path: Path,
    style: str | None = None,
) -> None:
    """Layers of collars and traces, and one of 3D lines for each interval table, with the QML
    `style`."""
    lines = Polylines.from_frame(traces)
    whole = traces.groupby("hole", sort=False)["depth"].max().rename("to").reset_index()
    layers = {
        "collars": (whole.rename(columns={"to": "max_depth"}), shapely.points(lines.collars)),
    }
    for name, table in {"traces": whole.assign(**{"from": 0.0}), **tables}.items():
        table = table[table["hole"].isin(whole["hole"])]
        depths = table["from"].to_numpy(), table["to"].to_numpy()
        interval, points, _ = lines.follow(lines.index(table["hole"]), *depths)
        layers[name] = (table, shapely.linestrings(points, indices=interval))
    write_package(layers, dict.fromkeys(tables, style) if style else {}, crs, maker, path)
