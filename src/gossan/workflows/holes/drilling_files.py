"""Drill holes as a scene for the browser and a GeoPackage for QGIS."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from gossan import __version__
from gossan.io.holes.leapfrog import write_geopackage
from gossan.layers import Layer
from gossan.progress import step
from gossan.spatial.holes.database import Holes
from gossan.views.palette import LOGGED, class_colours
from gossan.views.report.page import Links, Section
from gossan.views.scene.contents import Scene
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.outcome import Outcome


def drilling_scene(
    title: str, holes: Holes, traces: pd.DataFrame, samples: pd.DataFrame
) -> Scene | None:
    """The traces, the samples' numbers and the logged rock. None if no hole has a position."""
    traces = traces[traces.groupby("hole")["depth"].transform("max") > 0]
    if traces.empty:
        return None
    placed = traces["hole"].unique()
    logged = holes.logged_rock()
    rocks = [] if logged is None else sorted(logged["rock"].unique())
    return Scene(
        title=title,
        traces=traces,
        samples=samples[samples["hole"].isin(placed)],
        logged=None if logged is None else logged[logged["hole"].isin(placed)],
        logged_colours=class_colours(rocks, palette=LOGGED),
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
    )


@step("Writing the scene and the GeoPackage")
def write_scene_and_package(
    scene: Scene | None, tables: Mapping[str, pd.DataFrame], package: Path
) -> Outcome:
    """The GeoPackage has the collars, the traces and each of the interval `tables`. scene.html
    goes beside it. With no scene, nothing is written."""
    if scene is None:
        return Outcome()
    write_viewer(scene, package.with_name("scene.html"))
    write_geopackage(scene.traces, tables, scene.crs or None, f"Gossan {__version__}", package)
    links = Links({"Open the 3D scene": "scene.html", "GeoPackage for QGIS": package.name})
    return Outcome(
        layers=[Layer("Traces", "lines", [package.name, "scene.html"])],
        sections=[Section("In three dimensions", [links])],
    )
