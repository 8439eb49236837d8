"""Predicted rock down holes, and in blocks if there are any: tables, scene and strip logs."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.io.holes.leapfrog import write_drillhole_tables, write_geopackage
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.samples import matched_columns
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.views.exports.scene_files import write_meshes, write_picture
from gossan.views.palette import class_colours
from gossan.views.rocks.sections import logs_section
from gossan.views.scene.contents import Scene
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.outcome import Outcome


def drawn(model: RockClassifier, samples: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to and the model's variables."""
    columns = matched_columns(samples, model.ranges_)
    return samples[INTERVAL].assign(**{name: one.values for name, one in columns.items()})


def write_rock_logs(
    classes: Sequence[str],
    holes: Holes,
    samples: pd.DataFrame,
    logs: Collection[str],
    said: pd.DataFrame,
    logged: pd.DataFrame | None,
    title: str,
    folder: Path,
    outcome: Outcome,
    blocks: Blocks | None = None,
) -> None:
    """`samples` has hole, from, to and the variables to draw, of which `logs` are on log scales.
    `said` has hole, from, to, prediction and confidence, and `logged` has the log as `rock`."""
    runs = join_touching(said, "prediction").rename(columns={"prediction": "rock"})
    runs["confidence"] = Overlay.of(runs, said).mean(said["confidence"].to_numpy())[0].round(3)
    write_drillhole_tables(holes, {"rocks": runs}, folder / "leapfrog")

    samples = samples.assign(
        confidence=Overlay.of(samples, said).mean(said["confidence"].to_numpy())[0]
    )
    samples = samples[samples["hole"].isin(runs["hole"].unique())].dropna(axis=1, how="all")
    logged = None if logged is None else join_touching(logged, "rock").dropna()
    others = [] if logged is None else sorted(set(logged["rock"]) - set(classes))
    colours = class_colours([*classes, *others])
    traces = holes.traces().polylines(holes.ends)

    def placed(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["hole"].isin(traces["hole"].unique())]

    if len(shown := placed(runs)):
        scene = Scene(
            title=outcome.title,
            subtitle=outcome.maker,
            traces=traces,
            samples=placed(samples),
            leaves=shown[[*INTERVAL, "rock"]].assign(strength=np.inf),
            pseudologs=shown[INTERVAL].assign(scale=0.0, rock_1=shown["rock"], share_1=1.0),
            colours={name: colours[name] for name in classes},
            class_title=title,
            logged=None if logged is None or placed(logged).empty else placed(logged),
            logged_colours=colours,
            blocks=blocks,
            length_unit=holes.length_unit or "",
            crs=holes.crs or "",
        )
        with step("Drawing the scenes"):
            layer = shown.assign(colour=shown["rock"].map(colours))
            write_geopackage(
                traces, {"rocks": layer}, holes.crs, outcome.maker, folder / "rocks.gpkg"
            )
            write_viewer(scene, folder / "scene.html")
            outcome.notes += (write_picture if blocks else write_meshes)(scene, folder)
    files, unit = {path.name for path in folder.iterdir()}, holes.depth_unit
    outcome.sections.append(logs_section(samples, logs, runs, logged, colours, title, unit, files))
