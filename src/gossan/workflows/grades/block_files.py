"""A grade model as a table, as files for other software, as a 3D scene and as sections."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from gossan.columns.assays import with_companions
from gossan.io.blocks.omf import write_block_omf
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.meshes import Mesh
from gossan.views.palette import class_colours
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.picture import picture_subject
from gossan.views.scene.snapshot import drawing
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.grades.block_data_files import write_block_model
from gossan.workflows.grades.block_sections import write_block_sections
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination

OMF = "blocks.omf"


def write_grade_model(
    blocks: Blocks,
    variables: list[str],
    shown: list[str],
    cutoffs: dict[str, float],
    holes: Holes,
    traces: pd.DataFrame,
    solids: Mapping[str, Mesh],
    reach: float,
    destination: Destination,
    colours: Mapping[str, str] | None = None,
) -> Outcome:
    """Write the blocks' table, blocks.omf, a VTK file, the scenes and the sections.

    Parameters
    ----------
    blocks
        The table has every column.
    variables
        The columns of grades. Sections show the first.
    shown
        More columns for the scenes and the VTK file, which always have the grades and the domain.
    cutoffs
        By column. The scenes open at the first.
    traces
        hole, depth, x, y, z.
    solids
        By name, for blocks.omf and as outlines on the sections.
    reach
        How far from the drilling the blocks were made.
    colours
        Of the domains and the solids as "#rrggbb", where a geological model has already set them.
    """
    folder, title = destination.folder, destination.title
    domains = list(blocks.values["domain"].cat.categories) if "domain" in blocks.values else []
    columns = list(dict.fromkeys([*variables, *shown, *(["domain"] if domains else [])]))
    colours = class_colours(list(dict.fromkeys([*domains, *solids]))) | dict(colours or {})

    samples = holes.desurvey().dropna(subset="x")
    assayed = [name for name in variables if name in samples]
    shown_in_holes = with_companions(samples, assayed)
    scene = Scene(
        title=title,
        subtitle=destination.credit.caption,
        traces=traces,
        samples=samples.dropna(subset=assayed, how="all")[[*INTERVAL, *shown_in_holes]],
        logged_colours=colours,
        blocks=replace(blocks, values=blocks.values[columns]),
        cutoffs=cutoffs,
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
    )

    # Another process draws the picture while the files are written.
    with drawing(picture_subject(scene, Framing.of(scene)), folder / "scene.png") as picture_notes:
        written = write_block_model(blocks, columns, reach, title, folder)
        with step("Writing OMF"):
            omf_notes = write_block_omf(
                folder / OMF,
                title,
                holes.crs,
                holes.length_unit,
                blocks,
                variables,
                solids,
                colours,
            )
        with step("Drawing the scenes"):
            write_viewer(scene, folder / "scene.html")
        sections = write_block_sections(scene, variables[0], solids, colours, destination)

    legend = {name: colours[name] for name in domains}
    layer = destination.layer("Blocks", "blocks", [*written.layers[0].files, OMF], legend)
    rest = Outcome(notes=[*omf_notes, *picture_notes], chosen={"cutoff": list(cutoffs.values())})
    return replace(written, layers=[layer]) + rest + sections
