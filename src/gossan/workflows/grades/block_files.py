"""A grade model as a table, a VTK file and a 3D scene."""

from dataclasses import replace
from pathlib import Path

from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL
from gossan.views.exports.scene_files import write_picture
from gossan.views.scene.contents import Scene
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.grades.block_grid import write_block_model
from gossan.workflows.grades.block_plan import BlockPlan
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome


def write_blocks_and_scene(
    blocks: Blocks,
    measures: list[str],
    cutoffs: dict[str, float],
    study: GradeStudy,
    plan: BlockPlan,
    title: str,
    folder: Path,
) -> Outcome:
    """The table has every column. The 3D files have the variables, `measures` and the domain."""
    shown = [*study.variables, *measures]
    if "domain" in blocks.values:
        shown.append("domain")
    written = write_block_model(blocks, shown, plan.blocks.reach, title, folder)

    holes = study.holes
    samples = holes.desurvey().dropna(subset="x").dropna(subset=study.variables, how="all")
    scene = Scene(
        title=title,
        traces=plan.layout.traces,
        samples=samples[[*INTERVAL, *study.variables]],
        blocks=replace(blocks, values=blocks.values[shown]),
        cutoffs=cutoffs,
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
    )
    with step("Drawing the scenes"):
        write_viewer(scene, folder / "scene.html")
        notes = write_picture(scene, folder)
    return written + Outcome(notes=notes, chosen={"cutoff": list(cutoffs.values())})
