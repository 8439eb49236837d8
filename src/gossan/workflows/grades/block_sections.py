"""Sections and level plans of a block model, with the drill grades over the blocks."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from gossan.progress import step
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.meshes import Mesh
from gossan.spatial.sections import placing
from gossan.spatial.sections.blocks import ClassedBlocks
from gossan.spatial.sections.contents import Cut, LoggedTraces
from gossan.views.scene.block_display import grades
from gossan.views.scene.contents import Scene
from gossan.views.scene.legends import block_legend
from gossan.views.sections.grade_classes import GradeClasses
from gossan.views.sections.sheet import GradeLegend
from gossan.workflows.geology.sections import write_sheets
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination

MOST_SECTIONS, MOST_LEVELS = 8, 3


def write_block_sections(
    scene: Scene,
    variable: str,
    solids: Mapping[str, Mesh],
    colours: Mapping[str, str],
    destination: Destination,
) -> Outcome:
    """Show one `variable` of a scene's blocks and samples. `colours` are those of the solids."""
    assert scene.blocks is not None
    column, traces = scene.blocks.values[variable], scene.traces
    scale = block_legend(scene, column).scale
    assert scale is not None
    classes = GradeClasses.along(scale, scene.cutoffs.get(variable))
    names = list(classes.colours)

    with step("Cutting sections"):
        samples = scene.samples.reindex(columns=[*INTERVAL, variable])
        sample_classes = pd.Categorical.from_codes(classes.of(grades(samples[variable])), names)
        drilling = LoggedTraces.from_frames(traces, samples[INTERVAL].assign(unit=sample_classes))
        blocks = ClassedBlocks(scene.blocks, classes.of(grades(column)))
        planes = [
            *placing.along_fences(traces, MOST_SECTIONS),
            *placing.levels(traces, MOST_LEVELS),
        ]
        cuts = [
            replace(
                Cut.through(plane, solids, drilling),
                blocks={names[code]: rings for code, rings in blocks.cut(plane).items()},
            )
            for plane in planes
        ]
    guide = (
        f"{variable} in the blocks that each plane cuts, and along the holes near it, in the same "
        "colours. Holes are projected onto the plane, so a grade may lie beside its blocks. Blocks "
        "with no estimate are blank."
    )
    legend = GradeLegend(variable, classes.colours)
    unit = scene.length_unit or None
    return write_sheets(cuts, colours, traces, unit, destination, guide, grades=legend)
