"""The files of gossan intercepts: four tables, a scene and a GeoPackage."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.assays import with_companions
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.models.grades.drill_results import DrillResults
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import in_order_down_holes, uncovered
from gossan.spatial.meshes import Mesh
from gossan.views.grades.intercept_table import publication_table
from gossan.views.palette import DISTINCT, LOGGED, class_colours
from gossan.views.scene.contents import Scene, Solid
from gossan.workflows.holes.drilling_files import drilling_scene, write_scene_and_package
from gossan.workflows.outcome import Outcome

PACKAGE = "intercepts.gpkg"
PUBLISHED = "drill_results.csv"


def write_tables(
    results: DrillResults, holes: Holes, has_package: bool, folder: Path
) -> tuple[pd.DataFrame, list[Layer]]:
    """Returns the table for publication, and the layers of intervals."""
    table = publication_table(results, holes)
    write_csv(table, folder / PUBLISHED)
    write_csv(results.intercepts.round(8), folder / "intercepts.csv")
    write_csv(_included(results).round(8), folder / "including.csv")
    write_csv(results.empty_holes.round(8), folder / "holes_without_intercepts.csv")
    packages = [PACKAGE] if has_package else []
    layers = [Layer("Intercepts", "intervals", ["intercepts.csv", *packages])]
    if len(results.included):
        layers.append(Layer("Included intervals", "intervals", ["including.csv", *packages]))
    return table, layers


def write_in_3d(
    results: DrillResults,
    holes: Holes,
    samples: pd.DataFrame,
    solids: Mapping[str, Mesh],
    title: str,
    folder: Path,
) -> Outcome:
    traces = holes.traces().polylines(holes.ends)
    shown = with_companions(samples, results.rules.variables)
    scene = drilling_scene(title, holes, traces, samples[[*INTERVAL, *shown]])
    if scene is not None:
        scene = _with_results(scene, results, solids)
    tables = {"intercepts": results.intercepts, "including": _included(results)}
    tables = {name: table for name, table in tables.items() if table["x"].notna().any()}
    return write_scene_and_package(scene, tables, folder / PACKAGE)


def _included(results: DrillResults) -> pd.DataFrame:
    """Each interval names its intercept by that one's depths."""
    parents = results.intercepts.loc[results.included["intercept"]]
    return results.included.drop(columns="intercept").assign(
        intercept_from=parents["from"].to_numpy(), intercept_to=parents["to"].to_numpy()
    )


def _with_results(scene: Scene, results: DrillResults, solids: Mapping[str, Mesh]) -> Scene:
    """Intercepts and their richer parts are two classes. Only solids that hold one are drawn,
    since a host rock would hide the rest."""
    rules, included = results.rules, results.included[INTERVAL]
    lower = f"Intercept at {rules.grade_text(rules.cutoff)}"
    classes, colours = (
        [uncovered(results.intercepts, included).assign(rock=lower)],
        {lower: DISTINCT[0]},
    )
    if rules.including is not None and len(included):
        higher = f"Including, at {rules.grade_text(rules.including)}"
        classes.append(included.assign(rock=higher))
        colours[higher] = DISTINCT[5]
    leaves = in_order_down_holes(pd.concat(classes)).assign(strength=np.inf)
    hosts = set(results.intercepts.get("solid", ()))
    solid_colours = {**class_colours(list(solids), palette=LOGGED), **scene.logged_colours}
    return replace(
        scene,
        leaves=leaves[leaves["hole"].isin(scene.traces["hole"].unique())],
        colours=colours,
        class_title="Intercepts",
        solids=[
            Solid(name, solid_colours[name], mesh.vertices, mesh.triangles)
            for name, mesh in solids.items()
            if name in hosts or not hosts & solids.keys()
        ],
    )
