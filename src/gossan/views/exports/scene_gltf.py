"""scene.gltf: an object for each class of each layer, so that a 3D viewer can hide it."""

from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.views.exports.gltf import Gltf
from gossan.views.palette import RAMP, TRACE
from gossan.views.scene.block_faces import ShownBlocks, exposed_faces
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.legends import Legend, point_legend, solid_legend
from gossan.views.scene.tubes import Tubes

MOST_BLOCKS = 400_000


def write_gltf(scene: Scene, framing: Framing, path: Path) -> None:
    gltf = Gltf(framing.origin)
    legends: dict[str, Legend] = {}
    facts: dict[str, object] = {
        "crs": scene.crs,
        "length_unit": scene.length_unit,
        "scale": float(scene.scale),
        "made_by": scene.subtitle,
    }
    if not scene.pseudologs.empty:
        _add_pseudologs(gltf, scene, framing.radius)
        legends["pseudologs"] = Legend(scene.class_title, scene.colours)
    if scene.has_holes:
        gltf.add("Hole traces", TRACE, scene.polylines.xyz, scene.polylines.segments)
    if scene.has_blocks:
        blocks = ShownBlocks.of(scene, MOST_BLOCKS)
        _add_blocks(gltf, blocks)
        legends["blocks"] = blocks.legend
        facts["blocks"] = blocks.description
    for solid in scene.drawn_solids:
        gltf.add(solid.name, solid.colour, solid.vertices, solid.triangles, opacity=scene.opacity)
    if scene.drawn_solids:
        legends["solids"] = solid_legend(scene)
    if scene.has_points:
        legends["points"] = point_legend(scene, scene.point_values.iloc[:, 0])
        _add_points(gltf, scene, legends["points"])
    facts["legends"] = {layer: _as_json(legend) for layer, legend in legends.items()}
    gltf.write(path, scene.title, facts)


def _add_pseudologs(gltf: Gltf, scene: Scene, radius: float) -> None:
    logs = scene.first_pseudologs
    for name, colour in scene.colours.items():
        tubes = Tubes.along(scene.polylines, logs[logs["rock_1"] == name], radius)
        gltf.add(name, colour, tubes.points, tubes.triangles(), tubes.normals)


def _add_blocks(gltf: Gltf, shown: ShownBlocks) -> None:
    legend = shown.legend
    if legend.scale is not None:
        rows, corners, triangles = _surface(shown.blocks)
        colours = legend.colours_of(shown.column)[rows]
        gltf.add(f"Blocks: {legend.title}", colours, corners, triangles)
        return
    for name, colour, in_class in legend.rows_by_class(shown.column):
        _, corners, triangles = _surface(shown.blocks[in_class])
        gltf.add(f"Blocks: {name}", colour, corners, triangles)


def _surface(blocks: Blocks) -> tuple[Indices, Floats, Indices]:
    """The outside of some blocks: the block of each corner, the corners, and the triangles."""
    sides = [exposed_faces(blocks, axis, side) for axis, side in product(range(3), (-1, 1))]
    rows = np.concatenate([np.flatnonzero(exposed) for exposed, _ in sides])
    corners = np.concatenate([faces for _, faces in sides]).reshape(-1, 3)
    triangles = 4 * np.arange(len(rows))[:, None] + np.array([0, 1, 2, 0, 2, 3])
    return np.repeat(rows, 4), corners, triangles.reshape(-1, 3)


def _add_points(gltf: Gltf, scene: Scene, legend: Legend) -> None:
    xyz, column = scene.point_xyz, scene.point_values.iloc[:, 0]
    if legend.scale is not None:
        cells = np.arange(len(xyz))[:, None]
        gltf.add(f"Points: {legend.title}", legend.colours_of(column), xyz, cells)
        return
    for name, colour, in_class in legend.rows_by_class(column):
        gltf.add(f"Points: {name}", colour, xyz[in_class], np.arange(in_class.sum())[:, None])


def _as_json(legend: Legend) -> dict[str, object]:
    if legend.scale is None:
        return {"title": legend.title, "classes": dict(legend.classes)}
    return {"title": legend.title, "ramp": RAMP, **asdict(legend.scale)}
