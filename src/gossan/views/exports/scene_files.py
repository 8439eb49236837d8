"""A scene as files for other software: scene.vtm, scene.gltf and scene.png."""

from pathlib import Path

import numpy as np
import pandas as pd

from gossan.spatial.holes.polylines import Polylines
from gossan.views.exports.gltf import Gltf
from gossan.views.scene.block_picture import block_subject
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.snapshot import Part, Subject, drawing
from gossan.views.scene.tubes import Tubes

TRACE_COLOUR = "#6b7280"


def write_meshes(scene: Scene, folder: Path, radius: float | None = None) -> list[str]:
    """Write scene.vtm with its folder scene/, scene.gltf and scene.png.

    `radius` is that of the tubes, in the data's length unit; the default suits the project's
    size. Returns notes for the user, such as that no picture could be made.
    """
    folder.mkdir(parents=True, exist_ok=True)
    traces = Polylines.from_frame(scene.traces)
    framing = Framing.around(traces.xyz, traces.starts)
    radius = framing.radius if radius is None else radius
    shown = scene.pseudologs[np.isclose(scene.pseudologs["scale"], scene.scale)]
    with drawing(_subject(scene, shown, traces, framing, radius), folder / "scene.png") as notes:
        _write_gltf(scene, shown, traces, framing, radius, folder / "scene.gltf")

        # VTK is slow to import, so the picture is under way first.
        from gossan.views.exports.multiblock import write_multiblock

        write_multiblock(scene, traces, radius, folder / "scene.vtm")
    return notes


def write_picture(scene: Scene, folder: Path) -> list[str]:
    """Write scene.png for a scene with blocks. Returns a note if no picture could be made."""
    if scene.blocks is None:
        raise ValueError("The scene has no blocks; write_meshes draws pseudo-logs.")
    folder.mkdir(parents=True, exist_ok=True)
    with drawing(block_subject(scene, scene.blocks), folder / "scene.png") as notes:
        return notes


def _write_gltf(
    scene: Scene,
    shown: pd.DataFrame,
    traces: Polylines,
    framing: Framing,
    radius: float,
    path: Path,
) -> None:
    gltf = Gltf(framing.origin)
    for name, colour in scene.colours.items():
        tubes = Tubes.along(traces, shown[shown["rock_1"] == name], radius)
        gltf.add(name, colour, tubes.points, tubes.triangles(), tubes.normals)
    gltf.add("Hole traces", TRACE_COLOUR, traces.xyz, traces.segments)
    facts = {
        "crs": scene.crs,
        "length_unit": scene.length_unit,
        "scale": float(scene.scale),
        "made_by": scene.subtitle,
    }
    gltf.write(path, scene.title, facts)


def _subject(
    scene: Scene, shown: pd.DataFrame, traces: Polylines, framing: Framing, radius: float
) -> Subject:
    # Stretching the traces, not the finished tubes, keeps the tubes round.
    local = (traces.xyz - framing.origin) * [1, 1, framing.exaggeration]
    stretched = Polylines(traces.names, traces.starts, traces.depth, local)
    parts = []
    for name, colour in scene.colours.items():
        tubes = Tubes.along(stretched, shown[shown["rock_1"] == name], radius)
        points, normals = tubes.points.astype(np.float32), tubes.normals.astype(np.float32)
        parts.append(Part(name, colour, points, tubes.triangles().astype(np.int32), normals))
    count = len(traces.names)
    facts = [scene.subtitle, f"{count:,} hole{'s' * (count != 1)}", f"scale {scene.scale:g}"]
    return Subject(
        title=scene.title,
        subtitle="  ·  ".join(filter(None, [*facts, scene.crs])),
        class_title=scene.class_title,
        length_unit=scene.length_unit,
        framing=framing,
        classes=parts,
        traces=Part("Not sampled", TRACE_COLOUR, local, traces.segments),
    )
