"""Predicted rock down holes, and in blocks if there are any: tables, scene and strip logs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gossan.columns.assays import to_columns
from gossan.io.holes.leapfrog import write_drillhole_tables, write_geopackage
from gossan.io.holes.leapfrog_colours import write_colour_file
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.samples import matched_columns
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.views.exports.qgis import class_line_style
from gossan.views.exports.scene_files import write_meshes, write_picture
from gossan.views.palette import class_colours
from gossan.views.rocks.sections import logs_section
from gossan.views.scene.contents import Scene, Solid
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination


@dataclass(frozen=True)
class RockLogs:
    """Predicted rock down holes or wells, with what is drawn beside it.

    Attributes
    ----------
    name
        Of the layer in the manifest.
    title
        Heads the legend.
    predicted
        hole, from, to, prediction and confidence.
    logged
        hole, from, to and rock, if there is a log.
    curves
        hole, from, to and the variables to draw.
    on_log_scale
        Those of the variables that are drawn on log scales.
    colours
        Those that classes already have.
    """

    name: str
    title: str
    holes: Holes
    classes: Sequence[str]
    predicted: pd.DataFrame
    logged: pd.DataFrame | None
    curves: pd.DataFrame
    on_log_scale: Collection[str]
    colours: Mapping[str, str] = field(default_factory=dict)

    @property
    def all_colours(self) -> dict[str, str]:
        """Of the classes, and of any other logged rocks."""
        logged = [] if self.logged is None else self.logged["rock"].dropna().unique()
        only_logged = sorted(set(logged) - set(self.classes))
        return class_colours([*self.classes, *only_logged]) | dict(self.colours)


def assay_curves(model: RockClassifier, samples: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to and the model's variables, with a companion for any that is censored."""
    columns = matched_columns(samples, model.ranges_)
    parts = [to_columns(column, name) for name, column in columns.items()]
    return samples[INTERVAL].assign(**{name: cells for one in parts for name, cells in one.items()})


def write_rock_logs(
    logs: RockLogs,
    destination: Destination,
    blocks: Blocks | None = None,
    tables: Sequence[str] = (),
    solids: Sequence[Solid] = (),
) -> Outcome:
    """The outcome has the predicted rock's layer, and the report's strip logs.

    `blocks` and `solids` are added to the scene. `tables` name files of the same rock that are
    already written.
    """
    beds = join_touching(logs.predicted, "prediction").rename(columns={"prediction": "rock"})
    beds["confidence"] = _mean_confidence(beds, logs.predicted).round(3)
    curves = logs.curves.assign(confidence=_mean_confidence(logs.curves, logs.predicted))
    curves = _in_holes_of(curves, beds).dropna(axis=1, how="all")
    logged = None if logs.logged is None else join_touching(logs.logged, "rock").dropna()
    colours = logs.all_colours
    legend = {name: colours[name] for name in logs.classes}

    holes = logs.holes
    write_drillhole_tables(holes, {"rocks": beds}, destination.folder / "leapfrog")
    write_colour_file(legend, destination.folder / "leapfrog" / "colours.lfc")
    traces = holes.traces().polylines(holes.ends)
    placed_beds = _in_holes_of(beds, traces)
    notes = []
    if len(placed_beds):
        placed_log = None if logged is None else _in_holes_of(logged, traces)
        scene = Scene(
            title=destination.title,
            subtitle=destination.credit.caption,
            traces=traces,
            samples=_in_holes_of(curves, traces),
            leaves=placed_beds[[*INTERVAL, "rock"]].assign(strength=np.inf),
            pseudologs=placed_beds[INTERVAL].assign(
                scale=0.0, rock_1=placed_beds["rock"], share_1=1.0
            ),
            colours=legend,
            class_title=logs.title,
            logged=None if placed_log is None or placed_log.empty else placed_log,
            logged_colours=colours,
            blocks=blocks,
            solids=solids,
            length_unit=holes.length_unit or "",
            crs=holes.crs or "",
        )
        with step("Drawing the scenes"):
            _write_lines(placed_beds, traces, legend, holes.crs, destination)
            write_viewer(scene, destination.folder / "scene.html")
            write_exports = write_picture if blocks else write_meshes
            notes = write_exports(scene, destination.folder)

    written = destination.file_names()
    strip_logs = logs_section(
        curves, logs.on_log_scale, beds, logged, colours, logs.title, holes.depth_unit, written
    )
    files = [*tables, "leapfrog/rocks.csv", "rocks.gpkg", "scene.vtm", "scene.gltf"]
    layer = destination.layer(logs.name, "intervals", files, legend)
    return Outcome(notes=notes, layers=[layer], sections=[strip_logs])


def _mean_confidence(intervals: pd.DataFrame, predicted: pd.DataFrame) -> np.ndarray:
    return Overlay.of(intervals, predicted).mean(predicted["confidence"].to_numpy())[0]


def _in_holes_of(table: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    return table[table["hole"].isin(other["hole"].unique())]


def _write_lines(
    beds: pd.DataFrame,
    traces: pd.DataFrame,
    colours: Mapping[str, str],
    crs: str | None,
    destination: Destination,
) -> None:
    tables = {"rocks": beds.assign(colour=beds["rock"].map(colours))}
    path, style = destination.folder / "rocks.gpkg", class_line_style("rock", colours)
    write_geopackage(traces, tables, crs, destination.credit.caption, path, style)
