"""What the picture of a block model shows: the faces in sight, their key, and the hole traces."""

from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Indices
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.holes.polylines import Polylines
from gossan.views.colour_scale import ColourScale, shades
from gossan.views.palette import NO_DATA, rgb
from gossan.views.scene.block_display import (
    categories,
    coarsened,
    column_colours,
    column_scale,
    grades,
    is_numeric,
)
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.snapshot import Faces, Part, Subject

MOST_BLOCKS = 2_000_000
# Of the faces across x, y and z, as in the browser viewer.
LIGHT = (0.68, 0.84, 1.0)


def block_subject(scene: Scene, blocks: Blocks) -> Subject:
    traces = Polylines.from_frame(scene.traces)
    framing = Framing.around(traces.xyz, traces.starts, blocks)
    shown = coarsened(blocks, MOST_BLOCKS)
    kept, rule = _chosen(scene, shown)
    column = shown.values.iloc[:, 0][kept]
    colours, key, scale = _coloured(scene, column, blocks.values.iloc[:, 0])

    size = " × ".join(f"{side:g}" for side in shown.grid.size)
    count = f"{len(column):,} block{'s' * (len(column) != 1)}"
    sized = f"{count} {'of' if shown is blocks else 'averaged to'} {size} {scene.length_unit}"
    facts = [scene.subtitle, sized.strip() + rule, scene.crs]
    local = (traces.xyz - framing.origin) * [1, 1, framing.exaggeration]
    nothing = np.empty((0, 3))
    return Subject(
        title=scene.title,
        subtitle="  ·  ".join(filter(None, facts)),
        class_title=str(column.name),
        length_unit=scene.length_unit,
        framing=framing,
        classes=[Part(label, colour, nothing, nothing) for label, colour in key.items()],
        traces=Part("Drill holes", "#6b7280", local, traces.segments),
        blocks=_faces(shown.grid, shown.numbers[kept], colours, framing),
        colour_bar=scale,
    )


def _chosen(scene: Scene, blocks: Blocks) -> tuple[NDArray[np.bool_], str]:
    """The blocks to draw, and the rule in words."""
    for name, cutoff in scene.cutoffs.items():
        if name in blocks.values and np.isfinite(cutoff):
            return grades(blocks.values[name]) >= cutoff, f" with {name} ≥ {cutoff:g}"
    return blocks.values.iloc[:, 0].notna().to_numpy(), ""


def _coloured(
    scene: Scene, column: pd.Series, whole: pd.Series
) -> tuple[NDArray[np.uint8], dict[str, str], ColourScale | None]:
    """Each block's colour, the colours that have names, and the scale of the others.

    The scale is that of the `whole` model, as in the browser viewer.
    """
    blank = {"No estimate": NO_DATA} if column.isna().any() else {}
    if not is_numeric(column):
        key = column_colours(column, scene.logged_colours)
        table = np.array([rgb(colour) for colour in (*key.values(), NO_DATA)], np.uint8)
        return table[categories(column)[0]], key | blank, None
    values = grades(column)
    known = ~np.isnan(values)
    scale = column_scale(whole, scene.samples)
    colours = np.full((len(values), 3), rgb(NO_DATA), np.uint8)
    colours[known] = shades(scale.places(values[known]))
    return colours, blank, scale if known.any() else None


def _faces(grid: Grid, numbers: Indices, colours: NDArray[np.uint8], framing: Framing) -> Faces:
    """The faces that look towards the camera and touch no other block."""
    azimuth = np.radians(framing.azimuth)
    towards = np.where([np.sin(azimuth) < 0, np.cos(azimuth) < 0, framing.plunge > 0], 1, -1)
    square = np.array([[0, -1, -1], [0, 1, -1], [0, 1, 1], [0, -1, 1]])
    corners, shaded = [], []
    for axis, steps in enumerate(np.unravel_index(numbers, grid.shape, "F")):
        side = towards[axis]
        at_edge = steps == (grid.shape[axis] - 1 if side > 0 else 0)
        exposed = at_edge | ~np.isin(numbers + side * prod(grid.shape[:axis]), numbers)
        offsets = np.roll(square + np.array([side, 0, 0]), axis, axis=1) * grid.size / 2
        centres = grid.centres(numbers[exposed]) - framing.origin
        corners.append((centres[:, None] + offsets) * [1, 1, framing.exaggeration])
        shaded.append(colours[exposed] * LIGHT[axis])
    return Faces(np.concatenate(corners, dtype=np.float32), np.concatenate(shaded).astype(np.uint8))
