"""A geological model's solids, as files for other software and as scenes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gossan.io.meshes.dxf import write_dxf
from gossan.io.meshes.obj import write_obj
from gossan.io.meshes.omf import write_omf
from gossan.io.results.csv_file import write_csv
from gossan.io.results.file_names import file_stems
from gossan.models.geology.checks import block_table
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import Holes
from gossan.spatial.meshes import Mesh
from gossan.views.exports.scene_files import write_meshes
from gossan.views.scene.contents import Scene, Solid
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination

DOUBT = "Doubt (%)"

SHARE_SHOWN = 0.15
"""Its scene opens with this most doubtful part of the model, less any with under a tenth of the
greatest doubt."""


def obj_files(solids: Mapping[str, Mesh]) -> dict[str, str]:
    """The file of each unit that has a solid."""
    stems = dict(zip(solids, file_stems(solids), strict=True))
    return {name: f"solids/{stems[name]}.obj" for name, mesh in solids.items() if mesh.volume}


@step("Writing solids")
def write_solids(
    solids: Mapping[str, Mesh],
    colours: Mapping[str, str],
    holes: Holes,
    traces: pd.DataFrame,
    log: pd.DataFrame,
    destination: Destination,
) -> Outcome:
    """`log` is hole, from, to, unit. The outcome has the layers of the solids and of the log."""
    folder, files = destination.folder, obj_files(solids)
    (folder / "solids").mkdir()
    for name, file in files.items():
        write_obj(solids[name], folder / file)
    write_dxf(solids, colours, folder / "solids.dxf")
    crs, unit = holes.crs, holes.length_unit
    write_omf(folder / "geology.omf", destination.title, crs, unit, solids, colours, traces, log)
    write_csv(log, folder / "units.csv")

    scene = _scene(
        holes,
        traces,
        log,
        colours,
        destination,
        solids=[
            Solid(name, colours[name], mesh.vertices, mesh.triangles)
            for name, mesh in solids.items()
        ],
    )
    write_viewer(scene, folder / "scene.html")
    notes = write_meshes(scene, folder)
    others = ["solids.dxf", "geology.omf", "scene.vtm", "scene.gltf"]
    legend = {name: colours[name] for name in files}
    layers = [
        destination.layer("Solids", "solids", [*files.values(), *others], legend),
        destination.layer("Modelled logs", "intervals", ["units.csv"], colours),
    ]
    return Outcome(notes=notes, layers=layers)


@step("Drawing the confidence")
def write_confidence(
    blocks: Blocks,
    colours: Mapping[str, str],
    holes: Holes,
    traces: pd.DataFrame,
    log: pd.DataFrame,
    destination: Destination,
) -> Outcome:
    write_csv(block_table(blocks), destination.folder / "confidence.csv")
    doubt = (100 * (1 - blocks.values["confidence"])).round(1)
    shown = Blocks(blocks.grid, blocks.numbers, pd.DataFrame({DOUBT: doubt}))
    cutoffs = {DOUBT: float(max(doubt.quantile(1 - SHARE_SHOWN), doubt.max() // 10))}
    scene = _scene(holes, traces, log, colours, destination, blocks=shown, cutoffs=cutoffs)
    write_viewer(scene, destination.folder / "confidence.html")
    return Outcome(layers=[destination.layer("Confidence", "points", ["confidence.csv"])])


def _scene(
    holes: Holes,
    traces: pd.DataFrame,
    log: pd.DataFrame,
    colours: Mapping[str, str],
    destination: Destination,
    **layers: Any,
) -> Scene:
    return Scene(
        title=destination.title,
        subtitle=destination.credit.caption,
        traces=traces,
        logged=log.rename(columns={"unit": "rock"}),
        logged_colours=colours,
        solid_title="Units",
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
        **layers,
    )
