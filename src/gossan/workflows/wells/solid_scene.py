"""The scene of interpreted wells, drawn with solids among them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.progress import step
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.views.exports.scene_files import write_meshes
from gossan.views.palette import class_colours
from gossan.views.scene.contents import Scene, Solid
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.rocks.files import RockLogs
from gossan.workflows.versions.destination import Destination


@step("Drawing the solids")
def redraw_with_solids(logs: RockLogs, solids: Sequence[Solid], destination: Destination) -> None:
    """Replace the scene that `write_rock_logs` drew, and its exports."""
    holes = logs.holes
    traces = holes.traces().polylines(holes.ends)

    def placed(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["hole"].isin(traces["hole"].unique())]

    beds = placed(join_touching(logs.predicted, "prediction"))
    confidence = Overlay.of(logs.curves, logs.predicted).mean(
        logs.predicted["confidence"].to_numpy()
    )[0]
    logged = None if logs.logged is None else placed(logs.logged)
    only_logged = [] if logged is None else sorted(set(logged["rock"]) - set(logs.classes))
    colours = class_colours([*logs.classes, *only_logged])
    scene = Scene(
        title=destination.title,
        subtitle=destination.credit.caption,
        traces=traces,
        samples=placed(logs.curves.assign(confidence=confidence)).dropna(axis=1, how="all"),
        leaves=beds[INTERVAL].assign(rock=beds["prediction"], strength=np.inf),
        pseudologs=beds[INTERVAL].assign(scale=0.0, rock_1=beds["prediction"], share_1=1.0),
        colours={name: colours[name] for name in logs.classes},
        class_title=logs.title,
        logged=None if logged is None or logged.empty else logged,
        logged_colours=colours,
        solids=solids,
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
    )
    write_viewer(scene, destination.folder / "scene.html")
    write_meshes(scene, destination.folder)
