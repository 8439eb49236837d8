"""What scene.png shows of each layer, as plain arrays for the render process."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.views.palette import NO_DATA, TRACE
from gossan.views.scene.block_faces import ShownBlocks, exposed_faces
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.legends import Legend, point_legend, solid_legend
from gossan.views.scene.snapshot import Dots, Faces, Part, Subject
from gossan.views.scene.solid_shading import strengths
from gossan.views.scene.tubes import Tubes

MOST_BLOCKS = 2_000_000
# The brightness of the faces across x, y and z, as in the browser viewer.
FACE_LIGHT = (0.68, 0.84, 1.0)


def picture_subject(scene: Scene, framing: Framing) -> Subject:
    facts, legends = [scene.subtitle], []
    faces, dots, traces, tubes = None, None, None, []

    if scene.has_blocks:
        blocks = ShownBlocks.of(scene, MOST_BLOCKS)
        faces = _faces_in_sight(blocks, framing)
        facts.append(blocks.description)
        legends.append(_with_blanks(blocks.legend, blocks.column, "No estimate"))

    solids = [
        Part(solid.name, solid.colour, framing.stretched(solid.vertices), solid.triangles)
        for solid in scene.drawn_solids
    ]
    if solids:
        facts.append(_counted(len(solids), "solid"))
        legends.append(solid_legend(scene))

    if scene.has_points:
        column = scene.point_values.iloc[:, 0]
        legend = point_legend(scene, column)
        dots = Dots(framing.stretched(scene.point_xyz), legend.colours_of(column))
        facts.append(_counted(len(column), "point"))
        legends.append(_with_blanks(legend, column, "No value"))

    if scene.has_holes:
        lines, has_logs = scene.polylines, not scene.pseudologs.empty
        name = "Not sampled" if has_logs else "Drill holes"
        traces = Part(name, TRACE, framing.stretched(lines.xyz), lines.segments)
        facts.append(_counted(len(lines.names), "hole"))
        if has_logs:
            tubes = _tubes(scene, framing)
            legends.append(Legend(scene.class_title, scene.colours))
        if scene.pseudologs["scale"].nunique() > 1 or scene.scale:
            facts.append(f"scale {scene.scale:g}")

    return Subject(
        title=scene.title,
        subtitle="  ·  ".join(filter(None, [*facts, scene.crs])),
        length_unit=scene.length_unit,
        framing=framing,
        legends=_without_repeats(legends),
        tubes=tubes,
        traces=traces,
        blocks=faces,
        solids=solids,
        solid_opacity=scene.opacity,
        solid_strengths=strengths(scene.drawn_solids),
        points=dots,
    )


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _with_blanks(legend: Legend, column: pd.Series, blank_name: str) -> Legend:
    """With an entry for grey if any row is blank, and no colour bar if every row is."""
    blank = {blank_name: NO_DATA} if column.isna().any() else {}
    scale = legend.scale if column.notna().any() else None
    return Legend(legend.title, {**legend.classes, **blank}, scale)


def _without_repeats(legends: Sequence[Legend]) -> list[Legend]:
    """Layers often share their classes or their colour bar, which then need listing only once."""
    kept: list[Legend] = []
    for legend in legends:
        is_repeat = any(
            legend.classes.items() <= earlier.classes.items()
            and legend.scale == earlier.scale
            and (legend.scale is None or legend.title == earlier.title)
            for earlier in kept
        )
        if not is_repeat:
            kept.append(legend)
    return kept


def _tubes(scene: Scene, framing: Framing) -> list[Part]:
    # Stretching the traces, not the finished tubes, keeps the tubes round.
    traces = replace(scene.polylines, xyz=framing.stretched(scene.polylines.xyz))
    logs, parts = scene.first_pseudologs, []
    for name, colour in scene.colours.items():
        tubes = Tubes.along(traces, logs[logs["rock_1"] == name], framing.radius)
        points, normals = tubes.points.astype(np.float32), tubes.normals.astype(np.float32)
        parts.append(Part(name, colour, points, tubes.triangles().astype(np.int32), normals))
    return parts


def _faces_in_sight(shown: ShownBlocks, framing: Framing) -> Faces:
    """The faces that look towards the camera and touch no other block."""
    azimuth = np.radians(framing.azimuth - shown.blocks.grid.rotation)
    camera_sides = np.where([np.sin(azimuth) < 0, np.cos(azimuth) < 0, framing.plunge > 0], 1, -1)
    colours = shown.legend.colours_of(shown.column)
    corners, shaded = [], []
    for axis, side in enumerate(camera_sides):
        exposed, faces = exposed_faces(shown.blocks, axis, side)
        corners.append(framing.stretched(faces))
        shaded.append(colours[exposed] * FACE_LIGHT[axis])
    return Faces(np.concatenate(corners, dtype=np.float32), np.concatenate(shaded).astype(np.uint8))
